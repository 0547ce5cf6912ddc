"""Expected values for t/test-bounded.c. Needs SciPy.

    python3 -B t/reference/bounded.py > t/reference/bounded.inc
"""

from collections.abc import Callable

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy import optimize, stats

from table import heading, rows

Vector = NDArray[np.float64]
Z2 = stats.norm.isf(0.025) ** 2


def ratio_limit(k: int, n: int) -> float:
    peak = stats.binom.logpmf(k, n, k / n)
    return optimize.brentq(lambda p: 2 * (peak - stats.binom.logpmf(k, n, p)) - Z2, k / n, 1 - 1e-15, xtol=1e-15)


def largest_mean(values: Vector, counts: Vector, misfit: Callable[[Vector, Vector], float]) -> float:
    """Searches the distributions themselves. The last share is on the bound, 1, where nothing was seen."""
    support, seen = np.append(values, 1), counts / counts.sum()
    result = optimize.minimize(
        lambda q: -q @ support, np.append(seen * 0.999, 0.001), jac=lambda q: -support, method="SLSQP",
        bounds=[(1e-9, 1)] * len(values) + [(0, 1)], options={"ftol": 1e-12, "maxiter": 1000},
        constraints=[{"type": "eq", "fun": lambda q: q.sum() - 1},
                     {"type": "ineq", "fun": lambda q: Z2 / counts.sum() - misfit(seen, q)}])
    assert result.success
    return -result.fun


def pearson(seen: Vector, q: Vector) -> float:
    return ((seen - q[:-1]) ** 2 / q[:-1]).sum() + q[-1]


def likelihood(seen: Vector, q: Vector) -> float:
    return 2 * (seen * np.log(seen / q[:-1])).sum()


heading("bounded.py", f"SciPy {scipy.__version__}")
print(f"\nstatic const double z_squared = {float(Z2)!r};")
rows("struct share shares", [
    (k, n, stats.binomtest(k, n).proportion_ci(method="wilson").high, ratio_limit(k, n))
    for k, n in [(0, 10), (0, 1000), (1, 30), (15, 30), (29, 30), (3, 10000), (500000, 1000000)]])
random = np.random.default_rng(1)
samples = [(random.uniform(-1, top, 4).round(2), random.integers(1, most, 4).astype(float))
           for top in (-0.8, 0, 0.95) for most in (5, 40, 400)]
rows("struct sample samples", [
    (*values, *counts, largest_mean(values, counts, pearson), largest_mean(values, counts, likelihood))
    for values, counts in samples], shape=(4, 4))
