"""One rule starts an entry, and every word of a journal is accounted for."""

import re

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_dreams
from tests.helpers import CAFE, INPUTS, SNOW, STATION, listen

SHORT = "A staircase full of wet umbrellas."
TEXTS = [SHORT, f"{STATION}\n\nThen it rained.", "No dream", SNOW]
TITLES = ["The stairs", "Tickets", "Blank", "A low sky"]

#: An entry, with its {n}umber, {d}ay, {t}itle and {text}, and the date that it is to have.
LAYOUTS = {
    "**{d} May 2022**\n\n{text}\n": "{d} May 2022",
    "## 2022-05-0{d} - {t}\n{text}\n": "2022-05-0{d}",
    "<h2>May {d}th, 2022</h2>\n{text}": "May {d}th, 2022",
    "[2022-05-0{d}T07:10] {text}": "2022-05-0{d}",
    "2022-05-0{d} 07:10 {t}\n{text}\n": "2022-05-0{d}",
    "6:30 am, 5/{d}/22\n{text}\n": "5/{d}/22",
    "Tue {d} May (slept 7h)\n{text}\n": "Tue {d} May",
    "5/{d} - {text}": "5/{d}",
    "- 2022-05-0{d}: {text}": "2022-05-0{d}",
    "Night of May {d}\n{text}\n": "May {d}",
    "{d}. Mai 2022\n{text}\n": "{d}. Mai 2022",
    "May {d}, 2022\n===========\n{text}\n": "May {d}, 2022",
    "{t}\n2022-05-0{d}\n{text}\n": "2022-05-0{d}",
    "{t} ({d} May 2022)\n{text}\n": "{d} May 2022",
    "## {t}\n*May {d}*\n\n{text}\n\n---\n": "May {d}",
    "{text}\n-- May {d}, 2022\n": "May {d}, 2022",
    "{text}\nDate: 2022-05-0{d}\nMood: low\n": "2022-05-0{d}",
    "{text}\nDate: 2022-05-0{d}\n-----": "2022-05-0{d}",
    "Title: {t}\nDate: May {d}\n\n{text}\n\nTags: a, b\nLucid: no\n": "May {d}",
    "**Date:** May {d}\n**Dream:** {text}\n**Notes:** I think it was about my job.\n": "May {d}",
    "# May {d}\n## Dream\n{text}\n## Interpretation\nI think it was about my job.\n": "May {d}",
    "---\ntitle: {t}\ndate: 2022-05-0{d}\n---\n{text}\n": "2022-05-0{d}",
    "*** NEW DREAM ***\nRecorded on: May {d}\n{text}\n*** END ***\n": None,
    "=======\nDREAM {n}\n=======\n{text}": None,
    "Dream #{n}: {t}\n{text}\n": None,
    "Dream {n} - May {d}\n{text}\n": "May {d}",
    "Awakening {n} (REM, 03:10)\n{text}\n": None,
    "{n}) {text}": None,
    "({n}) {text}\n": None,
    "[{n}]\n{text}\n": None,
    "{n}\n{text}\n": None,
    "{n}.\t{text}": None,
    "### {n}. {t}\n\n{text}\n": None,
    "No. {n}\n{text}\n": None,
    "## {t}\n\n{text}\n": None,
    "NEXT DREAM\n{text}\n": None,
    "Dream:\n{text}\n": None,
    "<dream>\n{text}\n</dream>": None,
    "5/{d}/22, 7:10 AM - Ann: {text}": "5/{d}/22",
    "{text}\n\n* * *\n": None,
    "{text}\n%%": None,
    "{text}\nEND OF DREAM\n": None,
}


def read(path, **options):
    return read_dreams([path], ReadOptions(**options))


@pytest.fixture
def journal(tmp_path):
    def journal(text, **options):
        (tmp_path / "j.txt").write_text(text, encoding="utf-8")
        return read(tmp_path / "j.txt", **options)

    return journal


def texts(dreams):
    return [dream.text for dream in dreams]


def written(layout, reports, titles=TITLES):
    entries = enumerate(zip(reports, titles, strict=False), 1)
    return "\n".join(
        layout.format(n=n, d=n + 3, t=title, text=text) for n, (text, title) in entries
    )


@pytest.mark.parametrize("title", ["", "# My dream journal\n\n"])
@pytest.mark.parametrize(("layout", "date"), LAYOUTS.items())
def test_entries_however_they_are_marked(journal, layout, date, title):
    dreams = journal(title + written(layout, TEXTS))
    assert texts(dreams) == TEXTS
    assert [d.columns.get("date") for d in dreams] == [date and date.format(d=d) for d in "4567"]
    assert [(d.series, d.id) for d in dreams] == [("j", n) for n in "1234"]


