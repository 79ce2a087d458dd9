"""The name in a character's words: "Howard" in "my friend Howard"."""

import re
from collections.abc import Iterator
from functools import lru_cache

from dreamcoder.cast.cast_list import name_key
from dreamcoder.cast.relations import DESCRIBING, Relation, relation_in
from dreamcoder.text.letters import without_possessive

# "My friend Howard" names Howard. "Howard's mother" and "my mother and Howard" do not.
_INTRODUCED = re.compile(rf"(?:my|our) {DESCRIBING}{{1,3}}")
_SPELLING = re.compile(r"[\w .'\u2019-]+")
_NOT_NAMES = frozenset(
    "a an the my our his her their he she they we it you i some someone somebody everyone "
    "everybody another other others one two three several people children kids men women".split()
)


def names_in(evidence: str) -> Iterator[tuple[str, Relation | None]]:
    """The names that a character's words may be or end in, longest first, as `name_key` has them.

    Each comes with the relation that introduces it, if any.
    """
    words = name_key(evidence)
    yield words, None
    for space in re.finditer(" ", words):
        before, relation = words[: space.end()], relation_in(words[: space.end()])
        bare = relation and evidence[:1].islower() and _INTRODUCED.fullmatch(f"my {before}")
        if bare or _INTRODUCED.fullmatch(before):
            yield words[space.end() :], relation


@lru_cache(maxsize=65_536)
def name_in(evidence: str) -> str | None:
    """The capitalised words that are the evidence or that it introduces, as they are written."""
    if evidence.islower():
        return None
    words = without_possessive(evidence).split()
    keys = dict(names_in(evidence))
    for start, word in enumerate(words):
        name = " ".join(words[start:])
        capitals = all(w[0].isupper() for w in words[start:]) and _SPELLING.fullmatch(name)
        if capitals and word.lower() not in _NOT_NAMES and name_key(name) in keys:
            return name
    return None
