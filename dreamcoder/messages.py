"""What the user is told on the way: a choice that was made (info), or a doubt (warning)."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager

log = logging.getLogger("dreamcoder")


@contextmanager
def filtered(keep: Callable[[logging.LogRecord], bool]) -> Iterator[None]:
    """Each message goes through `keep`, which may change it."""
    log.addFilter(keep)
    try:
        yield
    finally:
        log.removeFilter(keep)


def quietly() -> AbstractContextManager[None]:
    """For work that is only a step towards something else, such as reading a table again."""
    return filtered(lambda _: False)


def about(source: str) -> AbstractContextManager[None]:
    """Each message begins with the name of its `source`, if there is one."""

    def named(record: logging.LogRecord) -> bool:
        record.msg = f"{source}: {record.msg}" if source else record.msg
        return True

    return filtered(named)


@contextmanager
def gathering() -> Iterator[list[str]]:
    """The warnings that are logged meanwhile, for a result to keep."""
    found: list[str] = []

    def gather(record: logging.LogRecord) -> bool:
        found.extend([record.getMessage()] * (record.levelno >= logging.WARNING))
        return True

    with filtered(gather):
        yield found


def listing(names: Iterable[object], most: int = 12) -> str:
    """Names for a message: the first few, each cut to a readable length."""
    texts = [text if len(text) <= 60 else text[:57] + "..." for text in map(str, names)]
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + more


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
