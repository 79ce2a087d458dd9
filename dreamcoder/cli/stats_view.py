"""A study as tables in the terminal."""

from dreamcoder.analysis.measures import FREQUENCIES, Measure
from dreamcoder.analysis.summary import Study, Summary
from dreamcoder.cli.terminal import figure, interval, p_value, say, show_table
from dreamcoder.errors import plural
from dreamcoder.reports.study_files import chosen_names
from dreamcoder.reports.workbook import NORMS_NOTE

_MOST_LISTED, _MOST_DETAILED, _NAMES = 200, 24, 8
_CLASSES = {
    "status": "Status",
    "gender": "Gender",
    "identity": "Identity",
    "age": "Age",
    "kind": "Not human",
    "emotion_dreamer": "Dreamer's emotions",
    "emotion_others": "Others' emotions",
}


def show_study(study: Study) -> None:
    summaries = study.summaries
    show_table(
        "Dreams",
        ["group", "dreams", "words/dream", "characters/dream", "emotions/dream"],
        map(_overview, summaries[:_MOST_LISTED]),
    )
    indicators = study.indicators
    for summary in summaries[:_MOST_DETAILED]:
        _show_frequencies(summary)
        for reference in summary.comparisons or [""]:
            _show_indicators(study, summary, indicators, reference)
    series = {
        study.corpus.rows[s.group.members[0]].dream.series for s in summaries[:_MOST_DETAILED]
    }
    if names := [row for row in chosen_names(study, _NAMES) if row[0] in series]:
        header = ["series", "name", "code", "dreams", "also coded"]
        show_table("Frequent names (--names gives them as a cast list)", header, names, left=3)
    if study.references:
        say("z and p are the customary test, which is too generous. The interval and p(res) come")
        say("from resampling; p(Holm) corrects p(res) for the number of indicators.")
        if not study.reference:
            say(NORMS_NOTE)
    if len(summaries) > _MOST_DETAILED:
        say(
            f"Only the first {_MOST_DETAILED} of {len(summaries):,} groups are shown in full. "
            "--format csv or -o gives them all.",
            "bold",
        )


def _overview(summary: Summary) -> list[object]:
    rates = (summary.values[f"per_dream:{kind}"] for kind in ("characters", "emotions"))
    return [
        summary.group.name,
        f"{len(summary.group.members):,}",
        figure(summary.words.value, ".0f"),
        *(figure(rate.value, ".2f") if rate else "not coded" for rate in rates),
    ]


def _show_frequencies(summary: Summary) -> None:
    say(f"{summary.group.name}: frequencies ({summary.scheme} scheme)", "bold")
    for name, title in _CLASSES.items():
        counted = [
            (m, e)
            for m in FREQUENCIES
            if m.key.startswith(f"{name}:") and (e := summary.values[m.key])
        ]
        found = sorted(
            (item for item in counted if item[1].numerator), key=lambda i: -i[1].numerator
        )
        parts = [f"{m.label} {e.numerator:,} ({e.value:.0%})" for m, e in found]
        say(
            f"{title + ':':<20}{', '.join(parts) or ('none' if counted else 'not coded')}",
            indent=20,
        )
    say()


def _show_indicators(
    study: Study, summary: Summary, indicators: list[Measure], reference: str
) -> None:
    title = f"{summary.group.name} ({plural(len(summary.group.members), 'dream')})"
    header = ["indicator", "count", "value"]
    if reference:
        title += f" against {study.reference_label(reference)}, resampling {summary.unit}"
        header += ["ref.", "h", "z", "p", "95% interval", "p(res)", "p(Holm)"]
    verdicts = summary.verdicts.get(reference, {})
    header += ["verdict"] if verdicts else []
    rows, missing = [], dict[str, list[str]]()
    for measure in indicators:
        estimate, spec = summary.values[measure.key], ".2f" if measure.is_rate else ".0%"
        if estimate is None or estimate.value is None:
            missing.setdefault(summary.reason(measure), []).append(measure.label)
            continue
        row = [
            measure.label,
            f"{estimate.numerator}/{estimate.denominator}",
            figure(estimate.value, spec),
        ]
        if c := summary.comparisons.get(reference, {}).get(measure.key):
            row += [
                figure(c.value, spec),
                figure(c.h, "+.2f") if c.ratio is None else f"x{c.ratio:.2f}",
                figure(c.z),
                p_value(c.p),
                interval((c.low, c.high), ".2f"),
                p_value(c.p_resampled),
                p_value(c.p_holm),
            ]
            row += [verdicts[measure.key]] if measure.key in verdicts else []
        rows.append(row + ["-"] * (len(header) - len(row)))
    notes = [f"{', '.join(labels)}: {reason}." for reason, labels in missing.items()]
    show_table(title, header, rows, below=notes)
