"""The `dreamcoder` program: how it starts, and how it stops."""

import gc
import os
import sys
from typing import NoReturn

from dreamcoder.errors import DreamcoderError, needs_torch
from dreamcoder.messages import log
from dreamcoder.reports.terminal import Lines
from dreamcoder.text.letters import printable


def main() -> None:
    # A large table is millions of small, lasting objects, which the collector keeps rescanning.
    gc.set_threshold(200_000, 100)
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    log.handlers = [Lines()]
    log.setLevel("INFO")
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            from dreamcoder.cli.commands import app  # Here, as Ctrl-C may come while it loads.

            with needs_torch():
                app(prog_name="dreamcoder")
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except DreamcoderError as error:
        _stop(str(error))
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        _stop(f"{error.strerror or error}{place}. Mend that and run the same command again.")
    except UnicodeEncodeError as error:
        near = error.object[max(error.start - 30, 0) : error.end + 30]
        _stop(f"'{near}' is not {error.encoding} text. If it names a file or folder, rename that.")


def _stop(problem: str) -> NoReturn:
    # Python would else try again at exit to write what a full disk refused, with a traceback.
    for stream, lines in (sys.stdout, []), (sys.stderr, [f"Error: {printable(problem)}\n"]):
        try:
            stream.writelines(lines)
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(2)
