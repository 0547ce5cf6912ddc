"""Each importer beside a Python script that knows the file's keys and checks nothing. The tables must be equal."""

import csv
import hashlib
import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

import foreign
from job import Corpus, Foreign, Job

Rows = Iterator[Iterable[object]]
compact = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def potato(file: TextIO) -> Rows:
    yield "id", "schema", "annotator", "label"
    for record in map(json.loads, file):
        for scheme, stored in sorted(record["labels"].items()):
            chosen = [value if name == "slider" else name for name, value in stored.items() if value]
            yield record["instance_id"], scheme, record["user_id"], compact(chosen) if chosen[1:] else chosen[0]


def pixels(percent: float, size: int) -> float:
    rounded = math.floor(percent * (size / 100) * 1e4 + 0.5) / 1e4
    return int(rounded) if rounded.is_integer() else rounded


def box(result: dict[str, Any]) -> object:
    value, width, height = result["value"], result["original_width"], result["original_height"]
    corner = pixels(value["x"], width), pixels(value["y"], height)
    bbox = *corner, pixels(value["width"], width), pixels(value["height"], height)
    return {"label": value["rectanglelabels"][0], "bbox": bbox}


def label_studio(file: TextIO) -> Rows:
    yield "id", "schema", "annotator", "label", "draw", "pi", "split", "request", "saw_machine"
    for task in json.load(file):
        data = task["data"]
        for annotation in task["annotations"]:
            label = "" if annotation["was_cancelled"] else compact([box(result) for result in annotation["result"]])
            saw = "true" if annotation["parent_prediction"] else "false"
            yield data["lt_id"], "", annotation["completed_by"], label, data["lt_draw"], data["lt_pi"], "", "", saw


def openai(file: TextIO) -> Rows:
    yield "id", "label", "confidence"
    for line in map(json.loads, file):
        choice = line["response"]["body"]["choices"][0]
        logprob = sum(token["logprob"] for token in choice["logprobs"]["content"])
        yield line["custom_id"], choice["message"]["content"].strip(), math.exp(logprob)


def coco(file: TextIO) -> Rows:
    yield "id", "label"
    whole = json.load(file)
    names = {category["id"]: category["name"] for category in whole["categories"]}
    shapes: defaultdict[object, list[Any]] = defaultdict(list)
    for found in whole["annotations"]:
        if not found["iscrowd"]:
            shapes[found["image_id"]].append({"label": names[found["category_id"]], "bbox": found["bbox"]})
    for image in whole["images"]:
        yield image["id"], compact(shapes[image["id"]])


def coco_results(file: TextIO) -> Rows:
    yield "id", "label", "confidence"
    shapes: defaultdict[object, list[Any]] = defaultdict(list)
    for found in json.load(file):
        kept = shapes[found["image_id"]]
        if found["score"] >= 0.5:
            kept.append({"label": str(found["category_id"]), "bbox": found["bbox"], "score": found["score"]})
    for image, kept in shapes.items():
        yield image, compact(kept), min((shape["score"] for shape in kept), default=0)


def alttest(file: TextIO) -> Rows:
    yield "id", "annotator", "label"
    for person, answers in json.load(file).items():
        for item, label in answers.items():
            yield item, person, label


def wide(file: TextIO) -> Rows:
    yield "id", "annotator", "label"
    rows = csv.reader(file)
    people = next(rows)[1:]
    for item, *answers in rows:
        for person, label in zip(people, answers):
            if label:
                yield item, person, label


def to_tasks(corpus: Corpus, output: str) -> None:
    with open(corpus.foreign, newline="") as file, open(output, "w") as out:
        rows = csv.reader(file)
        next(rows)
        lead = "[\n"
        for item, _, draw, pi, text in rows:
            data = {"lt_id": item, "lt_schema": None, "lt_annotator": None, "lt_draw": draw, "lt_pi": pi}
            out.write(lead + compact({"data": data | {"lt_split": None, "lt_request": None, "text": text}}))
            lead = ",\n"
        out.write("\n]\n")


def digest(output: Path) -> str:
    with output.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def with_confidences(output: Path) -> list[tuple[str, str, float]]:
    with output.open(newline="") as file:
        return [(row["id"], row["label"], float(row["confidence"])) for row in csv.DictReader(file)]


def close(ours: list[tuple[str, str, float]], theirs: list[tuple[str, str, float]]) -> bool:
    return len(ours) == len(theirs) and all(a[:2] == b[:2] and math.isclose(a[2], b[2]) for a, b in zip(ours, theirs))


def job(name: str, options: str, write: Callable[[TextIO, int], None], rows: Callable[[TextIO], Rows]) -> Job:
    def peer(corpus: Corpus, output: str) -> None:
        with open(corpus.foreign, newline="") as file, open(output, "w", newline="") as out:
            csv.writer(out, lineterminator="\n").writerows(rows(file))

    command = ["lt-import", *options.split()]
    return Job(name, lambda corpus: command, "csv", {"Python": peer}, digest, reads="foreign", shape=Foreign(write))


JOBS = [
    job("import-potato", "--from potato", foreign.potato, potato),
    job("import-studio", "--from label-studio", foreign.label_studio, label_studio),
    job("import-openai", "--from openai", foreign.openai, openai)._replace(summary=with_confidences, agree=close),
    job("import-coco", "--from coco", foreign.coco, coco),
    job("import-results", "--from coco", foreign.coco_results, coco_results),
    job("import-alttest", "--from alttest", foreign.alttest, alttest),
    job("import-wide", f"--from wide --answer-columns {','.join(foreign.PEOPLE)}", foreign.wide, wide),
    Job(
        "import-tasks",
        lambda corpus: ["lt-import", "--to", "label-studio"],
        "json",
        {"Python": to_tasks},
        digest,
        reads="foreign",
        shape=Foreign(foreign.sample),
    ),
]
