"""The methods paragraphs of a paper, filled from what a run did, and the works that they cite."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from dreamcoder import __version__
from dreamcoder.coders import llm
from dreamcoder.coders.kind import kinds
from dreamcoder.messages import listing, plural
from dreamcoder.scheme.categories import CATEGORIES, EVENTS
from dreamcoder.scheme.codes import MERGED
from dreamcoder.statistics.comparison import Basis
from dreamcoder.statistics.model_error import Model
from dreamcoder.statistics.norms import LONGEST, SHORTEST
from dreamcoder.statistics.trend import RUNS
from dreamcoder.study.study import Study

if TYPE_CHECKING:  # It loads pandas, which a workbook has no need of.
    from dreamcoder.evaluation.agreement import Agreement

#: Each work under the words by which the text cites it.
_WORKS = {
    "Angelopoulos, Bates": "Angelopoulos, A. N., Bates, S., Fannjiang, C., Jordan, M. I., & "
    "Zrnic, T. (2023). Prediction-powered inference. Science, 382(6671), 669-674.",
    "Angelopoulos, Duchi": "Angelopoulos, A. N., Duchi, J. C., & Zrnic, T. (2023). PPI++: "
    "Efficient prediction-powered inference. arXiv:2311.01453.",
    "Benjamini & Hochberg": "Benjamini, Y., & Hochberg, Y. (1995). Controlling the false discovery "
    "rate: A practical and powerful approach to multiple testing. Journal of the Royal "
    "Statistical Society, Series B, 57(1), 289-300.",
    "Cohen, 1988": "Cohen, J. (1988). Statistical power analysis for the behavioral sciences "
    "(2nd ed.). Erlbaum.",
    "Cortal": "Cortal, G. (2024). Sequence-to-sequence language models for character and emotion "
    "detection in dream narratives. Proceedings of LREC-COLING 2024, 14717-14728.",
    "Domhoff, 1999": "Domhoff, G. W. (1999). New directions in the study of dream content using "
    "the Hall and Van de Castle coding system. Dreaming, 9, 115-137.",
    "Domhoff & Schneider": "Domhoff, G. W., & Schneider, A. (2008). Studying dream content using "
    "the archive and search engine on DreamBank.net. Consciousness and Cognition, 17(4), "
    "1238-1247. doi:10.1016/j.concog.2008.06.010",
    "Van de Castle": "Hall, C. S., & Van de Castle, R. L. (1966). The content analysis of dreams. "
    "Appleton-Century-Crofts.",
    "Holm, 1979": "Holm, S. (1979). A simple sequentially rejective multiple test procedure. "
    "Scandinavian Journal of Statistics, 6(2), 65-70.",
}
#: What a workbook's reader should cite, and for what.
SOURCES = {
    "Cite: the system": _WORKS["Van de Castle"],
    "Cite: the indicators": _WORKS["Domhoff, 1999"],
    "Cite: the data": _WORKS["Domhoff & Schneider"],
    "Cite: merged codes, or a sequence-to-sequence model": _WORKS["Cortal"],
}


def methods(study: Study, cast: bool, agreement: Mapping[str, "Agreement"]) -> list[str]:
    """`cast` says whether a cast list was applied. `agreement` is the audit's with the table."""
    parts = (
        _reports(study),
        _coding(study, cast),
        _audit(study, agreement),
        _questions(study),
        _statistics(study),
    )
    return [paragraph for sentences in parts if (paragraph := " ".join(sentences))]


def references(paragraphs: Iterable[str]) -> list[str]:
    text = " ".join(paragraphs)
    return [work for cited, work in _WORKS.items() if cited in text]


