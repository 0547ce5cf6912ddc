"""One answer for each item, by majority and by Dawid-Skene with our priors. All but tied rows must equal ours."""

from __future__ import annotations

import csv
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from job import CROWD, CROWD_MANY_CLASSES, Corpus, Job, Shape
from peer import polars_answers

if TYPE_CHECKING:
    import numpy as np
    import polars as pl

FEW_CLASSES = 16
MAX_ROUNDS = 100
PRIOR_RIGHT, PRIOR_WRONG = 1, 0.5
SETTLED = 1e-4


def write_winners(candidates: pl.DataFrame, output: str) -> None:
    """Each candidate has an id, a draw, a label, its votes and a score."""
    import polars as pl

    score = pl.col("score")
    leaders = candidates.with_columns(answers=pl.col("votes").sum().over("draw"))
    leaders = leaders.filter(score > score.max().over("draw") - 1e-9)
    winners = leaders.group_by("draw").agg(pl.first("id", "label", "votes", "answers"), tied=pl.len() > 1)
    agreement = (pl.col("votes") / pl.col("answers")).round(4).alias("agreement")
    winners.sort("draw").select("id", "label", "draw", "answers", agreement, "tied").write_csv(output)


def tally(answers: pl.DataFrame) -> pl.DataFrame:
    import polars as pl

    return answers.group_by("draw", label="human").agg(pl.first("id"), votes=pl.len())


def by_majority(corpus: Corpus, output: str) -> None:
    import polars as pl

    write_winners(tally(polars_answers(corpus)).with_columns(score=pl.col("votes")), output)


def fit_dense(item: np.ndarray, person: np.ndarray, vote: np.ndarray, classes: int) -> np.ndarray:
    """Each item's probability of each class."""
    import numpy as np
    from scipy.sparse import csr_array

    people = person.max() + 1
    cast = csr_array((np.ones(len(item)), (item, person * classes + vote)), (item.max() + 1, people * classes))
    prior = np.where(np.eye(classes), PRIOR_RIGHT, PRIOR_WRONG / (classes - 1))
    belief = cast @ np.tile(np.eye(classes), (people, 1))
    belief /= belief.sum(1, keepdims=True)
    for _ in range(MAX_ROUNDS):
        counts = (cast.T @ belief).reshape(people, classes, classes) + prior
        confusion = np.log(counts / counts.sum(1, keepdims=True)).reshape(-1, classes)
        # NumPy reduces along a short last axis slowly.
        score = np.asfortranarray(cast @ confusion) + np.log(1 + belief.sum(0))
        score = np.exp(score - score.max(1, keepdims=True))
        before, belief = belief, score / score.sum(1, keepdims=True)
        if abs(belief - before).max() < SETTLED:
            break
    return belief


def fit_sparse(candidates: pl.DataFrame, votes: pl.DataFrame, classes: int) -> np.ndarray:
    """Each candidate's probability, when only the labels that an item got are its candidates."""
    import numpy as np
    from scipy.sparse import csr_array

    links = candidates.select("item", "truth").with_row_index().join(votes, on="item")
    keys = (links["person"] * classes + links["truth"]) * classes + links["vote"]
    cells, cell = np.unique(keys.to_numpy(), return_inverse=True)
    linked = csr_array((np.ones(len(cell)), (links["index"].to_numpy(), cell)))
    row = cells // classes
    prior = np.where(row % classes == cells % classes, PRIOR_RIGHT, PRIOR_WRONG / (classes - 1))
    item, truth, count = (candidates[name].to_numpy() for name in ("item", "truth", "votes"))
    starts = np.flatnonzero(np.diff(item, prepend=-1))
    belief = count / np.bincount(item, count)[item]
    for _ in range(MAX_ROUNDS):
        counts = linked.T @ belief
        confusion = np.log((counts + prior) / (np.bincount(row, counts)[row] + PRIOR_RIGHT + PRIOR_WRONG))
        score = linked @ confusion + np.log(1 + np.bincount(truth, belief))[truth]
        score = np.exp(score - np.maximum.reduceat(score, starts)[item])
        before, belief = belief, score / np.bincount(item, score)[item]
        if abs(belief - before).max() < SETTLED:
            break
    return belief


def by_dawid_skene(corpus: Corpus, output: str) -> None:
    import polars as pl

    def numbered(column: str) -> pl.Expr:
        return pl.col(column).rank("dense").cast(pl.Int64) - 1

    answers = polars_answers(corpus)
    labels = answers["human"].unique().sort()
    votes = answers.select(item=numbered("draw"), person=numbered("annotator"), vote=numbered("human"))
    candidates = tally(answers)
    if len(labels) <= FEW_CLASSES:
        every = answers.select("draw", "id").unique("draw").join(labels.to_frame("label"), how="cross")
        candidates = every.join(candidates.drop("id"), on=["draw", "label"], how="left").fill_null(0)
    candidates = candidates.with_columns(item=numbered("draw"), truth=numbered("label")).sort("item", "truth")
    if len(labels) <= FEW_CLASSES:
        item, person, vote = (column.to_numpy() for column in votes)
        belief = fit_dense(item, person, vote, len(labels)).ravel()
    else:
        belief = fit_sparse(candidates, votes, len(labels))
    write_winners(candidates.with_columns(score=belief), output)


def decided(output: Path) -> list[tuple[str, str, str, float]]:
    with output.open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["tied"] == "false"]
    return [(row["id"], row["label"], row["answers"], float(row["agreement"])) for row in rows]


def job(name: str, shape: Shape, truth: str, peers: dict[str, Callable[[Corpus, str], None]]) -> Job:
    command = ["lt-resolve", "--truth", truth]
    return Job(name, lambda corpus: command, "csv", peers, decided, reads="answers", shape=shape)


JOBS = [
    job("resolve-majority", CROWD, "majority", {"Polars": by_majority}),
    job("resolve-ds", CROWD, "dawid_skene", {"SciPy": by_dawid_skene}),
    job("resolve-ds-classes", CROWD_MANY_CLASSES, "dawid_skene", {"SciPy": by_dawid_skene}),
]
