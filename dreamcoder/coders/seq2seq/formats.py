"""The target formats by name."""

from dreamcoder.coders.seq2seq.evidence_format import EvidenceFormat
from dreamcoder.coders.seq2seq.paper_formats import PAPER_FORMATS
from dreamcoder.coders.seq2seq.targets import TargetFormat
from dreamcoder.errors import DreamcoderError

_ALL: list[TargetFormat] = [EvidenceFormat(), *PAPER_FORMATS]
FORMATS = {target.name: target for target in _ALL}


def target_format(name: str) -> TargetFormat:
    if name not in FORMATS:
        raise DreamcoderError(
            f"This dreamcoder has no target format '{name}'. Use one of {', '.join(FORMATS)}; "
            "for a model from a later release, upgrade dreamcoder."
        )
    return FORMATS[name]