LINES = [*(layout.split("\n")[0] for layout in LAYOUTS), "", "", "{t}", "Key: {t}", "Notes:", "---"]


@given(st.lists(st.sampled_from([*LINES, *["{text}"] * 12]), min_size=1, max_size=14))
def test_every_word_is_accounted_for(journal, lines):
    marks = [f"zq{letter}x" for letter in "abcdefghijklmn"]
    text = "\n".join(
        line.format(n=n, d=n % 9 + 1, t=mark.title(), text=f"I was with my {mark} on a roof.")
        for n, (line, mark) in enumerate(zip(lines, marks, strict=False), 1)
    )
    notes = listen()
    try:
        dreams = journal(text + "\nIt was the end.")
    except DreamcoderError as error:
        assert re.search("--[a-z]|header", str(error))
        return
    found = f"{dreams} {[line for line in notes if 'passed over' in line]}".lower()
    assert [mark for mark in marks if mark in text.lower() and mark not in found] == []
    for told in re.findall(r"(?m)^I was with my \w+", text) if "Notes:" not in text else ():
        assert sum(told in dream.text for dream in dreams) == 1


@pytest.mark.parametrize(
    ("name", "count", "first", "date"),
    [
        ("italic_dates.md", 7, "I was rowing", "May 4, 2022"),
        ("date_and_hours.txt", 6, "A staircase", "01.02.2022"),
        ("banner_entries.txt", 5, "I was rowing", "2024-01-01"),
        ("front_matter", 5, "I was rowing", "02/11/2021"),
    ],
)
def test_the_journals_in_inputs(name, count, first, date):
    dreams = read(INPUTS / name)
    assert (len(dreams), dreams[0].columns["date"]) == (count, date)
    assert dreams[0].text.startswith(first)
    assert all(d.columns["date"] and not re.search(r"[\d=_:#]", d.text) for d in dreams)


def test_front_matter_is_columns():
    assert list(read(INPUTS / "front_matter")[0].columns) == ["title", "date", "tags"]


@pytest.mark.parametrize(
    "inside",
    [
        "I had to pack:\n1. a hat\n2. a comb\n3. a map\nThen I left.",
        "3 dogs were barking.\nMay 4 was on every calendar in the house, I saw.",
        "The notice said that it would open on\nMay 9. Nobody came.",
        "We were in the kitchen.\nMom: Come here.\nDad: Stay there.",
        "Marta: What did you see?\nSubject: A boat.\nMarta: Who was in it?\nSubject: Tom",
        "Speaker 1: What did you see?\nSpeaker 2: A boat.\nSpeaker 1: Whose?\nSpeaker 2: Mine.",
        "flying",
        "A man in a hat. Who was he?",
        "Same as yesterday: late for the train.",
        "That was the end of the\ndream.",
        "i was at the mall\n\nthen i woke up",
    ],
)
@pytest.mark.parametrize("layout", ["{n}. {text}\n", "May {d}\n{text}\n", "Id: {n}\n\n{text}\n"])
def test_what_only_looks_like_a_start_stays_in_its_report(journal, layout, inside):
    reports = [inside, SNOW, inside, CAFE]
    assert texts(journal(written(layout, reports))) == reports


def test_a_first_report_without_a_heading_is_no_title(journal):
    assert texts(journal(f"{SHORT}\n\nMay 4\n{SNOW}\n\nMay 5\n{CAFE}")) == [SHORT, SNOW, CAFE]
    assert [d.id for d in journal(f"{SHORT}\n\n1. {SNOW}\n\n2. {CAFE}")] == ["0", "1", "2"]


def test_a_first_line_that_recurs_is_a_banner(journal):
    assert texts(journal(written("Another one:\n{text}\n", TEXTS))) == TEXTS


def test_a_few_words_between_two_rules_are_a_report(journal):
    reports = [SNOW, "lost luggage", CAFE, SHORT]
    assert texts(journal("\n---\n".join(reports))) == reports


def test_a_date_holds_for_the_dreams_under_it(journal):
    text = f"# May 2022\nMay 4\nDream 1: {SNOW}\nDream 2: {CAFE}\n\nMay 5\nDream 1: {SHORT}"
    found = [(d.id, d.columns["date"], d.text) for d in journal(text)]
    assert found == [("1", "May 4", SNOW), ("2", "May 4", CAFE), ("3", "May 5", SHORT)]


