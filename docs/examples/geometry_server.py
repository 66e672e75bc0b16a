"""Serves VGGT to ReTAC Debugger over MCP, as reconstruct_geometry. See ../tools.md.

    pip install "mcp>=2" git+https://github.com/facebookresearch/vggt
    python geometry_server.py [--port 8701]
"""

import argparse
import base64
import functools
import hashlib
import io

import anyio
import numpy as np
import torch
from mcp.server.mcpserver import MCPServer
from PIL import Image
from vggt.models.vggt import VGGT
from vggt.utils.pose_enc import pose_encoding_to_extri_intri

parser = argparse.ArgumentParser()
parser.add_argument("--model", default="facebook/VGGT-1B")
parser.add_argument("--port", type=int)
options = parser.parse_args()

device = "cuda" if torch.cuda.is_available() else "cpu"
server = MCPServer("vggt", version=f"1 {options.model}", log_level="WARNING")
blobs: dict[str, bytes] = {}


@server.tool()
def missing_frames(digests: list[str]) -> dict:
    return {"digests": [digest for digest in digests if digest not in blobs]}


@server.tool()
def put_frame(digest: str, jpeg: str) -> dict:
    blobs[digest] = base64.b64decode(jpeg)
    return {}


@server.tool()
def get_blob(digest: str) -> dict:
    return {"base64": base64.b64encode(blobs[digest]).decode()}


@functools.cache
def network():
    return VGGT.from_pretrained(options.model).to(device).eval()


@torch.inference_mode()
def predict(images: list[Image.Image]):
    """For each image: world to camera, intrinsics in the depth map's pixels, and that map. Put another network here."""
    size = [round(side * 518 / max(images[0].size) / 14) * 14 for side in images[0].size]
    pixels = np.stack([image.resize(size, Image.Resampling.BICUBIC) for image in images])
    batch = torch.from_numpy(pixels).to(device).permute(0, 3, 1, 2) / 255
    with torch.autocast(device, enabled=device == "cuda"):
        output = network()(batch)
    extrinsics, intrinsics = pose_encoding_to_extri_intri(output["pose_enc"], batch.shape[-2:])
    return [part[0].float().cpu().numpy() for part in (extrinsics, intrinsics, output["depth"][..., 0])]


def keep_png(steps: np.ndarray):
    file = io.BytesIO()
    Image.fromarray(steps.round().astype(np.uint16)).save(file, "PNG")
    digest = hashlib.sha256(file.getvalue()).hexdigest()
    blobs[digest] = file.getvalue()
    return digest


@server.tool()
async def reconstruct_geometry(frames: list[dict]) -> dict:
    images = [Image.open(io.BytesIO(blobs[frame["digest"]])).convert("RGB") for frame in frames]
    extrinsics, intrinsics, depths = await anyio.to_thread.run_sync(predict, images)
    height, width = depths.shape[1:]
    step = float(depths.max()) / 60_000
    return {
        "camera_extrinsics": extrinsics.tolist(),
        "camera_intrinsics": [(np.diag([f["width"] / width, f["height"] / height, 1]) @ k).tolist() for f, k in zip(frames, intrinsics)],
        "depth": [keep_png(depth / step) for depth in depths],
        "depth_step": step,
        "metric_scale": None,
    }


if options.port:
    server.run("streamable-http", port=options.port, max_request_body_size=64 * 2**20)
else:
    server.run()
