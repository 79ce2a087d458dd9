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


def weight_files(weights: str, kind: str) -> list[str]:
    """The files that a manifest's `sha256` covers."""
    return [FILES[weights][0], *kinds()[kind].files]


def file_digest(*paths: Path) -> str:
    total = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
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
        weights = weight_files(manifest.weights, manifest.kind)
        for name in *FILES[manifest.weights], *weights:
            if not (folder / name).is_file():
                raise DreamcoderError(
                    f"The model folder {folder} lacks {name}. Copy the whole folder again. "
                    "(Weights are read from safetensors only, never from a pickle.)"
                )
        if file_digest(*(folder / name for name in weights)) != manifest.sha256:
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
        return digest([self.weights_key, own.thresholds, own.class_biases, own.review_below])

    @cached_property
    def weights_key(self) -> str:
        """A name that changes whenever the converted model would."""
        manifest = self.manifest
        parts = [manifest.sha256, manifest.base, str(manifest.revision), manifest.target]
        parts += [f"{word}{bias:+}" for word, bias in sorted(manifest.biases.items())]
        # Git gives text files other line ends on Windows.
        texts = ((self.path / name).read_bytes() for name in FILES[manifest.weights][1:])
        parts += [hashlib.sha256(text.replace(b"\r\n", b"\n")).hexdigest() for text in texts]
        # int8 adds nothing, so that caches copied to offline machines keep their names.
        parts += [] if self.precision == "int8" else [self.precision]
        return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]


def shipped_manifests() -> list[Manifest]:
    """With those of models that earlier releases shipped, whose tables keep their verdicts."""
    return [Manifest.read(path.parent) for path in sorted(_WEIGHTS.rglob(MANIFEST))]
