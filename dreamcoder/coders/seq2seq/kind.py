"""The whole of T5, which writes its codes as the paper's model does."""

from dreamcoder.coders.kind import Kind
from dreamcoder.coders.seq2seq.evidence_format import EvidenceFormat
from dreamcoder.coders.seq2seq.paper_formats import PAPER_FORMATS, PaperFormat

#: Each gives the model's input (`source`) and the answer that it should give (`write`), and can
#: `read` an answer: None where that breaks the format. `certainty` rates a slice of the answer.
FORMATS: dict[str, EvidenceFormat | PaperFormat] = {"evidence": EvidenceFormat()}
FORMATS |= {target.name: target for target in PAPER_FORMATS}
KIND = Kind(
    "seq2seq",
    "a sequence-to-sequence model (for the approach, see Cortal, 2024)",
    "T5ForConditionalGeneration",
    {name: name == "evidence" for name in FORMATS},
    "dreamcoder-hvdc",
    # int8 moves a smaller model's F1 by several points (docs/results.md).
    int8_bases=("google/flan-t5-base",),
)
