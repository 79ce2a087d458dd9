"""One group in 80 columns: what stands out, its frequencies, and a verdict on each indicator."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import median

from dreamcoder.messages import plural
from dreamcoder.reports.printing import change, class_title, effect, shown, value_of
from dreamcoder.reports.terminal import say
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS
from dreamcoder.statistics.comparison import Basis, Comparison, Finding, value_interval
from dreamcoder.statistics.measures import MENTIONS, PLACE, WORDS, Measure, by_section
from dreamcoder.study.study import Study
from dreamcoder.study.summary import Summary
from dreamcoder.text.letters import printable

WIDTH, LABEL = 80, 25
WEAK_NOTE = "* The model codes this badly, so it is a rough value and is not compared."
_MOST_CLASSES, _MOST_STANDING_OUT, _HEAD = 6, 5, 15
#: In the order in which they deserve a reader's eye.
_RANKS = {finding: rank // 2 for rank, finding in enumerate(Finding) if rank < 6}
_HEADS = {
    "emotion_dreamer": "Dreamer's",
    "emotion_others": "Others'",
    "setting_familiarity": "Familiarity",
}
_MEANINGS = {
    "maybe": "maybe: chance could give it, among so many tests.",
    Finding.MODEL_ERROR: "may be model error: the model's miscoding alone could give this.",
    Finding.UNMEASURED: "error not measured: nobody knows how far the model is off here.",
}


def line(text: str = "", style: str = "", indent: int = 0) -> None:
    say(text, style, indent, WIDTH)


def cut(text: str, width: int) -> str:
    text = printable(text)
    return text if len(text) <= width else text[: width - 3] + "..."


def show_first(study: Study) -> None:
    (summary,) = study.subjects
    words, size = summary.values.get(WORDS.key), plural(len(summary.group.members), "dream")
    length = f" of {words.value:.0f} words on average" if words else ""
    dreamers = f", by {len(summary.dreamers):,} dreamers" * bool(summary.dreamers)
    line(f"{summary.group.title}: {size}{length}{dreamers}", "bold")
    if share := summary.values.get(MENTIONS.key):
        line(
            "{:,} of {:,} reports ({:.1%}) mention {}.".format(
                *share.counts, share.value, study.words
            )
        )
    if study.focus:
        line(f"The dreamer's dealings with {study.focus.title}", "bold")
    # Whoever asks for a trend alone wants that, and has the norms in --details.
    references = summary.comparisons if summary.reference or not study.timeline else {}
    for name, results in references.items():
        _show_standing_out(study, f"Against {summary.reference_title(name)}", results)
    if study.timeline:
        changes = {key: trend.result for key, trend in summary.trends.items()}
        _show_standing_out(study, "Over time", changes, over_time=True)
    line()
    if not (study.focus or study.timeline):
        line("Frequencies", "bold")
        show_frequencies(study, summary)
    seen = [_show_indicators(study, summary, name) for name in references]
    if study.timeline:
        seen.append(show_trends(study, summary))
    elif not references:
        _show_values(study, summary)
    _show_notes(study, summary, [result for own in seen for result in own])


def _rank(result: Comparison | None) -> tuple[int, float]:
    """Findings first, the surest before the others. The rest keep the field's order."""
    if result and result.finding in _RANKS:
        return _RANKS[result.finding], result.p_resampled or 0
    return 3 + (not result or result.p_resampled is None), 0


def _show_standing_out(
    study: Study, lead: str, results: Mapping[str, Comparison], over_time: bool = False
) -> None:
    found = [
        (m, results[m.key]) for m in (*study.indicators, *study.frequencies) if m.key in results
    ]
    found.sort(key=lambda pair: (pair[0] not in study.indicators, _rank(pair[1])))

    def said(pairs: Sequence[tuple[Measure, Comparison]]) -> str:
        parts = []
        for m, c in pairs[:_MOST_STANDING_OUT]:
            label = m.label if m in study.indicators else f"{class_title(m)}: {m.label}"
            label = label[0].lower() + label[1:] if label[1].islower() else label
            ours, theirs = shown(c.compared, m), shown(c.compared_with, m)
            values = f"{theirs}\xa0to\xa0{ours}" if over_time else f"{ours}\xa0against\xa0{theirs}"
            parts.append(f"{label} ({values})")
        more = len(pairs) - len(parts)
        return ", ".join(parts) + f", and {more} more" * bool(more)

    sure = [(m, c) for m, c in found if c.stands_out]
    unsure = [
        (m, c)
        for m, c in found
        if m in study.indicators and c.finding in _RANKS and not c.stands_out
    ]
    tested = any(c.p_resampled is not None for _, c in found)
    nothing = "nothing clearly stands out" if tested else "nothing can be tested"
    line(f"{lead}, {f'this stands out: {said(sure)}' if sure else nothing}.")
    if unsure:
        line(f"Less sure: {said(unsure)}.")


