"""What a workbook tells its reader of the codes and how to type them."""

from dreamcoder.scheme import codes
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS, Category, Words
from dreamcoder.scheme.notation import NOT_CODED, how_to_type

BRING_BACK = (
    "If one is a dream, clear its status and run: "
    "dreamcoder annotate FILE --only-uncoded -o NEW.xlsx"
)
_STATUSES = {
    "ok": "Coded by the model, with no doubt raised. It can still be wrong.",
    "review: ...": "Coded, but worth a look first (yellow). Counted in the statistics.",
    "checked": "Type this once you have verified a row. Only such rows serve to train or evaluate.",
    "skipped: ...": f"Not coded (grey), and in no statistic. {BRING_BACK}. "
    "Or code it yourself, and type 'checked'.",
}
STATUS_NOTE = "\n".join(f"{status}  {meaning}" for status, meaning in _STATUSES.items())
_WHO = "D is the dreamer, Q someone unidentified, and D+1FKA two together."
_EMPTY = f"In a coded row, an empty cell means none. Type '{NOT_CODED}' if you didn't look."
_UNTOUCHED = (
    "If no dream has any, type 'none' once: a column left wholly empty counts as not coded."
)


def _spelt(symbols: Words) -> str:
    return ", ".join(f"{symbol} {word}" for symbol, word in symbols.items() if symbol)


def _how(category: Category) -> list[str]:
    lines = {name.capitalize(): _spelt(symbols) for name, symbols in category.classes.items()}
    if category is CHARACTERS:
        lines["Not human"] = f"the status, then {_spelt(codes.NON_HUMANS)}"
    elif category.other_symbols:
        lines["Or"] = _spelt(category.other_symbols)
    return [f"Type {how_to_type(category)}.", *(f"{name}: {line}." for name, line in lines.items())]


def typing_note(category: Category) -> str:
    return "\n".join([*_how(category), *([_WHO] if category.parties else []), _EMPTY, _UNTOUCHED])


def legend(*, optional: bool = True) -> dict[str, object]:
    shown = [category for category in CATEGORIES.values() if optional or not category.optional]
    return {
        "How to correct": f"Retype the codes on the Dreams sheet. {_EMPTY}",
        "Who": _WHO,
        **{f"Legend: {c.label}": "\n".join(_how(c)) for c in shown},
        "Confidence": "From 0 to 1: the model's probability for the whole row, or for one code.",
        **{f"Status {status}": meaning for status, meaning in _STATUSES.items()},
    }
