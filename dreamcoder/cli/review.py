"""`dreamcoder review`."""

import gc
import signal
import sys
from pathlib import Path
from typing import Annotated

from dreamcoder.api.review_options import ReviewOptions
from dreamcoder.cli.command import command, paths
from dreamcoder.messages import log

_FILE = "A coded table, or a blank one from `annotate --blank`: .xlsx, .csv or .jsonl."


@command
def review(file: Annotated[Path, paths("FILE", _FILE)], options: ReviewOptions) -> None:
    """Check or code reports in your browser.

    The page stays on this computer, and saves each change in FILE. Stop it with Ctrl-C.
    """
    import webbrowser
    from threading import Thread

    from dreamcoder.api.review import reviewing
    from dreamcoder.review.server import Server

    gc.set_threshold(5_000_000)  # Reading makes millions of objects that all last.
    with Server(options.port or 0) as server, reviewing(file, options) as opened:
        # Closing the terminal ends it in order too.
        for name in {"SIGINT", "SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
            signal.signal(signal.Signals[name], server.stop)
        # The page must answer at once, even while a large table is being written.
        sys.setswitchinterval(0.001)
        gc.freeze()
        gc.set_threshold(50_000)
        print(server.address, flush=True)
        log.info("Work at that address. Each change is saved as you go. Ctrl-C here stops it.")
        if not options.no_browser:
            Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve(opened)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if opened.table.unwritten:
            log.info(f"Writing the last edits into {file}.")
