"""How a workflow runs its models, and whom it tells how far they are."""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from dreamcoder.coders.coder import load_coder
from dreamcoder.coders.pipeline import code_dreams
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.errors import DreamcoderError
from dreamcoder.records import CodedDream, Dream
from dreamcoder.training.settings import Settings

#: What torch, safetensors and tokenizers say of a full disk, for which they raise no OSError.
_FAILED_WRITE = re.compile(r"unexpected pos|file write failed|\(os error (?:27|28|112|122)\)")
#: Takes a label, and yields `update(done, total, detail="")`.
Progress = Callable[[str], AbstractContextManager[Callable[..., None]]]
no_progress: Progress = lambda _: nullcontext(lambda *_: None)  # noqa: E731


@dataclass(frozen=True)
class Runner:
    progress: Progress
    device: str = "auto"
    backend: str = "ctranslate2"

    def code(self, model: ModelFolder, dreams: list[Dream]) -> list[CodedDream]:
        coder = load_coder(model, self.backend, self.device)
        with self.progress("Coding") as update:
            return code_dreams(coder, dreams, update)

    def train(
        self,
        rows: Sequence[CodedDream],
        output: Path,
        settings: Settings,
        start: Path | ModelFolder | None,
    ) -> ModelFolder:
        from dreamcoder.training.run import train_model

        try:
            with self.progress("Training") as update:
                return train_model(rows, output, settings, start, self.device, update)
        except Exception as error:
            if not _FAILED_WRITE.search(str(error)):
                raise
            raise DreamcoderError(
                f"Can't write {output}. Free some space and run the same command again."
            ) from error
