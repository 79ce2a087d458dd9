"""Everything that is counted: each measure is a numerator and a denominator, summed over dreams.

A dream is a list of items, each a kind and a code: `("characters", "1FMA")`. A measure says how
much an item adds to its two sums.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from dreamcoder.records import Coding, Event
from dreamcoder.scheme import codes
from dreamcoder.scheme.codes import DREAMER, FAMILY, is_human

Item = tuple[str, Any]
#: The test that an item's code must pass to be counted, for each kind that counts.
Tally = Mapping[str, Callable[[Any], bool]]

CHARACTERS, EMOTIONS = "characters", "emotions"
#: Items about the dream itself: a category was coded, it occurs, the characters are full codes.
CODED, OCCURS, FULL_CODES = "coded", "occurs", "full codes"


@dataclass(frozen=True)
class Measure:
    """Only dreams that were coded for all of `needs` are summed. A rate can pass 1."""

    key: str
    label: str
    numerator: Tally
    denominator: Tally
    needs: tuple[str, ...]
    is_rate: bool = False


def items(coding: Coding) -> Iterator[Item]:
    if coding.characters is not None:
        yield CODED, CHARACTERS
        yield from ((CHARACTERS, character.code) for character in coding.characters)
        if coding.scheme == codes.FULL:
            yield CODED, FULL_CODES
    if coding.emotions is not None:
        yield CODED, EMOTIONS
        yield from ((EMOTIONS, (e.emotion, _is_dreamer(e.who))) for e in coding.emotions)
    for category, events in coding.events.items():
        yield CODED, category
        yield from ((category, event) for event in events)
    if occurring := frozenset(category for category, events in coding.events.items() if events):
        yield OCCURS, occurring


def _is_dreamer(party: str) -> bool:
    return DREAMER in party.split("+")


def _any(_: object) -> bool:
    return True


def _human(place: int, symbols: Iterable[str]) -> Callable[[str], bool]:
    wanted = frozenset(symbols)
    return lambda code: is_human(code) and code[place] in wanted


def _acts(event: Event) -> bool:
    return _is_dreamer(event.actor)


def _involved(event: Event) -> bool:
    return _acts(event) or _is_dreamer(event.receiver)


def _starts(event: Event) -> bool:
    return event.code.endswith(">") and _acts(event)


def _receives(event: Event) -> bool:
    return event.code.endswith(">") and _is_dreamer(event.receiver)


def _starts_or_receives(event: Event) -> bool:
    return _starts(event) or _receives(event)


def _begins(*starts: str) -> Callable[[Event], bool]:
    return lambda event: event.code.startswith(starts)


def _measure(key: str, label: str, part: Tally, whole: Tally, is_rate: bool = False) -> Measure:
    return Measure(key, label, part, whole, tuple({*part, *whole}), is_rate)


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
    return Measure(key, label, part, {CHARACTERS: is_human}, (CHARACTERS, FULL_CODES))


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


def _per_dream(kind: str) -> Measure:
    dreams = {CODED: lambda category: category == kind}
    return Measure(
        f"per_dream:{kind}", f"{kind.title()} per dream", {kind: _any}, dreams, (kind,), True
    )


_NEGATIVE = {"aggression": _receives, "misfortune": _acts, "failure": _acts}
_POSITIVE = {"friendliness": _receives, "good_fortune": _acts, "success": _acts}

#: The eight indicators that need only characters and emotions.
CORE = [
    _share("male_female", "Male/female", CHARACTERS, _human(1, "M"), _human(1, "MF")),
    _share("familiarity", "Familiarity", CHARACTERS, _human(2, FAMILY | {"K", "P"}), is_human),
    _unmerged("friends", "Friends", "K"),
    _unmerged("family", "Family", FAMILY),
    _share("dead_imaginary", "Dead and imaginary", CHARACTERS, lambda code: code[0] in "3456"),
    _share("animal", "Animal", CHARACTERS, lambda code: code[1:] == "ANI"),
    _share("group", "Group", CHARACTERS, _human(0, "246"), is_human),
    _share("negative_emotions", "Negative emotions", EMOTIONS, lambda felt: felt[0] != "HA"),
]
INDICATORS = [
    *CORE,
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
    _share("indoor_setting", "Indoor setting", "setting", _begins("I"), _begins("I", "O")),
    _share(
        "familiar_setting",
        "Familiar setting",
        "setting",
        lambda event: event.code[1:2] == "F",
        lambda event: event.code[1:2] in ("F", "U"),
    ),
    _measure("self_negativity", "Self-negativity", _NEGATIVE, {**_NEGATIVE, **_POSITIVE}),
    _share("bodily_misfortune", "Bodily misfortune", "misfortune", _begins("5", "6")),
    _measure(
        "dreamer_involved_success",
        "Dreamer-involved success",
        {"success": _acts},
        {"success": _acts, "failure": _acts},
    ),
    _share("torso_anatomy", "Torso/anatomy", "object", _begins("BT", "BA", "BS"), _begins("B")),
    *map(_dreams_with, ("aggression", "friendliness", "sexuality", "misfortune", "good_fortune")),
    *map(_dreams_with, ("success", "failure")),
    _dreams_with("striving", "success", "failure"),
]
PER_DREAM = [_per_dream(CHARACTERS), _per_dream(EMOTIONS)]


def _frequencies() -> Iterator[Measure]:
    def having(part: slice, symbol: str) -> Callable[[str], bool]:
        return lambda code: code[part] == symbol

    def felt(emotion: str, by: tuple[bool, ...]) -> Callable[[tuple[str, bool]], bool]:
        return lambda item: item[0] in emotion.split() and item[1] in by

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
            yield Measure(key, word, {CHARACTERS: test}, {CHARACTERS: is_human}, needs)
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
MEASURES = [*INDICATORS, *PER_DREAM, *FREQUENCIES]
PLACE = {measure.key: place for place, measure in enumerate(MEASURES)}
