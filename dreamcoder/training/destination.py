"""Where a run writes: the model folder, and the folders of its unfinished work."""

import os
from pathlib import Path

from dreamcoder.coders.store.manifest import MANIFEST
from dreamcoder.coders.store.model_folder import SHIPPED, ModelFolder
from dreamcoder.errors import DreamcoderError
from dreamcoder.messages import listing

_MODEL_FILES = (".json", ".safetensors", ".model", ".jinja")


def work_folder(output: Path) -> Path:
    """Where an unfinished run keeps its checkpoints."""
    output = output.resolve()
    return output.with_name(output.name + ".unfinished")


def check_destination(output: Path, force: bool) -> None:
    """Only a model folder is ever replaced, and only if it holds nothing else."""
    if output.resolve() in (*map(Path.resolve, SHIPPED.values()), Path.cwd()):
        raise DreamcoderError(f"Can't replace {output}. Name a new folder for the model.")
    if output.is_file() or (any(output.glob("*")) and not (output / MANIFEST).exists()):
        raise DreamcoderError(f"{output} exists and is not a model folder. Name a new folder.")
    if (output / MANIFEST).exists():
        if not force:
            raise DreamcoderError(f"{output} holds a model. Choose another name, or add --force.")
        ModelFolder.open(output)
        if others := [p.name for p in output.glob("[!.]*") if p.suffix not in _MODEL_FILES]:
            raise DreamcoderError(
                f"Replacing {output} would lose {listing(others)}. Move them first."
            )
    parent = next(folder for folder in output.resolve().parents if folder.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise DreamcoderError(f"Can't write in {parent}. Choose another place for the model.")
