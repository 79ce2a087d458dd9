"""A study as plain tables: the statistics, the counts for each dream or dreamer, the names."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from operator import attrgetter

from dreamcoder.files.choosing import named_columns
from dreamcoder.files.formats.table import cell_text
from dreamcoder.files.private_columns import EMAIL, private_columns
from dreamcoder.messages import listing, log
from dreamcoder.reports.printing import change
from dreamcoder.scheme.categories import EVENTS
from dreamcoder.statistics.comparison import Comparison, Estimate, value_interval
from dreamcoder.statistics.estimation import rows_needed
from dreamcoder.statistics.measures import FREQUENCIES, MENTIONS, PLACE, WORDS, Measure
from dreamcoder.study.study import Study
from dreamcoder.study.summary import Summary

Rows = list[list[object]]

#: The customary test comes last, so that the first p is the one to report.
COMPARISON_FIELDS = (
    *("value", "h", "ratio", "low", "high", "p_resampled", "p_holm", "p_bh", "finding", "verdict"),
    *("error_low", "error_high", "compared", "compared_with", "note", "z", "p"),
)
_TREND_FIELDS = *COMPARISON_FIELDS[1:10], "note"
_DREAMS = Measure("count:dreams", "Dreams", {}, {}, ())
_PART, _WHOLE = 0, 1


def statistics(
    study: Study, *, only_coded: bool = False
) -> tuple[list[str], Iterator[list[object]]]:
    """A row for each group and measure. References and the trend are further columns.

    `only_coded` leaves out the classes of the categories that no dream was coded for.
    """
    choice = study.corpus.choice
    keys = study.summaries[0].group.keys if choice.by or choice.blocks else {}
    columns = ["series", "indicator", "numerator", "denominator", "value", "label", "note"]
    columns += ["value_low", "value_high", "uncorrected_value", "caution", "scheme"]
    columns += ["names_low", "names_high"] * any(summary.doubt for summary in study.summaries)
    columns += [f"by_{name}" for name in keys] + ["group_label"] * bool(choice.label)
    columns += ["audit_rows", "audit_worth", "audit_more_rows"] if study.audit else []
    columns += ["resampled"] if study.references else []
    columns += ["against", "paired_dreamers"] if choice.against else []
    columns += [f"{name}_{part}" for name in study.references for part in COMPARISON_FIELDS]
    if study.timeline:
        columns += [f"trend_{part}" for part in ("from", "to", "start", "end", *_TREND_FIELDS)]
    classes = study.frequencies if only_coded or study.focus else FREQUENCIES
    measures = *study.indicators, _DREAMS, WORDS, *study.rates, *classes
    records = (_record(study, summary, m) for summary in study.summaries for m in measures)
    return columns, (list(map(record.get, columns)) for record in records)


def _record(study: Study, summary: Summary, measure: Measure) -> dict[str, object]:
    group, key = summary.group, measure.key
    record: dict[str, object] = {f"by_{name}": value for name, value in group.keys.items()}
    record |= {"series": group.name, "indicator": key, "label": measure.label}
    record["group_label"] = group.title
    record["names_low"], record["names_high"] = summary.range(key) or (None, None)
    if measure is _DREAMS:
        estimate, record["note"] = Estimate(len(group.members), 1), ""
    else:
        estimate, record["note"] = summary.values.get(key, Estimate(0, 0)), summary.reason(measure)
    record["numerator"], record["denominator"] = estimate.counts
    record["value"] = record["uncorrected_value"] = estimate.value
    record["value_low"], record["value_high"] = value_interval(estimate, measure.is_rate)
    doubts = ["names that no report explains could move it"] * bool(summary.range(key))
    record |= {"caution": "; ".join(summary.cautions(measure) + doubts), "scheme": summary.scheme}
    if audit := estimate.correction:
        more = rows_needed(estimate, measure.is_rate, study.margin)
        record |= {"audit_rows": audit.rows, "audit_worth": round(audit.worth)}
        record["uncorrected_value"] = audit.uncorrected
        record["audit_more_rows"] = None if more == math.inf else more
    for name, results in summary.comparisons.items():
        if result := results.get(key):
            record |= _compared(name, result)
            record |= {"resampled": summary.unit, "paired_dreamers": summary.paired}
            record["against"] = summary.reference and summary.reference.group.name
    if trend := summary.trends.get(key):
        first, last = trend.band[[0, -1]].tolist()
        record |= _compared("trend", trend.result) | {"trend_finding": change(trend.result)}
        record |= {"trend_from": first[0], "trend_start": first[1]}
        record |= {"trend_to": last[0], "trend_end": last[1]}
    return record


@cache
def _columns(name: str) -> list[str]:
    return [f"{name}_{part}" for part in COMPARISON_FIELDS]


def _compared(name: str, result: Comparison) -> dict[str, object]:
    cells = dict(zip(_columns(name), attrgetter(*COMPARISON_FIELDS)(result), strict=True))
    cells[f"{name}_verdict"] = result.verdict and result.verdict.value
    cells[f"{name}_finding"] = result.finding.value
    return cells


def chosen_names(study: Study, most: int) -> Rows:
    places = [place for summary in study.summaries for place in summary.group.members]
    return [name.row for name in study.corpus.who.names(places, most)]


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
    for m in (m for m in study.indicators if m.key != MENTIONS.key):
        sums |= {f"{m.key}_n": (_PART, PLACE[m.key]), f"{m.key}_of": (_WHOLE, PLACE[m.key])}
    sums |= {m.key.replace(":", "_"): (_PART, PLACE[m.key]) for m in study.frequencies}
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
