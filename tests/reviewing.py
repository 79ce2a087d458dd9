"""What the tests of `review` share: tables, a running server, and a browser."""

import shutil
import threading
from contextlib import contextmanager

import pytest

from dreamcoder.api.review import reviewing
from dreamcoder.api.review_options import ReviewOptions
from dreamcoder.review.server import Server
from tests.helpers import write_csv

MODEL = "dreamcoder-tagger 0123abcd"
TWINS = "Tom and Bob came in 🙂. Bob was angry, and then Tom was angry. I hit Tom."
KITCHEN = "Howard and I were painting the kitchen. Howard was happy."
FERRY = "Howard was on a ferry with my sister."
MARKUP = "A <img src=x onerror=alert(1)> sign & a <b>dog</b> were there."
HEADER = "series id text characters emotions evidence confidence status coder scheme note".split()
ROWS = [
    ["a", "1", KITCHEN, "1MKA", "1MKA HA", "1MKA: Howard; 1MKA HA: happy", 0.4, "review: unsure"],
    ["a", "2", FERRY, "1MKA; 1FTA", "", "1MKA: Howard; 1FTA: my sister", 0.9, "ok"],
    ["b", "3", TWINS, "1MKA; 1MKA", "", "1MKA: Tom; 1MKA: Bob", 0.6, "ok"],
    ["b", "4", MARKUP, "1ANI", "", "1ANI: dog", 0.8, "ok"],
]
CODED = [HEADER, *([*row, MODEL, "full", "mine"] for row in ROWS)]
#: With these, Chromium contacts nothing of its own accord.
FLAGS = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync""".split()


def coded_csv(folder):
    return write_csv(folder / "coded.csv", CODED)


@contextmanager
def serving(path):
    """The page's address. The table is written when this ends."""
    with Server(0) as server, reviewing(path, ReviewOptions()) as review:
        thread = threading.Thread(target=server.serve, args=[review])
        thread.start()
        try:
            yield server.address
        finally:
            server.stop()
            thread.join()


@contextmanager
def chromium():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("the review page is tested in Chromium, which is not on the PATH")
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        yield (browser := driver.chromium.launch(executable_path=program, args=FLAGS))
        browser.close()


class Tab:
    """The page, used as a person would."""

    def __init__(self, page, address):
        self.page = page
        page.goto(address)
        page.wait_for_selector("#text .word")

    def settled(self):
        self.page.wait_for_selector("body[aria-busy=false]")
        return self

    def select(self, first, last=None, nth=0):
        words = self.settled().page.locator("#text .word")
        texts = words.all_text_contents()
        start = [index for index, word in enumerate(texts) if word == first][nth]
        words.nth(start).click()
        if last:
            words.nth(texts.index(last, start)).click(modifiers=["Shift"])
        return self

    def type(self, keys):
        self.page.keyboard.type(keys)
        return self.settled()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self.settled()

    def click(self, *names):
        for name in names:
            self.page.locator("button:visible", has_text=name).first.click()
        return self.settled()

    def sign_in(self, name, without=()):
        self.page.fill("#name", name)
        for category in without:
            self.page.uncheck(f"#categories [value={category}]")
        return self.press("Enter") if not without else self.click("Start coding")

    def text(self, selector):
        return self.page.inner_text(selector)

    @property
    def codes(self):
        return self.page.locator("button.code > code").all_text_contents()
