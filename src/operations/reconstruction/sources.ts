import { colmap } from './colmap/source';
import { files } from './files/source';
import type { Source } from './source';

const SOURCES: Source[] = [files, colmap];

/** In the order that `auto` tries them. */
export const sourcesFor = (geometry = 'auto') => SOURCES.filter(({ name }) => geometry === 'auto' || geometry === name);
