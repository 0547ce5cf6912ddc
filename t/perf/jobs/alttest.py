"""The paper's alternative annotator test, by accuracy. Every person's figures must equal ours."""

import json
from math import isclose
from pathlib import Path

from job import ALPHA, CROWD, CROWD_MANY_CLASSES, MANY_ROWS_PANEL, Corpus, Job
from peer import polars_answers, polars_scan, polars_shaped

EPSILON = 0.1
FEWEST_ITEMS = 30


def with_scipy(corpus: Corpus, output: str) -> None:
    import numpy as np
    import polars as pl
    from scipy.special import stdtr

    predictions, answers = polars_shaped(corpus), polars_answers(corpus)
    [joined] = polars_scan(predictions, predictions.select("id", "label").join(answers.lazy(), on="id"))
    same = pl.col("label") == pl.col("human")
    person = pl.len().over("draw", "human").cast(pl.Int32) - 1
    machine = same.sum().over("draw").cast(pl.Int32) - same.cast(pl.Int32)
    lead = pl.col("lead")
    people = (
        joined.filter(pl.len().over("draw") > 1)
        .select("annotator", lead=(person - machine).sign())
        .group_by("annotator")
        .agg(items=pl.len(), mean=lead.mean(), deviation=lead.std(), machine_wins=(lead <= 0).mean())
        .filter(pl.col("items") >= FEWEST_ITEMS)
    )
    n, mean, deviation = (people[name].to_numpy() for name in ("items", "mean", "deviation"))
    p = stdtr(n - 1, (mean - EPSILON) / deviation * np.sqrt(n))
    ranks = np.arange(1, len(p) + 1)
    beaten = ranks[np.sort(p) <= ranks / len(p) * ALPHA / (1 / ranks).sum()].max(initial=0)
    metrics = {
        "winning_rate": beaten / len(p),
        "advantage_probability": people["machine_wins"].mean(),
        "annotators": people.select("annotator", "items", "machine_wins", p=p).to_dicts(),
    }
    Path(output).write_text(json.dumps({"metrics": metrics}))


def command(corpus: Corpus) -> list[str]:
    return ["lt-alttest", "--epsilon", str(EPSILON), "--labels", corpus.answers]


def figures(output: Path) -> list[float]:
    metrics = json.loads(output.read_text())["metrics"]
    people = sorted(metrics["annotators"], key=lambda person: person["annotator"])
    by_person = [person[key] for person in people for key in ("items", "machine_wins", "p")]
    return [metrics["winning_rate"], metrics["advantage_probability"], *by_person]


def agree(ours: list[float], theirs: list[float]) -> bool:
    return len(ours) == len(theirs) and all(isclose(a, b, abs_tol=1e-9) for a, b in zip(ours, theirs))


SHAPES = {"alttest-rows": MANY_ROWS_PANEL, "alttest-crowd": CROWD, "alttest-classes": CROWD_MANY_CLASSES}
JOBS = [
    Job(name, command, "jsonl", {"SciPy": with_scipy}, figures, agree, shape=shape) for name, shape in SHAPES.items()
]
