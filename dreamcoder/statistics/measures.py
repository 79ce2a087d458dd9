"""Everything that is counted: each measure is a numerator and a denominator, summed over dreams.

A dream is a list of items, each a category and what counts of one code. A measure says how
much an item adds to its two sums.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

from dreamcoder.records import Coding
from dreamcoder.scheme import categories, codes
from dreamcoder.scheme.character import Character
from dreamcoder.scheme.codes import DREAMER, FAMILY

Item = tuple[str, Any]
Test = Callable[[Any], bool]
#: The test that an item's code must pass to be counted, for each kind that counts.
Tally = Mapping[str, Test]

CHARACTERS, EMOTIONS = categories.CHARACTERS.name, categories.EMOTIONS.name
#: Items about the dream itself: a category was coded, it occurs, the characters are full codes.
CODED, OCCURS, FULL_CODES = "coded", "occurs", "full codes"
#: The field's headings for its indicators, in its order.
CAST, SOCIAL, SETTINGS = "Characters", "Social interactions", "Settings"
SELF, AT_LEAST_ONE = "Self-concept", "Dreams with at least one"
SECTIONS = CAST, SOCIAL, SETTINGS, SELF, AT_LEAST_ONE
#: What a measure needs that is counted from the report, and so by no coder.
TEXT = "text"


@dataclass(frozen=True)
class Measure:
    """Only dreams that were coded for all of `needs` are summed. A rate can pass 1.

    `section` is an indicator's heading, or the class that a frequency is one of.
    """

    key: str
    label: str
    numerator: Tally
    denominator: Tally
    needs: tuple[str, ...]
    is_rate: bool = False
    section: str = ""

    @property
    def short_label(self) -> str:
        """As it stands under its section's heading."""
        label = self.label.removeprefix("Dreams with ")
        return label[0].upper() + label[1:]

    @property
    def is_per_dream(self) -> bool:
        """Whether it counts codes out of dreams, and so grows with the reports' length."""
        return CODED in self.denominator

    def asks_who(self, category: str) -> bool:
        """Whether it matters on which side of such an event the dreamer is."""
        tests = [t[category] for t in (self.numerator, self.denominator) if category in t]
        symbols = categories.EVENTS[category].symbols if category in categories.EVENTS else ()
        return any(t(Counted(s, True, True)) != t(Counted(s)) for t in tests for s in symbols)


def items(coding: Coding) -> Iterator[Item]:
    for category, found in coding.codes.items():
        yield CODED, category
        for code in found:
            yield category, _counted(code.symbol, code.parties)
    if CHARACTERS in coding.codes and coding.scheme == codes.FULL:
        yield CODED, FULL_CODES
    if occurring := frozenset(category for category, found in coding.codes.items() if found):
        yield OCCURS, occurring


class Counted(NamedTuple):
    """What the measures ask of a code: its symbol, and on which side of it the dreamer is."""

    symbol: str
    acts: bool = False
    receives: bool = False


@cache
def _counted(symbol: str, parties: tuple[str, ...]) -> Counted:
    return Counted(symbol, *(DREAMER in party.split("+") for party in parties))


def _any(_: object) -> bool:
    return True


def _is_human(code: Counted) -> bool:
    return Character.of(code.symbol).is_human


def _having(name: str, symbols: Container[str], among: Test = _is_human) -> Test:
    """For characters whose status, gender, identity or age is one of these."""
    return lambda code: among(code) and getattr(Character.of(code.symbol), name) in symbols


def _acts(event: Counted) -> bool:
    return event.acts


def _involved(event: Counted) -> bool:
    return event.acts or event.receives


def _one_way(test: Test) -> Test:
    return lambda event: event.symbol.endswith(">") and test(event)


def _begins(*starts: str) -> Test:
    return lambda event: event.symbol.startswith(starts)


def _ends(*ends: str) -> Test:
    return lambda event: event.symbol.endswith(ends)


def _measure(key: str, label: str, part: Tally, whole: Tally, is_rate: bool = False) -> Measure:
    return Measure(key, label, part, whole, tuple({**part, **whole}), is_rate)


def _share(key: str, label: str, kind: str, part: Test, whole: Test = _any) -> Measure:
    return _measure(key, label, {kind: part}, {kind: whole})


