"""How often do the 95% intervals of `evaluate` hold the true value? Simulates two coders.

    python research/benchmarks/intervals.py

Beside kappa's stands the large-sample interval that statistics programs give. A sample whose codes
don't vary has no coefficient, and is left out.
"""

import argparse
from itertools import product

import numpy as np
import pandas as pd
from statsmodels.stats.inter_rater import cohens_kappa

from dreamcoder.evaluation.reliability import icc, presence_kappa
from dreamcoder.evaluation.scores import score_counts


def coverage(dreams: int, share: float, agreed: float, runs: int) -> dict[str, float]:
    """Each coder finds codes in `share` of the dreams, and the other finds `agreed` of them."""
    rng, rate = np.random.default_rng(0), -np.log(1 - share)
    chance = share**2 + (1 - share) ** 2
    differ = 2 * (1 - share) * (1 - np.exp(-rate * (1 - agreed)))
    kappa = 1 - differ / (1 - chance)

    def sample(size: int) -> np.ndarray:
        return rng.poisson(rate * agreed, (size, 1)) + rng.poisson(rate * (1 - agreed), (size, 2))

    many = sample(1_000_000)
    truth = {"kappa": kappa, "large-sample": kappa, "ICC": agreed}
    truth["F1"] = 200 * many.min(axis=1).sum() / many.sum()
    held: dict[str, list[bool]] = {name: [] for name in truth}
    for run in range(runs):
        counts = sample(dreams).astype(np.float64)
        found = {
            "kappa": presence_kappa(present := np.minimum(counts, 1), run)[1],
            "ICC": icc(counts, run)[1],
            "F1": score_counts(np.c_[counts.min(axis=1), counts], run)[0].f1_interval,
        }
        if found["kappa"]:
            with np.errstate(all="ignore"):
                usual = cohens_kappa(
                    np.bincount((present @ [2, 1]).astype(int), None, 4).reshape(2, 2)
                )
            if usual.var_kappa > 1e-12:
                found["large-sample"] = usual.kappa_low, usual.kappa_upp
        for name, ends in found.items():
            held[name] += [ends[0] <= truth[name] <= ends[1]] if ends else []
    return {name: 100 * float(np.mean(own)) for name, own in held.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    runs = parser.parse_args().runs
    designs = list(product((30, 100, 300), (0.03, 0.1, 0.5), (0.5, 0.8)))
    index = pd.MultiIndex.from_tuples(designs, names=["dreams", "share", "agreed"])
    table = pd.DataFrame([coverage(*design, runs) for design in designs], index)
    print(table.round(1), table.agg(["min", "mean", "max"]).round(1), sep="\n")
