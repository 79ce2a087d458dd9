"""The coder for a model folder."""

from dreamcoder.coders.folder import ModelFolder
from dreamcoder.coders.seq2seq.coder import T5Coder
from dreamcoder.errors import Note

Coder = T5Coder


def load_coder(
    model: ModelFolder, note: Note, backend: str = "ctranslate2", device: str = "auto"
) -> Coder:
    return T5Coder(model, note, backend, device)
