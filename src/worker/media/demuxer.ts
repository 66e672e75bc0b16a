import { AV_DISPOSITION_ATTACHED_PIC, AVDISCARD_ALL, AVMEDIA_TYPE_VIDEO, AVSEEK_FLAG_BACKWARD } from 'node-av/constants';
import { Dictionary, FFmpegError, FormatContext, Packet, type Stream } from 'node-av/lib';
import { inputError } from '../../errors';

/** Self-contained formats only. Playlists and scripts (HLS, DASH, concat) would open whatever they name. */
const FORMATS = 'mov,matroska,avi,mpegts,mpeg,flv,ogg,asf,mxf,dv,gif,ivf,h264,hevc,yuv4mpegpipe';

/** The packets of one local file's video stream. */
export class Demuxer {
  /** The packet that `next` read last. */
  readonly packet = new Packet();
  readonly stream: Stream;
  private readonly format = new FormatContext();
  private readonly streamIndex: number;

  constructor(readonly file: string) {
    const options = Dictionary.fromObject({ protocol_whitelist: 'file', format_whitelist: FORMATS });
    const status = this.format.openInputSync(`file:${file}`, null, options);
    if (status < 0) {
      throw inputError(
        `${file} is not a video that can be read (${FFmpegError.strerror(status)}).`,
        'Check that it is complete and plays, or convert it to MP4.',
      );
    }
    this.packet.alloc();
    this.format.findStreamInfoSync();
    const area = ({ codecpar }: Stream) => codecpar.width * codecpar.height;
    const [stream] = this.format.streams
      .filter((each) => each.codecpar.codecType === AVMEDIA_TYPE_VIDEO)
      .filter((each) => !each.hasDisposition(AV_DISPOSITION_ATTACHED_PIC))
      .sort((a, b) => area(b) - area(a));
    if (!stream) {
      this.close();
      throw inputError(`${file} has no video track.`, 'Give a complete video, a folder of images or image files.');
    }
    this.stream = stream;
    this.streamIndex = stream.index;
    for (const other of this.format.streams) if (other.index !== stream.index) other.discard = AVDISCARD_ALL;
  }

  /** Seconds in one unit of the stream's timestamps. */
  get tick() {
    return this.stream.timeBase.num / this.stream.timeBase.den;
  }

  /** The length in seconds that the header claims; negative if it claims none. */
  get claimedSeconds() {
    const { duration } = this.stream;
    return duration > 0 ? Number(duration) * this.tick : Number(this.format.duration) / 1e6;
  }

  /** False at the end of the file, or of its readable part. */
  next() {
    do {
      this.packet.unref();
      if (this.format.readFrameSync(this.packet) < 0) return false;
    } while (this.packet.streamIndex !== this.streamIndex);
    return true;
  }

  /** Containers seek roughly, some by one clock and some by another: check where it landed. */
  seek(timestamp: number) {
    return this.format.seekFrameSync(this.streamIndex, BigInt(timestamp), AVSEEK_FLAG_BACKWARD) >= 0;
  }

  close() {
    this.packet.free();
    this.format.closeInputSync();
  }
}
