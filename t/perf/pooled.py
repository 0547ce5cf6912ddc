"""The pooled method for the peers, in plain Python so that no import of SciPy counts against them."""

from math import ceil, comb, exp, floor, lgamma, log, log1p, sqrt

from job import ALPHA, ERROR


def percentile_ranks(items: int) -> list[int]:
    """How many of the most confident items each 1% of the corpus covers."""
    return [(percent * items + 99) // 100 for percent in range(1, 101)]


def log_comb(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)


def p_value(items: int, n: int, errors: int) -> float:
    binomial = sum(comb(n, k) * ERROR**k * (1 - ERROR) ** (n - k) for k in range(errors + 1))
    if n in (0, items):
        return binomial
    marked = floor(ERROR * (items - n) + 1e-9) + errors + 1
    hypergeometric = sum(
        exp(log_comb(marked, k) + log_comb(items - marked, n - k) - log_comb(items, n))
        for k in range(max(0, n - (items - marked)), errors + 1)
    )
    return max(binomial, hypergeometric)


def certify(sets: list[tuple[float, int]], checked: list[tuple[float, bool]]) -> dict[str, object]:
    """From each candidate's threshold and size, strictest first, and each label's confidence and whether it
    found an error: the part of a result that is compared with ours."""
    level = ALPHA / 2 if len(checked) > sets[-1][1] // 2 else ALPHA
    held = [[wrong for confidence, wrong in checked if confidence >= threshold] for threshold, _ in sets]
    fewest = ceil(log(level) / log1p(-ERROR))
    first = min(3 * fewest, max(len(checked) / 2, 1.2 * fewest))
    strict = min(first, max(len(checked) / 10, 1.5 * fewest))
    shares = [0.0] * len(sets)
    for needed, weight in ((strict, 0.4), (first, 0.4), (sqrt(first * len(checked)), 0.1), (float("inf"), 0.1)):
        shares[next((s for s, labels in enumerate(held) if len(labels) >= needed), -1)] += weight * level

    thresholds, delivered, carried = [], 0, 0.0
    for (threshold, items), labels, share in zip(sets, held, shares):
        carried += share
        if carried > 0 and p_value(items, len(labels), sum(labels)) <= carried:
            thresholds, delivered = [{"threshold": threshold}], items - len(labels)
        else:
            carried = 0
    return {"metrics": {"thresholds": thresholds, "delivered_by_source": {"model": delivered}}}
