import { liftDepth, type PosedFrame } from './depth-files';

export const fromDepth = ({ posed, step }: { posed: PosedFrame[]; step: number }) => liftDepth(posed, step);
