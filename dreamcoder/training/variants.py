"""The paper's settings and variants by name, and the model that a run starts from."""

from collections.abc import Sequence
from pathlib import Path

from dreamcoder.coders.folder import SHIPPED, TAGGER, ModelFolder
from dreamcoder.coders.seq2seq.formats import FORMATS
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
_TARGETS = (TAGGER, *FORMATS)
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
    targets, sizes = [n for n in names if n in _TARGETS], [n for n in names if n in SIZES]
    if len(targets) > 1 or len(sizes) > 1 or len(targets + sizes) < len(names):
        raise DreamcoderError(
            f"--variant takes one of {', '.join(_TARGETS)}, and one of {', '.join(SIZES)}."
        )
    base = SIZES[sizes[0]][settings.base != PAPER.base] if sizes else None
    return settings.updated(target=targets[0] if targets else None, base=base)


def starting_point(
    settings: Settings, start: Path | ModelFolder | None
) -> tuple[Settings, ModelFolder | None, str]:
    """The settings made definite, the model to continue (if any), and the target's name."""
    if settings.target not in (None, *_TARGETS):
        raise DreamcoderError(f"No target '{settings.target}'. Use {', '.join(_TARGETS)}.")
    # Biases are for the words of a written answer.
    usual = settings.target or (TAGGER if settings.biases is None else "evidence")
    if start is None and settings.base:
        settings = settings.updated(revision=settings.revision or _PINNED.get(settings.base))
        return settings, None, usual
    shipped = None if usual == TAGGER else SHIPPED["dreamcoder-hvdc"]
    model = start if isinstance(start, ModelFolder) else ModelFolder.open(start or shipped)
    target = settings.target or model.manifest.target
    if (target == TAGGER) != (model.manifest.kind == TAGGER):
        raise DreamcoderError(
            f"{model.manifest.coder} is a {model.manifest.kind} model, so it can't learn the "
            f"target {target}. Leave out --from, or start from a --base."
        )
    return settings, model, target
