"""A study as plain tables: the statistics, the counts for each dream or dreamer, the names."""

import math
from collections.abc import Sequence

from dreamcoder.cast.proposal import frequent_names
from dreamcoder.files.choosing import named_columns
from dreamcoder.files.formats.table import cell_text
from dreamcoder.files.private_columns import EMAIL, private_columns
from dreamcoder.messages import listing, log
from dreamcoder.scheme.categories import EVENTS
from dreamcoder.statistics.comparison import Estimate, value_interval
from dreamcoder.statistics.estimation import rows_needed
from dreamcoder.statistics.measures import FREQUENCIES, PLACE, WORDS, Measure
from dreamcoder.study.study import Study
from dreamcoder.study.summary import Summary

Rows = list[list[object]]

#: The customary test comes last, so that the first p is the one to report.
COMPARISON_FIELDS = (
    *("value", "h", "ratio", "low", "high", "p_resampled", "p_holm", "verdict"),
    *("error_low", "error_high", "compared", "compared_with", "note", "z", "p"),
)
_DREAMS = Measure("count:dreams", "Dreams", {}, {}, ())
_PART, _WHOLE = 0, 1


def statistics(study: Study) -> tuple[list[str], Rows]:
    """A row for each group and measure. References are further columns."""
    choice = study.corpus.choice
    keys = study.summaries[0].group.keys if choice.by or choice.blocks else {}
    columns = ["series", "indicator", "numerator", "denominator", "value", "label", "note"]
    columns += ["value_low", "value_high", "uncorrected_value", "caution", "scheme"]
    columns += [f"by_{name}" for name in keys]
    columns += ["audit_rows", "audit_worth", "audit_more_rows"] if study.audit else []
    columns += ["resampled"] if study.references else []
    columns += ["against", "paired_dreamers"] if study.reference else []
    columns += [f"{name}_{part}" for name in study.references for part in COMPARISON_FIELDS]
    measures = *study.indicators, _DREAMS, WORDS, *study.rates, *FREQUENCIES
    records = (_record(study, summary, m) for summary in study.summaries for m in measures)
    return columns, [list(map(record.get, columns)) for record in records]


def _record(study: Study, summary: Summary, measure: Measure) -> dict[str, object]:
    group, key = summary.group, measure.key
    record: dict[str, object] = {f"by_{name}": value for name, value in group.keys.items()}
    record |= {"series": group.name, "indicator": key, "label": measure.label}
    if measure is _DREAMS:
        estimate, record["note"] = Estimate(len(group.members), 1), ""
    else:
        estimate, record["note"] = summary.values.get(key, Estimate(0, 0)), summary.reason(measure)
    record["numerator"], record["denominator"] = estimate.counts
    record["value"] = record["uncorrected_value"] = estimate.value
    record["value_low"], record["value_high"] = value_interval(estimate, measure.is_rate)
    record |= {"caution": "; ".join(summary.cautions(measure)), "scheme": summary.scheme}
    if audit := estimate.correction:
        more = rows_needed(estimate, measure.is_rate, study.margin)
        record |= {"audit_rows": audit.rows, "audit_worth": round(audit.worth)}
        record["uncorrected_value"] = audit.uncorrected
        record["audit_more_rows"] = None if more == math.inf else more
    for name, results in summary.comparisons.items():
        if result := results.get(key):
            record |= {f"{name}_{part}": getattr(result, part) for part in COMPARISON_FIELDS}
            record[f"{name}_verdict"] = result.verdict and result.verdict.value
            record |= {"resampled": summary.unit, "against": study.reference_label(name)}
            record["paired_dreamers"] = summary.paired
    return record


def chosen_names(study: Study, most: int) -> Rows:
    places = sorted(place for summary in study.summaries for place in summary.group.members)
    return frequent_names(study.rows(places), most)


def tidy(study: Study, per: str, keep: Sequence[str]) -> tuple[list[str], Rows]:
    """The counts per "dream" or "dreamer", without the private columns that `keep` doesn't name."""
    corpus = study.corpus
    kept, found = named_columns(corpus.rows, keep), private_columns(corpus.rows, corpus.dreamers)
    if private := {name: why for name, why in found.items() if name not in kept}:
        named = listing((f"{name} ({why})" for name, why in private.items()), len(private))
        log.info(f"Left out as private: {named}. --keep-columns brings any back.")
    header, rows = _counts(study, per, [name for name in corpus.carried if name not in private])
    # The rows still need names, so private ones give way to numbers.
    secret = [set(corpus.values(name)) for name in private]
    for place, name in enumerate(header[: header.index("dreams")]):
        cells = dict.fromkeys(cell_text(row[place]) for row in rows)
        from_private = name == "dreamer" and set(corpus.dreamers) in secret
        if name not in kept and (from_private or any(map(EMAIL.search, cells))):
            log.info(f"The private values of '{name}' are replaced by numbers.")
            numbers = {cell: number for number, cell in enumerate(cells, 1)}
            for row in rows:
                row[place] = numbers[cell_text(row[place])]
    return header, rows


def _counts(study: Study, per: str, carried: list[str]) -> tuple[list[str], Rows]:
    """A count that was not coded is empty."""
    corpus = study.corpus
    sums = {m.needs[0] + "_n" * (m.needs[0] in EVENTS): (_PART, PLACE[m.key]) for m in study.rates}
    for m in study.indicators:
        sums |= {f"{m.key}_n": (_PART, PLACE[m.key]), f"{m.key}_of": (_WHOLE, PLACE[m.key])}
    sums |= {m.key.replace(":", "_"): (_PART, PLACE[m.key]) for m in FREQUENCIES}
    grouped = bool(corpus.choice.by or corpus.choice.blocks)
    own = ["series", "id", "status", "coder"] if per == "dream" else ["series"]
    described = [corpus.values(name) for name in own]
    header = [*own, "dreamer", *["group"] * grouped, "dreams", "words", *sums]
    taken = {name.casefold() for name in header}
    header += [f"input_{name}" if name.casefold() in taken else name for name in carried]

    rows: dict[int, list[object]] = {}
    for summary in study.summaries:
        members, units = summary.group.members, dict[object, list[int]]()
        for place, index in enumerate(members):
            units.setdefault(index if per == "dream" else corpus.dreamers[index], []).append(place)
        for places in units.values():
            counts, indices = summary.dreams.counts.take(places), [members[p] for p in places]
            coded, dreams = counts.anywhere(), [row.dream for row in study.rows(indices)]
            totals = [a.sum(axis=0).tolist() for a in (counts.numerators, counts.denominators)]
            rows[indices[0]] = [
                *(_shared([column[index] for index in indices]) for column in described),
                corpus.dreamers[indices[0]],
                *[summary.group.name] * grouped,
                len(places),
                sum(corpus.words[index] for index in indices) or None,
                *(
                    totals[side][column] if coded[column] else None
                    for side, column in sums.values()
                ),
                *(_shared([dream.columns.get(name) for dream in dreams]) for name in carried),
            ]
    return header, [rows[index] for index in sorted(rows)]


def _shared(cells: list[object]) -> object:
    """A dreamer's cell is filled only where all their dreams agree."""
    return cells[0] if len(cells) == 1 or len(set(map(cell_text, cells))) == 1 else None
