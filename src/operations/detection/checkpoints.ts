import type { Checkpoint } from '../../worker/perception/weights';

export const DETR: Checkpoint = {
  repository: 'facebook/detr-resnet-50',
  revision: '1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b',
  files: {
    'model.safetensors': {
      bytes: 166_587_896,
      sha256: '830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81',
    },
  },
};
