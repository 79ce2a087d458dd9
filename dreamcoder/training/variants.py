"""The paper's settings and variants by name, and the model that a run starts from."""

from collections.abc import Sequence
from pathlib import Path

from dreamcoder.coders.folder import ModelFolder
from dreamcoder.coders.seq2seq.formats import FORMATS, target_format
from dreamcoder.coders.seq2seq.targets import TargetFormat
from dreamcoder.errors import DreamcoderError
from dreamcoder.training.settings import Settings

#: For each size, the paper's model and the Flan-T5 that it was tuned from.
SIZES = {
    "size_small": ("MBZUAI/LaMini-Flan-T5-77M", "google/flan-t5-small"),
    "size_base": ("MBZUAI/LaMini-Flan-T5-248M", "google/flan-t5-base"),
    "size_large": ("MBZUAI/LaMini-Flan-T5-783M", "google/flan-t5-large"),
}
_PINNED = {
    "google/flan-t5-small": "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
}
#: The paper doesn't give dropout or warm-up, so they are transformers' defaults for T5.
PAPER = Settings(
    base=SIZES["size_base"][0],
    target="baseline",
    all_weights=True,
    epochs=15,
    rate=3e-4,
    batch_size=16,
    warmup_steps=0,
    dropout=0.1,
    paper_conditions=True,
)


def with_variants(settings: Settings, variants: Sequence[str]) -> Settings:
    """A variant is a target format or a size; one of each may be given."""
    names = [name.lower().replace("-", "_").removeprefix("conversion_") for name in variants]
    names = [f"size_{name}" if f"size_{name}" in SIZES else name for name in names]
    targets, sizes = [n for n in names if n in FORMATS], [n for n in names if n in SIZES]
    if len(targets) > 1 or len(sizes) > 1 or len(targets + sizes) < len(names):
        raise DreamcoderError(
            f"--variant takes one of {', '.join(FORMATS)}, and one of {', '.join(SIZES)}."
        )
    base = SIZES[sizes[0]][settings.base != PAPER.base] if sizes else None
    return settings.updated(target=targets[0] if targets else None, base=base)


def starting_point(
    settings: Settings, start: Path | ModelFolder | None
) -> tuple[Settings, ModelFolder | None, TargetFormat]:
    """The settings made definite, the model to continue (if any), and the target format."""
    if start is None and settings.base:
        settings = settings.updated(revision=settings.revision or _PINNED.get(settings.base))
        return settings, None, target_format(settings.target or "evidence")
    model = start if isinstance(start, ModelFolder) else ModelFolder.open(start)
    return settings, model, target_format(settings.target or model.manifest.target)
