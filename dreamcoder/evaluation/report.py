"""An evaluation's results: one dictionary, which is the JSON output, and its workbook."""

from collections.abc import Sequence
from typing import Any

from dreamcoder import __version__
from dreamcoder.errors import DreamcoderError
from dreamcoder.evaluation import agreement, scores
from dreamcoder.evaluation.matching import Pair
from dreamcoder.scheme.codes import FULL, MERGED

Report = dict[str, Any]


def build_report(pairs: Sequence[Pair], scheme: str, seed: int, **signature: object) -> Report:
    """`signature` says how the predictions were made."""
    if scheme == FULL and any(MERGED in (p.gold.scheme, p.predicted.scheme) for p in pairs):
        raise DreamcoderError("One side has merged codes only. Use --scheme merged.")
    overall = scores.score(pairs, scheme, seed)
    if not any(entry.get("dreams") for entry in overall["scores"].values()):
        raise DreamcoderError("The two sides code different categories, so nothing can be scored.")
    groups = scores.by_series(pairs)
    series = {name: scores.score(group, scheme, seed) for name, group in groups.items()}
    for name, group in groups.items():
        series[name]["indicators"] = agreement.indicators(group, seed)
    return {
        **overall,
        "version": __version__,
        "scheme": scheme,
        "seed": seed,
        **signature,
        "empty_predictions": sum(not pair.answered for pair in pairs),
        "mean_of_series": scores.mean_of_series(list(series.values())),
        "series": series,
        "agreement": agreement.agreement(pairs, scheme),
        "indicators": agreement.indicators(pairs, seed),
        "confusions": agreement.confusions(list(agreement.disagreements(pairs, scheme))),
    }


def signature_line(report: Report) -> str:
    parts = [f"dreamcoder {report['version']}", report["coder"], f"{report['scheme']} scheme"]
    parts.append(f"{report['dreams']:,} dreams")
    if report.get("paper_conditions"):
        parts.append("the paper's conditions")
    if report.get("trained_on_included"):
        parts.append(
            f"INCLUDES {report['trained_on_included']:,} REPORTS THAT THE MODEL WAS TRAINED ON"
        )
    return " | ".join(parts)
