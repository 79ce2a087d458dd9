"""Coding every category with a large language model, in one request a report."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import PurePath

from dreamcoder.coders.coder import Profile, Reading, Readings
from dreamcoder.coders.llm import NAME_PREFIX
from dreamcoder.coders.llm.asker import Asker, rough_tokens
from dreamcoder.coders.llm.chat import Messages, Reply
from dreamcoder.coders.llm.examples import Examples
from dreamcoder.coders.llm.options import LanguageModel
from dreamcoder.coders.llm.prompt import build_prompt, second_prompt, task
from dreamcoder.coders.llm.replies import check_reply
from dreamcoder.files.resuming import digest
from dreamcoder.messages import log, plural
from dreamcoder.records import Dream

#: About 2,000 words. The codes of a longer report wouldn't fit in a reply.
_WINDOW = 2800
#: A second reply is kept, for review, if it has this many sound codes for each faulty one.
_SOUND_PER_FAULT = 10


class LanguageModelCoder:
    batch_tokens = 1  # Each report is a batch, and a request, of its own.

    def __init__(self, model: LanguageModel, device: str = "auto") -> None:
        self._examples = Examples(model.examples)
        self._asker = Asker(model, task(), device)
        self._cut_off = False
        #: The time that each reply took when it was made.
        self.seconds: list[float] = []
        prompt = digest(build_prompt(Dream("", "", ""), self._examples.rows))[:8]
        name, count = PurePath(self._asker.name).name, len(self._examples.rows)
        shown = f" and {plural(count, 'hand-coded example')}" if count else ""
        self.profile = Profile(
            # A table's reader knows a name that begins with "dreamcoder-" as a model's.
            name=f"{NAME_PREFIX}{name} {prompt}",
            key=digest([self._asker.chat.identity, prompt, model.max_tokens]),
            base=f"{name}, a language model that was given the codebook{shown}",
            backend=self._asker.chat.place,
            window=_WINDOW,
        )

    def tokens(self, dream: Dream) -> int:
        return rough_tokens(dream.text)

    def read(self, batches: Sequence[Sequence[Dream]]) -> Readings:
        dreams = [dream for (dream,) in batches]
        prompts = [build_prompt(dream, self._examples.apart_from(dream)) for dream in dreams]
        also = ", and others as examples," if self._examples.rows else ""
        # Reports that differ only in their spacing share replies, but not the offsets in them.
        asking = self._asker.each(prompts, lambda i: self._replies(prompts[i], dreams[i]), also)
        with closing(asking) as results:
            for index, replies in results:
                self.seconds.append(sum(reply.seconds for reply in replies))
                self._cut_off |= not replies[-1].whole
                yield index, [_reading(replies, dreams[index])]
        if self._cut_off:
            log.warning("Some replies were cut off at --max-tokens. Raise that, and run it again.")

    def _replies(self, prompt: Messages, dream: Dream) -> list[Reply]:
        first = self._asker.ask(prompt)
        if not (faults := check_reply(first, dream.text).faults):
            return [first]
        return [first, self._asker.ask(second_prompt(prompt, first, faults))]


def _reading(replies: Sequence[Reply], dream: Dream) -> Reading | None:
    checked = check_reply(replies[-1], dream.text)
    coding, faults = checked.coding, len(checked.faults)
    if coding is None or len(coding.items) < _SOUND_PER_FAULT * faults:
        return None
    return Reading(coding, (f"{plural(faults, 'faulty code')} left out",) if faults else ())
