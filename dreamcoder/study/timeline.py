"""When each dream was dreamt, and each group's change over that time."""

from collections import Counter
from dataclasses import replace

import numpy as np

from dreamcoder.messages import log, plural
from dreamcoder.statistics.comparison import Comparison, as_family
from dreamcoder.statistics.measures import INDICATORS, MENTIONS, ONE_CHARACTER, PLACE, Measure
from dreamcoder.statistics.model_error import Known
from dreamcoder.statistics.trend import Design, Trend, trend
from dreamcoder.study.corpus import Corpus
from dreamcoder.study.dates import Date
from dreamcoder.study.grouping import Group, in_order
from dreamcoder.study.summary import Summary


class Timeline:
    """Times are in years if most dreams are `dated`, and else each dream's place in its series."""

    def __init__(self, corpus: Corpus, groups: list[Group]) -> None:
        indices = sorted({index for group in groups for index in group.pool or group.members})
        rows = [corpus.rows[index] for index in indices]
        column = corpus.date_column() if corpus.date_columns() else None
        dates = corpus.dates(column, rows) if column else []
        self._corpus, self._times = corpus, np.full(len(corpus.rows), np.nan)
        self.dated = 2 * sum(map(bool, dates)) > len(rows)
        self.undated = dates.count(None) if self.dated else 0
        if self.dated:
            self._times[indices] = [_in_years(date) if date else np.nan for date in dates]
            without = f", without {plural(self.undated, 'undated dream')}" * bool(self.undated)
            log.info(f"--trend follows the dates in '{column}'{without}.")
            return
        place, seen = dict(zip(map(id, rows), indices, strict=True)), Counter[str]()
        for row in in_order(corpus, rows, "--trend"):
            seen[row.dream.series] += 1
            self._times[place[id(row)]] = seen[row.dream.series]

    def span(self, summary: Summary) -> str:
        times = self._times[summary.group.pool or summary.group.members]
        if not np.isfinite(times).any():
            return "over time"
        first, last = int(np.nanmin(times)), int(np.nanmax(times))
        if not self.dated:
            return f"from dream {first:,} to {last:,}"
        return f"from {first} to {last}" if first < last else f"within {first}"

    def add_trends(self, summary: Summary, known: Known) -> None:
        if summary.pool:
            summary.trends |= self._trends(summary.pool, [MENTIONS], known)
        if summary.group.members:
            measures = ONE_CHARACTER if self._corpus.choice.character else INDICATORS
            summary.trends |= self._trends(summary, measures, known)

    def _trends(self, summary: Summary, measures: list[Measure], known: Known) -> dict[str, Trend]:
        members, dreams = summary.group.members, summary.dreams
        names = [self._corpus.dreamers[index] for index in members]
        dreamers = dreams.owners if summary.dreamers else np.unique(names, return_inverse=True)[1]
        design = Design.of(self._times[members], dreamers, by_dreamer=bool(summary.dreamers))
        has_lengths = 2 * np.count_nonzero(dreams.words) > len(members)
        trends, results = {}, {}
        for measure in measures:
            if (estimate := summary.values.get(key := measure.key)) and (
                found := trend(
                    dreams,
                    PLACE[key],
                    design,
                    is_rate=measure.is_rate,
                    at_like_length=measure.is_per_dream and bool(has_lengths),
                    corrected=bool(estimate.correction),
                )
            ):
                trends[key], result = found, found.result
                if why := summary.withheld(key):
                    ends = result.compared, result.compared_with
                    result = Comparison(result.value, basis=why)
                    result = replace(result, compared=ends[0], compared_with=ends[1])
                # A model needn't err alike at both ends of a series.
                results[key] = known.judged(measure, result, [summary.shares(key)] * 2)
        return {key: replace(trends[key], result=own) for key, own in as_family(results).items()}


def _in_years(date: Date) -> float:
    """A date that lacks its day or month lies in the middle of what is known."""
    months = date.month - 1 + ((date.day or 16) - 0.5) / 31 if date.month else 6
    return date.year + months / 12