def _and(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def _by_category(figures: Mapping[str, float], spec: str) -> str:
    return _and(f"{figures[n]:{spec}} for {c.label}" for n, c in CATEGORIES.items() if n in figures)


def _reports(study: Study) -> Iterator[str]:
    counted = study.counted
    dreamers = len({study.corpus.dreamers[index] for index in counted})
    series = {row.dream.series for row in study.rows(counted)}
    several = dreamers > 1 and any(summary.dreamers for summary in study.sides)
    sizes = listing((f"{s.group.title}: {len(s.group.members):,}" for s in study.sides), 50)
    yield (
        f"We analysed {plural(len(counted), 'dream report')}"
        f"{f' from {dreamers:,} dreamers' if several else ''}"
        f"{f' of the series {listing(series)}' if len(series) == 1 and not several else ''}"
        f"{f' ({sizes})' if len(study.sides) > 1 else ''}."
    )
    if lengths := [words for index in counted if (words := study.corpus.words[index])]:
        yield f"Their mean length was {sum(lengths) / len(lengths):.0f} words."
    if left_out := Counter(_why_left_out(study)):
        reasons = "; ".join(f"{n:,} {reason}" for reason, n in left_out.most_common())
        yield (
            f"Of the {len(study.corpus.all_rows):,} rows in the data, {left_out.total():,} "
            f"{'was' if left_out.total() == 1 else 'were'} left out ({reasons})."
        )


def _why_left_out(study: Study) -> Iterator[str]:
    """A reason for each row that is neither in a group nor in what they are compared with."""
    corpus, choice, counted = study.corpus, study.corpus.choice, set(study.counted)
    yield from ["not coded"] * (len(corpus.all_rows) - len(corpus.rows))
    dreams = [row.dream for row in study.rows(study.counted)]
    series = {dream.series for dream in dreams}
    reports = {(dream.series, dream.id, dream.text) for dream in dreams if dream.text}
    chosen = {id(row) for row in study.chosen}
    searched = {index for side in study.sides for index in side.group.pool}
    for index, (row, words) in enumerate(zip(corpus.rows, corpus.words, strict=True)):
        if index in counted:
            continue
        if index in searched:
            yield f"that don't mention {study.words}"
        elif choice.series and row.dream.series not in series:
            yield "of other series"
        elif id(row) in chosen and (row.dream.series, row.dream.id, row.dream.text) in reports:
            yield "that repeated another row"
        elif objection := choice.objection(words):
            yield objection
        elif choice.where and not choice.against:
            yield f"not matching {_and(choice.where)}"
        else:
            yield "in none of the groups"


def _coding(study: Study, cast: bool) -> Iterator[str]:
    rows = study.rows(study.counted)
    coded = {name for row in rows if row.coding for name in row.coding.codes}
    yield (
        f"Reports were coded for {_and(c.label for n, c in CATEGORIES.items() if n in coded)} "
        "in the Hall/Van de Castle system (Hall & Van de Castle, 1966)."
    )
    if merged := [summary for summary in study.sides if summary.scheme == MERGED]:
        yield "Identities and ages were merged into fewer classes (Cortal, 2024)."
    by_model = [row for row in rows if row.began_with_a_model or row.is_model_guess]
    if by_hand := len(rows) - len(by_model):
        yield f"The data name no model as the coder of {plural(by_hand, 'report')}."
    for coder, count in Counter(row.coder for row in by_model).items():
        model = study.known.models.get(coder)
        kind = f", {kinds()[model.kind].description}," if model and model.kind in kinds() else ""
        if coder.startswith(llm.NAME_PREFIX):
            kind = ", a large language model that was prompted with the coding rules,"
        yield f"The model {coder or '(unnamed)'}{kind} coded {plural(count, 'report')}."
        if model:
            yield from _scores(model, coded, merged=len(merged) == len(study.sides))
    if cast or study.corpus.who.has_list(study.counted):
        yield "A list of the dreamers' recurring characters set the codes of those characters."
    if applied := study.corpus.who.applied(study.counted):
        yield applied.method
    if by_model:
        checked = sum(not row.is_model_guess for row in by_model)
        yield f"A person checked {f'{checked:,}' if checked else 'none'} of the automatic codings."
    if by_model and not (study.audit and study.audit.is_random):
        yield "Agreement with a human coder was not measured in this analysis."


def _scores(model: Model, coded: set[str], *, merged: bool) -> Iterator[str]:
    """The F1 of the codes as the indicators use them. An event's subclass is never merged."""
    events = {name: f1 for name, f1 in model.scores.items() if name in EVENTS}
    scores = model.scores if merged else {**events, **model.full_scores}
    if scores := {name: f1 for name, f1 in scores.items() if name in coded}:
        yield (
            "Against human coders, on reports that it was not trained on, its F1 is "
            f"{_by_category(scores, '.0f')} ({'merged' if merged else 'full'} codes"
            f"{'; events by subclass' * any(name in EVENTS for name in scores)})."
        )
    if strict := {name: f1 for name, f1 in model.strict_scores.items() if name in coded}:
        yield f"With who did what to whom, it is {_by_category(strict, '.0f')}."


def _audit(study: Study, agreement: Mapping[str, "Agreement"]) -> Iterator[str]:
    if not (audit := study.audit) or not audit.is_random:
        return
    spread = f", stratified by {_and(audit.drawn_by)}," if audit.drawn_by else ""
    yield (
        f"A random sample of {plural(len(audit.codings), 'report')}{spread} was also coded by "
        "hand, blind to the automatic codes."
    )
    shares = {
        n: a.perfect_agreement / 100
        for n, a in agreement.items()
        if a.perfect_agreement is not None
    }
    if shares:
        yield (
            "Agreement between the two codings (twice the matching codes over all codes; events "
            f"by subclass) was {_by_category(shares, '.0%')}."
        )
    if kappas := {name: own.kappa for name, own in agreement.items() if own.kappa is not None}:
        yield f"Cohen's kappa of the codes was {_by_category(kappas, '.2f')}."
    if iccs := {name: own.icc for name, own in agreement.items() if own.icc is not None}:
        yield f"The ICC(2,1) of each report's number of codes was {_by_category(iccs, '.2f')}."
    if any(summary.corrected for summary in study.sides):
        yield (
            "In each group, each indicator's numerator and denominator were corrected by the "
            "difference between the codings in this sample, by prediction-powered inference "
            "(Angelopoulos, Bates, et al., 2023) with the weight on the model estimated from the "
            "sample (Angelopoulos, Duchi, & Zrnic, 2023), and made to agree with each other by "
            "weighted least squares. Intervals and tests include the uncertainty of the correction."
        )
    if any(s.uncorrected.get(m.key) for s in study.sides for m in study.indicators):
        yield "Values that the sample could not correct are marked in the tables."


def _questions(study: Study) -> Iterator[str]:
    if study.words:
        yield (
            f"Reports were chosen if they held {study.words} as a whole word, in any letter case"
            f"{' (* stands for any ending)' * ('*' in str(study.words))}."
        )
    if study.focus:
        yield (
            f"We counted the dreamer's dealings with {study.focus.title}: the interactions with "
            "the dreamer on one side and them on the other, alone or in a joint party. The indices "
            "divide these by the times that they were listed as characters."
        )
    if timeline := study.timeline:
        by_dreamer = any(summary.dreamers for summary in study.summaries)
        yield (
            f"Change over {'the dates' if timeline.dated else 'the order'} of the dreams was "
            "tested by the slope of a least-squares line, weighted by each dream's denominator, "
            f"{'within dreamers where most had several dates, ' * by_dreamer}and for shares of "
            "dreams adjusted for the reports' length. Its error came from leaving out in turn "
            f"{'each dreamer or, for a single dreamer, ' * by_dreamer}each of up to {RUNS} runs "
            "of consecutive dreams."
        )
        if timeline.undated:
            yield f"That left out {plural(timeline.undated, 'report')} with no date."


def _statistics(study: Study) -> Iterator[str]:
    yield f"Indicators (Domhoff, 1999) were computed with dreamcoder {__version__}."
    others = dict.fromkeys(s.reference.group.title for s in study.summaries if s.reference)
    if study.references:
        norms = (
            f"the {_and(study.references)} norms (Hall & Van de Castle, 1966), recomputed from "
            "DreamBank's codings (Domhoff & Schneider, 2008),"
        )
        yield (
            f"They were compared with {f'those of {_and(others)}' if others else norms} "
            "by Cohen's h (Cohen, 1988), and rates by their ratio."
        )
    results = [result for summary in study.summaries for result in summary.results]
    if study.references and any(result.basis is Basis.LIKE_LENGTH for result in results):
        within = f", among reports of {SHORTEST} to {LONGEST} words" * (not others)
        yield (
            f"Figures per dream were compared at like length{within}: both sides were given "
            "overlap weights from a logistic regression on the number of words and its logarithm."
        )
    if any(result.apart for result in results):
        yield "Dreams that were on both sides of a comparison counted on the smaller side only."
    if any(summary.weak for summary in study.sides):
        yield "Figures that rest on what the model is not known to code well are not reported."
    if any(summary.doubt for summary in study.sides):
        yield (
            "Where names that no report explains could move family and friends percent by h = 0.1 "
            "or more, these are given as ranges and were not compared."
        )
    units = " or ".join(sorted({summary.unit for summary in study.sides}))
    yield (
        f"Since codes are not independent, standard errors came from leaving out whole {units} in "
        "turn (the cluster jackknife, CR3, with Bell and McCaffrey's degrees of freedom), and no "
        "interval was narrower than that of independent codes. Intervals of values are 95% score "
        "intervals."
    )
    if study.references:
        yield "Differences were tested by two-sided t tests with Welch's degrees of freedom."
    if study.references or study.timeline:
        yield (
            "The p values were adjusted over the indicators of each table (Holm, 1979; "
            "Benjamini & Hochberg, 1995)."
        )
    if study.references and not study.focus:
        yield (
            f"{'Rates per dream and single' if others else 'Single'} emotions were adjusted as a "
            "second family, and the shares of all other classes as a third."
        )
    if any(summary.paired for summary in study.summaries):
        yield "Where the same dreamers were in both groups, the test was paired by dreamer."
    if any(result.verdict for result in results):
        yield (
            "Intervals of uncorrected values cover sampling only; differences that the model's "
            "error could explain are marked."
        )
