"""What `stats` works out, as the tables, figures and documents read it."""

from dataclasses import dataclass, field

from dreamcoder.records import CodedDream
from dreamcoder.scheme.categories import EVENTS
from dreamcoder.scheme.codes import MERGED
from dreamcoder.statistics.comparison import Comparison, Estimate
from dreamcoder.statistics.counts import Counts
from dreamcoder.statistics.measures import CORE, FULL_CODES, INDICATORS, PER_DREAM, WORDS, Measure
from dreamcoder.statistics.model_error import Known, Verdict, Weakness
from dreamcoder.study.audit import Audit
from dreamcoder.study.corpus import Choice, Corpus
from dreamcoder.study.grouping import Chosen, Group

AGAINST = "against"
SEXES = ("male", "female")
DREAMS, DREAMERS = "dreams", "dreamers"
NOT_CODED = "not coded"
NEEDS_FULL_CODES = "not available: the merged scheme doesn't keep these apart"
NOTHING_TO_DIVIDE = "nothing to divide by"


@dataclass
class Summary:
    """One group. `comparisons` and `verdicts` are keyed by "male", "female" or "against".

    `dreamers` is empty where single dreams are the units, and `paired` counts those who are in the
    reference group too. `shares` has, for each measure, how much of it is a model's word alone,
    and `weak` why that makes it unfit to report. `sampled` counts the audit's rows, and
    `uncorrected` says why they leave a measure as it was.
    """

    group: Group
    scheme: str
    dreamers: list[str]
    values: dict[str, Estimate | None]
    shares: dict[str, dict[str, float]]
    weak: dict[str, list[Weakness]]
    sampled: int = 0
    uncorrected: dict[str, str] = field(default_factory=dict)
    paired: int = 0
    comparisons: dict[str, dict[str, Comparison]] = field(default_factory=dict)
    verdicts: dict[str, dict[str, Verdict]] = field(default_factory=dict)

    @property
    def unit(self) -> str:
        """What the errors take to be independent."""
        return DREAMERS if self.dreamers else DREAMS

    @property
    def words(self) -> Estimate:
        return self.values[WORDS.key] or Estimate(0, 0)

    @property
    def corrected(self) -> list[Measure]:
        """The indicators that an audit corrected."""
        return [m for m in INDICATORS if (own := self.values[m.key]) and own.correction]

    def doubted(self, reference: str, key: str) -> bool:
        """Whether a difference may be a model's error."""
        verdict = self.verdicts.get(reference, {}).get(key)
        return verdict is not None and verdict.is_doubt

    def reason(self, measure: Measure) -> str:
        """Why a measure has no value, if it hasn't."""
        if (estimate := self.values[measure.key]) is not None:
            return "" if estimate.denominator else NOTHING_TO_DIVIDE
        if measure is WORDS:
            return "no text"
        merged = self.scheme == MERGED and FULL_CODES in measure.needs
        return NEEDS_FULL_CODES if merged and self.values["animal"] else NOT_CODED

    def cautions(self, measure: Measure) -> list[str]:
        """Why a measure's value deserves less trust than the others."""
        found = list(map(str, self.weak.get(measure.key, [])))
        why = self.uncorrected.get(measure.key)
        return [*found, f"not corrected: {why}"] if why else found


@dataclass
class Study:
    """`reference` is the group that the others are compared with.

    `margin` is the half-width of the interval that the user wants from an audit.
    """

    corpus: Corpus
    choice: Choice
    chosen: Chosen
    counts: Counts
    dreamers: list[str]
    known: Known
    audit: Audit | None
    margin: float
    summaries: list[Summary] = field(default_factory=list)
    reference: Summary | None = None

    @property
    def indicators(self) -> list[Measure]:
        """The eight from characters and emotions, or all where other categories were coded."""
        others = (s.values[m.key] for s in self.summaries for m in INDICATORS[len(CORE) :])
        return INDICATORS if any(others) else CORE

    @property
    def event_rates(self) -> list[Measure]:
        """The rates per dream of the other categories that were coded."""
        rates = (measure for measure in PER_DREAM if measure.needs[0] in EVENTS)
        return [m for m in rates if any(summary.values[m.key] for summary in self.summaries)]

    @property
    def references(self) -> list[str]:
        used = {name for summary in self.summaries for name in summary.comparisons}
        return [name for name in (*SEXES, AGAINST) if name in used]

    @property
    def sides(self) -> list[Summary]:
        """The groups, and the reference where it isn't one of them."""
        other = self.reference
        apart = other and all(other.group != summary.group for summary in self.summaries)
        return [*self.summaries, other] if other and apart else self.summaries

    @property
    def counted(self) -> list[int]:
        """The indices of the rows of `sides`."""
        return sorted({index for summary in self.sides for index in summary.group.members})

    def rows(self, indices: list[int]) -> list[CodedDream]:
        return [self.corpus.rows[index] for index in indices]

    def reference_label(self, name: str) -> str:
        return self.reference.group.name if self.reference else f"{name} norms"
