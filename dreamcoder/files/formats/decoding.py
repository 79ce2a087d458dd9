"""Bytes to text."""

from charset_normalizer import from_bytes

from dreamcoder.errors import DreamcoderError


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    advice = "Save it as CSV UTF-8 or .xlsx, or name its encoding with --encoding."
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError) as error:
            raise DreamcoderError(f"Can't read {name} as {encoding}. {advice}") from error
    # Without the list, short Windows files are garbled. The threshold lets control codes pass.
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if match is None or "\0" in str(match):
        raise DreamcoderError(f"{name} is damaged, or is not text in a usual encoding. {advice}")
    return str(match)
