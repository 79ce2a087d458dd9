"""Short ways to write codes in tests."""

from dreamcoder.records import Code, Coding


def character(symbol, *span):
    return Code(symbol, (), *span)


def emotion(symbol, who, *span, character=None):
    return Code(symbol, (who,), *span, links=() if character is None else ((character,),))


def coding_of(characters, emotions, *rest, **events):
    return Coding({"characters": characters, "emotions": emotions, **events}, *rest)
