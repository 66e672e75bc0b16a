"""OWLv2 in PyTorch, with random weights in the published layout: the reference for our graph.

    owlv2_torch.py make FOLDER small|full           writes a checkpoint and its tokenizer
    owlv2_torch.py detect FOLDER PHRASES IMAGE...   prints each image's seconds, scores and boxes
"""

import json
import sys
import time

import torch
from PIL import Image
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from transformers import CLIPTokenizer, Owlv2Config, Owlv2ForObjectDetection, Owlv2ImageProcessorPil
from transformers.image_transforms import center_to_corners_format

CORPUS = "a photo of an old stool, the floor lamp, a door, a table and a washing machine"
TOWER = {"hidden_size": 128, "intermediate_size": 256, "num_hidden_layers": 2, "num_attention_heads": 2}


def write_tokenizer(folder):
    """A small vocabulary shaped like CLIP's: every byte, alone and ending a word, then merges, then the two marks."""
    learner = Tokenizer(models.BPE())
    learner.pre_tokenizer = pre_tokenizers.Whitespace()
    learner.train_from_iterator([CORPUS], trainers.BpeTrainer(end_of_word_suffix="</w>", show_progress=False))
    merges = json.loads(learner.to_str())["model"]["merges"]
    letters = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokens = [*letters, *(f"{letter}</w>" for letter in letters), *map("".join, merges)]
    tokens = [*dict.fromkeys(tokens), "<|startoftext|>", "<|endoftext|>"]
    with open(f"{folder}/vocab.json", "w", encoding="utf8") as file:
        json.dump({token: index for index, token in enumerate(tokens)}, file)
    with open(f"{folder}/merges.txt", "w", encoding="utf8") as file:
        print("#version: 0.2", *map(" ".join, merges), sep="\n", file=file)


def make(folder, size):
    torch.manual_seed(0)
    if size == "full":
        config = Owlv2Config(vision_config={"image_size": 960, "patch_size": 16})
    else:
        vision = {**TOWER, "image_size": 192, "patch_size": 16}
        config = Owlv2Config(text_config=TOWER, vision_config=vision, projection_dim=128)
    model = Owlv2ForObjectDetection(config)
    # The usual initialisation leaves biases at zero and saturates the heads, which would hide mistakes.
    for name, parameter in model.named_parameters():
        if parameter.ndim > 1:
            parameter.normal_(0, parameter[0].numel() ** -0.5)
        else:
            parameter.normal_(1 if name.endswith("weight") else 0, 0.1)
    model.class_head.logit_shift.weight *= 0.1
    model.class_head.logit_shift.bias.fill_(-0.15)
    model.class_head.logit_scale.bias.fill_(6)
    model.save_pretrained(folder)
    write_tokenizer(folder)


def detect(folder, phrases, *files):
    model = Owlv2ForObjectDetection.from_pretrained(folder).eval()
    side = model.config.vision_config.image_size
    processor = Owlv2ImageProcessorPil(size={"height": side, "width": side})
    tokenizer = CLIPTokenizer.from_pretrained(folder, pad_token="!")
    text = tokenizer(json.loads(phrases), padding="max_length", max_length=16, return_tensors="pt")
    results = []
    for file in files:
        start = time.perf_counter()
        image = Image.open(file).convert("RGB")
        outputs = model(**text, **processor(image, return_tensors="pt"))
        seconds = time.perf_counter() - start
        boxes = center_to_corners_format(outputs.pred_boxes[0]) * max(image.size)
        results.append({"seconds": seconds, "scores": outputs.logits[0].T.sigmoid().tolist(), "boxes": boxes.tolist()})
    return results


command, *rest = sys.argv[1:]
with torch.no_grad():
    print(json.dumps({"make": make, "detect": detect}[command](*rest)))
