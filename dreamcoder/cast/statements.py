"""What a report states of who someone is: "my husband Howard", "L. is a sister".

A word for a relation is read with whose it is, and with the name that stands after or before it.
"""

import re
from collections.abc import Iterator, Set
from enum import Enum, auto
from typing import NamedTuple

from dreamcoder.cast.relations import KNOWN, TERM, WORDS, Relation, relation_in, relation_of
from dreamcoder.text.letters import blank_markup


class Statement(NamedTuple):
    """`relation` is to the dreamer. It is None for someone else's relative or friend."""

    name: str
    relation: Relation | None
    sentence: str


class _Whose(Enum):
    MINE = auto()  # my brother
    KIN = auto()  # my wife's brother
    OTHERS = auto()  # Ann's brother
    A = auto()  # a brother
    THE = auto()  # the brother
    BARE = auto()  # brother


_REACH = 100
_TERM = re.compile(rf"(?<![\w-]){TERM}(?:(?![\w'-])|(?='s name is ))", re.IGNORECASE)
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\bMr)(?<!\bMrs)(?<!\bDr)(?<!\bMs)[.!?][\")]* (?![(a-z])"
)
_DETERMINERS = {
    **dict.fromkeys(("my", "our"), _Whose.MINE),
    **dict.fromkeys(("his", "her", "their", "your", "whose"), _Whose.OTHERS),
    **dict.fromkeys(("a", "an", "another"), _Whose.A),
    **dict.fromkeys(("the", "this", "that", "some", "no"), _Whose.THE),
}
_LINKS = "and|or|but|of|with|to|for|from|at|in|on|by|as|like|is|was|are|were|am|when|then|who|not"
_DETERMINER = rf"(?i:{'|'.join(_DETERMINERS)})|[\w.-]+'s|\w+s'"
_ADJECTIVE = rf"(?!(?:{_LINKS}|{'|'.join(_DETERMINERS)}) )[a-z\d][\w-]* "
#: What stands before a term and belongs to it.
_OPENING = re.compile(
    rf"(?<![\w'-])(?:(?P<whose>{_DETERMINER}) )?(?P<kind>(?:{_ADJECTIVE}){{,3}})$"
)
_OWNER = re.compile(r"\b(my|our|his|her|their|\w+'s) (?!and )", re.IGNORECASE)
#: Without "my" or "a", only these can be told from a verb: "J. favorite brother", "Al met mother".
_RANK = r"(?:(?:\w+er|\w+est|favou?rite|little|big|small|baby|kid|twin|only|old|best|close) )*"

