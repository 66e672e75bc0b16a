import { AV_FRAME_FLAG_CORRUPT, AVERROR_EAGAIN, AVERROR_EOF } from 'node-av/constants';
import { avGetCodecName, Codec, CodecContext, Frame, type Packet } from 'node-av/lib';
import { inputError } from '../../errors';
import { Demuxer } from './demuxer';
import type { Entry, Group } from './timeline';

/** 16K video is 133 million pixels. A header that claims more would only exhaust memory. */
const MAX_PIXELS = 150_000_000;

/** Decodes one file. Each frame that it yields is valid until the next. */
export class Decoder {
  damaged = false;
  private readonly context = new CodecContext();
  private readonly frame = new Frame();
  /** Whether the demuxer is still at the start of the file. */
  private fresh = true;

  constructor(
    public demuxer: Demuxer,
    threads: number,
  ) {
    const { codecpar, timeBase } = demuxer.stream;
    const codec = Codec.findDecoder(codecpar.codecId);
    this.frame.alloc();
    this.context.allocContext3(codec);
    this.context.parametersToContext(codecpar);
    this.context.pktTimebase = timeBase;
    this.context.threadCount = threads;
    this.context.setOption('max_pixels', MAX_PIXELS);
    if (!codec || this.context.open2Sync(codec) < 0) {
      const name = avGetCodecName(codecpar.codecId) ?? 'unknown';
      this.close();
      throw inputError(`The video in ${demuxer.file} (codec: ${name}) cannot be decoded.`, 'Convert it to H.264 MP4.');
    }
  }

  /** Every frame of the file, in the order shown. */
  async *all() {
    this.rewind();
    while (this.demuxer.next()) yield* this.send(this.demuxer.packet);
    yield* this.send(null);
  }

  /** The wanted frames of a group, each with its index. Of the others it decodes only those that are referred to. */
  async *group({ key, wanted }: Group): AsyncGenerator<[number, Frame]> {
    const last = Math.max(...wanted.keys());
    let more = this.moveTo(key);
    for (let order = key?.order ?? 0; order <= last + 1; order++) {
      const packet = more && order <= last ? this.demuxer.packet : null;
      if (packet) {
        this.context.setOption('skip_frame', wanted.has(order) ? 'default' : 'noref');
        // The decoder copies this to the frame. Real timestamps can repeat, and this cannot.
        packet.pts = BigInt(order);
      }
      for await (const frame of this.send(packet)) {
        const index = wanted.get(Number(frame.pts));
        if (index !== undefined) yield [index, frame];
      }
      if (!packet) return;
      more = this.demuxer.next();
    }
  }

  close() {
    this.frame.free();
    this.context.freeContext();
    this.demuxer.close();
  }

  /** `null` drains the decoder and readies it for another group. */
  private async *send(packet: Packet | null) {
    if ((await this.context.sendPacket(packet)) < 0) this.damaged = true;
    for (;;) {
      const status = this.context.receiveFrameSync(this.frame);
      if (status === AVERROR_EAGAIN || status === AVERROR_EOF) break;
      if (status < 0) {
        this.damaged = true;
        break;
      }
      this.damaged ||= this.frame.decodeErrorFlags !== 0 || this.frame.hasFlags(AV_FRAME_FLAG_CORRUPT);
      yield this.frame;
    }
    if (!packet) this.context.flushBuffers();
  }

  /** Makes `key`, or else the first packet, the demuxer's current packet. */
  private moveTo(key: Entry | undefined) {
    if (key && key.order > 0 && key.position >= 0 && this.seekTo(key)) return true;
    this.rewind();
    for (let order = 0; order < (key?.order ?? 0); order++) this.demuxer.next();
    return this.demuxer.next();
  }

  private seekTo(key: Entry) {
    const { demuxer } = this;
    this.fresh = false;
    return [0, 1, 10].some((secondsEarly) => {
      if (!demuxer.seek(key.pts - Math.round(secondsEarly / demuxer.tick))) return false;
      while (demuxer.next() && demuxer.packet.pos <= key.position) {
        if (Number(demuxer.packet.pos) === key.position && Number(demuxer.packet.pts) === key.pts) return true;
      }
      return false;
    });
  }

  private rewind() {
    if (!this.fresh) {
      const reopened = new Demuxer(this.demuxer.file);
      this.demuxer.close();
      this.demuxer = reopened;
    }
    this.fresh = false;
  }
}
