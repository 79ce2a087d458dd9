"""The whole of T5, which writes its codes as the paper's model does."""

from dreamcoder.coders.kind import Kind
from dreamcoder.coders.seq2seq.formats import FORMATS

KIND = Kind(
    "seq2seq",
    "a sequence-to-sequence model (for the approach, see Cortal, 2024)",
    "T5ForConditionalGeneration",
    {name: target.has_evidence for name, target in FORMATS.items()},
    "dreamcoder-hvdc",
    # int8 moves a smaller model's F1 by several points (docs/results.md).
    int8_bases=("google/flan-t5-base",),
)