_NOT_A_NAME = (
    rf"(?i:{_LINKS}|{'|'.join(d for d in _DETERMINERS if d != 'a')}|he|she|it|we|they|you|there"
    r"|here|now|so|also|later|suddenly|one|what|how|if|after|while)(?![\w-])|[IA] [a-z]|I'|I$"
)
_WORD = rf"(?!{_NOT_A_NAME})[A-ZÀ-Þ][\w-]*"
_NAME = rf"(?:[A-Z](?:\. ?(?![IA] )[A-Z]\b)+|(?:(?:Dr|Mrs?|Ms)\. )?{_WORD}(?: {_WORD}){{0,2}})"
_NAMED = rf"(?P<name>{_NAME})"
# A comma may only be listing people, as in "my sister, Ann, and I", so what follows must close it.
_CLOSED = re.compile(r"[.;:!?)\]]|$|, (?!and |or |my |[A-Z])| -| who\b")
_AFTER = [
    re.compile(rf"(?:,? (?:named|called|whose name is)|'s name is)? {_NAMED}"),
    re.compile(rf" [(\[]{_NAMED}\.?[)\]]"),
    re.compile(rf"(?:,| -+) {_NAMED}(?={_CLOSED.pattern})"),
]
#: Father Brown is no kin, and whoever is Uncle Ed is never just Ed.
_TITLES = frozenset("uncle aunt grandpa grandma father mother".split())
#: "I told my mother Tom was late" and "I gave my son Tom's book" are each about two people.
_TWO_OBJECTS = re.compile(r"\b(?:tell\w*|told|g[ia]ve\w*|show\w*|hand\w*|warn\w*) (?:\w+ ){1,3}$")
_GOES_ON = re.compile(r"'s| (?:is|was|ha[sd]|w\w+ld|will|did\w*|\w+ed)\b")
_SEVERAL = re.compile(rf"[,:]? \(?(?P<names>{_NAME}(?:\.?, {_NAME})*\.?,? (?:and|&) {_NAME})")
_REALLY = r"(?:,? (?:actually|really|now|also|in real life|in waking life|in reality),?)?"
_COPULA = rf"(?:(?P<who>,? who| \((?:who|s?he))?(?P<verb> is| are| was|'s){_REALLY}(?: one of)? )"
_BEFORE = re.compile(
    rf"(?<![\w'-])(?:(?P<others>{_NAME}(?:, {_NAME})*),? and )?{_NAMED}(?P<stop>\.?)"
    rf"(?:{_COPULA}|(?P<bracket> [(\[])|(?P<comma>,| ?-+| =) ?| )$"
)
_FROM = re.compile(r"from (?:my |our |the )?(?:\w+ )?(?:work|school|class|college)\b")
_BEFORE_FROM = re.compile(rf"(?<![\w'-]){_NAMED}\.?,? \(?$")
_CAPITALISED = re.compile(r"[A-ZÀ-Þ]\w*")
#: A dream can make anyone a husband, and the report then tends to say so.
_DREAMT = r"in (?:the|this|my|that) dream"
_PRETENCE = re.compile(
    rf"\b(?:{_DREAMT}|dream(?:t|ed)|suppos|seem|somehow|apparent|pretend|as if|as though|if\b"
    r"|turn(?:s|ed)? out|th(?:ink|ought)|sa(?:ys?|id)|tells?|told|ask|suddenly|for some reason)",
    re.IGNORECASE,
)
_ONLY_DREAMT = re.compile(rf",? \(?(?:only |at least )?{_DREAMT}(?=[,.;)]|$)")
_WAKING = r"(?:real life|reality|waking life|really|actually)"
_DENIED = re.compile(
    rf"(?:\bnot|n't|\bnever|\bno)\b[^.]{{,25}}{_WAKING}|{_WAKING}[^.]{{,20}}(?:\bnot|n't|\bno)\b"
    rf"|\b(?:though|but|although) (?:in )?{_WAKING}",
    re.IGNORECASE,
)
_HAS_NONE = re.compile(
    r"I (?:\w+ )?(?:(?:don't|do not|never) (?:\w+ )?ha(?:ve|d) (?:an?|any)|have no) (\w+(?: \w+)?)"
)
_PRESENT = re.compile(r"\b(?:am|is|are|I'm|has|says?|see)\b")
_PAST = re.compile(r"\b(?:was|were|had|said|saw|\w{3,}ed)\b")


def capitalised(text: str) -> set[str]:
    return set(_CAPITALISED.findall(text))


def statements(report: str, about: Set[str] | None = None) -> Iterator[Statement]:
    """Each name that the report explains. What is so only in the dream is left out.

    `about` has the `capitalised` words of the names that matter, which saves reading the rest.
    """
    if not (present := capitalised(report) if about is None else capitalised(report) & about):
        return
    text = " ".join(blank_markup(report).replace("\u2019", "'").split())
    for place in _FROM.finditer(text):
        if found := _BEFORE_FROM.search(text, max(place.start() - 50, 0), place.start()):
            yield Statement(found["name"], KNOWN, found[0] + place[0])
    first, last = min(map(text.find, present)), max(text.rfind(w) + len(w) for w in present)
    for term in _terms(text, first - _REACH, last + _REACH):
        near = text[max(term.start() - 60, 0) : term.end() + 50]
        if about is not None and about.isdisjoint(capitalised(near)):
            continue
        before = _SENTENCE_END.split(text[max(term.start() - _REACH, 0) : term.start()])[-1]
        after = text[term.end() : term.end() + _REACH]
        if not (opening := _OPENING.search(before, max(len(before) - 50, 0))):
            continue
        whose = _whose(opening, before, after)
        names = _names_after(term, whose, before, after) or _name_before(term, opening, whose)
        if names and not _is_fiction(term, opening["kind"], after):
            sentence = _quoted(before, term[0] + _SENTENCE_END.split(after)[0])
            yield from (Statement(name, _relation(term, whose), sentence) for name in names)


