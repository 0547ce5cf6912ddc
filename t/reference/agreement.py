"""Expected values for t/test-agreement.c. Needs NumPy, NLTK and statsmodels.

    python3 -B t/reference/agreement.py > t/reference/agreement.inc
"""

from collections import Counter
from collections.abc import Callable

import nltk
import numpy as np
import statsmodels
from nltk.metrics import agreement, distance
from statsmodels.stats import inter_rater

from table import heading, rows

ITEMS, PEOPLE, LABELS = 14, 4, 7
# The chance of a slip, and of a missing answer.
PANELS = [(0.1, 0), (0.5, 0), (1, 0), (0.3, 0.2), (0.6, 0.4)]


def jaccard(a: int, b: int) -> float:
    """Label k is the set of the bits of k."""
    return distance.jaccard_distance(*({bit for bit in range(3) if k >> bit & 1} for k in (a, b)))


def alphas(votes: np.ndarray) -> list[float]:
    """Nominal, ordinal, interval and by Jaccard's distance. 0 is no answer."""
    votes = votes[(votes > 0).sum(1) > 1]
    data = [(person, item, int(vote)) for (item, person), vote in np.ndenumerate(votes) if vote]
    counts = Counter(vote for _, _, vote in data)

    def ordinal(a: int, b: int) -> float:
        return (sum(counts[k] for k in range(min(a, b), max(a, b) + 1)) - (counts[a] + counts[b]) / 2) ** 2

    distances: list[Callable[[int, int], float]] = [
        distance.binary_distance, ordinal, distance.interval_distance, jaccard]
    return [agreement.AnnotationTask(data, between).alpha() for between in distances]


def cohen(votes: np.ndarray, person: int, others: list[int]) -> float:
    """Each item's others share one count of the table."""
    table = np.zeros((LABELS + 1, LABELS + 1))
    for own, theirs in zip(votes[:, person], votes[:, others]):
        for vote in theirs[theirs > 0]:
            table[own, vote] += 1 / (theirs > 0).sum()
    return inter_rater.cohens_kappa(table[1:, 1:], return_results=False)


def fleiss(votes: np.ndarray) -> float:
    """statsmodels needs the same number of answers to every item."""
    return inter_rater.fleiss_kappa(inter_rater.aggregate_raters(votes)[0]) if votes.all() else -2.0


heading("agreement.py", f"NLTK {nltk.__version__} and statsmodels {statsmodels.__version__}")
random = np.random.default_rng(1)
panels = []
for slip, missing in PANELS:
    truth = random.integers(1, LABELS + 1, (ITEMS, 1))
    slipped = np.clip(truth + random.integers(-3, 4, (ITEMS, PEOPLE)), 1, LABELS)
    votes = np.where(random.uniform(size=slipped.shape) < slip, slipped, truth)
    votes *= random.uniform(size=votes.shape) >= missing
    panels.append((*map(int, votes.ravel()), *alphas(votes), *alphas(votes[:, [1, 3]]),
                   fleiss(votes), cohen(votes, 1, [3]), cohen(votes, 2, [0, 1, 3])))
rows("struct panel panels", panels, shape=(ITEMS * PEOPLE, 4, 4))
