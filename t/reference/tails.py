"""Expected values for t/test-tails.c and t/test-settest.c. Needs mpmath and SciPy.

    python3 -B t/reference/tails.py > t/reference/tails.inc
    python3 -B t/reference/tails.py settest > t/reference/settest.inc

Tails are sums of probabilities at 50 digits. Each is checked against SciPy, which is less exact.
"""

import math
import sys
from collections.abc import Callable
from fractions import Fraction

import mpmath
import scipy
from scipy import stats

from table import heading, rows

mpmath.mp.dps = 50
BILLION = 10**9

BINOMIAL = [
    (0, 1, 0.5), (0, 22, 0.1), (3, 10, 0.3), (9, 10, 0.3), (44, 540, 0.1), (70, 540, 0.1),
    (3, 10_000, 0.001), (3, 10_000, 0.05), (3, 10_000, 1e-7), (1, 1000, 1e-30), (990, 1000, 0.999),
    (500_000, 10**6, 0.5), (499_000, 10**6, 0.5), (510_000, 10**6, 0.5), (5 * 10**6, 10**7, 0.5),
    (0, BILLION, 1e-9), (99_980_000, BILLION, 0.1), (BILLION // 2, BILLION, 0.5),
]  # fmt: skip
UPPER = [
    (0, 1, 0.1), (0, 40, 0.05), (5, 20, 0.1), (19, 20, 0.01), (44, 540, 1e-6), (3, 10_000, 0.05),
    (500_000, 10**6, 0.05), (0, BILLION, 0.1), (10**8, BILLION, 0.1),
]  # fmt: skip
HYPERGEOMETRIC = [
    (0, 5, 3, 10), (2, 5, 7, 10), (4, 5, 7, 10), (44, 540, 99, 1080), (20, 290, 25, 300),
    (3, 10_000, 100, 100_000), (500_000, 10**6, 10**6, 2 * 10**6), (3, 10_000, 10**6, BILLION),
    (45, 600, 10**8, BILLION), (90, 600, 10**8, BILLION), (500_000, 10**6, BILLION // 2, BILLION),
]  # fmt: skip
# items, n, errors, extra, extra errors, lost, target
SETS = [
    (50_000, 400, 30, 0, 0, 0, "0.1"), (1080, 540, 44, 0, 0, 0, "0.1"), (300, 290, 10, 0, 0, 0, "0.1"),
    (200, 100, 20, 0, 0, 0, "0.29"), (100, 100, 4, 0, 0, 0, "0.1"), (1000, 200, 8, 400, 0, 0, "0.1"),
    (1000, 200, 8, 400, 30, 0, "0.1"), (300, 100, 3, 200, 0, 0, "0.1"), (5000, 300, 15, 0, 0, 4, "0.1"),
    (1000, 100, 30, 0, 0, 0, "0.1"), (BILLION, 10_000, 3, 0, 0, 0, "0.001"),
]  # fmt: skip


def tails(mass: Callable[[int], mpmath.mpf], k: int, mean: float, low: int, high: int) -> tuple[float, float]:
    """P(X <= k) and P(X >= k), from the sum on the side away from the mean."""
    far = mpmath.mpf(0)
    for i in range(k, low - 1, -1) if k <= mean else range(k, high + 1):
        term = mass(i)
        far += term
        if term < far * 1e-24:
            break
    near = 1 - far + mass(k)
    return (float(far), float(near)) if k <= mean else (float(near), float(far))


def binomial(k: int, n: int, p: float) -> tuple[float, float]:
    chance = mpmath.mpf(p)
    found = tails(lambda i: mpmath.binomial(n, i) * chance**i * (1 - chance) ** (n - i), k, n * p, 0, n)
    assert math.isclose(found[0], stats.binom.cdf(k, n, p), rel_tol=1e-6)
    assert math.isclose(found[1], stats.binom.sf(k - 1, n, p), rel_tol=1e-6)
    return found


def hypergeometric(k: int, n: int, marked: int, total: int) -> tuple[float, float, float]:
    samples = mpmath.binomial(total, n)

    def mass(i: int) -> mpmath.mpf:
        return mpmath.binomial(marked, i) * mpmath.binomial(total - marked, n - i) / samples

    found = tails(mass, k, n * marked / total, max(0, n - total + marked), min(n, marked))
    assert math.isclose(float(mass(k)), math.exp(stats.hypergeom.logpmf(k, total, marked, n)), rel_tol=1e-4)
    return (float(mass(k)), *found)


def set_p_value(items: int, n: int, errors: int, extra: int, extra_errors: int, lost: int, target: str) -> float:
    delivered = items - n - extra
    p_value = binomial(errors + lost, n + lost, float(target))[0]
    if delivered == 0:
        return p_value
    breaking = math.floor(Fraction(target) * delivered) + 1 + errors + extra_errors
    return max(p_value, hypergeometric(errors + lost, n + lost, breaking, items)[1])


def main() -> None:
    heading("tails.py", f"mpmath {mpmath.__version__} and SciPy {scipy.__version__}")
    if sys.argv[1:] == ["settest"]:
        rows("struct set_case set_cases", [(*c[:-1], float(c[-1]), set_p_value(*c)) for c in SETS])
        return
    rows("struct binomial_case binomial_cases", [(*c, *binomial(*c)) for c in BINOMIAL])
    rows("struct upper_case upper_cases", [(k, n, a, stats.beta.isf(a, k + 1, n - k)) for k, n, a in UPPER])
    rows("struct hyper_case hyper_cases", [(*c, *hypergeometric(*c)) for c in HYPERGEOMETRIC])


if __name__ == "__main__":
    main()
