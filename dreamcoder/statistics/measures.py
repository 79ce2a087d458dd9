"""Everything that is counted: each measure is a numerator and a denominator, summed over dreams.

A dream is a list of items, each a category and what counts of one code. A measure says how
much an item adds to its two sums.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from dreamcoder.records import Code, Coding
from dreamcoder.scheme import categories, codes
from dreamcoder.scheme.codes import DREAMER, FAMILY, is_human

Item = tuple[str, Any]
#: The test that an item's code must pass to be counted, for each kind that counts.
Tally = Mapping[str, Callable[[Any], bool]]

CHARACTERS, EMOTIONS = categories.CHARACTERS.name, categories.EMOTIONS.name
#: Items about the dream itself: a category was coded, it occurs, the characters are full codes.
CODED, OCCURS, FULL_CODES = "coded", "occurs", "full codes"
#: The field's headings for its indicators, in its order.
SECTIONS = CAST, SOCIAL, SETTINGS, SELF, AT_LEAST_ONE = (
    "Characters",
    "Social interactions",
    "Settings",
    "Self-concept",
    "Dreams with at least one",
)


@dataclass(frozen=True)
class Measure:
    """Only dreams that were coded for all of `needs` are summed. A rate can pass 1."""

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
        yield from ((category, _counted(code)) for code in found)
    if CHARACTERS in coding.codes and coding.scheme == codes.FULL:
        yield CODED, FULL_CODES
    if occurring := frozenset(category for category, found in coding.codes.items() if found):
        yield OCCURS, occurring


class Counted(NamedTuple):
    """What the measures ask of a code: its symbol, and on which side of it the dreamer is."""

    symbol: str
    acts: bool = False
    receives: bool = False


def _counted(code: Code) -> Counted:
    return Counted(code.symbol, *(DREAMER in party.split("+") for party in code.parties))


def _any(_: object) -> bool:
    return True


def _is_human(code: Counted) -> bool:
    return is_human(code.symbol)


def _human(place: int, symbols: Iterable[str]) -> Callable[[Counted], bool]:
    wanted = frozenset(symbols)
    return lambda code: _is_human(code) and code.symbol[place] in wanted


def _acts(event: Counted) -> bool:
    return event.acts


def _involved(event: Counted) -> bool:
    return _acts(event) or event.receives


def _starts(event: Counted) -> bool:
    return event.symbol.endswith(">") and _acts(event)


def _receives(event: Counted) -> bool:
    return event.symbol.endswith(">") and event.receives


def _starts_or_receives(event: Counted) -> bool:
    return _starts(event) or _receives(event)


def _begins(*starts: str) -> Callable[[Counted], bool]:
    return lambda event: event.symbol.startswith(starts)


def _measure(key: str, label: str, part: Tally, whole: Tally, is_rate: bool = False) -> Measure:
    return Measure(key, label, part, whole, tuple({**part, **whole}), is_rate)


def _share(
    key: str,
    label: str,
    kind: str,
    part: Callable[[Any], bool],
    whole: Callable[[Any], bool] = _any,
) -> Measure:
    return _measure(key, label, {kind: part}, {kind: whole})


def _unmerged(key: str, label: str, identities: Iterable[str]) -> Measure:
    part = {CHARACTERS: _human(2, identities)}
    return Measure(key, label, part, {CHARACTERS: _is_human}, (CHARACTERS, FULL_CODES))


def _index(key: str, label: str, kind: str) -> Measure:
    return _measure(key, label, {kind: _any}, {CHARACTERS: _any}, is_rate=True)


def _dreams_with(name: str, *kinds: str) -> Measure:
    kinds = kinds or (name,)
    return Measure(
        f"dreams_with_{name}",
        f"Dreams with {name.replace('_', ' ')}",
        {OCCURS: lambda occurring: not occurring.isdisjoint(kinds)},
        {CODED: lambda category: category == kinds[0]},
        kinds,
    )


def _per_dream(category: categories.Category) -> Measure:
    def counts(code: Counted) -> bool:
        # `NS` says that there is no setting, and a lab's objects aren't all body parts.
        listed = category.parties or category.name == CHARACTERS or code.symbol in category.symbols
        return bool(listed) and code.symbol != codes.NO_SETTING

    kind, label = category.name, f"{category.label.capitalize()} per dream"
    dreams = {CODED: lambda coded: coded == kind}
    return Measure(f"per_dream:{kind}", label, {kind: counts}, dreams, (kind,), True)


def _under(section: str, *measures: Measure) -> list[Measure]:
    return [replace(measure, section=section) for measure in measures]


_NEGATIVE = {"aggression": _receives, "misfortune": _acts, "failure": _acts}
_POSITIVE = {"friendliness": _receives, "good_fortune": _acts, "success": _acts}

#: The eight indicators that need only characters and emotions.
CORE = _under(
    CAST,
    _share("male_female", "Male/female", CHARACTERS, _human(1, "M"), _human(1, "MF")),
    _share("familiarity", "Familiarity", CHARACTERS, _human(2, FAMILY | {"K", "P"}), _is_human),
    _unmerged("friends", "Friends", "K"),
    _unmerged("family", "Family", FAMILY),
    _share("dead_imaginary", "Dead and imaginary", CHARACTERS, _begins(*"3456")),
    _share("animal", "Animal", CHARACTERS, lambda code: code.symbol[1:] == "ANI"),
    _share("group", "Group", CHARACTERS, _human(0, "246"), _is_human),
) + _under(
    SELF,
    _share("negative_emotions", "Negative emotions", EMOTIONS, lambda felt: felt.symbol != "HA"),
)
INDICATORS = [
    *CORE,
    *_under(
        SOCIAL,
        _measure(
            "aggression_friendliness",
            "Aggression/friendliness",
            {"aggression": _involved},
            {"aggression": _involved, "friendliness": _involved},
        ),
        _share("befriender", "Befriender", "friendliness", _starts, _starts_or_receives),
        _share("aggressor", "Aggressor", "aggression", _starts, _starts_or_receives),
        _share("physical_aggression", "Physical aggression", "aggression", _begins(*"5678")),
        _index("ac_index", "A/C index", "aggression"),
        _index("fc_index", "F/C index", "friendliness"),
        _index("sc_index", "S/C index", "sexuality"),
    ),
    *_under(
        SETTINGS,
        _share("indoor_setting", "Indoor setting", "settings", _begins("I"), _begins("I", "O")),
        _share(
            "familiar_setting",
            "Familiar setting",
            "settings",
            lambda event: event.symbol[1:2] == "F",
            lambda event: event.symbol[1:2] in ("F", "U"),
        ),
    ),
    *_under(
        SELF,
        _measure("self_negativity", "Self-negativity", _NEGATIVE, {**_NEGATIVE, **_POSITIVE}),
        _share("bodily_misfortune", "Bodily misfortune", "misfortune", _begins("5", "6")),
        _measure(
            "dreamer_involved_success",
            "Dreamer-involved success",
            {"success": _acts},
            {"success": _acts, "failure": _acts},
        ),
        _share(
            "torso_anatomy", "Torso/anatomy", "body_parts", _begins("BT", "BA", "BS"), _begins("B")
        ),
    ),
    *_under(
        AT_LEAST_ONE,
        *map(_dreams_with, ("aggression", "friendliness", "sexuality", "misfortune")),
        *map(_dreams_with, ("good_fortune", "success", "failure")),
        _dreams_with("striving", "success", "failure"),
    ),
]
PER_DREAM = [_per_dream(category) for category in categories.CATEGORIES.values()]
#: It is counted from the report, so no coding gives it.
WORDS = Measure("per_dream:words", "Words per dream", {}, {}, ("text",), True)


def _frequencies() -> Iterator[Measure]:
    def having(part: slice, symbol: str) -> Callable[[Counted], bool]:
        return lambda code: code.symbol[part] == symbol

    def felt(emotion: str, by: tuple[bool, ...]) -> Callable[[Counted], bool]:
        return lambda item: item.symbol in emotion.split() and item.acts in by

    for symbol, word in codes.NUMBERS.items():
        yield _share(f"status:{symbol}", word, CHARACTERS, having(slice(1), symbol))
    for place, name in enumerate(("gender", "identity", "age"), 1):
        for symbol, word in codes.CLASSES[name].items():
            key, test = f"{name}:{symbol}", _human(place, symbol)
            # The merged scheme has no symbol for these, which is not the same as finding none.
            lost = (name == "identity" and symbol not in "KPOES") or (
                name == "age" and symbol in "TB"
            )
            needs = (CHARACTERS, FULL_CODES) if lost else (CHARACTERS,)
            yield Measure(key, word, {CHARACTERS: test}, {CHARACTERS: _is_human}, needs)
    for symbol, word in codes.NON_HUMANS.items():
        yield _share(f"kind:{symbol}", word, CHARACTERS, having(slice(1, 4), symbol))
    everyone = (
        ("emotion", (True, False)),
        ("emotion_dreamer", (True,)),
        ("emotion_others", (False,)),
    )
    for name, by in everyone:
        for symbol, word in codes.EMOTIONS.items():
            whole = felt(" ".join(codes.EMOTIONS), by)
            yield _share(f"{name}:{symbol}", word, EMOTIONS, felt(symbol, by), whole)


FREQUENCIES = list(_frequencies())
MEASURES = [*INDICATORS, WORDS, *PER_DREAM, *FREQUENCIES]
#: What is tested between groups beside the indicators. The norms have no figures for these.
FURTHER = [WORDS, *PER_DREAM, *(m for m in FREQUENCIES if m.needs == (EMOTIONS,))]
PLACE = {measure.key: place for place, measure in enumerate(MEASURES)}


def by_section(measures: Iterable[Measure]) -> dict[str, list[Measure]]:
    """Indicators under the field's headings; any other heading follows them."""
    found: dict[str, list[Measure]] = {section: [] for section in SECTIONS}
    for measure in measures:
        found.setdefault(measure.section, []).append(measure)
    return {section: own for section, own in found.items() if own}
