import {
  AV_BUFFERSRC_FLAG_KEEP_REF,
  AV_CODEC_FLAG_BITEXACT,
  AV_CODEC_FLAG_QSCALE,
  AV_FRAME_DATA_DISPLAYMATRIX,
  AV_PIX_FMT_YUV420P,
  AVCOL_RANGE_JPEG,
  FF_ENCODER_MJPEG,
  FF_QP2LAMBDA,
} from 'node-av/constants';
import { Codec, CodecContext, FFmpegError, FilterGraph, Frame, Packet, Rational, type Stream } from 'node-av/lib';
import pLimit from 'p-limit';
import { filtersFor, isHdr } from './filters';

/** FFmpeg's scale, on which 2 is the best in common use. */
const QUANTISER = 2;

/** Tone mapping works in floats, 100 MB for each copy of a 4K frame. */
const oneAtATime = pLimit(1);

const check = (status: number) => FFmpegError.throwIfError(status, 'Converting a frame');

/** Uses FFmpeg's encoder, which takes YUV as it is: sharp would need a trip through RGB, and time to load. */
export async function encodeJpeg(decoded: Frame, stream: Stream) {
  const frame = new Frame();
  frame.alloc();
  try {
    const convert = () => filter(decoded, filtersFor(decoded, stream), frame);
    await (isHdr(decoded) ? oneAtATime(convert) : convert());
    return { jpeg: await encode(frame), width: frame.width, height: frame.height };
  } finally {
    frame.free();
  }
}

/** A graph for each frame, since size and colours may change in mid-stream. */
async function filter(input: Frame, filters: string, output: Frame) {
  const { width, height, format, colorSpace, colorRange } = input;
  const source = `video_size=${width}x${height}:pix_fmt=${format}:colorspace=${colorSpace}:range=${colorRange}`;
  const graph = new FilterGraph();
  graph.alloc();
  graph.nbThreads = 1;
  try {
    check(graph.parse2(`buffer@in=${source}:time_base=1,${filters},buffersink@out`));
    check(graph.configSync());
    const [first, last] = [graph.getFilter('buffer@in'), graph.getFilter('buffersink@out')];
    if (!first || !last) throw new Error('The filter graph has no ends.');
    check(first.buffersrcAddFrameSync(input, AV_BUFFERSRC_FLAG_KEEP_REF));
    check(first.buffersrcAddFrameSync(null));
    check(await last.buffersinkGetFrame(output));
  } finally {
    graph.free();
  }
}

async function encode(frame: Frame) {
  const codec = Codec.findEncoderByName(FF_ENCODER_MJPEG);
  const [context, packet] = [new CodecContext(), new Packet()];
  context.allocContext3(codec);
  packet.alloc();
  try {
    context.width = frame.width;
    context.height = frame.height;
    context.pixelFormat = AV_PIX_FMT_YUV420P;
    context.colorRange = AVCOL_RANGE_JPEG;
    context.timeBase = new Rational(1, 1);
    context.threadCount = 1;
    context.setFlags(AV_CODEC_FLAG_QSCALE, AV_CODEC_FLAG_BITEXACT);
    frame.quality = QUANTISER * FF_QP2LAMBDA;
    // The pixels are upright now. A matrix left on them could become an EXIF tag that turns them again.
    frame.removeSideData(AV_FRAME_DATA_DISPLAYMATRIX);
    check(context.open2Sync(codec));
    check(await context.sendFrame(frame));
    check(context.receivePacketSync(packet));
    return Buffer.from(packet.data ?? []);
  } finally {
    packet.free();
    context.freeContext();
  }
}
