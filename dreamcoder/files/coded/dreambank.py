"""DreamBank's XML of reports and human codes."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from dreamcoder.errors import DreamcoderError, Note
from dreamcoder.files import limits
from dreamcoder.files.layout.ages import age_group
from dreamcoder.records import Code, CodedDream, Coding, Dream
from dreamcoder.scheme.notation import NotationError, read_character, read_emotions, read_party

_CATEGORIES = {
    "agg": "aggression",
    "fri": "friendliness",
    "sex": "sexuality",
    "mf": "misfortune",
    "gf": "good_fortune",
    "succ": "success",
    "fail": "failure",
}
#: Every dream has these, so a series with none was not coded for them.
_OPTIONAL = {"set": "settings", "obj": "body_parts"}
_SUBCLASSES = {"agg": "12345678", "fri": "1234567", "sex": "12345", "mf": "123456"}
_NORMS = ("norms-m", "norms-f")
_DREAMS_PER_NORM_DREAMER = 5
_MISALIGNED = {("norms-f", f"{number:04}") for number in (158, 159, 160, 161, 162, 252, 253)}


def read_dreambank(path: Path, note: Note, *, keep_ed: bool = False) -> list[CodedDream]:
    """`keep_ed` takes the characters of `ed` as coded, as the paper does."""
    try:
        root = ElementTree.parse(path).getroot()
    except DefusedXmlException as error:
        raise DreamcoderError(
            f"{path} declares XML entities, which are not expanded. Remove its DOCTYPE."
        ) from error
    except (ParseError, LookupError, ValueError) as error:
        raise DreamcoderError(f"{path} is damaged XML ({error}). Get a fresh copy.") from error
    collections = [] if root is None else root.iter("collection")
    dreams = [d for c in collections for d in _collection(c, path, keep_ed, note)]
    if not dreams:
        raise DreamcoderError(
            f"{path} has no dreams in DreamBank's layout (<collection> holding <dream>)."
        )
    limits.check_rows(str(path), len(dreams))
    return dreams


def _text(element: Element, tag: str) -> str:
    child = element.find(tag)
    return "" if child is None else "".join(child.itertext()).strip()


def _collection(collection: Element, path: Path, keep_ed: bool, note: Note) -> Iterator[CodedDream]:
    series = _text(collection, "id") or path.stem
    age = age_group(_text(collection, "age")) or "adult"
    categories = _CATEGORIES | {
        tag: name
        for tag, name in _OPTIONAL.items()
        if collection.find(f"dream/codings/{tag}") is not None
    }
    cast = {(char.text or "").strip() for char in collection.iterfind("dream/codings/char")}
    wife_only = series == "ed" and cast == {"1FWA"} and not keep_ed
    if wife_only:
        note("Series ed codes only his late wife, so its characters count as not coded.")
    for row, element in enumerate(collection.iterfind("dream"), 1):
        number = _text(element, "number") or str(row)
        dreamer = ""
        if series in _NORMS and number.isdecimal():
            dreamer = f"{series}-{(int(number) - 1) // _DREAMS_PER_NORM_DREAMER + 1:03}"
        columns = {"date": _text(element, "date"), "sex": _text(collection, "sex")}
        text = _text(element, "report")
        dream = Dream(series, number, text, age, columns | {"dreamer_age": age}, dreamer)
        codings = element.find("codings")
        try:
            coding = None if codings is None else _coding(codings, categories, wife_only)
        except NotationError as error:
            raise DreamcoderError(f"{path}, series {series}, dream {number}: {error}.") from error
        flaw = "another dream's codes" if (series, number) in _MISALIGNED else ""
        yield CodedDream(dream, coding, coder="DreamBank" if coding else "", flaw=flaw)


def _coding(codings: Element, categories: dict[str, str], wife_only: bool) -> Coding:
    characters = tuple(Code(read_character(c.text or "")) for c in codings.iterfind("char"))
    emotions = tuple(
        Code(emotion, (who,))
        for element in codings.iterfind("emot")
        for who, emotion in read_emotions(f"{_text(element, 'char')} {_text(element, 'code')}")
    )
    events = {name: tuple(map(_event, codings.iterfind(tag))) for tag, name in categories.items()}
    cast = {} if wife_only else {"characters": characters}
    return Coding({**cast, "emotions": emotions, **events})


def _event(element: Element) -> Code:
    code = (_text(element, "code") or element.text or "").strip().upper()
    if subclasses := _SUBCLASSES.get(element.tag):
        signs = [""] if element.tag == "mf" else ">R=*"
        if code not in {subclass + sign for subclass in subclasses for sign in signs}:
            raise NotationError(f"'{code[:20]}' is not a code for <{element.tag}>")
    actor, receiver = _text(element, "init") or _text(element, "char"), _text(element, "rec")
    parties = (actor or "Q", receiver) if receiver else (actor,) if actor else ()
    return Code(code, tuple(map(read_party, parties)))
