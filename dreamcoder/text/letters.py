"""Text made plain: for the model, for comparing, for a terminal and for sorting."""

import hashlib
import html
import re
import unicodedata

# Only real tags: in "x <y and z> w" the words are the dreamer's.
_TAGS = "a|b|br|div|em|font|hr|i|li|ol|p|span|strong|sub|sup|u|ul|s|pad|unk|extra_id_\\d+"
_TAG = re.compile(rf"</?(?:{_TAGS})(?:\s+[\w-]+=[^<>]{{0,200}})?\s*/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{2,6});")
_PLAIN = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014{}<>\\~^", "''\"\"--()()/  ")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ACCENT = re.compile("[\u0300-\u036f]")
_NOT_KEY = re.compile(r"[^a-z0-9]")
_WORD = re.compile(r"[^\W_]")


def blank_markup(text: str) -> str:
    """The text with HTML tags and entities neutralised in place, so offsets still hold."""
    text = _TAG.sub(lambda tag: " " * len(tag[0]), text)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]).ljust(len(entity[0])), text)


def for_model(text: str) -> str:
    """The text without markup and without the common characters that T5 cannot read."""
    text = _ACCENT.sub("", unicodedata.normalize("NFKD", blank_markup(text)))
    return " ".join(_UNPRINTABLE.sub(" ", text.translate(_PLAIN)).split())


def count_words(text: str) -> int:
    """Runs of non-space characters, as a word processor counts them; markup is left out."""
    return len((blank_markup(text) if "<" in text else text).split())


def without_possessive(phrase: str) -> str:
    return re.sub(r"['\u2019]s$", "", phrase)


def search_key(text: str) -> str:
    """The letters and digits of a text, without case or accents."""
    return _NOT_KEY.sub("", unicodedata.normalize("NFKD", text).lower())


def fingerprint(text: str) -> str:
    """A one-way name for a report, the same whatever its spacing, case or punctuation."""
    text = blank_markup(text).rstrip().removesuffix("[BL]")
    key, letters = search_key(text), "".join(_WORD.findall(text.lower()))
    if len(key) < len(letters) / 2:  # Another alphabet, which the key would drop.
        key = letters
    return hashlib.sha256(key.encode()).hexdigest()[:16]


def printable(text: str, keep: str = "") -> str:
    """The text with its control characters spelt out, so that a terminal only shows it."""
    return _CONTROL.sub(lambda c: c[0] if c[0] in keep else ascii(c[0])[1:-1], text)


def natural_key(name: str) -> list[tuple[int, str]]:
    """Sorts dream2 before dream10."""
    parts = re.split(r"([0-9]{1,18})", name.casefold())
    return [(int(part), "") if i % 2 else (0, part) for i, part in enumerate(parts)]
