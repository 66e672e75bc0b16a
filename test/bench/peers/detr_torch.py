"""DETR in PyTorch: the reference for our graph, and the source of transformers.js's model.

    detr_torch.py detect WEIGHTS IMAGE...   prints each image's confident boxes
    detr_torch.py time WEIGHTS IMAGE...     prints the millisecond at which each image was finished
    detr_torch.py export WEIGHTS FOLDER     writes the model in the layout that transformers.js loads
    detr_torch.py save WEIGHTS FOLDER LABELS   writes it for from_pretrained; LABELS is a JSON list
"""

import json
import re
import sys
import time
from pathlib import Path

import torch
from PIL import Image
from transformers import DetrConfig, DetrForObjectDetection, DetrImageProcessorPil, ResNetConfig
from safetensors.torch import load_file

# The checkpoint names its backbone as timm does. transformers' own ResNet is the same network, and needs no timm.
RENAMES = [
    (r"conv_encoder\.model\.conv1", "model.embedder.embedder.convolution"),
    (r"conv_encoder\.model\.bn1", "model.embedder.embedder.normalization"),
    (r"conv_encoder\.model\.layer(\d)", lambda m: f"model.encoder.stages.{int(m[1]) - 1}.layers"),
    (r"\.conv(\d)", lambda m: f".layer.{int(m[1]) - 1}.convolution"),
    (r"\.bn(\d)", lambda m: f".layer.{int(m[1]) - 1}.normalization"),
    (r"downsample\.0", "shortcut.convolution"),
    (r"downsample\.1", "shortcut.normalization"),
    (r"out_proj", "o_proj"),
    (r"\.fc(\d)", r".mlp.fc\1"),
]


def renamed(name):
    for pattern, replacement in RENAMES:
        name = re.sub(pattern, replacement, name)
    return name


def load(weights):
    config = DetrConfig(backbone_config=ResNetConfig(out_features=["stage4"]), num_labels=91)
    model = DetrForObjectDetection(config).eval()
    tensors = load_file(weights)
    model.load_state_dict({renamed(name): tensors[name] for name in tensors if "num_batches_tracked" not in name})
    return model


def boxes_of(model, files):
    processor = DetrImageProcessorPil()
    for file in files:
        outputs = model(**processor(Image.open(file).convert("RGB"), return_tensors="pt"))
        [found] = processor.post_process_object_detection(outputs, threshold=0.5)
        rows = zip(found["labels"].tolist(), found["scores"].tolist(), found["boxes"].tolist())
        yield [{"label": label, "score": score, "box": box} for label, score, box in rows]


def detect(model, *files):
    return list(boxes_of(model, files))


def finishing_times(model, *files):
    return [time.perf_counter() * 1000 for _ in boxes_of(model, files)]


class LogitsAndBoxes(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, pixel_values):
        outputs = self.model(pixel_values)
        return outputs.logits, outputs.pred_boxes


def export(model, folder):
    (Path(folder) / "onnx").mkdir(parents=True, exist_ok=True)
    model.config.save_pretrained(folder)
    DetrImageProcessorPil().save_pretrained(folder)
    torch.onnx.export(
        LogitsAndBoxes(model).eval(),
        torch.zeros(1, 3, 800, 1066),
        f"{folder}/onnx/model.onnx",
        input_names=["pixel_values"],
        output_names=["logits", "pred_boxes"],
        dynamic_axes={"pixel_values": {2: "height", 3: "width"}},
        dynamo=False,
    )


def save(model, folder, labels):
    model.config.id2label = dict(enumerate(json.loads(labels)))
    model.save_pretrained(folder)
    DetrImageProcessorPil().save_pretrained(folder)


command, weights, *rest = sys.argv[1:]
with torch.no_grad():
    print(json.dumps({"detect": detect, "time": finishing_times, "export": export, "save": save}[command](load(weights), *rest)))