def _quoted(before: str, rest: str) -> str:
    """The sentence, without the broken words at the ends of a long one."""
    before = before.rpartition(". (")[2] if len(before) < _REACH else before.partition(" ")[2]
    rest = rest if len(rest) < _REACH else rest.rpartition(" ")[0]
    return (before + rest).strip().removesuffix(".")


def _terms(text: str, first: int, last: int) -> Iterator[re.Match[str]]:
    """As `_TERM.finditer` between two places, but far quicker on a long corpus."""
    first, end = max(first, 0), 0
    plain = text[first:last].encode("latin-1", "replace").decode("latin-1").lower()
    spans = (found.span() for word in WORDS if word in plain for found in re.finditer(word, plain))
    for start, stop in sorted(spans):
        near = _TERM.search(text, max(first + start - 20, end), first + stop + 12)
        if term := near and _TERM.match(text, near.start()):
            end = term.end()
            yield term


def _whose(opening: re.Match[str], before: str, after: str) -> _Whose:
    if of := re.match(r" (?:of|to) (mine|ours|my|his|her|the|an?|one|[A-Z]\w*)\b", after):
        if of[1] in ("mine", "ours"):
            return _Whose.MINE
        if (opening["whose"] or "").lower() not in ("my", "our"):
            return _Whose.OTHERS
    if not (word := opening["whose"]):
        # "Ann's mother Sue and sister Tina" are both Ann's.
        listed = re.search(r"(?:,|\band) $", before[: opening.start()])
        owners = _OWNER.findall(before) if listed else []
        return _Whose.OTHERS if owners and owners[-1].lower() not in ("my", "our") else _Whose.BARE
    if word.lower() in _DETERMINERS:
        return _DETERMINERS[word.lower()]
    owner = before[: opening.end("whose")].removesuffix("'s")
    mine = re.search(rf"\b(?:[Mm]y|[Oo]ur) ((?:{_ADJECTIVE}){{1,3}})(?:{_NAME} )?$", owner + " ")
    relation = mine and relation_in(mine[1])
    return _Whose.KIN if relation and relation.is_family else _Whose.OTHERS


def _relation(term: re.Match[str], whose: _Whose) -> Relation | None:
    relation = relation_of(term)
    if whose is _Whose.KIN and relation.is_family:
        return relation._replace(identity="R")
    return None if whose in (_Whose.KIN, _Whose.OTHERS) else relation


def _names_after(term: re.Match[str], whose: _Whose, before: str, after: str) -> list[str]:
    """As in "my brother Tom", "brother Tom", "my brother (Tom)", "my sons Tom and Al"."""
    relation = relation_of(term)
    if relation.is_family and whose in (_Whose.A, _Whose.THE):
        return []  # "They have a son, Mark."
    capital, bare = term[0][0].isupper(), whose is _Whose.BARE
    if (capital or bare) and term["word"].lower() in _TITLES:
        return []
    if relation.is_family and capital and bare and before.strip('("'):
        return []  # Sister Mary is a nun.
    after = re.sub(r"^ of (?:mine|ours)", "", after)
    if term["several"]:
        counted = re.search(r"\b(?:\d|two|three|four|both) (?:\w+ )?$", before)
        # "With friends, Tom and Eve" may as well list three parties as name two friends.
        listing = after.startswith(",") and (not relation.is_family or (bare and not counted))
        found = None if listing else _SEVERAL.match(after)
        return re.split(r"\.?,? (?:and|&) |\.?, ", found["names"]) if found else []
    patterns = _AFTER[:2] if bare else _AFTER
    found = next(filter(None, (pattern.match(after) for pattern in patterns)), None)
    if found and _TWO_OBJECTS.search(before) and _GOES_ON.match(after, found.end()):
        return []
    return [found["name"]] if found else []


