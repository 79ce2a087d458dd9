"""T5's encoder, with heads that mark words."""

from dreamcoder.coders.kind import Kind

HEADS = "heads.safetensors"
KIND = Kind(
    "tagger",
    "a neural network that marks and classifies the words of a report",
    "T5EncoderModel",
    {"tagger": True},
    "dreamcoder-tagger",
    (HEADS,),
)
