"""A report that was taken down as an interview: which of its words are the dreamer's telling."""

import re
from collections.abc import Iterator

Span = tuple[int, int]

_TIME = r"(?:[\[(]?\d\d?:\d\d(?::\d\d)?[\])]? *)?"
_NAME = r"[^\W\d_][\w.'-]{0,19}(?: (?:[A-Z][\w.'-]{0,19}|#?\d{1,4}))?"
_LABEL = re.compile(
    rf"(?:^[ \t>*_-]*{_TIME}|(?<=[.?!\]] )(?=[A-Z]))"
    rf"(?:({_NAME}) ?{_TIME}[*_]*:(?!\d)[*_]*|\[({_NAME})\]:?(?= +[A-Z]))"
    rf"|^ *(?:([QA])\d*[.)]|({_NAME}) [-\u2013\u2014])(?=\s)",
    re.MULTILINE,
)
_INTERVIEWER = re.compile(r"[eiqr]|int|exp|interviewer|experimenter|researcher|question")
_ASIDE = re.compile(r"(?:^|(?<=[.?!]))\s*(\([^()]*\)|\[[^\[\]]*\])", re.MULTILINE)
_SENTENCE = re.compile(r"[^\W_][^.?!\n\u2014]*[.?!]*")
_QUOTED = re.compile(r'["\u201c][^"\u201c\u201d]*["\u201d]?|(?<!\w)[\'\u2018].*?[\'\u2019](?!\w)')
_YOU = re.compile(r"\byou(?:rs?|rself)?\b(?! know\?)", re.IGNORECASE)
_SELF = re.compile(r"\b(?:i|my|we)\b", re.IGNORECASE)
_ASKS = re.compile(
    r"\b(?:(?:and|so|ok|okay|now),? )?"
    r"(?:wh(?:at|o|ere|en|y|ich)|how|was|were|is|are|did|do|does|can|could|any\w*|tell)\b",
    re.IGNORECASE,
)
_PROMPT = re.compile(r"\w ?\?|^(?:please )?(?:tell|describe)\b", re.IGNORECASE)
_LOOKS_BACK = re.compile(r"\b(?:was|were|did|any\w*|remember|recall|dream\w*)\b", re.IGNORECASE)
_SPEAKS = re.compile(r"\b(?:ask|sa(?:y|id)|told|tell|repl|answer|shout|yell|wonder)", re.IGNORECASE)
_YES_NO = r"(?:no(?:pe|ne|thing|body)?|nah|not (?:really|at all)|y(?:es|eah|ep)|\w+-h?[um][hm])"
_ANSWER = re.compile(rf"\W*{_YES_NO}\s*(?:[.,!]|$)", re.IGNORECASE)
_FILLER = re.compile(rf"\b(?:no one|{_YES_NO}|u[mh]+|ok|okay|i don.t (?:know|think so))\b", re.I)


def telling(text: str) -> str:
    """The report with spaces for speakers' names, an interviewer's words and bare answers.

    Its length is the same, so offsets hold. Speech within a dream is left as it is.
    """
    # Most reports have none of these signs, and the patterns are slow to find that out.
    spans = _labelled(text) if any(sign in text for sign in ":[\n") or _LABEL.match(text) else []
    if not spans and "?" in text:
        spans = _bracketed(text) or _unmarked(text)
    if not spans:
        return text
    letters = list(text)
    edges = [0, *(edge for span in sorted(spans) for edge in span), len(text)]
    answers = zip(edges[::2], edges[1::2], strict=True)
    bare = [(a, b) for a, b in answers if not re.search(r"\w", _FILLER.sub("", text[a:b]))]
    for start, end in spans + bare:
        letters[start:end] = re.sub(r"[^\n]", " ", text[start:end])
    return "".join(letters)


def _turns(text: str) -> Iterator[tuple[str, Span, Span]]:
    """Each turn's speaker, and where its label and its words stand."""
    labels = list(_LABEL.finditer(text))
    for label, end in zip(labels, [*(m.start() for m in labels[1:]), len(text)], strict=False):
        speaker = label[label.lastindex or 0].casefold().rstrip(".")
        yield re.sub(r"(?<=^[qa])\d+", "", speaker), label.span(), (label.end(), end)


def _labelled(text: str) -> list[Span]:
    """`Marta: Was anyone there?` The interviewer is called one, or is the one who asks."""
    if not (turns := list(_turns(text))):
        return []
    opener, (opening, _), _ = turns[0]
    said: dict[str, list[str]] = {}
    for speaker, _, words in turns:
        said.setdefault(speaker, []).append(text[slice(*words)].strip())
    # A script within a dream comes after some telling, or has the dreamer as "Me".
    script = "me" in list(said)[1:] or bool(_SELF.search(text[:opening]))

    def asks(speaker: str) -> bool:
        lines = said[speaker]
        questions = [line for line in lines if _PROMPT.search(line) and not _QUOTED.match(line)]
        if _INTERVIEWER.fullmatch(speaker) and (len(speaker) > 1 or not script):
            return bool(questions) or len(said) > 1
        put = [q for q in questions if _YOU.search(q) or _ASKS.search(q)]
        return not script and len(said) > 1 and 2 * len(put) >= len(lines)

    askers = set(filter(asks, said))
    if len(askers) == len(said) > 1:  # A dreamer who asks back is not the one who began.
        askers = {opener}
    spans = []
    for speaker, label, (start, end) in turns if askers else ():
        if speaker not in askers:
            spans.append(label)
        elif len(said) > 1:
            spans.append((label[0], end))
        else:  # The answers have no label.
            asked = re.match(r"\s*(?:.*\?|.*)", text[start:end])
            spans.append((label[0], start + (asked.end() if asked else 0)))
    return spans


def _bracketed(text: str) -> list[Span]:
    """`(Was anyone there?) No.` A dreamer's own doubts in brackets get no answer."""
    asides = list(_ASIDE.finditer(text))
    questions = [m for m in asides if m[1][-2] == "?" and not _SELF.search(m[1])]
    answered = any(_ANSWER.match(text, m.end()) for m in questions)
    if not (answered or any(_YOU.search(m[1]) for m in questions)):
        return []
    return [m.span(1) for m in asides if m in questions or _YOU.search(m[1]) or not m.start()]


def _unmarked(text: str) -> list[Span]:
    """`Was your mother there? No.` Outside quotes, and with no word of anyone's saying it."""
    sentences = list(_SENTENCE.finditer(_QUOTED.sub(lambda m: "." * len(m[0]), text)))
    questions, put, answered = [], 0, 0
    for index, sentence in enumerate(sentences):
        if sentence[0].endswith("?") and not _SELF.search(sentence[0]):
            around = "".join(m[0] for m in sentences[max(index - 1, 0) : index + 2 : 2])
            to_you = bool(_YOU.search(sentence[0]))
            if to_you or _ASKS.match(sentence[0]):
                questions.append(sentence.span())
            # An interviewer asks about what is past, and someone in a dream about the present.
            back = _ASKS.match(sentence[0]) and _LOOKS_BACK.search(sentence[0])
            if back and (not index or not _SPEAKS.search(around)):
                answer = bool(_ANSWER.match(text, sentence.end()))
                put += to_you and (answer or len(questions) > 2 or not index)
                answered += answer
    return questions if put or answered > 1 else []
