"""A model folder: its manifest, and the checks made before any weights are read."""

import hashlib
import json
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, NotRequired, TypedDict

import msgspec

from dreamcoder.coders.kind import kinds
from dreamcoder.errors import DreamcoderError
from dreamcoder.files.output import atomically
from dreamcoder.files.resuming import digest
from dreamcoder.messages import listing
from dreamcoder.scheme.categories import CATEGORIES

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
_WEIGHTS = Path(__file__).parents[2] / "weights"
#: The models that come with the program, by name. The first is the default.
SHIPPED = {"dreamcoder-tagger": _WEIGHTS / "tagger", "dreamcoder-hvdc": _WEIGHTS / "seq2seq"}
ADAPTER = "adapter_model.safetensors"
FILES = {
    "adapter": (ADAPTER, "adapter_config.json"),
    "full": ("model.safetensors", "config.json", "tokenizer.json"),
}
#: Below this F1, a model's code is more often wrong than right.
WEAK_BELOW = 50

Biases = dict[str, Annotated[float, msgspec.Meta(ge=-100, le=100)]]
Thresholds = dict[str, Annotated[float, msgspec.Meta(gt=0, le=1)]]


class SeriesError(TypedDict):
    """The model minus human coders, with a 95% interval: h, or for a rate the log of the ratio."""

    h: float
    low: NotRequired[float]
    high: NotRequired[float]


class PooledError(TypedDict):
    h: float
    low: float
    high: float
    dreams: NotRequired[int]
    series: dict[str, SeriesError]


@dataclass(frozen=True)
class Manifest:
    """What a model is. `runs` has the settings of each training run behind it, oldest first.

    `biases` are added to the logits of single words when a seq2seq model codes. A tagger has
    `class_biases` for choices such as "characters identity K", and gives a code whose probability
    reaches its category's entry in `thresholds`. `errors` has each indicator's error, and `scores`
    each category's pooled F1, on dreams that it hadn't seen. `full_scores` are those in full codes,
    and `strict_scores` with sign and parties.
    `window` is the most tokens that it reads at once, and a row whose confidence is under
    `review_below` is flagged. The defaults are what model format 1 means by lacking a field.
    """

    name: str
    weights: Literal["adapter", "full"]
    sha256: str
    base: str
    revision: str | None
    target: str
    scheme: str
    runs: list[dict[str, Any]]
    fingerprints: list[str]
    biases: Biases = field(default_factory=dict)
    errors: dict[str, PooledError] = field(default_factory=dict)
    scores: dict[str, float] = field(default_factory=dict)
    kind: str = "seq2seq"
    categories: tuple[str, ...] = ("characters", "emotions")
    window: Annotated[int, msgspec.Meta(ge=32)] = 512
    review_below: float = 0.02
    thresholds: Thresholds = field(default_factory=dict)
    class_biases: Biases = field(default_factory=dict)
    full_scores: dict[str, float] = field(default_factory=dict)
    strict_scores: dict[str, float] = field(default_factory=dict)

    @property
    def coder(self) -> str:
        """The model's name and version, as the `coder` column gives them."""
        return f"{self.name} {self.sha256[:8]}"

    @property
    def gives_evidence(self) -> bool:
        return kinds()[self.kind].targets.get(self.target, False)

    @property
    def weak_categories(self) -> dict[str, float]:
        """The categories that it codes badly, with their F1."""
        return {name: score for name, score in self.scores.items() if score < WEAK_BELOW}

    def error_ranges(self) -> dict[str, tuple[float, float]]:
        """From the lowest to the highest of: none, the pooled interval, and each series' error."""
        ranges = {}
        for key, error in self.errors.items():
            seen = [0, error["low"], error["high"], *(s["h"] for s in error["series"].values())]
            ranges[key] = min(seen), max(seen)
        return ranges

    def write(self, folder: Path) -> None:
        content = {"format_version": FORMAT_VERSION} | asdict(self)
        with atomically(folder / MANIFEST) as draft:
            draft.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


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
        manifest = _read_manifest(folder)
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


def _read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise DreamcoderError(
            f"{folder} is not a model folder: it has no {MANIFEST}. "
            "Name a folder that `dreamcoder train` wrote."
        )
    try:
        content = json.loads(path.read_text(encoding="utf-8"))
        if (version := content["format_version"]) > FORMAT_VERSION:
            raise DreamcoderError(
                f"{folder} is in model format {version}, and this dreamcoder reads up to "
                f"{FORMAT_VERSION}. Upgrade dreamcoder."
            )
        manifest = msgspec.convert(content, Manifest)
        if unknown := {manifest.kind, *manifest.categories} - {*kinds(), *CATEGORIES}:
            raise DreamcoderError(f"{folder} needs {listing(unknown)}. Upgrade dreamcoder.")
        return manifest
    except (ValueError, KeyError, TypeError) as error:
        raise DreamcoderError(
            f"{path} is damaged or is not dreamcoder's ({error}). Copy the model folder again."
        ) from error


def shipped_manifests() -> list[Manifest]:
    """With those of models that earlier releases shipped, whose tables keep their verdicts."""
    return [_read_manifest(path.parent) for path in sorted(_WEIGHTS.rglob(MANIFEST))]
