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

export const OWLV2: Checkpoint = {
  repository: 'google/owlv2-base-patch16-ensemble',
  revision: 'cfd3195ba4ea9592eec887ded089f4c08eff231d',
  files: {
    'model.safetensors': {
      bytes: 619_918_824,
      sha256: 'e1e130b9e404cf91a75ad45644c1da9d7fa5284085eecc864266a6923efb99e7',
    },
    'vocab.json': { bytes: 1_059_962, sha256: 'e089ad92ba36837a0d31433e555c8f45fe601ab5c221d4f607ded32d9f7a4349' },
    'merges.txt': { bytes: 524_619, sha256: '9fd691f7c8039210e0fced15865466c65820d09b63988b0174bfe25de299051a' },
  },
};
