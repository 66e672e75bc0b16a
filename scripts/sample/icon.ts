import { join } from 'node:path';
import sharp from 'sharp';

await sharp(join(import.meta.dirname, 'icon.svg')).toFile(join(import.meta.dirname, '../../media/icon.png'));
