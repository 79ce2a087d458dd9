"""Objects and body parts, which the system takes for one category and the table for two."""

from collections import Counter
from collections.abc import Mapping

from dreamcoder.records import Code
from dreamcoder.scheme.categories import BODY_PARTS, CATEGORIES, OBJECTS, THINGS

Codes = dict[str, tuple[Code, ...]]


def sort_things(typed: Mapping[str, tuple[Code, ...]], *, has_parts: bool = False) -> Codes:
    """Each under its own category, wherever it was typed. What both columns have counts once.

    Whoever codes objects codes the body parts too, unless the table `has_parts` apart from them.
    """
    found = dict(typed)
    for own, other in THINGS, THINGS[::-1]:
        kept, strays = (
            [code for code in typed.get(column.name, ()) if code.symbol in own.symbols]
            for column in (own, other)
        )
        if strays:
            more = Counter(code.symbol for code in strays) - Counter(code.symbol for code in kept)
            for code in strays:
                more[code.symbol] -= 1
                kept += [code] if more[code.symbol] >= 0 else []
        implied = own is BODY_PARTS and OBJECTS.name in typed and (strays or not has_parts)
        if own.name in typed or implied:
            found[own.name] = tuple(kept)
    return {name: found[name] for name in CATEGORIES if name in found}
