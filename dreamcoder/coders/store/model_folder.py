"""A model folder, and the checks made before any weights are read."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from dreamcoder.coders.kind import kinds
from dreamcoder.coders.store.manifest import MANIFEST, Manifest
from dreamcoder.errors import DreamcoderError
from dreamcoder.files.resuming import digest

_WEIGHTS = Path(__file__).parents[2] / "weights"
#: The models that come with the program, by name. The first is the default.
SHIPPED = {"dreamcoder-tagger": _WEIGHTS / "tagger", "dreamcoder-hvdc": _WEIGHTS / "seq2seq"}
ADAPTER = "adapter_model.safetensors"
FILES = {
    "adapter": (ADAPTER, "adapter_config.json"),
    "full": ("model.safetensors", "config.json", "tokenizer.json"),
}


def weights_digest(folder: Path, manifest: Manifest) -> str:
    """A manifest's `sha256`, which covers the network's weights and its kind's own."""
    total = hashlib.sha256()
    for name in FILES[manifest.weights][0], *kinds()[manifest.kind].files:
        with (folder / name).open("rb") as file:
            hashlib.file_digest(file, lambda: total)
    return total.hexdigest()


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    manifest: Manifest

    @classmethod
    def open(cls, path: str | Path | None = None) -> "ModelFolder":
        """The folder at `path`, or the shipped model of that name, or the default one."""
        folder = next(iter(SHIPPED.values())) if path is None else Path(path)
        if not (folder / MANIFEST).is_file():
            folder = SHIPPED.get(str(path), folder)
        manifest = Manifest.read(folder)
        for name in *FILES[manifest.weights], *kinds()[manifest.kind].files:
            if not (folder / name).is_file():
                raise DreamcoderError(
                    f"The model folder {folder} lacks {name}. Copy the whole folder again. "
                    "(Weights are read from safetensors only, never from a pickle.)"
                )
        if weights_digest(folder, manifest) != manifest.sha256:
            raise DreamcoderError(
                f"The weights in {folder} are not those that its manifest describes. "
                "Copy the whole folder again, or train it again."
            )
        return cls(folder, manifest)

    def adjusted(self, **changes: Any) -> "ModelFolder":
        """The same weights, with other settings for coding."""
        return replace(self, manifest=replace(self.manifest, **changes))

    @property
    def precision(self) -> Literal["int8", "float32"]:
        """What the default backend converts the weights to."""
        own, bases = self.manifest, kinds()[self.manifest.kind].int8_bases
        rounded = bases is None or (own.weights == "adapter" and own.base in bases)
        return "int8" if rounded else "float32"

    @cached_property
    def key(self) -> str:
        """A name that changes whenever the model's answers could."""
        own = self.manifest
        return digest(
            [self.weights_key, own.thresholds, own.class_biases, own.review_below, own.by_count]
        )

    @cached_property
    def weights_key(self) -> str:
        """A name that changes whenever the converted model would."""
        own = self.manifest
        # As text, since Git gives these files other line ends on Windows.
        texts = [(self.path / name).read_text("latin-1") for name in FILES[own.weights][1:]]
        return digest([own.sha256, own.base, own.revision, own.target, own.biases, texts])[:16]


def shipped_manifests() -> list[Manifest]:
    """With those of models that earlier releases shipped, whose tables keep their verdicts."""
    return [Manifest.read(path.parent) for path in sorted(_WEIGHTS.rglob(MANIFEST))]
