"""A group's most frequent characters, each counted as --character counts them."""

from collections import Counter
from dataclasses import dataclass

from dreamcoder.statistics.comparison import Estimate
from dreamcoder.statistics.counts import totals
from dreamcoder.statistics.measures import ONE_CHARACTER
from dreamcoder.study.corpus import Corpus
from dreamcoder.study.focus import Focus, short_words
from dreamcoder.study.grouping import Group

_CODES, _NAMES = 10, 8


@dataclass(frozen=True)
class Frequent:
    """Everyone of one code, or one person by name. `values` has those of ONE_CHARACTER."""

    who: str
    code: str
    is_name: bool
    values: dict[str, Estimate]

    @property
    def dreams(self) -> Estimate:
        return self.values[ONE_CHARACTER[0].key]


def frequent_characters(corpus: Corpus, group: Group) -> list[Frequent]:
    """Codes, and then the names in several dreams. One dreamer's Howard is not another's."""
    members = group.members
    dreams = [(corpus.codings[index], corpus.rows[index].dream) for index in members]

    def counted(focus: Focus, code: str) -> Frequent:
        sums = totals((focus.on(*dream) for dream in dreams), ONE_CHARACTER)
        values = {key: Estimate(*own) for key, own in sums.items()}
        return Frequent(focus.title, code, bool(focus.names), values)

    codes = Counter(
        s for coding, _ in dreams for s in sorted({c.symbol for c in coding.characters})
    )
    found = [counted(Focus(short_words(s), {s}), s) for s, _ in codes.most_common(_CODES)]
    if len({corpus.dreamers[index] for index in members}) == 1:
        for name in corpus.who.names(members, _NAMES):
            focus = Focus(name.written)
            if usual := focus.add_name(name.written, corpus, members, {}):
                found.append(counted(focus, min(usual)))
    kept = (own for own in found if own.dreams.numerator > own.is_name)
    return sorted(kept, key=lambda own: (own.is_name, -own.dreams.numerator))
