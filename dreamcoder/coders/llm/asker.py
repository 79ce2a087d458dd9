"""Putting many prompts to a language model: side by side, and never the same one twice."""

import threading
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from multiprocessing.pool import ThreadPool
from typing import TypeVar

from dreamcoder.coders.llm.chat import Chat, Messages, Reply, RequestFailed, Task
from dreamcoder.coders.llm.options import LanguageModel
from dreamcoder.coders.store.cache import cache_folder
from dreamcoder.errors import DreamcoderError
from dreamcoder.files.resuming import SavedAnswers, digest
from dreamcoder.messages import log, plural

T = TypeVar("T")


def rough_tokens(text: str) -> int:
    return len(text) // 4 + 1


class Asker:
    """The cache keeps each reply under a digest: no prompt and no key."""

    def __init__(self, model: LanguageModel, task: Task, device: str, workers: int = 4) -> None:
        self.name, self._limit = model.llm or "", model.max_tokens or task.max_tokens
        self.chat: Chat
        if model.server.base_url is None:
            from dreamcoder.coders.llm.local import LocalChat

            self.chat, self._workers = LocalChat(self.name, device, task, self._limit), 1
        else:
            from dreamcoder.coders.llm.server import ServerChat

            self.chat = ServerChat(self.name, model.server, task, self._limit)
            self._workers = model.server.workers or workers
        folder = model.cache or cache_folder() / "replies"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._saved = SavedAnswers(folder / f"{digest(self.chat.identity)[:16]}.jsonl", Reply)
        self._saving = threading.Lock()

    def saved(self, prompt: Messages) -> Reply | None:
        """A reply that ended by itself would be the same under a higher limit."""
        reply = self._saved.get(prompt)
        holds = reply and (
            reply.limit <= self._limit if reply.whole else reply.limit == self._limit
        )
        return reply if holds else None

    def ask(self, prompt: Messages) -> Reply:
        if not (reply := self.saved(prompt)):
            reply = self.chat.ask(prompt)
            with self._saving:
                self._saved.add(prompt, reply)
        if not (reply.whole or reply.answer):
            raise RequestFailed("the model's thoughts used up --max-tokens, so raise that")
        return reply

    def each(
        self, prompts: Sequence[Messages], work: Callable[[int], T], also: str = ""
    ) -> Generator[tuple[int, T]]:
        """The index of each prompt that was answered, and what `work` made of it by `ask`ing.

        `also` names what the prompts hold besides the reports.
        """
        alike: dict[str, list[int]] = {}
        for index, prompt in enumerate(prompts):
            alike.setdefault(digest(prompt), []).append(index)
        self._announce([prompts[first] for first, *_ in alike.values()], also)
        failures, halts = list[str](), list[DreamcoderError]()

        def attempt(indices: list[int]) -> list[tuple[int, T]]:
            """After a halt nothing more is sent, but the replies on their way are saved."""
            try:
                if not halts:
                    result = work(indices[0])
                    return [(index, result) for index in indices]
            except RequestFailed as failure:
                failures.extend([str(failure)] * len(indices))
            except DreamcoderError as halt:
                halts.append(halt)
            return []

        # A model in this process is run by the main thread, where Ctrl+C can stop it.
        with ThreadPool(self._workers) as pool:
            mapping = pool.imap_unordered if self._workers > 1 else map
            for results in mapping(attempt, alike.values()):
                yield from results
        if halts:
            raise halts[0]
        for reason, times in Counter(failures).items():
            log.warning(f"{self.name}: {plural(times, 'request')} failed: {reason}.")

    def _announce(self, prompts: Sequence[Messages], also: str) -> None:
        new = [prompt for prompt in prompts if not self.saved(prompt)]
        if known := len(prompts) - len(new):
            log.info(
                f"Using the replies saved from {self.chat.place} for {plural(known, 'report')}."
            )
        if new:
            tokens = sum(rough_tokens(turn["content"]) for prompt in new for turn in prompt)
            log.info(
                f"Sending {plural(len(new), 'report')}{also} to {self.chat.place}: about "
                f"{int(float(f'{tokens:.2g}')):,} tokens, and the replies. {self.chat.privacy}"
            )
