"""What twice the pilot would buy. The peer plays as many pooled studies as we do, but with the binomial test
alone, and always with a logistic curve of error. Coverages and widths must be close to ours."""

from __future__ import annotations

import gzip
import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import prevalence
from job import ALPHA, MANY_CLASSES, MANY_GROUPS, MANY_ROWS, SEED, Corpus, Job, Shape
from peer import polars_answers, polars_scan, polars_shaped

if TYPE_CHECKING:
    import numpy as np

GROWTH = 2
TARGETS = (0.02, 0.05, 0.1, 0.15, 0.2, 0.3)
NEWTON_STEPS = 25
Projection = tuple[list[float], list[float]]


def log_odds(confidence: np.ndarray) -> np.ndarray:
    import numpy as np

    clipped = confidence.clip(1e-6, 1 - 1e-6)
    return np.log(clipped / (1 - clipped))


def fit_logistic(x: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The slope and the intercept."""
    import numpy as np
    from scipy.special import expit

    design, fit = np.stack([x, np.ones_like(x)]), np.zeros(2)
    for _ in range(NEWTON_STEPS):
        chance = expit(fit @ design)
        step = np.linalg.solve(design * (chance * (1 - chance)) @ design.T, design @ (right - chance))
        fit += step
        if abs(step).max() < 1e-5:
            break
    return fit


def pooled_coverage(n: np.ndarray, errors: np.ndarray, covered: np.ndarray, target: float) -> np.ndarray:
    """n and errors are by study and candidate."""
    import numpy as np
    from scipy.special import bdtr

    studies, draws = len(n), n[0, -1]
    fewest = np.ceil(np.log(ALPHA) / np.log1p(-target))
    first = min(3 * fewest, max(draws / 2, 1.2 * fewest))
    levels = np.zeros(n.shape)
    for needed, weight in ((first, 0.8), (np.sqrt(first * draws), 0.1), (np.inf, 0.1)):
        levels[np.arange(studies), (n < needed).sum(1).clip(max=len(covered) - 1)] += weight * ALPHA
    carried, coverage = np.zeros(studies), np.zeros(studies)
    for p, level, share in zip(bdtr(errors, n, target).T, levels.T, covered):
        carried = (carried + level) * (p <= carried + level)
        coverage[carried > 0] = share
    return coverage


def forecast(stand_in: np.ndarray, confidence: np.ndarray, right: np.ndarray, draws: int) -> list[float]:
    import numpy as np
    from scipy.special import expit

    random = np.random.default_rng(SEED)
    corpus, pilot = log_odds(np.sort(stand_in)[::-1]), log_odds(confidence)
    ends = np.searchsorted(-corpus, -corpus[np.arange(1, 101) * len(corpus) // 100 - 1], "right")
    n, errors = np.zeros((2, min(60, max(10, 40_000 // draws)), len(ends)), int)
    for study in range(len(n)):
        resample = random.integers(len(pilot), size=len(pilot))
        slope, intercept = fit_logistic(pilot[resample], right[resample])
        drawn = np.sort(random.choice(len(corpus), draws, replace=False, shuffle=False))
        wrong = random.random(draws) >= expit(slope * corpus[drawn] + intercept)
        n[study], errors[study] = np.searchsorted(drawn, ends), np.searchsorted(drawn[wrong], ends)
    return [pooled_coverage(n, errors, ends / len(corpus), target).mean() for target in TARGETS]


def with_scipy(by: str | None, corpus: Corpus, output: str) -> None:
    predictions, answers = polars_shaped(corpus), polars_answers(corpus)
    queries = prevalence.queries(predictions, answers, by)
    counts, sample, everything = polars_scan(predictions, *queries, predictions.select("confidence"))
    sample, draws = sample.sort("draw"), GROWTH * sample.height
    stand_in = everything["confidence"].sample(min(everything.height, max(2000, 5 * draws)), seed=SEED)
    right = sample["label"] == sample["human"]
    coverages = forecast(stand_in.to_numpy(), sample["confidence"].to_numpy(), right.to_numpy(), draws)
    table = prevalence.estimates(counts, sample, by, GROWTH)
    metrics = {
        "targets": [{"coverage": coverage} for coverage in coverages],
        "widths": table.select("group", "label", width=table["upper"] - table["lower"]).to_dicts(),
    }
    Path(output).write_text(json.dumps({"metrics": metrics}))


def projection(output: Path) -> Projection:
    metrics = json.loads(output.read_text())["metrics"]
    return [target["coverage"] for target in metrics["targets"]], [row["width"] for row in metrics["widths"]]


def agree(ours: Projection, theirs: Projection) -> bool:
    """Each coverage is a mean of at most 60 simulated studies, and ours smooths a small pilot."""
    return all(abs(a - b) < 0.15 for a, b in zip(ours[0], theirs[0])) and prevalence.widths_agree(ours[1], theirs[1])


def job(name: str, shape: Shape, by: str | None = None) -> Job:
    def command(corpus: Corpus) -> list[str]:
        pilot = gzip.decompress(Path(corpus.answers).read_bytes()).count(b"\n") - 1
        budget = ["--human-labels", str(GROWTH * pilot)]
        return ["lt-budget", *budget, "--labels", corpus.answers, *(["--by", by] if by else [])]

    return Job(name, command, "jsonl", {"SciPy": partial(with_scipy, by)}, projection, agree, shape=shape)


JOBS = [job("budget-rows", MANY_ROWS), job("budget-groups", MANY_GROUPS, "topic"), job("budget-classes", MANY_CLASSES)]
