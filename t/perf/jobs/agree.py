"""Alpha, kappa and raw agreement: overall, by person and for the closest pairs. They must equal ours.
The peer gives no intervals."""

import json
import math
from pathlib import Path

from job import CROWD, CROWD_MANY_CLASSES, Corpus, Job
from peer import polars_answers

MAX_PAIRS = 1000


def with_polars(corpus: Corpus, output: str) -> None:
    import polars as pl

    col = pl.col

    def by_group(links: pl.LazyFrame, keys: list[str]) -> pl.LazyFrame:
        """A link is one answer beside another, with its share of the item."""
        weight = col("weight").sum()
        totals = links.group_by(keys).agg(n=weight, same=(col("weight") * (col("label") == col("other"))).sum())
        own = links.group_by(*keys, "label").agg(own=weight)
        rest = links.group_by(*keys, label="other").agg(rest=weight)
        sides = own.join(rest, on=[*keys, "label"], how="full", coalesce=True).fill_null(0)
        chance = sides.group_by(keys).agg(
            crossed=(col("own") * col("rest")).sum(), pooled=((col("own") + col("rest")) ** 2).sum()
        )
        n, differ = col("n"), 1 - col("same") / col("n")
        return totals.join(chance, on=keys).select(
            *keys,
            krippendorff_alpha=1 - differ * 2 * n * (2 * n - 1) / (4 * n**2 - col("pooled")),
            cohen_kappa=1 - differ / (1 - col("crossed") / n**2),
            agreement=1 - differ,
        )

    answers = polars_answers(corpus).select(
        "draw", label=col("human").rank("dense"), person=col("annotator").cast(pl.String).rank("dense")
    )
    answers = answers.with_columns(size=pl.len().over("draw")).filter(col("size") > 1).lazy()
    links = answers.join(answers.select("draw", partner="person", other="label"), on="draw")
    links = links.filter(col("person") != col("partner")).with_columns(weight=1 / (col("size") - 1)).collect().lazy()
    pair = ["person", "partner"]
    ordered = links.filter(col("person") < col("partner")).with_columns(weight=1.0)
    closest = ordered.group_by(pair).len().sort("len", *pair, descending=[True, False, False]).head(MAX_PAIRS)
    agreeing = col("weight") * (col("label") == col("other"))
    same, shares, people, pairs = pl.collect_all([
        links.select(by_answer=agreeing.sum(), by_item=(agreeing / col("size")).sum()),
        answers.group_by("label").agg(by_answer=pl.len().cast(pl.Float64), by_item=(1 / col("size")).sum()),
        by_group(links, ["person"]),
        by_group(ordered.join(closest, on=pair, how="semi"), pair),
    ])
    n, items = float(shares["by_answer"].sum()), float(shares["by_item"].sum())
    agreement = same["by_item"][0] / items
    overall = {
        "krippendorff_alpha": 1 - (n - same["by_answer"][0]) * (n - 1) / (n**2 - float((shares["by_answer"] ** 2).sum())),
        "fleiss_kappa": 1 - (1 - agreement) / (1 - float((shares["by_item"] ** 2).sum()) / items**2),
        "agreement": agreement,
    }

    def figures(row: dict[str, float]) -> dict[str, dict[str, float]]:
        return {key: {"estimate": value} for key, value in row.items()}

    tables = {"by_person": list(map(figures, people.to_dicts())), "by_pair": list(map(figures, pairs.to_dicts()))}
    Path(output).write_text(json.dumps({"metrics": {**figures(overall), **tables}}))


def estimates(output: Path) -> list[float]:
    """The overall ones, and then each column of the tables in order of size."""
    metrics = json.loads(output.read_text())["metrics"]
    found = [metrics[key]["estimate"] for key in ("krippendorff_alpha", "fleiss_kappa", "agreement")]
    for table in ("by_person", "by_pair"):
        for key in ("krippendorff_alpha", "cohen_kappa", "agreement"):
            column = [row[key]["estimate"] for row in metrics[table]]
            found += sorted(value for value in column if value is not None and math.isfinite(value))
    return found


def agree(ours: list[float], theirs: list[float]) -> bool:
    return len(ours) == len(theirs) and all(abs(a - b) < 1e-9 for a, b in zip(ours, theirs))


SHAPES = {"agree-crowd": CROWD, "agree-classes": CROWD_MANY_CLASSES}
JOBS = [
    Job(name, lambda corpus: ["lt-agree"], "jsonl", {"Polars": with_polars}, estimates, agree, "answers", shape)
    for name, shape in SHAPES.items()
]
