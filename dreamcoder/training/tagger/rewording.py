"""Rewording some training reports in ways that the data seldom has, with their codes to match."""

import random
import re
from dataclasses import replace

from dreamcoder.records import Code, Coding
from dreamcoder.scheme.categories import EMOTIONS

_MY_PARENT = re.compile(r"\b[Mm]y (mother|father|mom|dad)\b")
_BEFORE_FEELING = re.compile(r"\b(was|were|am|is|are|felt|feel)((?: (?:very|so|really))?) $")
_NEGATIONS = {
    "am": ["am not"],
    "felt": ["didn't feel", "did not feel", "never felt"],
    "feel": ["don't feel", "do not feel"],
}
_BARE_PARENTS, _NEGATED = 0.15, 0.16
_PUNCTUATION = re.compile(r"[.,;:!?\"()]")
_ONE_CASE, _UNPUNCTUATED = 0.15, 0.1


def reworded(text: str, coding: Coding, rng: random.Random) -> tuple[str, Coding]:
    """Now and then "my mother" becomes "Mother", and "was afraid" becomes "wasn't afraid"."""
    if rng.random() < _BARE_PARENTS:
        text = _MY_PARENT.sub(lambda match: match[1].title().rjust(len(match[0])), text)
    emotions = coding.codes.get(EMOTIONS.name, ())
    # A second feeling may be the same one in other words, which would then go unlabelled.
    if len(emotions) != 1 or not (feeling := emotions[0]).evidence or feeling.start is None:
        return text, coding
    last_word = feeling.start + feeling.evidence.rfind(" ") + 1
    if not (match := _BEFORE_FEELING.search(text[:last_word])) or rng.random() > _NEGATED:
        return text, coding
    verb = match[1]
    negation = rng.choice(_NEGATIONS.get(verb, [f"{verb}n't", f"{verb} not"]))
    words = negation + rng.choice([" ", " ", " at all ", " really "])

    def moved(code: Code) -> Code:
        if code.start is None or code.start < match.end():
            return code
        return replace(code, start=code.start + len(words) - len(match[0]))

    coding = replace(coding, codes={**coding.codes, EMOTIONS.name: ()}).mapped(moved)
    return text[: match.start()] + words + text[match.end() :], coding


def hastily_typed(text: str, rng: random.Random) -> str:
    """Now and then with no capitals, or no punctuation, or neither. Every word keeps its place."""
    draw = rng.random()
    if draw < _ONE_CASE and len(text.lower()) == len(text):
        text = text.lower()
    if 0 < draw - (_ONE_CASE - _UNPUNCTUATED * 0.8) < _UNPUNCTUATED:
        text = _PUNCTUATION.sub(" ", text)
    return text
