// The ways in which captures and data sets lay out their cameras and depth.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cameraAt, cameraAxes, cameraCenter } from '../../../geometry/cameras';
import type { Extrinsics, Intrinsics, Vec3 } from '../../../geometry/space';
import { subtract } from '../../../geometry/vectors';
import { count } from '../../../text';
import type { OperationContext } from '../../operation';
import { modelsIn } from '../colmap/models';
import { notesOn, storedFrames, Unavailable, type Fault, type Survey } from '../source';
import type { Capture, Member } from './find';
import { cameraFromPose, readIntrinsics, readNumbers } from './matrices';

/** A capture's files of one layout. */
export interface Found {
  /** Every file that `read` reads, if it exists. */
  files: string[];
  read(context: OperationContext): Promise<Survey>;
}

const MILLIMETRE = 0.001;

const existing = (file: string) => (existsSync(file) ? file : undefined);
const depthOf = (root: string, { stem }: Member) => join(root, 'depth', `${stem}.png`);

async function withDepth(
  { root, members, video }: Capture,
  intrinsics: Intrinsics,
  cameraOf: (member: Member) => Extrinsics | string,
  context: OperationContext,
): Promise<Survey> {
  const faults: Fault[] = [];
  let origin: Vec3 | undefined;
  const posed = [];
  for (const frame of storedFrames(context)) {
    const member = members.find((other) => other.frame === frame.id);
    const camera = member ? cameraOf(member) : 'Not placed, since the files have nothing of that number';
    if (typeof camera === 'string') faults.push({ frame: frame.id, fault: camera });
    else if (member) {
      // Points are kept in single precision, which would lose metres in a map's coordinates.
      const extrinsics = cameraAt(
        subtract(cameraCenter(camera), (origin ??= cameraCenter(camera))),
        cameraAxes(camera),
      );
      posed.push({ frame, extrinsics, intrinsics, picture: member.picture, depth: existing(depthOf(root, member)) });
    }
  }
  const lifted = await context.worker.call('reconstruction.fromDepth', { posed, step: MILLIMETRE, video }, context);
  // Only sensor depth vouches for the unit of the poses.
  const hasDepth = lifted.views.some(({ positions }) => positions.length > 0);
  return {
    views: lifted.views,
    dense: true,
    metresPerUnit: hasDepth ? 1 : null,
    notes: notesOn([...faults, ...lifted.faults]),
  };
}

/** `poses.txt`, `K.txt` and `depth/`. */
function rgbd(capture: Capture): Found | undefined {
  const { root, members, total } = capture;
  const [poses, camera] = [join(root, 'poses.txt'), join(root, 'K.txt')];
  if (!existsSync(poses) || !(existsSync(camera) || existsSync(join(root, 'depth')))) return undefined;
  return {
    files: [poses, camera, ...members.map((member) => depthOf(root, member))],
    read(context) {
      const numbers = readNumbers(poses);
      // 16 numbers for each of three pictures are also 12 for each of four, which the last row tells apart.
      const each = numbers.slice(12, 16).join() === '0,0,0,1' ? 16 : numbers.length / total;
      if ((each !== 12 && each !== 16) || numbers.length !== each * total) {
        throw new Unavailable(
          `poses.txt holds ${count(numbers.length, 'number')} for ${count(total, 'picture')}. ` +
            'Give one 4x4 camera-to-world matrix for each, in the order of their names.',
        );
      }
      const cameraOf = ({ index }: Member) => cameraFromPose(numbers.slice(each * index, each * (index + 1)));
      return withDepth(capture, readIntrinsics(camera), cameraOf, context);
    },
  };
}

/** What ScanNet's SensReader exports. Its depth is registered to its colour, so one camera serves for both. */
function scanNet(capture: Capture): Found | undefined {
  const { root, members } = capture;
  const camera = join(root, 'intrinsic', 'intrinsic_depth.txt');
  if (!existsSync(camera) || !existsSync(join(root, 'pose'))) return undefined;
  const poseOf = ({ stem }: Member) => join(root, 'pose', `${stem}.txt`);
  const cameraOf = (member: Member) =>
    existsSync(poseOf(member)) ? cameraFromPose(readNumbers(poseOf(member))) : 'Not placed, since there is no pose';
  return {
    files: [camera, ...members.flatMap((member) => [poseOf(member), depthOf(root, member)])],
    read: (context) => withDepth(capture, readIntrinsics(camera), cameraOf, context),
  };
}

function colmapModel({ root, members, video }: Capture): Found | undefined {
  const places = ['.', 'sparse', join('colmap', 'sparse')];
  const models = places.map((place) => modelsIn(join(root, place))).find((found) => found.length > 0);
  if (!models) return undefined;
  return {
    files: models.flatMap(({ cameras, images, points3D }) => [cameras, images, points3D]),
    read(context) {
      const named = storedFrames(context).map((frame) => {
        const { stem = '', picture } = members.find((member) => member.frame === frame.id) ?? {};
        return { frame, stem, picture };
      });
      return context.worker.call('reconstruction.fromColmap', { models, named, video }, context);
    },
  };
}

/** Those with depth come first. */
export const LAYOUTS = [rgbd, scanNet, colmapModel];
