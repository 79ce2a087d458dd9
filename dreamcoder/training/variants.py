"""The paper's settings and variants by name, and the model that a run starts from."""

from collections.abc import Sequence
from pathlib import Path

from dreamcoder.coders.kind import kinds, kinds_by_target
from dreamcoder.coders.store.download import PINNED
from dreamcoder.coders.store.model_folder import SHIPPED, ModelFolder
from dreamcoder.errors import DreamcoderError
from dreamcoder.training.settings import Settings

#: For each size, the paper's model and the Flan-T5 that it was tuned from.
SIZES = {
    "size_small": ("MBZUAI/LaMini-Flan-T5-77M", "google/flan-t5-small"),
    "size_base": ("MBZUAI/LaMini-Flan-T5-248M", "google/flan-t5-base"),
    "size_large": ("MBZUAI/LaMini-Flan-T5-783M", "google/flan-t5-large"),
}
_TARGETS = kinds_by_target()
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
    targets, sizes = [n for n in variants if n in _TARGETS], [n for n in variants if n in SIZES]
    if len(targets) > 1 or len(sizes) > 1 or len(targets + sizes) < len(variants):
        raise DreamcoderError(
            f"--variant takes one of {', '.join(_TARGETS)}, and one of {', '.join(SIZES)}."
        )
    base = SIZES[sizes[0]][settings.base != PAPER.base] if sizes else None
    return settings.updated(target=targets[0] if targets else None, base=base)


def starting_point(
    settings: Settings, path: Path | None
) -> tuple[Settings, ModelFolder | None, str]:
    """The settings made definite, the model to continue (if any), and the target's name."""
    if settings.target not in (None, *_TARGETS):
        raise DreamcoderError(f"No target '{settings.target}'. Use {', '.join(_TARGETS)}.")
    # Biases are for the words of a written answer.
    usual = settings.target or ("tagger" if settings.biases is None else "evidence")
    if path is None and settings.base:
        pinned = PINNED[settings.base].revision if settings.base in PINNED else None
        return settings.updated(revision=settings.revision or pinned), None, usual
    start = ModelFolder.open(path or SHIPPED[_TARGETS[usual].shipped])
    target = settings.target or start.manifest.target
    if target not in kinds()[start.manifest.kind].targets:
        raise DreamcoderError(
            f"{start.manifest.coder} is a {start.manifest.kind} model, so it can't learn the "
            f"target {target}. Leave out --from, or start from a --base."
        )
    return settings, start, target
