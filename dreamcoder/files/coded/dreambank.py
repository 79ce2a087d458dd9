"""DreamBank's XML of reports and human codes."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from dreamcoder.errors import DreamcoderError
from dreamcoder.files import limits
from dreamcoder.files.coded.layout_checks import warn_of_slips
from dreamcoder.files.coded.things import sort_things
from dreamcoder.files.layout.ages import age_group
from dreamcoder.messages import listing, log
from dreamcoder.records import Code, CodedBy, CodedDream, Coding, Dream
from dreamcoder.scheme.categories import CATEGORIES
from dreamcoder.scheme.codes import UNIDENTIFIED
from dreamcoder.scheme.notation import NotationError, read_codes

_TAGS = {
    "char": CATEGORIES["characters"],
    "emot": CATEGORIES["emotions"],
    "agg": CATEGORIES["aggression"],
    "fri": CATEGORIES["friendliness"],
    "sex": CATEGORIES["sexuality"],
    "mf": CATEGORIES["misfortune"],
    "gf": CATEGORIES["good_fortune"],
    "succ": CATEGORIES["success"],
    "fail": CATEGORIES["failure"],
    "set": CATEGORIES["settings"],
    "act": CATEGORIES["activities"],
    "obj": CATEGORIES["objects"],
    "mod": CATEGORIES["modifiers"],
}
#: Every dream has these, so a series with none was not coded for them.
_IN_EVERY_DREAM = ("set", "act", "obj", "mod")
_NORMS = ("norms-m", "norms-f")
_DREAMS_PER_NORM_DREAMER = 5
_MISALIGNED = {("norms-f", f"{number:04}") for number in (158, 159, 160, 161, 162, 252, 253)}


def read_dreambank(path: Path, *, keep_ed: bool = False) -> list[CodedDream]:
    """`keep_ed` takes the characters of `ed` as coded, as the paper does."""
    try:
        root = ElementTree.parse(path).getroot()
    except DefusedXmlException as error:
        raise DreamcoderError(
            f"{path} declares XML entities, which are not expanded. Remove its DOCTYPE."
        ) from error
    except (ParseError, LookupError, ValueError) as error:
        raise DreamcoderError(f"{path} is damaged XML ({error}). Get a fresh copy.") from error
    collections = [] if root is None else list(root.iter("collection"))
    tags = [tag for tag in _TAGS if any(_has(collection, tag) for collection in collections)]
    dreams = [d for c in collections for d in _collection(c, tags, path, keep_ed)]
    if not dreams:
        raise DreamcoderError(
            f"{path} has no dreams in DreamBank's layout (<collection> holding <dream>)."
        )
    limits.check_rows(str(path), len(dreams))
    if absent := [category.label for tag, category in _TAGS.items() if tag not in tags]:
        log.info(f"{path}: taken as not coded, since no dream has any: {listing(absent)}.")
    warn_of_slips(str(path), [f"{row.dream.series} {row.dream.id}" for row in dreams], dreams)
    return dreams


def _has(collection: Element, tag: str) -> bool:
    return collection.find(f"dream/codings/{tag}") is not None


def _text(element: Element, tag: str) -> str:
    child = element.find(tag)
    return "" if child is None else "".join(child.itertext()).strip()


def _collection(
    collection: Element, tags: list[str], path: Path, keep_ed: bool
) -> Iterator[CodedDream]:
    series = _text(collection, "id") or path.stem
    sex, age = _text(collection, "sex"), age_group(_text(collection, "age")) or "adult"
    tags = [tag for tag in tags if tag not in _IN_EVERY_DREAM or _has(collection, tag)]
    cast = {(char.text or "").strip() for char in collection.iterfind("dream/codings/char")}
    if series == "ed" and cast == {"1FWA"} and not keep_ed:
        tags.remove("char")
        log.info("Series ed codes only his late wife, so its characters count as not coded.")
    for row, element in enumerate(collection.iterfind("dream"), 1):
        number = _text(element, "number") or str(row)
        dreamer = ""
        if series in _NORMS and number.isdecimal():
            dreamer = f"{series}-{(int(number) - 1) // _DREAMS_PER_NORM_DREAMER + 1:03}"
        columns = {"date": _text(element, "date"), "sex": sex, "dreamer_age": age}
        dream = Dream(series, number, _text(element, "report"), age, columns, dreamer)
        codings = element.find("codings")
        try:
            coding = None if codings is None or not tags else _coding(codings, tags)
        except NotationError as error:
            raise DreamcoderError(f"{path}, series {series}, dream {number}: {error}.") from error
        flaw = "another dream's codes" if (series, number) in _MISALIGNED else ""
        yield CodedDream(dream, coding, coded_by=CodedBy("DreamBank" if coding else ""), flaw=flaw)


def _codes(element: Element) -> tuple[Code, ...]:
    """A code's element, read in the notation of tables."""
    category, code = _TAGS[element.tag], _text(element, "code") or (element.text or "").strip()
    if parties := category.roles(code.upper()):
        actor = _text(element, "init") or _text(element, "char") or UNIDENTIFIED
        code = f"{actor} {code} {_text(element, 'rec') or (UNIDENTIFIED if parties == 2 else '')}"
    return read_codes(category, code)


def _coding(codings: Element, tags: list[str]) -> Coding:
    found = {_TAGS[tag].name: map(_codes, codings.iterfind(tag)) for tag in tags}
    return Coding(sort_things({name: tuple(chain(*codes)) for name, codes in found.items()}))
