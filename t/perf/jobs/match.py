"""One item's boxes, matched by linear_sum_assignment. Our tolerance is SciPy's loss, so a worse matching disagrees."""

import csv
import gzip
import json
from pathlib import Path

from job import Corpus, Job, Scene


def boxes_in(path: str) -> list[list[float]]:
    csv.field_size_limit(1 << 26)
    with gzip.open(path, "rt") as table:
        return [shape["bbox"] for shape in json.loads(next(csv.DictReader(table))["label"])]


def loss_of(corpus: Corpus) -> float:
    import numpy as np
    from scipy.optimize import linear_sum_assignment

    a, b = np.array(boxes_in(corpus.predictions)).T[:, :, None], np.array(boxes_in(corpus.answers)).T[:, None, :]
    width, height = (np.minimum(a[d] + a[d + 2], b[d] + b[d + 2]) - np.maximum(a[d], b[d]) for d in (0, 1))
    common = width.clip(0) * height.clip(0)
    iou = common / (a[2] * a[3] + b[2] * b[3] - common)
    iou[iou < 0.5] = 0
    paired = iou[linear_sum_assignment(iou, maximize=True)]
    return float(1 - paired.sum() / (sum(iou.shape) - np.count_nonzero(paired)))


def with_scipy(corpus: Corpus, output: str) -> None:
    Path(output).write_text(json.dumps({"metrics": {"measured_error": 0}, "scheme": {"tolerance": loss_of(corpus)}}))


def command(corpus: Corpus) -> list[str]:
    return ["lt-certify", "--threshold", "0", "--tolerance", repr(loss_of(corpus)), "--labels", corpus.answers]


def verdict(output: Path) -> tuple[float, float]:
    result = json.loads(output.read_text())
    return result["metrics"]["measured_error"], result["scheme"]["tolerance"]


SCENES = {"match-sparse": Scene(1000, dense=False), "match-dense": Scene(1000, dense=True)}
JOBS = [Job(name, command, "jsonl", {"SciPy": with_scipy}, verdict, shape=scene) for name, scene in SCENES.items()]
