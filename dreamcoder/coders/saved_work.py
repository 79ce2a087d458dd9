"""The finished batches of a run, kept in a file so that the same command can go on from there."""

import hashlib
import json
import os
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path

from dreamcoder.coders.seq2seq.engine import Batch, Engine, Generation
from dreamcoder.errors import DreamcoderError, Note


class ResumingEngine:
    """Answers from the file where it can. A batch is known by its tokens and by `identity`."""

    def __init__(self, engine: Engine, path: Path, identity: str, note: Note) -> None:
        self._engine, self._path, self._identity, self._note = engine, path, identity, note

    def _key(self, batch: Batch) -> str:
        content = json.dumps([self._identity, [list(source) for source in batch]])
        return hashlib.sha256(content.encode()).hexdigest()

    def _saved(self) -> dict[str, list[Generation]]:
        saved = {}
        for line in self._path.read_bytes().splitlines() if self._path.exists() else ():
            try:
                key, answers = json.loads(line)
                saved[key] = [Generation(*answer) for answer in answers]
            except (ValueError, TypeError):
                continue  # A line that an interruption cut short.
        return saved

    def generate(self, batches: Sequence[Batch]) -> Generator[tuple[int, list[Generation]]]:
        keys, saved = [self._key(batch) for batch in batches], self._saved()
        waiting = [index for index, key in enumerate(keys) if key not in saved]
        if len(waiting) < len(keys):
            self._note(f"Going on from the work saved in {self._path}.")
        yield from ((index, saved[key]) for index, key in enumerate(keys) if key in saved)
        if not waiting:
            return
        with closing(self._engine.generate([batches[index] for index in waiting])) as results:
            for place, answers in results:
                self._append([keys[waiting[place]], [[a.ids, a.log_probs] for a in answers]])
                yield waiting[place], answers

    def _append(self, entry: object) -> None:
        try:
            # The answers quote the reports, so only their owner may read the file.
            with open(self._path, "a", opener=lambda p, flags: os.open(p, flags, 0o600)) as file:
                file.write("\n" + json.dumps(entry))
        except OSError as error:
            raise DreamcoderError(
                f"Can't save the work to {self._path} ({error.strerror}). "
                "Free some space and run the same command again: it goes on from here."
            ) from error
