"""The largest inputs that are accepted. docs/files.md states them."""

from dreamcoder.errors import DreamcoderError

FILE_BYTES = 500 * 10**6
UNPACKED_BYTES = 1000 * 10**6
ROWS = 500_000
CELLS = 50_000_000
JSON_KEYS = 2_000
REPORT_WORDS = 10_000
REPORT_CHARACTERS = 100_000
EXCEL_CELL = 32_767
EXCEL_COLUMNS = 16_384
EXCEL_ROWS = 1_048_576
_ABOVE_THE_DATA = 100


def check_size(name: str, size: int, limit: int, what: str = "is") -> None:
    if size > limit:
        raise DreamcoderError(
            f"{name} {what} over the limit of {limit // 10**6:,} MB. Split it into smaller files."
        )


def check_rows(name: str, rows: int, *, with_header: bool = False) -> None:
    """`with_header` is for a count made before the header and any title are told from the data."""
    if rows > ROWS + (_ABOVE_THE_DATA if with_header else 0):
        raise DreamcoderError(f"{name} is over the limit of {ROWS:,} rows. Split it into files.")


def check_cells(name: str, cells: int) -> None:
    if cells > CELLS:
        raise DreamcoderError(
            f"{name} is over the limit of {CELLS:,} cells, counting the empty ones. "
            "Delete the columns that you don't need, and any stray ones far to the right."
        )


def check_report(place: str, text: str) -> None:
    if len(text) > REPORT_CHARACTERS or (
        len(text) > 2 * REPORT_WORDS and len(text.split()) > REPORT_WORDS
    ):
        raise DreamcoderError(
            f"{place} is over the limit of {REPORT_WORDS:,} words ({REPORT_CHARACTERS:,} "
            "characters) for one report. If it holds several dreams, give each its own row, "
            "or use --split-blank-lines or --entry-start on a text file."
        )
