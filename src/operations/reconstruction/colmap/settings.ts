// COLMAP's defaults are for sharp photographs of buildings. These are for video of rooms, on a processor.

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

export const MATCHING = { use_gpu: 0, overlap: 4, max_ratio: 0.85, max_num_trials: 1000 };

/** Goes on from fewer matches, and adjusts the whole model less often. */
export const INCREMENTAL = {
  extract_colors: 0,
  min_model_size: 2,
  init_min_tri_angle: 6,
  init_min_num_inliers: 50,
  abs_pose_min_num_inliers: 15,
  abs_pose_min_inlier_ratio: 0.15,
  tri_ignore_two_view_tracks: 0,
  ba_global_images_ratio: 1.4,
  ba_global_frames_ratio: 1.4,
  ba_global_points_ratio: 1.4,
  ba_global_max_refinements: 2,
  ba_global_max_num_iterations: 25,
  ba_local_max_num_iterations: 10,
  ba_local_max_refinements: 1,
};
