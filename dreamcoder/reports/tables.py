"""A study as plain tables: the statistics, and the counts for each dream or dreamer."""

import math
from collections.abc import Iterator

from dreamcoder.files.formats.table import cell_text
from dreamcoder.scheme.categories import EVENTS
from dreamcoder.statistics.comparison import Estimate, value_interval
from dreamcoder.statistics.estimation import rows_needed
from dreamcoder.statistics.measures import FREQUENCIES, PER_DREAM, PLACE, WORDS, Measure
from dreamcoder.study.study import AGAINST, SEXES, Study, Summary

Records = list[dict[str, object]]

_PART, _WHOLE = 0, 1
_CORE_RATES = [measure for measure in PER_DREAM if measure.needs[0] not in EVENTS]
_TEST = "value", "h", "ratio", "z", "p", "low", "high", "p_resampled", "p_holm"
_BASIS = "compared", "compared_with", "note"
COMPARISON_FIELDS = *_TEST, *_BASIS


def statistics(study: Study) -> tuple[list[str], Records]:
    """A row for each group and measure. References are further columns."""
    references = study.references
    keys = study.summaries[0].group.keys if study.choice.by or study.choice.blocks else {}
    columns = ["series", "indicator", "numerator", "denominator", "value", "label", "note"]
    columns += ["scheme", *(["resampled"] if references else [])]
    columns += ["against"] if study.reference else []
    columns += [f"{name}_{part}" for name in references for part in _TEST]
    columns += [f"by_{name}" for name in keys]
    columns += [f"{name}_verdict" for name in references]
    columns += ["value_low", "value_high", "uncorrected_value", "caution"]
    columns += [f"{name}_error_{end}" for name in references for end in ("low", "high")]
    columns += ["paired_dreamers"] if study.reference else []
    columns += ["audit_rows", "audit_worth", "audit_more_rows"] if study.audit else []
    columns += [f"{name}_{part}" for name in references for part in _BASIS]
    records = []
    indicators, others = study.indicators, [WORDS, *_CORE_RATES, *FREQUENCIES, *study.event_rates]
    for summary in study.summaries:
        common: dict[str, object] = {"series": summary.group.name, "scheme": summary.scheme}
        common |= {f"by_{name}": summary.group.keys[name] for name in keys}
        size = len(summary.group.members)
        dreams = _counted("count:dreams", "Dreams", Estimate(size, 1))
        own = [_record(study, summary, measure) for measure in (*indicators, *others)]
        own.insert(len(indicators), dreams)
        records += [common | record for record in own]
    return columns, records


def for_reading(columns: list[str]) -> list[str]:
    """The same columns with the customary test last, so that the first p is the one to report."""
    customary = {f"{name}_{part}" for name in (*SEXES, AGAINST) for part in ("z", "p")}
    return sorted(columns, key=customary.__contains__)


def _counted(key: str, label: str, estimate: Estimate, note: str = "") -> dict[str, object]:
    audit = estimate.correction
    return {
        "indicator": key,
        **dict(zip(("numerator", "denominator"), estimate.counts, strict=True)),
        "value": estimate.value,
        "uncorrected_value": audit.uncorrected if audit else estimate.value,
        "label": label,
        "note": note,
    }


def _record(study: Study, summary: Summary, measure: Measure) -> dict[str, object]:
    key, estimate = measure.key, summary.values[measure.key] or Estimate(0, 0)
    record = _counted(key, measure.label, estimate, summary.reason(measure))
    record["value_low"], record["value_high"] = value_interval(estimate, measure.is_rate)
    record["caution"] = "; ".join(summary.cautions(measure))
    if audit := estimate.correction:
        more = rows_needed(estimate, measure.is_rate, study.margin)
        record |= {"audit_rows": audit.rows, "audit_worth": round(audit.worth)}
        record["audit_more_rows"] = None if more == math.inf else more
    for name, results in summary.comparisons.items():
        if result := results.get(key):
            record |= {f"{name}_{part}": getattr(result, part) for part in COMPARISON_FIELDS}
            record |= {"resampled": summary.unit, "against": study.reference_label(name)}
            record["paired_dreamers"] = summary.paired
        if verdict := summary.verdicts.get(name, {}).get(key):
            record[f"{name}_verdict"] = verdict.words
            record |= {f"{name}_error_low": verdict.low, f"{name}_error_high": verdict.high}
    return record


def tidy(study: Study, per: str) -> tuple[list[str], Iterator[list[object]]]:
    """The counts for each "dream" or each "dreamer". A count that was not coded is empty."""
    counts, corpus = study.counts, study.corpus
    sources = [(m.key.partition(":")[2], _PART, PLACE[m.key]) for m in _CORE_RATES]
    for measure in study.indicators:
        sources.append((f"{measure.key}_n", _PART, PLACE[measure.key]))
        sources.append((f"{measure.key}_of", _WHOLE, PLACE[measure.key]))
    sources += [(m.key.replace(":", "_"), _PART, PLACE[m.key]) for m in FREQUENCIES]

    units: dict[tuple[str, object], list[int]] = {}
    for summary in study.summaries:
        for place in summary.group.members:
            unit = place if per == "dream" else study.dreamers[place]
            units.setdefault((summary.group.name, unit), []).append(place)
    grouped = bool(study.choice.by or study.choice.blocks)
    own = ["series", "id", "status", "coder"] if per == "dream" else ["series"]
    names = [*own, "dreamer", *["group"] * grouped, "dreams", "words", *(s[0] for s in sources)]
    carried = corpus.carried
    events = [(f"{m.needs[0]}_n", _PART, PLACE[m.key]) for m in study.event_rates]
    described = [corpus.values(name) for name in own]
    taken = {name.casefold() for name in (*names, *(event[0] for event in events))}
    header = [*names, *(f"input_{n}" if n.casefold() in taken else n for n in carried)]
    header += [event[0] for event in events]

    def shared(cells: list[object]) -> object:
        """A dreamer's cell is filled only where all their dreams agree."""
        return cells[0] if len(cells) == 1 or len(set(map(cell_text, cells))) == 1 else None

    def rows() -> Iterator[list[object]]:
        ordered = sorted(units.items(), key=lambda unit: unit[1][0])
        for (group, _), places in ordered:
            own_counts = counts.take(places)
            coded = own_counts.anywhere()
            sums = [
                a.sum(axis=0).tolist() for a in (own_counts.numerators, own_counts.denominators)
            ]
            yield [
                *(shared([column[p] for p in places]) for column in described),
                study.dreamers[places[0]],
                *[group] * grouped,
                len(places),
                sum(corpus.words[place] for place in places) or None,
                *(sums[side][place] if coded[place] else None for _, side, place in sources),
                *(shared([corpus.rows[p].dream.columns.get(n) for p in places]) for n in carried),
                *(sums[side][place] if coded[place] else None for _, side, place in events),
            ]

    return header, rows()
