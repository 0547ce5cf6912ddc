"""Expected values for t/test-calibration.c. Needs scikit-learn.

    python3 -B t/reference/calibration.py > t/reference/calibration.inc
"""

import numpy as np
import sklearn
from numpy.typing import NDArray
from scipy.special import logit
from sklearn.calibration import calibration_curve
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss

from table import heading, rows

Vector = NDArray[np.float64]
PROBES = np.array([0, 0.013, 0.25, 0.333, 0.5, 0.62, 0.777, 0.9, 0.995, 1])


def log_odds(confidence: Vector) -> Vector:
    return logit(np.clip(confidence, 1e-6, 1 - 1e-6)).reshape(-1, 1)


def platt(confidence: Vector, right: Vector, at: Vector) -> Vector:
    """Each outcome enters once as right and once as wrong, weighted by Platt's smoothed target."""
    rights, wrongs = right.sum(), (1 - right).sum()
    target = np.where(right == 1, (rights + 1) / (rights + 2), 1 / (wrongs + 2))
    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-14).fit(
        log_odds(np.tile(confidence, 2)), np.repeat([1, 0], len(right)), np.concatenate([target, 1 - target])
    )
    return model.predict_proba(log_odds(at))[:, 1]


def isotonic(confidence: Vector, right: Vector, at: Vector) -> Vector:
    return IsotonicRegression(out_of_bounds="clip").fit(confidence, right).predict(at)


def main() -> None:
    random = np.random.default_rng(1)
    confidence = np.concatenate([random.uniform(size=77).round(2), [0, 1, 1]])
    right = (random.uniform(size=80) < 0.15 + 0.7 * confidence**2).astype(float)
    heading("calibration.py", f"scikit-learn {sklearn.__version__}")
    rows("struct lt_outcome outcomes", zip(confidence, map(int, right)))
    rows("struct probe probes", zip(PROBES, platt(confidence, right, PROBES), isotonic(confidence, right, PROBES)))

    held_out = np.zeros((2, len(right)))
    for fold in range(5):
        test = np.arange(len(right)) % 5 == fold
        for row, fit in enumerate((platt, isotonic)):
            held_out[row, test] = fit(confidence[~test], right[~test], confidence[test])
    print(f"\nstatic const double brier = {brier_score_loss(right, confidence)!r};")
    for name, calibrated in zip(("platt", "isotonic"), held_out):
        print(f"static const double held_out_{name}_brier = {brier_score_loss(right, calibrated)!r};")

    accuracy, mean_confidence = calibration_curve(right, confidence, n_bins=10)
    counts = np.bincount(np.searchsorted(np.arange(1, 10) / 10, confidence))
    print(f"static const double ece = {float(np.average(abs(accuracy - mean_confidence), weights=counts))!r};")
    rows("struct bin bins", zip(map(int, counts), mean_confidence, accuracy, strict=True))


if __name__ == "__main__":
    main()
