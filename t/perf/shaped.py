"""Synthetic corpora of a given Shape: a made-up model, and made-up annotators of differing skill."""

import json
import sys
from pathlib import Path

import numpy as np
import polars as pl

from job import SEED, Corpus, Foreign, Scene, Shape


def named(prefix: str, numbers: np.ndarray, digits: int) -> pl.Series:
    return prefix + pl.Series(numbers).cast(pl.String).str.zfill(digits)


def blurred(random: np.random.Generator, labels: np.ndarray, doubt: np.ndarray, classes: int) -> np.ndarray:
    """Each label, or with the chance of its doubt, another."""
    shift = random.integers(1, classes, len(labels)) * (random.random(len(labels)) < doubt)
    return (labels + shift) % classes


def write(corpus: Corpus, shape: Shape) -> None:
    random = np.random.default_rng(SEED)
    labels = random.integers(shape.classes, size=shape.items)
    doubt = np.round(0.5 * random.random(shape.items) ** 3, 6)
    predictions = {
        "id": named("item-", np.arange(shape.items), 8),
        "label": named("c", labels, 3),
        "confidence": 1 - doubt,
        "topic": named("t", random.integers(shape.groups, size=shape.items), 3),
    }
    for label in range(shape.classes if shape.probabilities else 0):
        predictions[f"p_c{label:03}"] = np.where(labels == label, 1 - doubt, doubt / (shape.classes - 1))
    pl.DataFrame(predictions).write_csv(corpus.predictions, float_precision=6, compression="gzip")

    drawn = random.choice(shape.items, shape.sampled, replace=False)
    truth = blurred(random, labels[drawn], doubt[drawn], shape.classes)
    draw = np.arange(shape.sampled).repeat(shape.answers_per_item)
    # Steps that add up to less than a full circle give an item distinct people.
    steps = random.integers(1, shape.people // shape.answers_per_item + 1, (shape.sampled, shape.answers_per_item))
    person = (random.integers(shape.people, size=(shape.sampled, 1)) + steps.cumsum(1)).ravel() % shape.people
    carelessness = np.linspace(0, 0.3, shape.people)
    answers = {
        "id": predictions["id"].gather(drawn[draw]),
        "label": named("c", blurred(random, truth[draw], carelessness[person], shape.classes), 3),
        "annotator": named("a", person, 3),
        "draw": draw + 1,
    }
    unfinished = corpus.folder / "unfinished.csv.gz"
    pl.DataFrame(answers).write_csv(unfinished, compression="gzip")
    unfinished.rename(corpus.answers)


def write_scene(corpus: Corpus, scene: Scene) -> None:
    random = np.random.default_rng(SEED)
    places = random.uniform(0, 0 if scene.dense else 3000, (scene.boxes, 2))
    for path in (corpus.predictions, corpus.answers):
        corners = places + random.uniform(0, 12, places.shape)
        boxes = np.hstack([corners, random.uniform(95, 105, places.shape)]).round(2).tolist()
        label = json.dumps([{"label": "cell", "bbox": box} for box in boxes])
        pl.DataFrame({"id": ["image"], "label": [label]}).write_csv(path, compression="gzip")


def prepare_foreign(folder: Path, foreign: Foreign) -> Corpus:
    corpus = Corpus(folder / f"{foreign.write.__name__}-{foreign.kilobytes}", "csv")
    if not Path(corpus.foreign).exists():
        corpus.folder.mkdir(parents=True, exist_ok=True)
        unfinished = corpus.folder / "unfinished"
        with unfinished.open("w") as file:
            foreign.write(file, 1000 * foreign.kilobytes)
        unfinished.rename(corpus.foreign)
    return corpus


def prepare(folder: Path, shape: Shape | Scene | Foreign) -> Corpus:
    """The files are kept from run to run."""
    if isinstance(shape, Foreign):
        return prepare_foreign(folder, shape)
    corpus = Corpus(folder / "-".join(str(int(size)) for size in shape), "csv")
    if not Path(corpus.answers).exists():
        corpus.folder.mkdir(parents=True, exist_ok=True)
        if isinstance(shape, Scene):
            write_scene(corpus, shape)
            return corpus
        if shape.items >= 1_000_000:
            print(f"Writing {corpus.folder}", file=sys.stderr)
        write(corpus, shape)
    return corpus
