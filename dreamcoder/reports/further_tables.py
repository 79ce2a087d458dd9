"""The most frequent characters, and how well the blind sample agrees with the table."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from dreamcoder.files.formats.excel_writer import Sheet
from dreamcoder.reports.printing import DASH, shown
from dreamcoder.reports.publication import MOST_GROUPS, PaperTable
from dreamcoder.scheme.categories import CATEGORIES
from dreamcoder.statistics.measures import ONE_CHARACTER
from dreamcoder.study.frequent import Frequent, frequent_characters
from dreamcoder.study.study import Study
from dreamcoder.study.summary import Summary

if TYPE_CHECKING:  # It loads pandas, which a workbook has no need of.
    from dreamcoder.evaluation.agreement import Agreement

_LISTED = ONE_CHARACTER[0]
_DEALINGS = [
    m for m in ONE_CHARACTER if m.key in ("ac_index", "fc_index", "aggressor", "befriender")
]
_BAR = 20


def frequent_table(study: Study, summary: Summary, found: Sequence[Frequent]) -> PaperTable:
    weak = study.weak_for_one(summary)
    measures = [_LISTED, *(m for m in _DEALINGS if m.key not in weak)]
    measures = [m for m in measures if any(own.values[m.key].denominator for own in found)]
    sections: dict[str, list[list[str]]] = {}
    for own in found:
        cells = [
            "{} ({:,}/{:,})".format(shown(e.value, m), *e.counts) if e.denominator else DASH
            for m in measures
            if (e := own.values[m.key])
        ]
        sections.setdefault("By name" if own.is_name else "By code", []).append(
            [own.who, own.code, *cells]
        )
    notes = ["Note. Someone who is listed by name also counts under their code."]
    if len(measures) > 1:
        notes[0] += (
            " A/C and F/C are the dreamer's aggressive and friendly interactions with them, over "
            "the times that they are listed. Aggressor and befriender are the share of one-way "
            "interactions that the dreamer starts."
        )
    if summary.corrected:
        notes.append("These counts are not corrected by the hand-coded sample.")
    if labels := [m.label for m in (_LISTED, *_DEALINGS) if m.key in weak and m not in measures]:
        notes.append(f"{', '.join(labels)}: left out, as the model is not known to code them well.")
    header = ["Character", "Code", "Dreams", *(m.label for m in measures[1:])]
    return PaperTable(
        f"The most frequent characters: {summary.group.title}", header, sections, notes
    )


def frequent_sheet(study: Study | None, heading: str) -> list[Sheet]:
    """A sheet, unless there are too many groups for anyone to read it."""
    if not study or len(study.summaries) > MOST_GROUPS:
        return []
    rows: list[list[object]] = []
    for summary in study.summaries:
        found, weak = frequent_characters(study.corpus, summary.group), study.weak_for_one(summary)
        longest = max((own.dreams.numerator for own in found), default=1)
        badly = ", ".join(m.label for m in (_LISTED, *_DEALINGS) if m.key in weak)
        for own in found:
            bar = "\N{FULL BLOCK}" * max(round(_BAR * own.dreams.numerator / longest), 1)
            events = (own.values[m.key] for m in _DEALINGS[:2])
            rows.append(
                [
                    *(summary.group.name, "name" if own.is_name else "code", own.who, own.code),
                    *(own.dreams.numerator, own.dreams.value, bar),
                    *(estimate.numerator if estimate.denominator else None for estimate in events),
                    *(own.values[m.key].value for m in _DEALINGS),
                    badly,
                ]
            )
    header = ["group", "by", "who", "code", "dreams", "share of dreams", "chart"]
    header += ["aggression", "friendliness", *(m.label for m in _DEALINGS), "the model codes badly"]
    formats = {m.label: "0.00" if m.is_rate else "0%" for m in _DEALINGS} | {
        "share of dreams": "0%"
    }
    heading += ". Interactions are those with the dreamer. No audit corrects these counts."
    return [Sheet("Frequent characters", header, rows, heading, {"chart": 32}, formats)] * bool(
        rows
    )


def agreement_table(agreement: Mapping[str, "Agreement"]) -> PaperTable:
    def coefficient(value: float | None, ends: Sequence[float] | None = None) -> str:
        bounds = f" [{ends[0]:.2f}, {ends[1]:.2f}]" if ends else ""
        return DASH if value is None else f"{value:.2f}{bounds}".replace("-", "\N{MINUS SIGN}")

    rows = [
        [
            CATEGORIES[name].label.capitalize(),
            f"{own.dreams:,}",
            DASH if own.perfect_agreement is None else f"{own.perfect_agreement:.0f}%",
            coefficient(own.kappa),
            coefficient(own.presence_kappa, own.presence_kappa_interval),
            coefficient(own.icc, own.icc_interval),
        ]
        for name, own in agreement.items()
    ]
    header = ["Category", "Reports", "Agreement", "Kappa, codes", "Kappa, presence", "ICC"]
    note = (
        "Note. Agreement is twice the matching codes over all codes. Kappa is Cohen's, of the "
        "codes and of whether a report has any. The ICC(2,1) is of each report's number of codes. "
        "Brackets hold 95% confidence intervals."
    )
    return PaperTable("Agreement with the blind hand-coded sample", header, {"": rows}, [note])