def _of_humans(key: str, label: str, part: Test, *needs: str) -> Measure:
    return Measure(key, label, {CHARACTERS: part}, {CHARACTERS: _is_human}, (CHARACTERS, *needs))


def _against(key: str, label: str, part: Tally, rest: Tally) -> Measure:
    return _measure(key, label, part, {**part, **rest})


def _index(key: str, label: str, kind: str) -> Measure:
    return _measure(key, label, {kind: _any}, {CHARACTERS: _any}, is_rate=True)


def _dreams(kind: str) -> Tally:
    return {CODED: lambda coded: coded == kind}


def _dreams_with(name: str, *kinds: str) -> Measure:
    kinds = kinds or (name,)
    part: Tally = {OCCURS: lambda occurring: not occurring.isdisjoint(kinds)}
    label = f"Dreams with {name.replace('_', ' ')}"
    return Measure(f"dreams_with_{name}", label, part, _dreams(kinds[0]), kinds)


def _per_dream(category: categories.Category) -> Measure:
    def counts(code: Counted) -> bool:
        # `NS` says that there is no setting, and a lab's objects aren't all body parts.
        listed = category.parties or category.name == CHARACTERS or code.symbol in category.symbols
        return bool(listed) and code.symbol != codes.NO_SETTING

    kind, label = category.name, f"{category.label.capitalize()} per dream"
    return Measure(f"per_dream:{kind}", label, {kind: counts}, _dreams(kind), (kind,), True)


def _under(section: str, *measures: Measure) -> list[Measure]:
    return [replace(measure, section=section) for measure in measures]


_starts, _receives = _one_way(_acts), _one_way(lambda event: event.receives)
_NEGATIVE = {"aggression": _receives, "misfortune": _acts, "failure": _acts}
_POSITIVE = {"friendliness": _receives, "good_fortune": _acts, "success": _acts}
_AGGRESSIVE, _FRIENDLY = {"aggression": _involved}, {"friendliness": _involved}
_SUCCEEDS, _FAILS = {"success": _acts}, {"failure": _acts}
_MALE, _GENDERED = _having("gender", {"M"}), _having("gender", {"M", "F"})
_TORSO = _begins("BT", "BA", "BS")

#: The eight indicators that need only characters and emotions.
CORE = _under(
    CAST,
    _share("male_female", "Male/female", CHARACTERS, _MALE, _GENDERED),
    _of_humans("familiarity", "Familiarity", _having("identity", FAMILY | {"K", "P"})),
    _of_humans("friends", "Friends", _having("identity", {"K"}), FULL_CODES),
    _of_humans("family", "Family", _having("identity", FAMILY), FULL_CODES),
    _share("dead_imaginary", "Dead and imaginary", CHARACTERS, _having("status", "3456", _any)),
    _share("animal", "Animal", CHARACTERS, _having("identity", {"ANI"}, _any)),
    _of_humans("group", "Group", _having("status", "246")),
) + _under(
    SELF,
    _share("negative_emotions", "Negative emotions", EMOTIONS, lambda felt: felt.symbol != "HA"),
)
INDICATORS = [
    *CORE,
    *_under(
        SOCIAL,
        _against("aggression_friendliness", "Aggression/friendliness", _AGGRESSIVE, _FRIENDLY),
        _share("befriender", "Befriender", "friendliness", _starts, _one_way(_involved)),
        _share("aggressor", "Aggressor", "aggression", _starts, _one_way(_involved)),
        _share("physical_aggression", "Physical aggression", "aggression", _begins(*"5678")),
        _index("ac_index", "A/C index", "aggression"),
        _index("fc_index", "F/C index", "friendliness"),
        _index("sc_index", "S/C index", "sexuality"),
    ),
    *_under(
        SETTINGS,
        _share("indoor_setting", "Indoor setting", "settings", _begins("I"), _begins("I", "O")),
        _share("familiar_setting", "Familiar setting", "settings", _ends("F"), _ends("F", "U")),
    ),
    *_under(
        SELF,
        _against("self_negativity", "Self-negativity", _NEGATIVE, _POSITIVE),
        _share("bodily_misfortune", "Bodily misfortune", "misfortune", _begins("5", "6")),
        _against("dreamer_involved_success", "Dreamer-involved success", _SUCCEEDS, _FAILS),
        _share("torso_anatomy", "Torso/anatomy", "body_parts", _TORSO, _begins("B")),
    ),
    *_under(
        AT_LEAST_ONE,
        *map(_dreams_with, ("aggression", "friendliness", "sexuality", "misfortune")),
        *map(_dreams_with, ("good_fortune", "success", "failure")),
        _dreams_with("striving", "success", "failure"),
    ),
]
PER_DREAM = [_per_dream(category) for category in categories.CATEGORIES.values()]
WORDS = Measure("per_dream:words", "Words per dream", {}, {}, (TEXT,), True)
MENTIONS = Measure(
    "dreams_mentioning", "", {}, _dreams(TEXT), (TEXT,), section="Dreams that mention"
)
_LISTED = replace(_dreams_with("character", CHARACTERS), label="Dreams that list them")
_DEALINGS = "ac_index", "fc_index", "sc_index", "aggression_friendliness", "aggressor", "befriender"
#: These count codings that were cut down to one character, and the dreamer's dealings with them.
ONE_CHARACTER = _under(
    "With the dreamer", _LISTED, *(m for key in _DEALINGS for m in INDICATORS if m.key == key)
)

