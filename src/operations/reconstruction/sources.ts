import { DEPTH_ANYTHING, MOGE } from './checkpoints';
import { colmap } from './colmap/source';
import { files } from './files/source';
import { network } from './network';
import type { Source } from './source';

const SOURCES: Source[] = [files, network(DEPTH_ANYTHING, MOGE), colmap];

/** In the order that `auto` tries them. */
export const sourcesFor = (geometry = 'auto') => SOURCES.filter(({ name }) => geometry === 'auto' || geometry === name);
