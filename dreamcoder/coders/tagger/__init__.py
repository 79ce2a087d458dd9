"""T5's encoder, with heads that say at each word which codes are anchored there."""
