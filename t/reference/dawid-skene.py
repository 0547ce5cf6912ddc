"""Expected values for t/test-dawid-skene.c, from dense matrices. Needs NumPy.

    python3 -B t/reference/dawid-skene.py > t/reference/dawid-skene.inc
"""

import numpy as np

from table import heading, rows

ITEMS, SKILLS = 40, np.array([0.9, 0.8, 0.6, 0.5, 0.35])


def fit(votes: np.ndarray, classes: int) -> np.ndarray:
    given = np.eye(classes)[votes]  # item, person, label
    allowed = given.any(axis=1) | (classes <= 16)
    prior = np.where(np.eye(classes), 1, 0.5 / (classes - 1))
    chances = given.mean(axis=1)
    for _ in range(100):
        confusion = np.einsum("ic,ipl->pcl", chances, given) + prior
        confusion /= confusion.sum(axis=2, keepdims=True)
        joint = allowed * (1 + chances.sum(axis=0)) * np.exp(np.einsum("ipl,pcl->ic", given, np.log(confusion)))
        before, chances = chances, joint / joint.sum(axis=1, keepdims=True)
        if abs(chances - before).max() < 1e-4:
            break
    return chances


heading("dawid-skene.py", f"NumPy {np.__version__}")
random = np.random.default_rng(1)
for name, classes in (("three_classes", 3), ("twenty_classes", 20)):
    truth = random.integers(classes, size=(ITEMS, 1))
    right = random.uniform(size=(ITEMS, len(SKILLS))) < SKILLS
    votes = np.where(right, truth, (truth + random.integers(1, 3, right.shape)) % classes)
    chances = fit(votes, classes)
    rows(f"struct expected {name}", [
        (*map(int, row), int(best.argmax()), best.max()) for row, best in zip(votes, chances)], shape=(len(SKILLS),))
