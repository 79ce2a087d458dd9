"""What a model is, how it was made, and how well it codes."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, NotRequired, TypedDict

import msgspec

from dreamcoder.coders.kind import kinds
from dreamcoder.errors import DreamcoderError
from dreamcoder.files.output import atomically
from dreamcoder.messages import listing
from dreamcoder.scheme.categories import CATEGORIES
from dreamcoder.statistics.weakness import WEAK_BELOW

FORMAT_VERSION = 2
MANIFEST = "manifest.json"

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


def weak(scores: dict[str, float]) -> dict[str, float]:
    return {name: score for name, score in scores.items() if score < WEAK_BELOW}


@dataclass(frozen=True)
class Manifest:
    """What a model is. `runs` has the settings of each training run behind it, oldest first.

    `biases` are added to the logits of single words when a seq2seq model codes. A tagger has
    `class_biases` for choices such as "characters identity K", and gives a code whose probability
    reaches its category's entry in `thresholds`; with `by_count`, that is the probability that the
    report has one more such code.
    `errors` has each indicator's error, and `scores`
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
    by_count: bool = False

    @property
    def coder(self) -> str:
        """The model's name and version, as the `coder` column gives them."""
        return f"{self.name} {self.sha256[:8]}"

    @property
    def gives_evidence(self) -> bool:
        return kinds()[self.kind].targets[self.target]

    @property
    def weak_categories(self) -> dict[str, float]:
        """The categories that it codes badly, with their F1."""
        return weak(self.scores)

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

    @staticmethod
    def read(folder: Path) -> "Manifest":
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
            kind = kinds().get(manifest.kind)
            unknown = {manifest.target} - {*kind.targets} if kind else {manifest.kind}
            if unknown := unknown | {*manifest.categories} - {*CATEGORIES}:
                raise DreamcoderError(f"{folder} needs {listing(unknown)}. Upgrade dreamcoder.")
            return manifest
        except (ValueError, KeyError, TypeError) as error:
            raise DreamcoderError(
                f"{path} is damaged or is not dreamcoder's ({error}). Copy the model folder again."
            ) from error
