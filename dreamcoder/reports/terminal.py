"""Notes, progress and tables. Users' text is shown as it is, never read as markup."""

import logging
import shutil
import sys
import textwrap
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from dreamcoder.messages import listing, log
from dreamcoder.text.letters import printable

_SECONDS_BETWEEN_LINES = 30
_UNBOUNDED = 250


class Lines(logging.Handler):
    """Shows the program's messages on standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        line = prefix + printable(record.getMessage())
        if sys.stderr.isatty():  # A log keeps one line for each message.
            line = _wrapped(line, shutil.get_terminal_size().columns, 2)
        print(line, file=sys.stderr, flush=True)


def _wrapped(line: str, width: int, indent: int) -> str:
    """An option or a path is never broken."""
    return textwrap.fill(
        line, width, subsequent_indent=" " * indent, break_on_hyphens=False, break_long_words=False
    )


@contextmanager
def progress(label: str) -> Iterator[Callable[..., None]]:
    """Yields `update(done, total, detail="")`: a bar on a terminal, occasional lines in a log."""
    from rich import progress as bars
    from rich.console import Console

    console, left = Console(stderr=True), bars.TimeRemainingColumn()
    bar = bars.Progress(
        bars.TextColumn(printable(label), markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        left,
        bars.TextColumn("{task.description}", markup=False),
        console=console,
        redirect_stdout=False,
        speed_estimate_period=4 * _SECONDS_BETWEEN_LINES,
    )
    task, said = bar.add_task(""), time.monotonic()

    def update(done: float, total: float, detail: str = "") -> None:
        nonlocal said
        bar.update(task, completed=done, total=total, description=detail)
        if console.is_terminal:
            bar.start()
        elif done and time.monotonic() - said > _SECONDS_BETWEEN_LINES:
            parts = f"{done / total:.0%}", detail, f"{left.render(bar.tasks[0])} left"
            log.info(f"{label}: {', '.join(filter(None, parts))}")
            said = time.monotonic()

    try:
        yield update
    finally:
        if bar.live.is_started:
            bar.stop()


def say(line: str = "", style: str = "", indent: int = 0, width: int = 0) -> None:
    """`indent` is for the lines after the first. No line ends at a no-break space."""
    from rich.console import Console
    from rich.text import Text

    console = Console()
    text = _wrapped(printable(line), width or max(console.width, 100), indent).replace("\xa0", " ")
    console.print(Text(text, style), soft_wrap=True)


def show_table(
    title: str,
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    left: int = 1,
    below: Sequence[str] = (),
) -> None:
    """The first `left` columns are words and the rest figures. No figure is ever cut short."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, name in enumerate(header):
        table.add_column(Text(printable(name)), justify="left" if place < left else "right")
    for row in rows:
        table.add_row(*(Text(listing([printable(str(cell))])) for cell in row))
    say(title, "bold")
    Console(width=_UNBOUNDED).print(table)
    for line in *below, "":
        say(line)


def figure(value: float | None, spec: str = ".1f") -> str:
    return "-" if value is None else format(value, spec)


def interval(bounds: Sequence[float | None] | None, spec: str = ".1f") -> str:
    return "-" if not bounds or None in bounds else " to ".join(figure(b, spec) for b in bounds)
