import {
  AV_FRAME_DATA_DISPLAYMATRIX,
  AV_FRAME_FLAG_INTERLACED,
  AV_PKT_DATA_DISPLAYMATRIX,
  AVCOL_SPC_UNSPECIFIED,
  AVCOL_PRI_UNSPECIFIED,
  AVCOL_TRC_ARIB_STD_B67,
  AVCOL_TRC_SMPTE2084,
} from 'node-av/constants';
import type { Frame, Stream } from 'node-av/lib';

/** JPEG has no tags for these: every reader assumes BT.601 at full range. */
const TO_JPEG = 'scale=out_color_matrix=bt601:out_range=full,format=yuv420p';

/** In nits, from ITU-R BT.2408: the white of paper in HDR, and the peak that phones master to. */
const HDR_WHITE = 203;
const HDR_PEAK = 1000;

export const isHdr = ({ colorTrc }: Frame) => colorTrc === AVCOL_TRC_SMPTE2084 || colorTrc === AVCOL_TRC_ARIB_STD_B67;

/** FFmpeg filters that turn a decoded frame into what a player would show, in JPEG's colours. */
export function filtersFor(frame: Frame, stream: Stream) {
  const matrix =
    stream.codecpar.getCodedSideData(AV_PKT_DATA_DISPLAYMATRIX) ?? frame.getSideData(AV_FRAME_DATA_DISPLAYMATRIX);
  return [
    ...(frame.hasFlags(AV_FRAME_FLAG_INTERLACED) ? ['yadif'] : []),
    ...(isHdr(frame) ? toneMap(frame) : []),
    ...squarePixels(frame, stream),
    TO_JPEG,
    ...(matrix ? upright(matrix) : []),
  ].join(',');
}

function toneMap({ colorSpace, colorPrimaries, colorTrc }: Frame) {
  return [
    ...(colorSpace === AVCOL_SPC_UNSPECIFIED ? ['setparams=colorspace=bt2020nc'] : []),
    ...(colorPrimaries === AVCOL_PRI_UNSPECIFIED ? ['setparams=color_primaries=bt2020'] : []),
    // The approximate gamma treats HLG channel by channel, which oversaturates.
    `zscale=transfer=linear:primaries=bt709:npl=${HDR_WHITE}:agamma=${colorTrc === AVCOL_TRC_SMPTE2084}`,
    'format=gbrpf32le',
    // Mobius leaves shadows and midtones as they are, and compresses only the highlights.
    `tonemap=mobius:param=0.5:desat=0:peak=${HDR_PEAK / HDR_WHITE}`,
    'zscale=transfer=bt709:matrix=bt470bg:range=full',
    'format=yuv444p',
  ];
}

function squarePixels(frame: Frame, stream: Stream) {
  // The container overrules the codec, as in players.
  const { num, den } = stream.sampleAspectRatio.num > 0 ? stream.sampleAspectRatio : frame.sampleAspectRatio;
  const width = num > 0 && den > 0 ? Math.round((frame.width * num) / den) : frame.width;
  return width === frame.width ? [] : [`scale=${width}:${frame.height}`];
}

/** Clockwise quarter turns, by what `upright` does. The rest mirror the picture. */
const TURNS = ['', 'transpose=cclock_flip,hflip', 'hflip,vflip', 'transpose=cclock_flip,vflip'];

/** The size of a stream's frames as they are stored, and by how many quarters sampling turns them. */
export function storedShapeOf({ codecpar }: Stream) {
  const matrix = codecpar.getCodedSideData(AV_PKT_DATA_DISPLAYMATRIX);
  const turns = TURNS.indexOf(matrix ? upright(matrix).join() : '');
  return { width: codecpar.width, height: codecpar.height, turns: turns < 0 ? undefined : turns };
}

/** A display matrix shows the pixel (x, y) at (ax + cy, bx + dy). Takes the nearest quarter turn, mirrored or not. */
function upright(matrix: Buffer) {
  const [a = 0, b = 0, c = 0, d = 0] = [0, 1, 3, 4].map((cell) => matrix.readInt32LE(4 * cell));
  const turned = Math.abs(b) > Math.abs(a);
  return [
    ...(turned ? ['transpose=cclock_flip'] : []),
    ...((turned ? c : a) < 0 ? ['hflip'] : []),
    ...((turned ? b : d) < 0 ? ['vflip'] : []),
  ];
}
