import { loadBuiltDetr, runDetr } from './detr/detect';
import { chooseDevice, type DeviceChoice } from './onnx/devices';
import { runOwlv2 } from './owlv2/detect';
import { hasWeights, withWeights, type WeightSource } from './weights';

export const detr = withWeights(runDetr);
export const preloadDetr = withWeights(loadBuiltDetr);
export const owlv2 = withWeights(runOwlv2);
export const device = (choice: DeviceChoice) => chooseDevice(choice);
export const weights = (source: WeightSource) => hasWeights(source);
