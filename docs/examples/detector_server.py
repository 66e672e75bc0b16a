"""Serves a `transformers` detector to ReTAC Debugger over MCP. See ../tools.md.

    pip install "mcp>=2" transformers torch pillow
    python detector_server.py                 # on standard input and output, for --tools "python detector_server.py"
    python detector_server.py --port 8700     # on loopback, for --tools http://127.0.0.1:8700/mcp
"""

import argparse
import base64
import functools
import io
from pathlib import Path

import anyio
import torch
import transformers
from mcp.server.mcpserver import Context, MCPServer
from PIL import Image
from transformers.models.auto.modeling_auto import MODEL_FOR_ZERO_SHOT_OBJECT_DETECTION_MAPPING_NAMES as OPEN_VOCABULARY

parser = argparse.ArgumentParser()
parser.add_argument("--model", default="IDEA-Research/grounding-dino-base", help="a hub name or a folder")
parser.add_argument("--threshold", type=float, default=0.35, help="for steps that give no box_threshold")
parser.add_argument("--port", type=int)
options = parser.parse_args()

config = transformers.AutoConfig.from_pretrained(options.model)
is_open = config.model_type in OPEN_VOCABULARY

# The version is part of each step's key. Change it whenever results would change, and old ones are not reused.
version = f"1 {Path(options.model).name} {getattr(config, '_commit_hash', None) or 'local'} {options.threshold}"
server = MCPServer("transformers-detector", version=version, log_level="WARNING")
jpegs: dict[str, bytes] = {}


@server.tool()
def missing_frames(digests: list[str]) -> dict:
    return {"digests": [digest for digest in digests if digest not in jpegs]}


@server.tool()
def put_frame(digest: str, jpeg: str) -> dict:
    jpegs[digest] = base64.b64decode(jpeg)
    return {}


@functools.cache
def detector():
    task = "zero-shot-object-detection" if is_open else "object-detection"
    return transformers.pipeline(task, options.model, device=0 if torch.cuda.is_available() else "cpu")


@functools.lru_cache(maxsize=4096)
def detect(digest: str, prompts: tuple[str, ...], threshold: float):
    image = Image.open(io.BytesIO(jpegs[digest])).convert("RGB")
    return detector()(image, threshold=threshold, **({"candidate_labels": list(prompts)} if prompts else {}))


def label_of(name: str):
    # Grounding DINO expects lower case and a full stop.
    return name.lower() + ("." if "grounding" in config.model_type else "")


@server.tool()
async def object_detection(
    objects: list[str], frames: list[dict], context: Context, frame_ids: list[int] | None = None, box_threshold: float | None = None
) -> dict:
    names = {label_of(name): name for name in objects if is_open or label_of(name) in config.id2label.values()}
    threshold = options.threshold if box_threshold is None else box_threshold
    detections = []
    for done, frame in enumerate(frames if names else []):
        await context.report_progress(done, len(frames))
        for found in await anyio.to_thread.run_sync(detect, frame["digest"], tuple(names) if is_open else (), threshold):
            if found["label"] in names:
                box = [found["box"][side] for side in ("xmin", "ymin", "xmax", "ymax")]
                detections.append({"frame_id": frame["id"], "object": names[found["label"]], "box": box,
                                   "score": round(found["score"], 2), "detector": config.model_type})
    first = {name: min((d["frame_id"] for d in detections if d["object"] == name), default=None) for name in names.values()}
    return {
        "frame_ids": [frame["id"] for frame in frames],
        "detections": detections,
        "earliest_detection_frame": min(filter(None, first.values()), default=None),
        "first_frames": first,
        "unsearched": [{"object": name, "reason": "The model has no such class."} for name in objects if name not in first],
    }


if options.port:
    server.run("streamable-http", port=options.port, max_request_body_size=64 * 2**20)
else:
    server.run()