def show_frequencies(study: Study, summary: Summary, every: bool = False) -> None:
    """Each coded category's classes, the commonest first. Without `every`, only a few of each."""
    sections = by_section(study.frequencies)
    for rate in study.rates:
        if not (total := summary.values.get(rate.key)):
            continue
        name = rate.needs[0]
        parts = [own for own in sections.values() if own[0].needs[0] == name]
        parts = [own for own in parts if every or not own[0].section.startswith("emotion_")]
        title = CATEGORIES[name].label.capitalize() + "*" * (rate.key in summary.weak)
        if name == CHARACTERS.name:
            _show_classes(title, [f"{total.counts[0]:,}", f"or {total.value:.1f} a dream"])
        else:
            first, *rest = _classes(summary, parts.pop(0), every)
            _show_classes(
                title, [f"{total.counts[0]:,}: {first}", *rest] if total.counts[0] else ["none"]
            )
        coded = summary.dreams.counts.coded[:, PLACE[rate.key]]
        if not coded.all():
            _show_classes("", [f"(coded in only {coded.sum():,} of the {len(coded):,} dreams)"])
        for own in parts if total.counts[0] else ():
            weak = "*" * any(m.key in summary.weak for m in own)
            title = _HEADS.get(own[0].section) or class_title(own[0])
            _show_classes(f"  {title}{weak}", _classes(summary, own, every))
    line()


def _classes(summary: Summary, measures: list[Measure], every: bool) -> list[str]:
    found = [(m.label, e) for m in measures if (e := summary.values.get(m.key)) and e.counts[0]]
    found.sort(key=lambda pair: -pair[1].numerator)
    most = len(found) if every or len(found) <= _MOST_CLASSES + 2 else _MOST_CLASSES
    parts = [f"{label} {e.counts[0]:,} ({_percent(e.value or 0)})" for label, e in found[:most]]
    rest = sum(estimate.counts[0] for _, estimate in found[most:])
    return parts + [f"other classes {rest:,}"] * bool(rest) or ["none"]


def _percent(share: float) -> str:
    return "<1%" if share < 0.005 else f"{share:.0%}"


def _show_classes(title: str, parts: Iterable[str]) -> None:
    unbroken = (part.replace(" ", "\xa0") for part in parts)
    line(f"{title:<{_HEAD}}{', '.join(unbroken)}", indent=_HEAD)


def _row(label: str, first: str, second: str, size: str, verdict: str, style: str = "") -> None:
    """A value that has no mark leaves room for one, so that the figures line up."""
    first += " " * (first[-1:] not in "*~")
    line(f"{cut(label, LABEL):<{LABEL}}{first:>7}{second:>6}  {size:<20} {verdict}".rstrip(), style)


def _with_values(study: Study, summary: Summary) -> dict[str, list[Measure]]:
    return by_section(m for m in study.indicators if not summary.reason(m))


def _show_indicators(study: Study, summary: Summary, name: str) -> list[Comparison]:
    results, other, seen = summary.comparisons[name], summary.reference, []
    theirs = f" ({plural(len(other.group.members), 'dream')})" if other else ""
    line(f"Against {summary.reference_title(name)}{theirs}", "bold")
    _row("", "value", "ref." if other else "norm", "h [95% interval]", "verdict")
    for section, measures in _with_values(study, summary).items():
        line(section, "underline")
        for measure in sorted(measures, key=lambda m: _rank(results.get(m.key))):
            label, value = f" {measure.short_label}", _marked(summary, measure)
            if not (c := results.get(measure.key)):
                _row(label, value, "", "", "")
                continue
            reference = value_of(other, measure) if other else shown(c.value, measure)
            if c.adjustment:
                value, reference = f"{shown(c.compared, measure)}~", shown(c.compared_with, measure)
            verdict = "depends on names" if c.basis is Basis.NAMES else c.finding
            _row(label, value, reference, effect(c), verdict, "bold" * c.stands_out)
            seen.append(c)
    line()
    return seen


