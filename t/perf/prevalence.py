"""Textbook PPI++ for the peers: a normal interval from counts, which is less work than our bounded one."""

from __future__ import annotations

from statistics import NormalDist
from typing import TYPE_CHECKING

from job import ALPHA

if TYPE_CHECKING:
    import polars as pl


def queries(predictions: pl.LazyFrame, answers: pl.DataFrame, by: str | None) -> list[pl.LazyFrame]:
    """The count of each group's machine labels, and the sample."""
    keys = [by, "label"] if by else ["label"]
    return [predictions.group_by(keys).len("said"), predictions.join(answers.lazy(), on="id")]


def estimates(counts: pl.DataFrame, sample: pl.DataFrame, by: str | None, growth: float = 1) -> pl.DataFrame:
    """A row for each group and label, with the widths of a sample `growth` times as large."""
    import polars as pl

    group = (pl.col(by) if by else pl.lit("")).alias("group")
    counts, sample = counts.with_columns(group), sample.with_columns(group)
    keys = ["group", "label"]
    machine = sample.group_by(keys).agg(f=pl.len(), both=(pl.col("label") == pl.col("human")).sum())
    people = sample.group_by("group", label="human").len("y")
    table = counts.join(machine, on=keys, how="left").join(people, on=keys, how="left").fill_null(0)
    table = table.with_columns(items=pl.col("said").sum().over("group"), n=pl.col("y").sum().over("group"))

    n, items = pl.col("n"), pl.col("items")
    y, f, everywhere = pl.col("y") / n, pl.col("f") / n, pl.col("said") / items
    covariance = pl.col("both") / n - y * f
    weight = (covariance / (f * (1 - f))).fill_nan(0).clip(0, 1)
    variance = (y * (1 - y) - 2 * weight * covariance + weight**2 * f * (1 - f)).clip(0)
    half = NormalDist().inv_cdf(1 - ALPHA / 2) * (variance * (1 / (growth * n) - 1 / items)).sqrt()
    estimate = y + weight * (everywhere - f)
    return table.sort(keys).select(
        *keys, n, estimate=estimate, lower=estimate - half, upper=estimate + half, machine_only=everywhere, human_only=y
    )


def widths_agree(ours: list[float], theirs: list[float]) -> bool:
    """Ours allow for what a sample may have missed, so in a small group they are much the wider."""
    return len(ours) == len(theirs) and 0.95 < sum(ours) / sum(theirs) < 2
