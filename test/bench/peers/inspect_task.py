"""The same questions and frames as a task for Inspect AI: one call each, scored by its letter."""

import json
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser, ContentImage, ContentText
from inspect_ai.scorer import pattern
from inspect_ai.solver import generate


def sample(row):
    frames = [ContentImage(image=str(frame)) for frame in sorted(Path(row["media"]).iterdir())]
    content = [*frames, ContentText(text=f"{row['question']} {row['choices']}")]
    return Sample(id=row["id"], input=[ChatMessageUser(content=content)], target=row["answer"])


@task
def frames(table):
    rows = map(json.loads, Path(table).read_text().splitlines())
    return Task(dataset=list(map(sample, rows)), solver=generate(), scorer=pattern(r'"candidate_answer":"(\w)"'))
