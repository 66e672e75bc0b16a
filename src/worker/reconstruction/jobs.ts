export { liftModels as fromColmap } from './colmap-views';
export { liftDepth as fromDepth } from './depth-files';
export { showsOnePicture as isStill } from './still';
