"""A model that writes its codes, in CTranslate2's format."""

from pathlib import Path
from typing import Any

from ctranslate2.converters import TransformersConverter

from dreamcoder.coders.store.download import base_folder
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.coders.weights import load_for_coding


def convert(model: ModelFolder, output: Path) -> None:
    class Converter(TransformersConverter):
        def load_model(self, *_: Any, **__: Any) -> Any:
            return load_for_coding(model)

    Converter(str(base_folder(model))).convert(str(output), quantization=model.precision)
