"""How a workflow runs its models, and whom it tells how far they are."""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from dreamcoder.coders.coder import Coder, load_coder
from dreamcoder.coders.llm.options import LanguageModel
from dreamcoder.coders.pipeline import NO_ANSWER, code_dreams
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.errors import DreamcoderError
from dreamcoder.records import CodedDream, Dream
from dreamcoder.training.settings import Settings

#: What torch, safetensors and tokenizers say of a full disk, for which they raise no OSError.
_FAILED_WRITE = re.compile(r"unexpected pos|file write failed|\(os error (?:27|28|112|122)\)")
#: Takes a label, and yields `update(done, total, detail="")`.
Progress = Callable[[str], AbstractContextManager[Callable[..., None]]]
no_progress: Progress = lambda _: nullcontext(lambda *_: None)  # noqa: E731


def answered(rows: list[CodedDream]) -> list[CodedDream]:
    """A run's rows, unless every request in it failed."""
    if any(row.status == NO_ANSWER for row in rows) and not any(row.coding for row in rows):
        raise DreamcoderError("No report was coded, for the reasons above.")
    return rows


@dataclass(frozen=True)
class Runner:
    progress: Progress
    device: str = "auto"
    backend: str = "ctranslate2"

    def coder(self, folder: ModelFolder | None, language_model: LanguageModel) -> Coder:
        """The coder that the user named, or else the shipped one."""
        if not language_model.llm:
            return load_coder(folder or ModelFolder.open(), self.backend, self.device)
        from dreamcoder.coders.llm.coder import LanguageModelCoder

        return LanguageModelCoder(language_model, self.device)

    def run(self, coder: Coder, dreams: list[Dream]) -> list[CodedDream]:
        with self.progress("Coding") as update:
            return answered(code_dreams(coder, dreams, update))

    def code(self, model: ModelFolder, dreams: list[Dream]) -> list[CodedDream]:
        return self.run(load_coder(model, self.backend, self.device), dreams)

    def train(
        self, rows: Sequence[CodedDream], output: Path, settings: Settings, start: Path | None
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
