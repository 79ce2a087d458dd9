"""The JSON in which a language model gives its codes: its schema, and reading it strictly."""

from collections import Counter
from dataclasses import dataclass, field, replace

import msgspec

from dreamcoder.coders.llm.chat import Reply
from dreamcoder.records import Code, Coding, Member
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS, Category
from dreamcoder.scheme.character import Character
from dreamcoder.scheme.codes import DREAMER, NO_SETTING, NON_HUMANS, SELF, UNIDENTIFIED
from dreamcoder.text.span_finder import SpanFinder

_NOT_CHARACTERS = (DREAMER, UNIDENTIFIED)


@dataclass(frozen=True)
class _Item:
    quote: str = ""
    code: str | int = ""
    id: str = ""
    who: list[str] = field(default_factory=list)
    to: list[str] | None = None


_Answer = msgspec.defstruct("Answer", [(name, list[_Item]) for name in CATEGORIES])


def keys(category: Category) -> list[str]:
    """Those of one code, in order. The quote is early, so that the words lead to the code."""
    own = {"id": category is CHARACTERS, "quote": True, "who": category.parties > 0}
    own |= {"code": bool(category.classes), "to": category.parties > 1}
    return [key for key, has in own.items() if has]


def schema() -> dict[str, object]:
    def whole(parts: dict[str, object]) -> dict[str, object]:
        closed = {"required": list(parts), "additionalProperties": False}
        return {"type": "object", "properties": parts, **closed}

    def codes(category: Category) -> object:
        text = {"type": "string"}
        symbol: dict[str, object] = {"enum": list(category.symbols)}
        if category is CHARACTERS:  # They have more symbols than a server takes in a list.
            number, *others = (f"[{''.join(own)}]" for own in category.classes.values())
            symbol = {"pattern": f"^{number}({''.join(others)}|{'|'.join(NON_HUMANS)})$"}
        party = {"type": "array", "items": text}
        kinds = {"id": text, "quote": text, "who": party, "code": text | symbol, "to": party}
        return {"type": "array", "items": whole({key: kinds[key] for key in keys(category)})}

    return whole({name: codes(category) for name, category in CATEGORIES.items()})


@dataclass(frozen=True)
class Checked:
    """The sound codes of a reply, if it can be read at all, and what is wrong with the rest."""

    coding: Coding | None
    faults: list[str]


def check_reply(reply: Reply, text: str) -> Checked:
    if not reply.whole:
        return Checked(None, ["It was cut off for its length. Keep the quotes short."])
    answer = reply.answer  # Without a schema, models put a fence or a sentence around the JSON.
    try:
        found = msgspec.json.decode(answer[answer.find("{") : answer.rfind("}") + 1], type=_Answer)
    except (msgspec.DecodeError, RecursionError) as error:
        return Checked(None, [f"It is not the JSON object that was asked for: {error}."])
    reader, faults = _Reader(text), []
    codes: dict[str, list[Code]] = {name: [] for name in CATEGORIES}
    for name, category in CATEGORIES.items():
        for number, item in enumerate(getattr(found, name), 1):
            try:
                codes[name].append(reader.code(category, item))
            except _Fault as fault:
                faults.append(f"{name}, item {number}: {fault}.")
    places = [code for code in codes["settings"] if code.symbol != NO_SETTING]
    codes["settings"] = places or [Code(NO_SETTING, evidence="")]
    return Checked(Coding({name: tuple(own) for name, own in codes.items()}), faults)


class _Fault(Exception):
    """Why one code can't be taken, in words for the model."""


class _Reader:
    """Reads one reply's codes in order, the characters first."""

    def __init__(self, text: str) -> None:
        self._text, self._finder = text, SpanFinder(text)
        self._cast: dict[str, Member] = {}
        self._quoted = Counter[object]()

    def code(self, category: Category, item: _Item) -> Code:
        symbol = str(item.code).replace(" ", "").upper() if category.classes else ""
        if symbol not in category.symbols:
            raise _Fault(f"'{symbol[:20]}' is not one of its codes")
        if symbol == NO_SETTING:
            return Code(symbol)
        code = Code(symbol).with_members(self._parties(category, symbol, item))
        if not (spans := self._finder.spans(item.quote)):
            raise _Fault(f"the quote '{item.quote[:80]}' is not in the report, word for word")
        # The same code with the same words again is for their next occurrence.
        start, end = spans[self._quoted[code, spans[0]] % len(spans)]
        self._quoted[code, spans[0]] += 1
        if category is CHARACTERS:
            self._add_character(item.id, symbol)
        return replace(code, evidence=self._text[start:end], start=start)

    def _add_character(self, name: str, symbol: str) -> None:
        if reason := Character.of(symbol).impossibility:
            raise _Fault(f"{symbol} is impossible, since {reason}")
        if not name or name in self._cast or name in _NOT_CHARACTERS:
            raise _Fault("each character needs an id of its own, and the dreamer is not listed")
        self._cast[name] = symbol, len(self._cast)

    def _parties(self, category: Category, symbol: str, item: _Item) -> list[list[Member]]:
        roles = category.roles(symbol)
        parties = [item.who, item.to or []][:roles]
        if not all(parties):
            raise _Fault(f"'{'to' if item.who else 'who'}' is empty")
        if category.parties > roles and item.to and (SELF not in symbol or item.to != item.who):
            raise _Fault(f"{symbol} is aimed at nobody else, so 'to' must be empty")
        if roles == 2 and {*parties[0]} & {*parties[1]} - {UNIDENTIFIED}:
            raise _Fault("someone is both in 'who' and in 'to'")
        return [[self._member(name) for name in dict.fromkeys(party)] for party in parties]

    def _member(self, name: str) -> Member:
        if name in _NOT_CHARACTERS:
            return name, None
        if name not in self._cast:
            raise _Fault(f"'{name[:20]}' is not D, Q or the id of a rightly coded character")
        return self._cast[name]
