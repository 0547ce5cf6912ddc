"""The mean Jensen-Shannon distance, which must equal ours, and its resampled figures, which must be close.
The peer's interval is the bootstrap's alone."""

import json
from pathlib import Path

from job import ALPHA, CROWD, MANY_ROWS_PANEL, SEED, Corpus, Job
from peer import polars_answers, polars_scan, polars_shaped

RESAMPLES = 1000
RESAMPLES_AT_ONCE = 10
VOTES_TO_SIMULATE = 24
RESAMPLED = ("lower", "upper", "noise_ceiling", "perfect_machine")


def with_numpy(corpus: Corpus, output: str) -> None:
    import numpy as np
    import polars as pl

    def entropy(shares: np.ndarray) -> np.ndarray:
        return -(shares * np.log2(np.maximum(shares, 1e-300))).sum(-1)

    def distance(p: np.ndarray, q: np.ndarray) -> np.ndarray:
        return np.sqrt(np.maximum(entropy((p + q) / 2) - (entropy(p) + entropy(q)) / 2, 0))

    predictions = polars_shaped(corpus)
    columns = [name for name in predictions.collect_schema() if name.startswith("p_")]
    tallies = {name[2:]: (pl.col("human") == name[2:]).sum() for name in columns}
    counted = polars_answers(corpus).group_by("id").agg(**tallies).filter(pl.sum_horizontal(*tallies) >= 3)
    [items] = polars_scan(predictions, predictions.select("id", *columns).join(counted.lazy(), on="id"))
    items = items.sort("id")
    machine, votes = items[columns].cast(pl.Float64).to_numpy(), items[list(tallies)].cast(pl.Int64).to_numpy()
    machine = machine / machine.sum(1, keepdims=True)
    people = votes.sum(1, keepdims=True)
    distances = distance(machine, votes / people)

    random = np.random.default_rng(SEED)
    half, left, wanted = np.zeros_like(votes), people[:, 0], people[:, 0] // 2
    for label, count in enumerate(votes.T):
        left = left - count
        half[:, label] = random.hypergeometric(count, left, wanted)
        wanted = wanted - half[:, label]
    rounds = -(-VOTES_TO_SIMULATE // people.min())
    imagined = random.multinomial(people[:, 0], machine, (rounds, len(votes))) / people
    size = (RESAMPLES_AT_ONCE, len(distances))
    means = [distances.take(random.integers(size[1], size=size)).mean(1) for _ in range(RESAMPLES // size[0])]
    lower, upper = np.quantile(means, [ALPHA / 2, 1 - ALPHA / 2])
    metrics = {
        "distance": distances.mean(),
        "lower": lower,
        "upper": upper,
        "noise_ceiling": distance(half / (people // 2), (votes - half) / (people - people // 2)).mean(),
        "perfect_machine": distance(machine, imagined).mean(),
        "items": len(distances),
    }
    Path(output).write_text(json.dumps({"metrics": metrics}))


def command(corpus: Corpus) -> list[str]:
    return ["lt-dist", "--labels", corpus.answers]


def figures(output: Path) -> dict[str, float]:
    metrics = json.loads(output.read_text())["metrics"]
    return {key: metrics[key] for key in ("items", "distance", *RESAMPLED)}


def agree(ours: dict[str, float], theirs: dict[str, float]) -> bool:
    noise = 0.5 / ours["items"] ** 0.5
    return (
        ours["items"] == theirs["items"]
        and abs(ours["distance"] - theirs["distance"]) < 1e-8
        and all(abs(ours[key] - theirs[key]) < noise for key in RESAMPLED)
    )


SHAPES = {"dist-rows": MANY_ROWS_PANEL, "dist-crowd": CROWD}
JOBS = [
    Job(name, command, "jsonl", {"NumPy": with_numpy}, figures, agree, shape=shape) for name, shape in SHAPES.items()
]
