"""Each label's share. The counts must equal ours; the estimates, whose weights differ, must be close."""

import json
from functools import partial
from math import isclose
from pathlib import Path
from typing import Any

import prevalence
from job import MANY_CLASSES, MANY_GROUPS, MANY_ROWS, Corpus, Job, Shape
from peer import polars_answers, polars_scan, polars_shaped

Rows = list[dict[str, Any]]


def with_polars(by: str | None, corpus: Corpus, output: str) -> None:
    predictions = polars_shaped(corpus)
    counts, sample = polars_scan(predictions, *prevalence.queries(predictions, polars_answers(corpus), by))
    rows = prevalence.estimates(counts, sample, by).write_json()
    Path(output).write_text(f'{{"metrics": {{"estimates": {rows}}}}}')


def estimates(output: Path) -> Rows:
    rows = json.loads(output.read_text())["metrics"]["estimates"]
    return sorted(rows, key=lambda row: (row["group"] or "", row["label"]))


def agree(ours: Rows, theirs: Rows) -> bool:
    widths = [[row["upper"] - row["lower"] for row in rows] for rows in (ours, theirs)]
    pairs = list(zip(ours, theirs))
    return (
        prevalence.widths_agree(*widths)
        and all(isclose(our[key], their[key]) for our, their in pairs for key in ("n", "machine_only", "human_only"))
        and sum(abs(our["estimate"] - their["estimate"]) for our, their in pairs) < 0.15 * sum(widths[0])
    )


def job(name: str, shape: Shape, by: str | None = None) -> Job:
    def command(corpus: Corpus) -> list[str]:
        return ["lt-ppi", "--labels", corpus.answers, *(["--by", by] if by else [])]

    return Job(name, command, "jsonl", {"Polars": partial(with_polars, by)}, estimates, agree, shape=shape)


JOBS = [job("ppi-rows", MANY_ROWS), job("ppi-groups", MANY_GROUPS, "topic"), job("ppi-classes", MANY_CLASSES)]
