"""`dreamcoder.annotate` does what the command does, and a workbook remembers how it was coded."""

from pathlib import Path

import pandas as pd
import pytest

import dreamcoder
from dreamcoder.api.saving import save_coded
from dreamcoder.files.about import About
from dreamcoder.records import CodedDream, Dream
from tests.helpers import SNOW, STATION, write_csv

HOWARD = "Howard and I were walking by the river, and he gave me his coat."


def test_a_cast_list_and_new_rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_csv("cast.csv", [["name", "code"], ["Howard", "1MHA"]])
    coded = dreamcoder.annotate(pd.Series([HOWARD], index=["a"]), cast="cast.csv")
    assert coded.characters.to_dict() == {"a": "1MHA"}
    assert list(Path().iterdir()) == [Path("cast.csv")]

    coded.loc["a", ["characters", "status"]] = "1MBA", "checked"
    coded.loc["b", ["series", "id", "text"]] = "dreams", "2", STATION
    with pytest.raises(dreamcoder.DreamcoderError, match="cast list was applied"):
        dreamcoder.annotate(coded, only_uncoded=True)
    completed = dreamcoder.annotate(coded, only_uncoded=True, cast="cast.csv")
    assert completed.characters.to_dict() == {"a": "1MBA", "b": "1FMA; 1MOA"}


def test_about_is_read_back_and_guards_the_ages(tmp_path):
    about = About(input="pupils.csv", model="m", ages={"child": 1200, "adult": 3}, options="x")
    save_coded(path := tmp_path / "t.xlsx", [CodedDream(Dream("s", "1", SNOW), None)], about)
    whole, part = About.carried([path]), About.carried([path], whole=False)
    assert (whole.input, whole.ages, whole.options) == ("pupils.csv", about.ages, None)
    assert (part.input, part.ages, part.model) == (None, {}, "m")
    with pytest.raises(dreamcoder.DreamcoderError, match=r"taken as child \(1,200\), adult \(3\)"):
        dreamcoder.annotate(path, only_uncoded=True)
