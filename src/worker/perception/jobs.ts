import { runDetr } from './detr/detect';
import { runOwlv2 } from './owlv2/detect';
import { withWeights } from './weights';

export const detr = withWeights(runDetr);
export const owlv2 = withWeights(runOwlv2);