def _marked(summary: Summary, measure: Measure) -> str:
    return value_of(summary, measure) + "*" * (measure.key in summary.weak)


def _show_values(study: Study, summary: Summary) -> None:
    line(f"{'':<{LABEL}}{'value':>6}{'count':>16}   95% interval")
    for section, measures in _with_values(study, summary).items():
        line(section, "underline")
        for measure in measures:
            estimate, value = summary.values[measure.key], _marked(summary, measure)
            counts = "{:,}/{:,}".format(*estimate.counts)
            bounds = " to ".join(
                shown(end, measure) for end in value_interval(estimate, measure.is_rate)
            )
            bounds *= estimate.error is not None
            if summary.range(measure.key):
                counts, bounds = "", "depends on names"
            value += " " * (not value.endswith("*"))
            label = cut(f" {measure.short_label}", LABEL)
            line(f"{label:<{LABEL}}{value:>7}{counts:>15}   {bounds}".rstrip())
    line()


def show_trends(study: Study, summary: Summary) -> list[Comparison]:
    results = {key: trend.result for key, trend in summary.trends.items()}
    line(f"Change {study.timeline and study.timeline.span(summary)}, along a straight line", "bold")
    fitted = by_section(m for m in study.indicators if m.key in results)
    if fitted:
        _row("", "start", "end", "h [95% interval]", "verdict")
    for section, measures in fitted.items():
        line(section, "underline")
        for measure in sorted(measures, key=lambda m: _rank(results[m.key])):
            label, c = f" {measure.short_label}", results[measure.key]
            if c.basis is Basis.NAMES:
                _row(label, "", "", "", "depends on names")
                continue
            mark = "*" if c.basis is Basis.WEAK else "~" * (c.basis is Basis.LIKE_LENGTH)
            ends = shown(c.compared_with, measure) + mark, shown(c.compared, measure)
            _row(label, *ends, effect(c), change(c), "bold" * c.stands_out)
    if rest := [
        m.label for m in study.indicators if m.key not in results and not summary.reason(m)
    ]:
        line(
            f"Too few dreams or codes for a line: {', '.join(rest) if fitted else 'all'}.", indent=2
        )
    line()
    return list(results.values())


def _show_notes(study: Study, summary: Summary, results: list[Comparison]) -> None:
    notes = []
    if any(result.has_effect for result in results):
        rates = " \N{MULTIPLICATION SIGN} is a ratio." * any(c.ratio for c in results)
        notes.append(f"h is the size of a difference: 0.2 small, 0.5 medium, 0.8 large.{rates}")
    kinds = {"maybe" if c.finding.startswith("maybe") else c.finding for c in results}
    notes += [meaning for kind, meaning in _MEANINGS.items() if kind in kinds]
    ways = ["at like report length"] * any(c.basis is Basis.LIKE_LENGTH for c in results)
    ways += ["without the dreams that are on both sides"] * any(c.apart for c in results)
    if ways:
        notes.append(f"~ As compared: {' and '.join(ways)}. --details has the plain value.")
    seen = summary.trends if study.timeline and not summary.reference else summary.values
    if not summary.weak.keys().isdisjoint(seen):
        notes.append(WEAK_NOTE)
    reasons = {c.basis for c in results} & {Basis.UNLIKE, Basis.ONE_SIDED, Basis.NO_LENGTH}
    notes += [f"Some are {reason}." for reason in sorted(reasons)]
    missing: dict[str, list[str]] = {}
    for measure in study.indicators:
        if reason := summary.reason(measure):
            missing.setdefault(reason, []).append(measure.label)
    notes += [f"{', '.join(labels)}: {reason}." for reason, labels in missing.items()]
    audits = [e.correction for m in study.indicators if (e := summary.values.get(m.key))]
    if worths := [audit.worth for audit in audits if audit]:
        notes.append(
            f"Values are corrected by {plural(summary.sampled, 'hand-coded report')}, and are as "
            f"exact as hand-coding about {median(worths):,.0f}."
        )
    for note in *notes, "--details has the counts and p values. -o paper.docx writes it up.":
        line(note, "dim", 2)
