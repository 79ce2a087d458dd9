"""`stats --share`, and SPSS files as an output."""

import datetime as dt
import zipfile
from pathlib import Path

import pyreadstat
import pytest

from dreamcoder.files.formats.spss import write_sav
from dreamcoder.files.formats.variable import Variable
from tests.helpers import read_csv, write_csv

PEOPLE = "Abigail", "Bartholomew", "Cressida", "Dashiell"
SECRETS = (*PEOPLE, "Hezekiah", "lighthouse", "Quimby", "ottoline", "Rasmussen", "4471", "1961")
KEY = Path("PRIVATE-key-to-out.csv")


def table(people=PEOPLE):
    rows = [
        {
            "series": name,
            "id": f"{name}-{n}",
            "text": "Hezekiah (my son) was in the lighthouse.",
            "characters": "1MKA; 1ANI",
            "emotions": "D AP",
            "evidence": "1MKA: Hezekiah",
            "confidence": 0.9,
            "status": "review: ask Quimby" if n else "checked",
            "coder": "Rasmussen",
            "date": f"{13 + n}/03/2021",
            "date of birth": "02/02/1961",
            "therapist": ("Quimby", "ottoline")[n % 2],
            "condition": ("REM", "NREM")[n % 2],
            "remark": f"the lighthouse again, {name} {n}",
            "Hezekiah present": "yes",
            "locker": f"4471{place}",
            "mood": f"{n},5",
            "sex": "f",
        }
        for place, name in enumerate(people)
        for n in range(3)
    ]
    return write_csv("Abigail.csv", [list(rows[0]), *(list(row.values()) for row in rows)])


def content(path):
    if path.suffix == ".sav":
        frame, meta = pyreadstat.read_sav(path)
        return f"{frame.to_csv()} {meta.column_labels} {meta.variable_value_labels}"
    if path.suffix == ".csv":
        return path.read_text(encoding="utf-8")
    with zipfile.ZipFile(path) as book:
        return "".join(book.read(part).decode() for part in book.namelist())


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".sav"])
def test_nothing_that_is_shared_names_anyone_and_it_counts_the_same(run, suffix):
    run("stats", source := table(), "--by", "therapist", "--share", f"out{suffix}")
    shared = "".join(map(content, Path().glob("out*"))).lower()
    assert [secret for secret in SECRETS if secret.lower() in shared] == []
    before, after = (
        run("stats", path, "--by", "scheme", "--format", "csv") for path in (source, f"out{suffix}")
    )
    for key in "family", "animal", "negative_emotions":
        assert before.counts(key) == after.counts(key)


def test_the_columns_and_their_dictionary(run):
    run("stats", table(), "--share", "out.csv", "--keep-columns", "condition,position")
    rows, key = read_csv("out.csv"), {row["pseudonym"]: row["original"] for row in read_csv(KEY)}
    assert [row["dreamer"] for row in rows] == sorted(row["dreamer"] for row in rows)
    row = next(row for row in rows if key[row["id"]] == "Cressida-1")
    assert (key[row["dreamer"]], key[row["therapist"]]) == ("Cressida", "ottoline")
    wanted = {"date": "2021-03-14", "condition": "NREM", "mood": "1.5", "sex": "f"}
    wanted |= {"status": "review", "characters": "1MAA; 1ANI", "family_n": "1", "position": "2"}
    assert {name: row[name] for name in wanted} == wanted
    assert [entry["variable"] for entry in read_csv("out-dictionary.csv")] == list(row)


def test_the_key_only_grows_and_another_name_gives_other_pseudonyms(run):
    run("stats", table(PEOPLE[:2]), "--share", "out.csv")
    first = read_csv(KEY)
    assert "exists" in run("stats", table(), "--share", "out.csv", code=2).err
    assert "kept its pseudonyms" in run("stats", table(), "--share", "out.csv", "--force").err
    assert read_csv(KEY)[: len(first)] == first
    assert len({row["original"] for row in read_csv(KEY)}) == len(read_csv(KEY)) > len(first)
    run("stats", table(), "--share", "other.csv")
    assert not {row["id"] for row in read_csv("other.csv")} & {r["id"] for r in read_csv("out.csv")}
    KEY.write_text("my own notes")
    assert "never replaced" in run("stats", table(), "--share", "out.csv", "--force", code=2).err
    assert KEY.read_text() == "my own notes"


def test_spss_gets_labels_numbers_and_dates(run):
    run("stats", table(), "--share", "out.sav")
    frame, meta = pyreadstat.read_sav("out.sav")
    assert meta.column_names_to_labels["family_of"] == "Family: denominator"
    assert meta.variable_value_labels["status"] == {1: "ok", 2: "review", 3: "checked"}
    assert (frame["date"].min(), frame["mood"].max()) == (dt.date(2021, 3, 13), 2.5)
    run("stats", table(), "--per", "dreamer", "-o", "per.sav")
    assert pyreadstat.read_sav("per.sav")[0]["family_n"].tolist() == [2] * 4
    run("stats", table(), "-o", "figures.sav")
    assert pyreadstat.read_sav("figures.sav")[1].column_names_to_labels["female_h"].endswith("h")


def test_any_header_becomes_a_name_that_spss_allows(tmp_path):
    header = ["S+", "S-", "by", "2nd night", "Mood", "mood", "é" * 70, "?"]
    rows = [["007", None, "é", 1.5, "", "", "x" * 300, dt.datetime(2020, 1, 2, 3, 4)]]
    names = write_sav(path := tmp_path / "t.sav", [Variable(name, name) for name in header], rows)
    assert names == ["S_plus", "S_minus", "v_by", "v_2nd_night", "Mood", "mood_2", "é" * 30, "v"]
    first = pyreadstat.read_sav(path)[0].iloc[0]
    assert [first[name] for name in ("S_plus", "v_by", "é" * 30)] == ["007", "é", "x" * 300]
