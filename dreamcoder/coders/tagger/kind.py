"""T5's encoder, with heads that mark words."""

from dreamcoder.coders.kind import Kind

HEADS = "heads.safetensors"
KIND = Kind("tagger", "T5EncoderModel", {"tagger": True}, "dreamcoder-tagger", (HEADS,))
