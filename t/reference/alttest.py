"""Expected values for t/test-alttest.c. Needs SciPy.

    python3 -B t/reference/alttest.py > t/reference/alttest.inc
"""

import numpy as np
import scipy
from scipy import optimize, special, stats

from table import heading, rows

EPSILON = 0.1
RECORDS = [(30, 2, 9), (45, 1, 0), (100, 12, 14), (60, 20, 8), (500, 60, 41), (80, 5, 4), (200, 30, 26), (31, 0, 1)]


def p_values(n: int, person: int, machine: int) -> tuple[float, float]:
    differences = np.repeat([1.0, -1.0, 0.0], [person, machine, n - person - machine])
    mean = differences.mean()
    padded = ((np.append(differences, [1, -1]) - mean) ** 2).sum() / (n - 1)
    q = optimize.minimize_scalar(
        lambda q: -special.xlogy([person, machine, n - person - machine], [q + EPSILON, q, 1 - 2 * q - EPSILON]).sum(),
        bounds=(0, (1 - EPSILON) / 2), method="bounded", options={"xatol": 1e-13}).x
    score = stats.norm.cdf(person - machine + 0.5, n * EPSILON, np.sqrt(n * (2 * q + EPSILON - EPSILON**2)))
    return (stats.ttest_1samp(differences, EPSILON, alternative="less").pvalue,
            max(score, stats.t.cdf((mean - EPSILON) / np.sqrt(padded / n), n - 1)))


heading("alttest.py", f"SciPy {scipy.__version__}")
plain, padded = zip(*(p_values(*record) for record in RECORDS))
adjusted = stats.false_discovery_control(plain, method="by")
rows("struct record records", [(*record, *rest) for record, *rest in zip(RECORDS, plain, padded, adjusted)])
