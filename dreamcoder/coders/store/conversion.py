"""Converting a model to CTranslate2's format, once, in a process of its own."""

import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from filelock import FileLock

from dreamcoder.coders.store.cache import cache_folder
from dreamcoder.coders.store.download import PINNED, base_folder
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.errors import DreamcoderError, needs_torch
from dreamcoder.messages import log

#: Part of the cache folder's name. Raise it when a conversion changes.
_CONVERSION = 1


def converted(model: ModelFolder) -> Path:
    """The folder of the converted model. It is made once, whoever else is running."""
    folder = cache_folder() / f"{model.precision}-{_CONVERSION}-{model.weights_key}"
    if folder.is_dir():
        return folder
    draft = folder.with_suffix(".draft")
    log.info(f"Preparing the model, once, in {folder}.")
    if (base := model.manifest.base) in PINNED and model.manifest.weights == "adapter":
        log.info(f"The first time, {base} is downloaded ({PINNED[base].gigabytes} GB).")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                shutil.rmtree(draft, ignore_errors=True)
                _convert_apart(model, draft)
                draft.rename(folder)
    except OSError as error:
        raise DreamcoderError(
            f"Can't write to the cache {folder.parent} ({error.strerror}). "
            "Set DREAMCODER_CACHE to a folder with 1 GB free."
        ) from error
    return folder


def _convert_apart(model: ModelFolder, folder: Path) -> None:
    """So that the fp32 weights don't stay in memory. -P keeps the user's folder off the path."""
    command = [sys.executable, "-P", "-m", __name__, str(model.path), str(folder)]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=False)
    if result.returncode:
        shutil.rmtree(folder, ignore_errors=True)
        raise DreamcoderError(
            result.stdout.decode(errors="replace").strip()
            or "Converting the model failed. Free some memory and disk space."
        )


def _convert(model: ModelFolder, output: Path) -> None:
    with needs_torch():
        import_module(f"dreamcoder.coders.{model.manifest.kind}.convert").convert(model, output)
    shutil.copyfile(base_folder(model) / "tokenizer.json", output / "tokenizer.json")


if __name__ == "__main__":
    try:
        _convert(ModelFolder.open(sys.argv[1]), Path(sys.argv[2]))
    except (DreamcoderError, OSError) as error:
        sys.stdout.buffer.write(str(error).encode())
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