def _name_before(term: re.Match[str], opening: re.Match[str], whose: _Whose) -> list[str]:
    """As in "Tom, my brother,", "Tom (brother)", "Tom is my brother", "T. older brother"."""
    before, after = opening.string[: opening.start()], term.string[term.end() :][:_REACH]
    if whose in (_Whose.KIN, _Whose.OTHERS):
        before = re.sub(rf"\b(?:my|our) (?:{_ADJECTIVE})*$", "", before)
    if whose is _Whose.THE or not (found := _BEFORE.search(before, max(len(before) - 70, 0))):
        return []
    relation, unowned = relation_of(term), whose in (_Whose.A, _Whose.BARE)
    # "Ann is a mother" says nothing of whose.
    elder = relation.identity in "FM" or term[0].lower().startswith(("grandm", "grandf", "grandp"))
    if (unowned and elder) or (whose is _Whose.A and relation.identity in "HW"):
        return []
    if whose is _Whose.BARE and not re.fullmatch(_RANK, opening["kind"]):
        return []
    several = bool(term["several"]) and not before.endswith("one of ")
    if several and not found["others"]:
        return []
    closed = _CLOSED.match(re.sub(r"^ (?:of|from|at) [\w ]+", "", after))
    if found["verb"]:
        stated = not elder and _is_an_aside(found, term)
    elif found["bracket"]:
        stated = bool(closed or after[:1] == ",")
    elif found["comma"]:
        in_a_list = before[: found.start("name")].endswith(", ") and not unowned
        # "Tom, my son came in" only lacks a comma, unless it is said to Tom.
        opens = not before[: found.start("name")].strip("( ") and re.match(
            r" (?!and |or )[a-z]", after
        )
        stated = bool(closed or opens) and not in_a_list
    else:  # Only notes are so terse, and only an initial's stop is no sentence's end.
        stated = whose is _Whose.BARE and bool(found["stop"] and (closed or after[:1] == ","))
    names = [*(found["others"].split(", ") if several else ()), found["name"]]
    return names if stated else []


def _is_an_aside(copula: re.Match[str], term: re.Match[str]) -> bool:
    """Whether "Tom is my brother" explains the dream, and is not a thing that happens in it."""
    text, sentence = term.string, copula.string
    before = text[: term.start()]
    if re.search(_WAKING, sentence, re.IGNORECASE) and copula["verb"] != " was":
        return True
    if _PRETENCE.search(sentence[sentence.rfind("(") + 1 :]) or before.count('"') % 2:
        return False
    if before.rfind("(") > before.rfind(")"):
        return True
    if copula["verb"] == " was":
        return False
    # In a report told in the present tense, nothing sets it apart from the story.
    return bool(copula["who"]) or len(_PRESENT.findall(text)) <= 2 + len(_PAST.findall(text))


def _is_fiction(term: re.Match[str], kind: str, after: str) -> bool:
    if re.search(r"\b(?:dream|imaginary|pretend|fake|supposed|future|new)\b", kind):
        return relation_of(term).is_family
    has_none = any(term["word"].lower() in lack for lack in _HAS_NONE.findall(term.string))
    rest = re.sub(rf"^,? {_NAME}", "", after)
    denied = re.search(r"life|reality|\(|is(?:n't| not)", rest[:70]) and _DENIED.search(rest[:70])
    return bool(has_none or _ONLY_DREAMT.match(rest) or denied)
