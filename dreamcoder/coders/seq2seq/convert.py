"""Converts a model folder to CTranslate2's format: run it with IN and OUT."""

import shutil
import sys
from pathlib import Path
from typing import Any

from ctranslate2.converters import TransformersConverter

from dreamcoder.coders import weights
from dreamcoder.coders.folder import ModelFolder
from dreamcoder.errors import DreamcoderError


def convert(model: ModelFolder, output: Path) -> None:
    base = weights.base_folder(model)
    network = weights.load_for_coding(model)

    class Converter(TransformersConverter):
        def load_model(self, *_: Any, **__: Any) -> Any:
            return network

    Converter(str(base)).convert(str(output), quantization="int8")
    shutil.copyfile(base / "tokenizer.json", output / "tokenizer.json")


if __name__ == "__main__":
    try:
        convert(ModelFolder.open(sys.argv[1]), Path(sys.argv[2]))
    except (DreamcoderError, OSError) as error:
        sys.stdout.buffer.write(str(error).encode())
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
