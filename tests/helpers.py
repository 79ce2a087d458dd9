"""What the tests share: paths, a few invented reports, and small file helpers."""

import csv
import io
import logging
import os
from dataclasses import dataclass
from pathlib import Path

import openpyxl

from dreamcoder.messages import log

ROOT = Path(__file__).parent.parent
INPUTS = ROOT / "tests" / "inputs"
FIRST_RELEASE = ROOT / "dreamcoder" / "weights" / "seq2seq"
SAMPLES = ROOT / "sample_dreams"
DREAMBANK = Path(os.environ.get("DREAMBANK_DATA", ROOT.parent / "shared" / "data" / "dreambank"))

STATION = "My mother and I were waiting at a station. A policeman came and I was scared."
CAFE = "I was in a café with my sister. She was angry because a dog had taken her coat."
SNOW = "I was walking alone across a field of snow, and the sky was very low."
LESSONS = [
    ["series", "id", "text", "characters", "emotions", "evidence"],
    ["a", "1", STATION, "1FMA; 1MOA", "D AP", "1FMA: My mother; 1MOA: A policeman; D AP: scared"],
    ["b", "2", CAFE, "1FTA; 1ANI", "1FTA AN", "1FTA: my sister; 1ANI: a dog; 1FTA AN: angry"],
    ["b", "3", SNOW, "", "", ""],
]


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out, newline="")))

    def counts(self, indicator):
        """Each group's numerator and denominator in the output of `stats --format csv`."""
        return {
            row["series"]: (int(row["numerator"]), int(row["denominator"]))
            for row in self.rows
            if row["indicator"] == indicator
        }

    def row(self, indicator, series=None):
        rows = [
            r for r in self.rows if r["indicator"] == indicator and series in (None, r["series"])
        ]
        assert len(rows) == 1
        return rows[0]


def write_csv(path, rows, **dialect):
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return Path(path)


def read_csv(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_xlsx(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return Path(path)


def read_sheet(path, title="Dreams", header_row=0):
    header, *rows = list(openpyxl.load_workbook(path)[title].values)[header_row:]
    return [dict(zip(header, row, strict=True)) for row in rows]


def listen():
    """A list that gets every message from now on."""
    lines, handler = [], logging.Handler()
    handler.emit = lambda record: lines.append(f"{record.levelname.title()}: {record.getMessage()}")
    log.handlers = [handler]
    log.setLevel("INFO")
    return lines
