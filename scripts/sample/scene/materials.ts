import { DoubleSide, MeshBasicMaterial, MeshPhongMaterial, type Texture } from 'three';
import * as textures from './textures';

const surface = (look: string | Texture) => (typeof look === 'string' ? { color: look } : { map: look });

export const matte = (look: string | Texture) => new MeshPhongMaterial({ ...surface(look), specular: '#000' });
export const glossy = (look: string | Texture) =>
  new MeshPhongMaterial({ ...surface(look), specular: '#333', shininess: 60 });
export const glowing = (look: string | Texture) => new MeshBasicMaterial({ ...surface(look), toneMapped: false });
export const cloth = (colour: string) => matte(textures.fabric(colour));
export const twoSided = (material: MeshPhongMaterial) => Object.assign(material, { side: DoubleSide });

export const oak = glossy(textures.wood('#b8936a'));
export const walnut = glossy(textures.wood('#6b4a36'));
export const black = glossy('#151618');
export const white = glossy('#f1f0ec');
export const steel = glossy('#a6abb0');
export const brass = glossy('#b48a3c');
