"""The columns that don't belong in a table of counts, which is made to be passed on."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from dreamcoder.files.formats.table import cell_text
from dreamcoder.files.layout.columns import MISSING
from dreamcoder.files.layout.names import has_role
from dreamcoder.records import CodedDream, carried_columns

#: The column that has the names whose codes a cast list set.
LISTED = "listed_names"

_WORD = re.compile(r"[^\W\d_]+")
_HEADER_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_CONTACT_HEADER = re.compile(
    r"\b(?:e?mail\w*|\w*phone\w*|tel|mobile|\w*address|street|post(?:al)? ?code|zip\w*|ip|dob"
    r"|birth ?da\w+|date of birth|latitude|longitude)\b"
)
_NAME_HEADER = re.compile(r"\b(?:(?:first|last|sur|fore|full|nick|user)?names?|initials)\b")
EMAIL = re.compile(r"\w@\w[\w-]*\.\w")
#: An e-mail address or handle, a link, an IP address, or a telephone number that is no date.
_CONTACT = re.compile(
    r"@\w[\w.-]+|https?://|\bwww\.|\b\d{1,3}(?:\.\d{1,3}){3}\b|(?:[0-9a-f]{1,4}:){4}"
    r"|(?<![\w.,:/-])(?!\d\d?[/-]\d\d?[/-]\d\d)"
    r"(?:(?:\+|\(?0)[1-9](?:[ ()/-]{0,2}\d){8,}|\(?\d{3}[ ).-]{1,2}\d{3}[ .-]\d{4})"
    r"(?![\w:])"
)
_STREET = re.compile(r"\d{1,5}\w?,? [A-Z][a-z]+ [A-Z]|[A-Z][^\W\d]{4,}\.? \d{1,4}\w?, \d{4}")
_NAME_IN_A_SENTENCE = re.compile(r"\b[a-z]+,? ([A-Z][a-z]+)")


def hidden_columns(rows: Iterable[CodedDream]) -> set[str]:
    return {name for names in {row.dream.hidden for row in rows} for name in names}


def private_columns(rows: Sequence[CodedDream], dreamers: Sequence[str]) -> dict[str, str]:
    """Why each is private, by its header or by what it holds. `dreamers` has each row's."""
    hidden, found = hidden_columns(rows), {}
    # A word that the reports have in lower case is an ordinary one: "Home", "Night Shift".
    ordinary = {word for row in rows[:1000] for word in _WORD.findall(row.dream.text)}
    for name in carried_columns(rows):
        people: dict[str, set[object]] = defaultdict(set)
        for index, (row, dreamer) in enumerate(zip(rows, dreamers, strict=True)):
            cell = cell_text(row.dream.columns.get(name)).strip()
            if cell and cell.lower() not in MISSING:
                people[cell].add(index if row.dream.named_after_file else dreamer)
        header = " ".join(_HEADER_WORD.findall(name)).lower()
        # "Phone use" and "names recalled" are measures, with few values or small ones.
        scores = all(re.fullmatch(r"[\d.,-]{1,3}|yes|no|true|false", c, re.I) for c in people)
        contacts = any(_CONTACT.search(cell) or _STREET.match(cell) for cell in people)
        if name in hidden:
            found[name] = "hidden"
        elif name == LISTED:
            found[name] = "names"
        elif contacts or (_CONTACT_HEADER.search(header) and not scores):
            found[name] = "contact details"
        elif not (scores or has_role(name, "sex", "age")) and _has_names(header, people, ordinary):
            found[name] = "names"
    return found


def _has_names(header: str, people: dict[str, set[object]], ordinary: set[str]) -> bool:
    """`people` has, for each value of a column, those who have it. A condition is shared."""
    personal = [cell for cell, who in people.items() if len(who) == 1]
    if _NAME_HEADER.search(header) and not re.search("condition|group|site|study", header):
        # "baseline_arm_1" is an event's name.
        return bool(personal) or not all("_" in cell for cell in people)
    words = [_WORD.findall(cell) for cell in people if not re.search(r"\d", cell)]
    # "Control Group" and "Patient Group" are labels.
    shared = set(words[0]).intersection(*words) if len(words) > 1 else set()
    labels = {*header.split(), *(word.lower() for word in shared if len(word) > 4)} | ordinary

    def proper(word: str) -> bool:
        return word.istitle() and word.lower() not in labels

    if any(proper(word) for cell in personal for word in _NAME_IN_A_SENTENCE.findall(cell)):
        return True
    # A single word is a name only where each has their own.
    fewest = 1 if len(people) > 2 and 4 * len(personal) > 3 * len(people) else 2
    named = [own for own in words if len(own) >= fewest and len("".join(own)) > 1]
    return 2 * sum(proper(own[0]) and proper(own[-1]) for own in named) > len(people)
