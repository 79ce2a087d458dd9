"""Codes as people type them: `1fma, 1MKA`, `AP, D`, `d+1fka A2= 2JSA`, `[u'1FMA']`."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from dreamcoder.records import Code
from dreamcoder.scheme.categories import CHARACTERS, EMOTIONS, MODIFIERS, THINGS, Category
from dreamcoder.scheme.codes import DREAMER, UNIDENTIFIED, is_character

#: What a cell says where its category was not coded, since an empty cell means "none".
NOT_CODED = "not coded"

_SLIPS = {"CCZ": "CZZ"}
_NONE = frozenset({"-", "--", "\u2013", "\u2014", "0", "NONE", "[]"})
_NOTHING = _NONE | {"", "NA", "N/A", "#N/A", "NAN", "NULL"}
_LIST_MARKS = re.compile(r"\bU(?=['\"])|[\[\]{}()'\"\u2018\u2019\u201c\u201d]")
_ITEM_BREAK = re.compile(r"[;|\n]")
_TOKEN = re.compile(r"[^\s,;:|/.=\-\u2013]+")
_POLED_TOKEN = re.compile(r"[^\s,;:|/.&]+")
_POLE = re.compile(r" ?([+-])")
_MINUS = str.maketrans("\u2013\u2014\u2212", "---")
_JOIN = re.compile(r" ?[+&] ?")
_GAP = r"[ ,:/.=\-\u2013]"
_MEMBER = "(?:[DQ]|[1-8][A-Z]{3})"
PARTY = rf"{_MEMBER}(?:\+{_MEMBER})*"
#: The codes read so far, as we write them. A large table has few that are new.
_MET: dict[Category, dict[str, Code]] = defaultdict(dict)
_MOST_MET = 65_536


class NotationError(ValueError):
    """A cell that can't be read as codes. The message says what to type."""


def says_none(cell: str) -> bool:
    """Whether someone typed that there is no code, as against leaving the cell empty."""
    return cell.strip().upper() in _NONE


def read_character(token: str) -> str:
    code = token.strip().upper()
    code = code[:1] + _SLIPS.get(code[1:], code[1:])
    if code == DREAMER:
        raise NotationError("the dreamer (D) is never listed as a character; remove the D")
    if not is_character(code):
        raise NotationError(f"'{token[:30]}' is not a character code such as 1FMA, 2JSA or 1ANI")
    return code


def _party(text: str) -> str:
    return "+".join(
        m if m in (DREAMER, UNIDENTIFIED) else read_character(m) for m in text.split("+")
    )


def read_codes(category: Category, cell: str) -> tuple[Code, ...]:
    """The codes in a cell of a category's column. Objects and body parts can be mixed."""
    met = _MET[category]
    try:
        return tuple([met[item] for item in cell.split("; ")])
    except KeyError:
        codes = _typed(category, cell)
    if len(met) < _MOST_MET:
        met |= {c.written: c for c in codes if not _is_nothing(category, c.written)}
    return codes


def _is_nothing(category: Category, cell: str) -> bool:
    return cell in _NOTHING and cell not in category.symbols


@lru_cache(maxsize=4096)
def _typed(category: Category, cell: str) -> tuple[Code, ...]:
    cell = re.sub(r"[^\S\n]+", " ", _LIST_MARKS.sub(" ", cell.upper())).strip()
    if _is_nothing(category, cell):
        return ()
    if not category.parties:
        poles = category is MODIFIERS
        cell = _POLE.sub(r"\1 ", cell.translate(_MINUS)) if poles else _JOIN.sub(" ", cell)
        tokens = (_POLED_TOKEN if poles else _TOKEN).findall(cell)
        return tuple(_plain(category, token) for token in tokens)
    items = _ITEM_BREAK.split(_JOIN.sub("+", cell))
    try:
        return tuple(code for item in items for code in _with_parties(category, item.strip()))
    except NotationError:
        # As in `D; AP`: where every item is one word, the breaks may part anything.
        if category.parties == 1 and all(len(_TOKEN.findall(item)) < 2 for item in items):
            return _with_parties(category, " ".join(items))
        raise


def how_to_type(category: Category) -> str:
    """What one code is made of, and an example of a cell."""
    *first, last = category.classes or [""]
    symbol = f"{', '.join(first)} and {last}" if first else last
    parts = [
        [f"the {symbol}"],
        ["whose it is", symbol and f"the {symbol}"],
        ["who does it", f"the {symbol}", "to whom"],
    ][category.parties]
    if category.aimed:
        aimed = " or ".join(category.aimed)
        parts[1:] = f"the {first[0]}", f"a sign and to whom if {aimed} is aimed at someone"
    return f"{', then '.join(filter(None, parts))}, as in '{category.example}'"


@lru_cache(maxsize=65_536)
def _plain(category: Category, token: str) -> Code:
    """Cached, as is `_with_parties`, so that a large table has each distinct code once."""
    if category is CHARACTERS:
        return Code(read_character(token))
    if not any(token in c.symbols for c in (THINGS if category in THINGS else [category])):
        raise _unreadable(category, token)
    return Code(token)


@cache
def _grammar(category: Category) -> tuple[dict[str, str], list[re.Pattern[str]]]:
    """The symbol for each way to spell one, and a pattern for each order of a code's parts."""
    spellings = {symbol: symbol for symbol in category.symbols}
    spellings |= {category.letters + symbol: symbol for symbol in category.symbols}
    if category is EMOTIONS:
        spellings |= {word.upper(): symbol for symbol, word in category.symbols.items()}
    spaced = "".join if category is EMOTIONS else " ?".join
    longest_first = sorted(spellings, key=len, reverse=True)
    symbol = f"(?P<symbol>{'|'.join(spaced(map(re.escape, s)) for s in longest_first)})"
    who = f"(?P<who>{PARTY})"
    if category.parties == 2:
        itself = rf"(?<=\*)(?: ?(?P=who)(?={_GAP}*$))?"
        alone = "|(?<![>R=])" if category.aimed else ""
        orders = [rf"{who}[ ,:]*{symbol}(?:{itself}{alone}|[ ,:]*(?P<to>{PARTY}))"]
    else:
        orders = [f"{who}{_GAP}*{symbol}", f"{symbol}{_GAP}*{who}"]
    return spellings, [re.compile(f"{_GAP}*{order}(?={_GAP}|$)") for order in orders]


@lru_cache(maxsize=4096)
def _with_parties(category: Category, item: str) -> tuple[Code, ...]:
    spellings, patterns = _grammar(category)
    found, start = [], 0
    while _TOKEN.search(item, start):
        if not (match := next(filter(None, (p.match(item, start) for p in patterns)), None)):
            raise _unreadable(category, item)
        symbol = spellings.get(match["symbol"]) or spellings[match["symbol"].replace(" ", "")]
        to = match.groupdict().get("to")
        if to and category.roles(symbol) < 2:
            raise _unreadable(category, item)
        found.append(Code(symbol, tuple(map(_party, filter(None, (match["who"], to))))))
        start = match.end()
    return tuple(found)


def _unreadable(category: Category, typed: str) -> NotationError:
    choices = [
        f"the {name} is one of {' '.join(s).strip()}" for name, s in category.classes.items()
    ]
    return NotationError(
        f"'{typed.strip()[:40]}' is not a code for {category.label}; "
        + "; ".join([f"type {how_to_type(category)}", *choices])
    )
