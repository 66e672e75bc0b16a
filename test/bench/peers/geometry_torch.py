"""The authors' code for Depth Anything 3 and MoGe-2, on random weights.

    geometry_torch.py FOLDER IMAGE...

Exports both networks to FOLDER in the published layout, for these images' shape, and prints what the authors' own
code makes of the images, at every 97th pixel.
"""

import contextlib
import json
import sys
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch

warnings.filterwarnings("ignore")
folder, images = Path(sys.argv[1]), sys.argv[2:]
STEP = 97

if torch.__version__.endswith("+cpu"):
    # PyPI's torchvision cannot load its operators beside this build, and expects these. Its transforms need none.
    for name in ("nms", "qnms"):
        torch.library.define(f"torchvision::{name}", "(Tensor dets, Tensor scores, float iou_threshold) -> Tensor")

# Two operators that the exporter lacks.
torch.cartesian_prod = lambda a, b: torch.stack(torch.meshgrid(a, b, indexing="ij"), dim=-1).reshape(-1, 2)
torch.onnx.register_custom_op_symbolic("aten::mT", lambda graph, x: graph.op("Transpose", x, perm_i=[0, 1, 3, 2]), 17)


def export(model, inputs, names, outputs, file):
    file.parent.mkdir(parents=True)
    torch.onnx.export(model, inputs, file, input_names=names, output_names=outputs, opset_version=17, dynamo=False)


def depth_anything():
    from depth_anything_3.cfg import create_object, load_config
    from depth_anything_3.registry import MODEL_REGISTRY
    from depth_anything_3.utils.geometry import affine_inverse, as_homogeneous, unproject_depth
    from depth_anything_3.utils.io.input_processor import InputProcessor

    class Published(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.net = create_object(load_config(MODEL_REGISTRY["da3-small"]))
            # An untrained camera head gives a field of view near nothing.
            self.net.cam_dec.fc_fov[0].bias.data.fill_(1)

        def forward(self, pixel_values):
            output = self.net(pixel_values, ref_view_strategy="first")
            return output["depth"], output["depth_conf"], output["extrinsics"], output["intrinsics"]

    model = Published().eval()
    pixels = InputProcessor()(images, num_workers=1)[0][None]
    file = folder / "cameras/onnx/model.onnx"
    export(model, (pixels,), ["pixel_values"], ["predicted_depth", "confidence", "extrinsics", "intrinsics"], file)
    onnx.save(onnx.load(file), file, save_as_external_data=True, location="model.onnx_data")
    depth, _, extrinsics, intrinsics = model(pixels)
    points = unproject_depth(depth[..., None], intrinsics, affine_inverse(as_homogeneous(extrinsics)))
    return pixels, {"shape": pixels.shape, "pixels": pixels.flatten()[::STEP].tolist(), "points": points.reshape(-1, 3)[::STEP].tolist()}


def moge(image):
    from moge.model.v2 import MoGeModel
    from moge.utils.geometry_torch import normalized_view_plane_uv

    class Shaped(MoGeModel):
        """Random points fit no camera, so the network's depth is laid along a camera's rays, less a shift."""

        def forward(self, image, num_tokens):
            output = super().forward(image, 150)
            z = output["points"][..., 2:].log()
            # The export would drop an input that nothing reads.
            z = 1 + 2 * ((z - z.mean()) / z.std()).sigmoid() + 0 * num_tokens
            rays = normalized_view_plane_uv(int(image.shape[3]), int(image.shape[2])) / 1.3
            mask = output["mask"] - output["mask"].mean() + 0.5
            return {**output, "points": torch.cat([rays * z, z - 0.7], dim=-1), "mask": mask}

    def stack(dim_in, dim_out):
        return {"dim_in": dim_in, "dim_out": dim_out, "dim_res_blocks": [16] * 5, "resamplers": ["bilinear"] * 4, "res_block_in_norm": "none", "res_block_hidden_norm": "none"}

    model = Shaped(
        encoder={"backbone": "dinov2_vits14", "intermediate_layers": [5, 11], "dim_out": 16},
        neck=stack([18, 2, 2, 2, 2], None),
        points_head=stack([16] * 5, [None] * 4 + [3]),
        mask_head=stack([16] * 5, [None] * 4 + [1]),
        scale_head={"dims": [384, 16, 1]},
        remap_output="exp",
    ).eval()
    model.onnx_compatible_mode = True
    export(model, (image, torch.tensor(1800)), ["image", "num_tokens"], ["points", "mask", "scale"], folder / "scaling/model.onnx")
    return np.nan_to_num(model.infer(image, use_fp16=False)["depth"].flatten()[::STEP].numpy(), posinf=0).tolist()


torch.manual_seed(0)
with torch.no_grad(), contextlib.redirect_stdout(sys.stderr):
    pixels, reference = depth_anything()
    mean, deviation = (torch.tensor(values)[:, None, None] for values in ([0.485, 0.456, 0.406], [0.229, 0.224, 0.225]))
    reference["metres"] = moge(pixels[:, 0] * deviation + mean)
json.dump(reference, sys.stdout)
