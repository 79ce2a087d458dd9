"""T5's tokenizer, without transformers."""

from pathlib import Path

from tokenizers import Tokenizer

from dreamcoder.errors import DreamcoderError


def load_tokenizer(folder: Path) -> Tokenizer:
    """A tokenizer that never truncates or pads, whatever the checkpoint's own settings."""
    try:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    except Exception as error:  # The library raises plain Exception.
        raise DreamcoderError(
            f"Can't read tokenizer.json in {folder} ({error}). Copy the whole folder again."
        ) from error
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def word_token(tokenizer: Tokenizer, word: str) -> int:
    """The id of a word that is one token, or of a special token such as `</s>`."""
    ids: list[int] = tokenizer.encode(word, add_special_tokens=False).ids
    if len(ids) != 1:
        raise DreamcoderError(f"'{word}' can't have a bias: it isn't one token for this model.")
    return ids[0]
