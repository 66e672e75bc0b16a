import type { Object3D } from 'three';
import * as decor from './decor';
import * as furniture from './furniture';
import * as kitchen from './kitchen';
import { group, placed, type Triple } from './shapes';
import { door, FACING, ROOM } from './shell';

export interface Piece {
  name: string;
  model: Object3D;
}

const NORTH_WALL = -ROOM.depth / 2;
const SOUTH_WALL = ROOM.depth / 2;
const TABLE = { x: 2.25, z: -0.8 };

const piece = (name: string, model: Object3D, at: Triple, yaw = 0): Piece => ({ name, model: placed(model, at, yaw) });
const onTable = (x: number, z: number): Triple => [TABLE.x + x, furniture.TABLE_HEIGHT, TABLE.z + z];
const byTable = (x: number, z: number): Triple => [TABLE.x + x, 0, TABLE.z + z];

/** The objects that the ground truth lists, under COCO's names where COCO has one. */
export const pieces = (): Piece[] => [
  piece('couch', furniture.couch(), [-1.95, 0, -2]),
  piece('coffee table', furniture.coffeeTable(), [-1.95, 0.012, -0.85]),
  piece('floor lamp', furniture.floorLamp(), [-0.35, 0, -2.15]),
  piece('potted plant', decor.pottedPlant(), [0.6, 0, -2]),
  piece('clock', decor.clock(), [1.9, 1.72, NORTH_WALL]),
  piece('dining table', furniture.diningTable(), byTable(0, 0), FACING.east),
  piece('chair', furniture.chair(), byTable(0, -1), FACING.south),
  piece('chair', furniture.chair(), byTable(-0.72, -0.1), FACING.east + 0.25),
  piece('chair', furniture.chair(), byTable(0.65, 0), FACING.west),
  piece('chair', furniture.chair(), byTable(0, 1.02), FACING.north - 0.2),
  piece('vase', decor.vase(), onTable(0, 0.15)),
  piece('counter', kitchen.counter(), [2.58, 0, SOUTH_WALL - 0.32], FACING.north),
  piece('microwave', kitchen.microwave(), [2.75, kitchen.COUNTER_HEIGHT, SOUTH_WALL - 0.28], FACING.north),
  piece('stool', furniture.stool(), [2.2, 0, 1.5], 0.3),
  piece('refrigerator', kitchen.refrigerator(), [1.25, 0, SOUTH_WALL - 0.37], FACING.north),
  piece('door', door(), [0, 0, SOUTH_WALL], FACING.north),
  piece('tv stand', furniture.tvStand(), [-1.95, 0, SOUTH_WALL - 0.26], FACING.north),
  piece('tv', furniture.tv(), [-1.95, furniture.TV_STAND_HEIGHT, SOUTH_WALL - 0.26], FACING.north),
  piece('bookshelf', furniture.bookshelf(), [-3.32, 0, 1.3], FACING.east),
];

/** What dresses the room and is not listed. */
export const fittings = () =>
  group(
    placed(decor.rug(), [-1.95, 0, -0.95]),
    placed(decor.framedPrint('#dba43c', '#bd5f40', '#47707e'), [-2.32, 1.58, NORTH_WALL]),
    placed(decor.framedPrint('#bd5f40', '#93a58c', '#2f4652'), [-1.58, 1.58, NORTH_WALL]),
    placed(decor.framedPrint('#bd5f40', '#dba43c', '#56705f'), [ROOM.width / 2, 1.6, 1.15], FACING.west),
    placed(decor.framedPrint('#47707e', '#d9b79a', '#bd5f40'), [-0.98, 1.6, SOUTH_WALL], FACING.north),
    placed(decor.tulips(), onTable(0, 0.15)),
    placed(kitchen.wallCupboards(), [2.58, 0, SOUTH_WALL], FACING.north),
    [onTable(0, -0.56), onTable(-0.28, -0.1), onTable(0.28, 0), onTable(0, 0.56)].map((at) =>
      placed(decor.plate(), at),
    ),
  );