def test_the_dreamers_of_one_journal_are_not_pooled(journal):
    own = f"\n\nDream 1: {SNOW}\n\nDream 2: {CAFE}\n\n"
    dreams = journal(f"Dreamer: Ann\nAge: 15{own}Dreamer: Tom\nAge: 40{own}")
    assert [(d.series, d.age) for d in dreams[1::2]] == [("Ann", "teenager"), ("Tom", "adult")]
    assert [d.series for d in journal(f"Participant 7{own}Participant 9{own}")] == list("7799")
    for text in f"Ann{own}Tom{own}", f"# Ann{own}# Tom{own}":
        with pytest.raises(DreamcoderError, match="--series-column"):
            journal(text)
    assert journal(text, series_column="name")[-1].series == "Tom"
    with pytest.raises(DreamcoderError, match=r"Ann, Tom.*--series-column heading"):
        journal(written("{t}, {d} May 2022\n{text}\n", TEXTS, ["Ann", "Tom"] * 2))


@pytest.mark.parametrize("lab", ["", "lab_"])
def test_the_dreamers_of_one_folder_are_not_pooled(tmp_path, lab):
    for name in "p1_night1", "p1_night2", "p2_night1":
        (tmp_path / f"{lab}{name}.txt").write_text(f"{name[1]} dogs came. {name[-1]} left.")
    with pytest.raises(DreamcoderError, match=r"p1, .*p2.*--series-column name"):
        read(tmp_path)
    assert [d.series[-2:] for d in read(tmp_path, series_column="name")] == ["p1", "p1", "p2"]


def test_a_start_that_is_left_inside_a_report_is_pointed_out(journal):
    notes = listen()
    journal(f"May 4\n{SNOW}\n== Another ==\n{CAFE}\n\nMay 5\n{SHORT}")
    assert re.search("Warning.*== Another ==.*--entry-start", notes[-1])


@pytest.mark.parametrize("pattern", ["And again, ", r"^and \w+, ", "(?P<word>And) again,"])
def test_entry_start_settles_any_other_journal(journal, pattern):
    text = f"And again, {SNOW}\n1. Yes.\nMay 4\nAnd again, {CAFE}"
    assert texts(journal(text, entry_start=pattern)) == [f"{SNOW}\n1. Yes.\nMay 4", CAFE]
    with pytest.raises(DreamcoderError, match=r"no line begins with '\*\*\*'"):
        journal(text, entry_start="***")


def test_a_group_of_the_pattern_is_a_column(journal):
    dreams = journal(f"Ann: {SNOW}\nTom dreamt:\n{CAFE}", entry_start=r"(?P<dreamer>Ann|Tom)")
    assert [(d.series, d.text) for d in dreams] == [("Ann", SNOW), ("Tom", CAFE)]


@pytest.mark.parametrize(
    ("gap", "options"), [("\n\n", {"split_blank_lines": True}), ("\n", {"entry_start": "^"})]
)
def test_reports_with_no_mark_between_them_need_a_choice(journal, gap, options):
    text = gap.join(reports := [SHORT, SNOW, CAFE])
    with pytest.raises(DreamcoderError, match="as 3 reports"):
        journal(text)
    assert texts(journal(text, **options)) == reports
    assert texts(journal(text, entry_start="none")) == [text]
    assert len(journal(gap.join([SNOW, "Then it rained.", "She left."]))) == 1
    assert len(journal(gap.join([SHORT, "My aunt sat on the staircase.", CAFE]))) == 1


@pytest.mark.parametrize("style", ["Heading 2", "bold", "List Number", "table"])
def test_a_word_journal(tmp_path, style):
    document, reports = docx.Document(), [SHORT, CAFE, SNOW]
    document.add_paragraph("My dreams", "Title")
    table = document.add_table(0, 2)
    for title, text in [("Title", "Dream")] * (style == "table") + [
        *zip("ABC", reports, strict=True)
    ]:
        if style == "table":
            cells = table.add_row().cells
            cells[0].text, cells[1].text = title, text
            continue
        if style == "bold":
            document.add_paragraph().add_run(title).bold = True
        elif style != "List Number":
            document.add_paragraph(title, style)
        document.add_paragraph(text, style if style == "List Number" else None)
    document.save(tmp_path / "j.docx")
    assert texts(read(tmp_path / "j.docx")) == reports
