import * as THREE from 'three';
import { CAMERA, cameraAt } from '../walk';
import { fittings, pieces } from './layout';
import { lights } from './lighting';
import { orientedBox, surfaceScene } from './measure';
import { addAmbientOcclusion } from './occlusion';
import { group } from './shapes';
import { ROOM, shell } from './shell';

const background = group(shell(), fittings());
const objects = pieces().map((piece, index) => ({ id: index + 1, ...piece }));
const furniture = group(objects.map(({ model }) => model));
const scene = new THREE.Scene().add(background, furniture, lights());
scene.updateMatrixWorld();
addAmbientOcclusion(scene, furniture);

const fieldOfView = THREE.MathUtils.radToDeg(2 * Math.atan(CAMERA.height / 2 / CAMERA.fy));
const camera = new THREE.PerspectiveCamera(fieldOfView, CAMERA.width / CAMERA.height, 0.2, 12);
camera.matrixAutoUpdate = false;

/** Returns a function from a frame number to a PNG data URL. */
function photographer(subject: THREE.Scene, antialias: boolean) {
  const renderer = new THREE.WebGLRenderer({ antialias });
  renderer.setSize(CAMERA.width, CAMERA.height);
  renderer.toneMapping = THREE.NeutralToneMapping;
  // Only the camera moves, so shadows are drawn once.
  Object.assign(renderer.shadowMap, { enabled: true, autoUpdate: false, needsUpdate: true });
  return (frame: number) => {
    camera.matrix.copy(cameraAt(frame));
    camera.updateMatrixWorld(true);
    renderer.render(subject, camera);
    return renderer.domElement.toDataURL();
  };
}

const room = {
  inventory: {
    room: { size: [ROOM.width, ROOM.height, ROOM.depth] },
    objects: objects.map((object) => ({ id: object.id, name: object.name, ...orientedBox(object) })),
  },
  picture: photographer(scene, true),
  // Antialiasing would blend depths and ids at the edges of objects.
  surfaces: photographer(surfaceScene(background, objects), false),
};

export type Inventory = typeof room.inventory;

declare global {
  interface Window {
    room: typeof room;
  }
}
window.room = room;
