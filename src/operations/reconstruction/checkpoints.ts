import type { Checkpoint } from '../../worker/perception/weights';

/** Its files' digests are not known, so it is pinned by its revision alone, and the sizes are upper bounds. */
export const DEPTH_ANYTHING: Checkpoint = {
  repository: 'onnx-community/depth-anything-v3-small',
  revision: '0b6a7f3bf5595f9950b91389e0da3a0de130324c',
  files: { 'onnx/model.onnx': { bytes: 20e6 }, 'onnx/model.onnx_data': { bytes: 150e6 } },
};

export const MOGE: Checkpoint = {
  repository: 'Ruicheng/moge-2-vits-normal-onnx',
  revision: 'e50ffda41565591092adea54c6ac83d6212e1e23',
  files: {
    'model.onnx': { bytes: 140_852_051, sha256: '24eacb5dc7a2c54c7bc98f7de085ffbed79ad006ea5b664c2c2cdc02ff3a52f0' },
  },
};

/** How many frames MoGe-2 is run on to scale a scene. */
export const SCALING_FRAMES = 5;
