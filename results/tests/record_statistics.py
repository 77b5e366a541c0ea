"""Prints statistics.ini: what scipy makes of seeded samples.

An interval is found by inverting scipy's own test, so it shares no formula with ranks.c.
"""
from collections.abc import Callable, Iterable

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy import stats

random = np.random.default_rng(1)


def listed(values: Iterable[float]) -> str:
    return ";".join(repr(float(value)) for value in values)


def invert(
    points: NDArray[np.float64], p_value: Callable[[float], float], risk: float
) -> tuple[float, float]:
    """The ends of the range of ratios that the test does not reject."""
    points = np.sort(points)
    probes = [points[0] / 2, *np.sqrt(points[:-1] * points[1:]), points[-1] * 2]
    kept = [i for i, probe in enumerate(probes) if p_value(probe) > risk]
    return (points[kept[0] - 1], points[kept[-1]]) if kept[0] > 0 else (np.nan, np.nan)


def record(kind: str, count: int, other_count: int, candidates: int) -> None:
    candidate = np.round(random.lognormal(5.1, 0.2, count), 6)
    baseline = np.round(random.lognormal(5, 0.2, other_count), 6)
    paired = kind == "paired"
    ratios = candidate / baseline if paired else np.divide.outer(candidate, baseline).ravel()

    def test(ratio: float) -> float:
        if paired:
            return float(stats.binomtest(int(np.sum(ratios > ratio)), count).pvalue)
        method = "exact" if count * other_count <= 2500 else "asymptotic"
        return float(stats.mannwhitneyu(candidate / ratio, baseline, method=method).pvalue)

    low, high = invert(ratios, test, 0.01 / candidates)
    print(f"\n[{kind} {count} {other_count} {candidates}]\ncandidates={candidates}")
    print(f"candidate={listed(candidate)}\nbaseline={listed(baseline)}")
    print(f"verdict={listed([np.exp(np.median(np.log(ratios))), low, high])}")


print(f"# Recorded from scipy {scipy.__version__} by record_statistics.py.")
for rounds, candidates in [(7, 1), (8, 1), (8, 2), (15, 1), (15, 4), (40, 2), (101, 7)]:
    record("paired", rounds, rounds, candidates)
for sizes in [(4, 4, 1), (5, 5, 1), (3, 20, 1), (15, 15, 1), (15, 9, 3), (20, 25, 1), (60, 50, 1)]:
    record("unpaired", *sizes)
