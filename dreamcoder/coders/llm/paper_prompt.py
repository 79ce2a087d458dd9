"""The few-shot prompt of Cortal (2024), and the reading of replies to it."""

import re
from collections.abc import Sequence

from dreamcoder.coders.llm.chat import Messages, Reply, Task
from dreamcoder.coders.seq2seq.paper_formats import PaperFormat
from dreamcoder.records import CodedDream, Coding, Dream
from dreamcoder.text.letters import for_model

# Quoted from the paper's Table 4, since the experiment is only repeated with the same words.
_SYSTEM = (
    "You are StableBeluga, an AI that follows instructions extremely well. Help as much as you "
    "can. You know the Hall and Van de Castle annotation scheme."
)
_TASK = (
    "Classify CHARACTERS (status, gender, identity, and age) in a DREAM REPORT.\n"
    "Given a DREAM REPORT, you must follow the format: CHARACTERS: [CHARACTER]status is <status>, "
    "gender is <gender>, identity is <identity>, age is <age>\n"
    'Where: <status> must be in {"1":"individual alive", "2":"group alive", "3":"dead individual", '
    '"4":"dead group", "5":"imaginary individual", "6":"imaginary group", "7":"original form", '
    '"8":"changed form"}\n'
    '<gender> must be in {"M":"male", "F":"female", "J":"joint", "I":"indefinite"}\n'
    '<age> must be in {"A":"adult", "C":"child"}\n'
    '<identity> must be in {"K":"known", "P":"prominent", "O":"occupational", "E":"ethnic", '
    '"S":"stranger"}\n'
    "Use [CHARACTERS] to separate multiple characters. Do not classify the dreamer."
)
#: Where a model goes on to invent the next example.
_STOPS = ["DREAM REPORT:", "###"]
_FORMAT = PaperFormat("baseline", characters_only=True)
_STRUCTURE = re.compile(r"DREAM REPORT:|CHARACTERS:|#{2,}|[\[\]]")


def _quoted(dream: Dream) -> str:
    """A report on one line, with nothing in it that could pass for a part of the prompt."""
    text = _STRUCTURE.sub(lambda m: m[0].lower().strip("#[]:") or " ", for_model(dream.text))
    return f"DREAM REPORT: {text}"


def build_prompt(dream: Dream, examples: Sequence[CodedDream]) -> Messages:
    turns = []
    for example in examples:
        assert example.coding is not None
        turns += [_quoted(example.dream), f"CHARACTERS: {_FORMAT.write(example.coding)}"]
    turns.append(_quoted(dream))
    turns[0] = f"{_TASK}\n\n{turns[0]}"
    chat = [{"role": ("user", "assistant")[i % 2], "content": turn} for i, turn in enumerate(turns)]
    return [{"role": "system", "content": _SYSTEM}, *chat]


def as_plain_text(messages: Messages) -> str:
    """The paper's layout, for a model with no chat template: the examples follow "Assistant:"."""
    turns = "\n".join(m["content"].removeprefix(f"{_TASK}\n\n") for m in messages[1:])
    return f"### System:\n{_SYSTEM}\n### User:\n{_TASK}\n### Assistant:\n{turns}\nCHARACTERS:"


def task() -> Task:
    """Its limit is room for about 50 characters."""
    probe = build_prompt(Dream("", "", "I was walking with my mother."), [])
    return Task(probe, 1024, as_plain_text, _STOPS)


def read_reply(reply: Reply) -> Coding | None:
    """The characters in a reply; None where it doesn't follow the format."""
    answer, *rest = re.split("|".join(_STOPS), reply.answer, maxsplit=1)
    reading = _FORMAT.read(answer, "") if reply.whole or rest else None
    return reading.coding if reading else None
