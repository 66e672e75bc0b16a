// COLMAP's defaults are for sharp photographs of buildings. These are for video of rooms, on a processor.
import { evenlySpaced } from '../../../lists';

/** Rooms have little texture and video is blurred, so weak features count. Frames are upright, which saves some. */
export const FEATURES = {
  use_gpu: 0,
  camera_model: 'SIMPLE_PINHOLE',
  default_focal_length_factor: 0.9,
  max_image_size: 1024,
  first_octave: 0,
  peak_threshold: 0.001,
  edge_threshold: 15,
  upright: 1,
  max_num_features: 1500,
};

/** Tiles and planks look alike, and matches between the wrong ones bend the model. So a match must stand out. */
export const STRICT_MATCHING = { use_gpu: 0, overlap: 4, max_ratio: 0.75, max_num_trials: 1000 };
/** Blurred frames have too few of those. */
export const LOOSE_MATCHING = { ...STRICT_MATCHING, max_ratio: 0.85 };

/** Goes on from fewer matches, and adjusts the whole model less often. */
const INCREMENTAL = {
  extract_colors: 0,
  min_model_size: 2,
  init_min_tri_angle: 8,
  init_min_num_inliers: 50,
  abs_pose_min_num_inliers: 15,
  tri_ignore_two_view_tracks: 0,
  ba_global_images_ratio: 1.4,
  ba_global_frames_ratio: 1.4,
  ba_global_points_ratio: 1.4,
  ba_global_max_refinements: 2,
  ba_global_function_tolerance: 1e-6,
  ba_local_function_tolerance: 1e-5,
};

/**
 * Two views of a wall fit two motions, and a model that starts from the wrong one grows bent or mirrored in depth.
 * It fits the features less well than the true one, so the mapper also starts from other images, and the best is kept.
 */
export function incrementalStarts(images: number) {
  const others = images <= 64 ? 10 : images <= 160 ? 4 : 2;
  const ids = evenlySpaced(images, others + 2)
    .slice(1, -1)
    .map((index) => index + 1);
  return [INCREMENTAL, ...ids.map((id) => ({ ...INCREMENTAL, init_image_id1: id, multiple_models: 0 }))];
}
