// GCA's tools, besides the common operations and `code`.
import { modelDetection } from '../model-detection';
import type { Operation } from '../operation';
import { cameraMotion } from './camera-motion';
import { metricScale } from './metric-scale';
import { objectPoints } from './object-points';
import { facingRole, objectPose } from './object-pose';
import { readerRole, readText } from './read-text';

const detectDescribed = {
  ...modelDetection,
  name: 'detect_described',
  description:
    'As object_detection, but the model draws the boxes, so a name may be a description, such as "the leftmost chair". ' +
    'Its boxes are less exact.',
};

export const GCA_OPERATIONS: readonly Operation[] = [
  objectPoints,
  objectPose,
  metricScale,
  cameraMotion,
  detectDescribed,
  readText,
];

export const GCA_OPERATION_ROLES = [facingRole, readerRole];
