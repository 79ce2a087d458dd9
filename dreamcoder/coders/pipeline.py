"""The way from dreams to coded dreams."""

from collections.abc import Sequence

from dreamcoder.coders.coder import Coder
from dreamcoder.coders.seq2seq.coder import Progress
from dreamcoder.records import CodedDream, Dream


def code_dreams(
    coder: Coder, dreams: Sequence[Dream], progress: Progress = lambda *_: None
) -> list[CodedDream]:
    return coder.code(dreams, progress)
