"""An evaluation's results: one dictionary, which is the JSON output."""

from collections.abc import Sequence
from typing import Any

from dreamcoder import __version__
from dreamcoder.errors import DreamcoderError, Note, plural
from dreamcoder.evaluation import agreement, scores
from dreamcoder.evaluation.disagreements import confusions, disagreements
from dreamcoder.evaluation.indicators import compare_indicators
from dreamcoder.evaluation.matching import Pair
from dreamcoder.evaluation.predictions import Predictions
from dreamcoder.scheme.categories import CATEGORIES
from dreamcoder.scheme.codes import FULL, MERGED

Report = dict[str, Any]


def build_report(
    coders: Sequence[Predictions], scheme: str, seed: int, note: Note, **signature: object
) -> Report:
    """The first of `coders` is scored. `signature` says how the predictions were made."""
    first, everyone = coders[0], [pair for coder in coders for pair in coder.pairs.values()]
    if scheme == FULL and any(MERGED in (p.gold.scheme, p.predicted.scheme) for p in everyone):
        raise DreamcoderError("One side has merged codes only. Use --scheme merged.")
    pairs = list(first.pairs.values())
    overall = _scored(pairs, scheme, seed)
    if not any(entry.get("dreams") for entry in overall["scores"].values()):
        raise DreamcoderError("The two sides code different categories, so nothing can be scored.")
    _tell_unscored(pairs, note)
    groups = scores.by_series(pairs)
    series = {
        n: _scored(g, scheme, seed) if len(groups) > 1 else overall for n, g in groups.items()
    }
    report = {
        **overall,
        "version": __version__,
        "scheme": scheme,
        "seed": seed,
        "coder": first.name,
        **signature,
        "trained_on_included": first.trained_on,
        "unmatched": first.unmatched,
        "empty_predictions": sum(not pair.answered for pair in pairs),
        "weak_categories": {
            name: f1 for name, f1 in first.weak.items() if scores.MAIN[name] in overall["scores"]
        },
        "mean_of_series": scores.mean_of_series(list(series.values())),
        "series": series,
        "agreement": agreement.agreement(pairs, scheme),
        "confusions": confusions(list(disagreements(pairs, scheme))),
    }
    if len(coders) > 1:
        report["among_coders"] = agreement.among_coders([c.pairs for c in coders], scheme)
    return report


def _scored(pairs: Sequence[Pair], scheme: str, seed: int) -> Report:
    return scores.score(pairs, scheme, seed) | compare_indicators(pairs, seed)


def _tell_unscored(pairs: Sequence[Pair], note: Note) -> None:
    if empty := sum(not pair.answered for pair in pairs):
        note(f"Scored as empty: {plural(empty, 'report')} skipped or with unusable output.")
    gold = {name for pair in pairs for name in pair.gold.codes}
    lacking = gold - {name for pair in pairs for name in pair.predicted.codes}
    if labels := [category.label for name, category in CATEGORIES.items() if name in lacking]:
        note(f"Not scored, as only GOLD has them: {', '.join(labels)}.")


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


def weak_line(report: Report) -> str:
    """Empty where the model has no weak category among those that were scored."""
    weak = (f"{CATEGORIES[n].label} (F1 {f1:.0f})" for n, f1 in report["weak_categories"].items())
    named = ", ".join(weak)
    return named and f"In its recorded evaluation, this model coded these badly: {named}."
