"""Whether a model's own error could explain a difference between two samples."""

from collections import Counter
from collections.abc import Mapping, Sequence

from dreamcoder.analysis.comparison import Comparison
from dreamcoder.records import CodedDream

INCONCLUSIVE = "inconclusive"
BEYOND = "beyond model error"
UNMEASURED = "error not measured"

#: For each coder and indicator, the lowest and the highest h by which it may be off.
ErrorRanges = Mapping[str, Mapping[str, tuple[float, float]]]


def model_shares(sample: Sequence[CodedDream], reference: Sequence[CodedDream]) -> dict[str, float]:
    """How much more of `sample` than of `reference` each model coded, unchecked.

    A model that coded as much of both sides drops out. The norms are an empty `reference`.
    """
    ours, theirs = (
        Counter(row.coder for row in rows if row.is_model_guess) for rows in (sample, reference)
    )
    shares = {c: ours[c] / len(sample) - theirs[c] / (len(reference) or 1) for c in ours + theirs}
    return {coder: share for coder, share in shares.items() if share}


def verdict(key: str, result: Comparison, shares: Mapping[str, float], known: ErrorRanges) -> str:
    """A difference stands only if its whole interval lies outside what the models could add."""
    if any(key not in known.get(coder, ()) for coder in shares):
        return UNMEASURED
    ends = [sorted(share * h for h in known[coder][key]) for coder, share in shares.items()]
    lowest, highest = map(sum, zip(*ends, strict=True))
    if result.low is None or result.high is None:
        return INCONCLUSIVE
    return BEYOND if result.low > highest or result.high < lowest else INCONCLUSIVE