#: The merged scheme has no symbol for these, which is not the same as finding none.
_LOST = {"identity": codes.IDENTITIES.keys() - set("KPOES"), "age": {"T", "B"}}


def _frequencies() -> Iterator[Measure]:
    def felt(emotions: Container[str], by: tuple[bool, ...]) -> Test:
        return lambda item: item.symbol in emotions and item.acts in by

    def share(name: str, symbol: str, word: str, kind: str, part: Test, whole: Test) -> Measure:
        needs = (kind, FULL_CODES) if symbol in _LOST.get(name, ()) else (kind,)
        return Measure(f"{name}:{symbol}", word, {kind: part}, {kind: whole}, needs, section=name)

    for name, words in {**codes.CLASSES, "kind": codes.NON_HUMANS}.items():
        among = _any if name in ("status", "kind") else _is_human
        for symbol, word in words.items():
            part = _having("identity" if name == "kind" else name, {symbol}, among)
            yield share(name, symbol, word, CHARACTERS, part, among)
    whose = {"emotion": (True, False), "emotion_dreamer": (True,), "emotion_others": (False,)}
    for name, by in whose.items():
        for symbol, word in codes.EMOTIONS.items():
            yield share(name, symbol, word, EMOTIONS, felt({symbol}, by), felt(codes.EMOTIONS, by))


def _event_frequencies(category: categories.Category) -> Iterator[Measure]:
    """The share of each subclass, or else of whom it befalls."""
    kind, prefix = category.name, category.noun.replace(" ", "_")
    classes = {name: words for name, words in category.classes.items() if name != "sign"}
    for (name, words), has in zip(classes.items(), (_begins, _ends), strict=False):
        section = f"{prefix}_{name}" if len(classes) > 1 else prefix
        shares = (_share(f"{section}:{s}", w, kind, has(s), has(*words)) for s, w in words.items())
        yield from _under(section, *shares)
    if not classes:
        own = _share(f"{prefix}:dreamer", "the dreamer", kind, _acts)
        others = _share(f"{prefix}:others", "others", kind, lambda event: not event.acts)
        yield from _under(prefix, own, others)


FREQUENCIES = [
    *_frequencies(),
    *(m for category in categories.EVENTS.values() for m in _event_frequencies(category)),
]
#: What a study counts, unless it is of one character.
USUAL = [*INDICATORS, WORDS, *PER_DREAM, *FREQUENCIES]
MEASURES = [*USUAL, _LISTED, MENTIONS]
#: The second and the third family of tests, after the indicators.
FURTHER = [WORDS, *PER_DREAM, *(m for m in FREQUENCIES if m.needs == (EMOTIONS,))]
CLASS_SHARES = [m for m in FREQUENCIES if m.needs != (EMOTIONS,)]
PLACE = {measure.key: place for place, measure in enumerate(MEASURES)}


def by_section(measures: Iterable[Measure]) -> dict[str, list[Measure]]:
    """Indicators under the field's headings; any other heading follows them."""
    found: dict[str, list[Measure]] = {section: [] for section in (MENTIONS.section, *SECTIONS)}
    for measure in measures:
        found.setdefault(measure.section, []).append(measure)
    return {section: own for section, own in found.items() if own}
