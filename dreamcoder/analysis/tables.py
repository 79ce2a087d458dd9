"""A study as plain tables: the statistics, and the counts for each dream or dreamer."""

from collections.abc import Iterator
from dataclasses import fields

from dreamcoder.analysis.comparison import Comparison, Estimate
from dreamcoder.analysis.measures import FREQUENCIES, PER_DREAM, PLACE, Measure
from dreamcoder.analysis.summary import Study, Summary
from dreamcoder.files.formats.table import cell_text

Records = list[dict[str, object]]

_PART, _WHOLE = 0, 1
COMPARISON_FIELDS = [field.name for field in fields(Comparison)]


def statistics(study: Study) -> tuple[list[str], Records]:
    """A row for each group and measure. References are further columns."""
    columns = ["series", "indicator", "numerator", "denominator", "value", "label", "note"]
    columns += ["scheme", *(["resampled"] if study.references else [])]
    columns += ["against"] if study.reference else []
    columns += [f"{name}_{part}" for name in study.references for part in COMPARISON_FIELDS]
    keys = study.summaries[0].group.keys if study.choice.by or study.choice.blocks else {}
    records = []
    indicators = study.indicators
    for summary in study.summaries:
        common: dict[str, object] = {"series": summary.group.name, "scheme": summary.scheme}
        common |= {f"by_{name}": summary.group.keys[name] for name in keys}
        for record in _records(summary, indicators):
            for name, results in summary.comparisons.items():
                if result := results.get(str(record["indicator"])):
                    record |= {f"{name}_{p}": getattr(result, p) for p in COMPARISON_FIELDS}
                    record |= {"resampled": summary.unit, "against": study.reference_label(name)}
            for name, verdicts in summary.verdicts.items():
                record[f"{name}_verdict"] = verdicts.get(str(record["indicator"]))
            records.append(common | record)
    columns += [f"by_{name}" for name in keys]
    return [*columns, *(f"{name}_verdict" for name in study.references)], records


def _records(summary: Summary, indicators: list[Measure]) -> Iterator[dict[str, object]]:
    def record(key: str, label: str, estimate: Estimate | None, note: str) -> dict[str, object]:
        return {
            "indicator": key,
            "numerator": estimate.numerator if estimate else 0,
            "denominator": estimate.denominator if estimate else 0,
            "value": estimate.value if estimate else None,
            "label": label,
            "note": note,
        }

    for measure in indicators:
        yield record(
            measure.key, measure.label, summary.values[measure.key], summary.reason(measure)
        )
    yield record("count:dreams", "Dreams", Estimate(len(summary.group.members), 1), "")
    yield record(
        "per_dream:words",
        "Words per dream",
        summary.words,
        "" if summary.words.value else "no text",
    )
    for measure in (*PER_DREAM, *FREQUENCIES):
        yield record(
            measure.key, measure.label, summary.values[measure.key], summary.reason(measure)
        )


def tidy(study: Study, per: str) -> tuple[list[str], Iterator[list[object]]]:
    """The counts for each "dream" or each "dreamer". A count that was not coded is empty."""
    counts, corpus = study.counts, study.corpus
    sources = [(m.key.partition(":")[2], _PART, PLACE[m.key]) for m in PER_DREAM]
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
    carried = corpus.columns[corpus.columns.index("scheme") + 1 :]
    described = [corpus.values(name) for name in own]
    taken = {name.casefold() for name in names}
    header = [*names, *(f"input_{n}" if n.casefold() in taken else n for n in carried)]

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
            ]

    return header, rows()
