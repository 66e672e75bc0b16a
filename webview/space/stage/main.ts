import { Stage } from './stage';

globalThis.createStage = (listener) => new Stage(listener);
