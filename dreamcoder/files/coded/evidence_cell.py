"""The `evidence` cell: `1FMA: my mother; D AP: scared`."""

import re
from collections import Counter
from collections.abc import Sequence

from dreamcoder.records import Coding
from dreamcoder.scheme.codes import is_human

_PARTY = r"(?:[DQ]|[1-8][A-Z]{3})"
_LABEL = re.compile(
    rf"(?:^|;\s*)({_PARTY}(?:\+{_PARTY})* (?:AN|AP|SD|CO|HA)|[1-8][A-Z]{{3}}):\s*", re.IGNORECASE
)


def write_evidence(coding: Coding) -> str:
    found = *coding.characters, *coding.codes.get("emotions", ())
    return "; ".join(f"{code.written}: {code.evidence}" for code in found if code.evidence)


def read_evidence(cell: str) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """The code and words of each item: the characters', then the emotions'."""
    parts = _LABEL.split(cell.strip())
    items = [(code.upper(), words) for code, words in zip(parts[1::2], parts[2::2], strict=True)]
    return [i for i in items if " " not in i[0]], [i for i in items if " " in i[0]]


def match_evidence(codes: Sequence[str], items: list[tuple[str, str]]) -> list[str | None]:
    """The words for each code of a record that may have been corrected since they were written.

    A code that was retyped in its place keeps the words of that place. After any other change,
    a code keeps its words only where it is certain which they are.
    """
    before = [code for code, _ in items]
    if list(codes) == before:
        return [words for _, words in items]
    now, then = Counter(codes), Counter(before)
    if len(codes) == len(before):
        unmoved = sum(a == b for a, b in zip(codes, before, strict=True))
        if unmoved == (now & then).total():
            # A person typed over an animal is someone else, not the animal corrected.
            pairs = zip(codes, items, strict=True)
            return [
                words if is_human(new) == is_human(old) else None for new, (old, words) in pairs
            ]
    pools = {code: [w for c, w in items if c == code] for code in now if now[code] >= then[code]}
    return [pools[code].pop(0) if pools.get(code) else None for code in codes]
