"""What `review` saves, what it never loses, and whom it answers."""

import json
import signal
import subprocess
import sys

import httpx
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dreamcoder.api.review import Review, version_of
from dreamcoder.api.review_options import ReviewOptions
from dreamcoder.api.review_rows import Accept, Person, Put, Remove, Skip, after, working_coding
from dreamcoder.errors import DreamcoderError
from dreamcoder.files.coded.coded_rows import table_coded
from dreamcoder.files.coded.coded_table import table_header, table_rows
from dreamcoder.files.formats.table import Table
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.files.saved_edits import content_of
from dreamcoder.files.writing import save_coded_table
from dreamcoder.records import CodedDream, Dream
from dreamcoder.scheme.categories import CATEGORIES
from tests.helpers import ROOT, read_csv, read_sheet, write_csv, write_xlsx
from tests.reviewing import CODED, TWINS, coded_csv, serving

ANNA = Person("Anna", ("characters", "emotions", "aggression"))
DOG = Put("characters", "1ANI", [], (0, 6))


def opened(path):
    return Review(path, ReviewOptions())


def act(review, number, *actions):
    key = list(review.table.rows)[number]
    for action in actions:
        step = review.act(key, version_of(review.table.rows[key]), action, ANNA)
    return step


def characters(path):
    return [[c.symbol for c in row.coding.characters] for row in read_coded([path], ReadOptions())]


def test_a_saved_edit_survives_a_kill_and_other_commands_read_it(tmp_path):
    path = coded_csv(tmp_path)
    command = [sys.executable, "-m", "dreamcoder", "review", path, "--no-browser"]

    def edit_and_end(number, end):
        with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
            try:
                with httpx.Client(base_url=process.stdout.readline().strip(), trust_env=False) as c:
                    asked = {"key": c.post("api/table", json={}).json()["lines"][number]["key"]}
                    asked["person"] = {}
                    asked["version"] = c.post("api/report", json=asked).json()["version"]
                    action = {"type": "remove", "category": "characters", "index": 0}
                    c.post("api/act", json={**asked, "action": action}).raise_for_status()
            finally:
                process.send_signal(end)
        return process.returncode

    edit_and_end(0, signal.SIGKILL)
    with open(f"{path}.edits", "ab") as edits:
        edits.write(b'[{"key": "cut sho')
    assert characters(path)[0] == []
    assert edit_and_end(1, signal.SIGINT) == 0
    assert [row["characters"] for row in read_csv(path)[:2]] == ["", "1FTA"]
    assert list(tmp_path.iterdir()) == [path]


def test_only_the_whole_address_on_this_host_is_answered(run, tmp_path):
    with serving(path := coded_csv(tmp_path)) as address, httpx.Client(trust_env=False) as client:
        url, table = httpx.URL(address), f"{address}api/table"
        assert url.host == "127.0.0.1" and client.post(table, json={}).status_code == 200
        refused = [
            client.get(url.join("/")),
            client.post(url.join("/wrong/api/table"), json={}),
            client.post(table, json={}, headers={"Host": f"example.invalid:{url.port}"}),
            client.post(table, json={}, headers={"Origin": "http://example.invalid"}),
        ]
        assert [answer.status_code for answer in refused] == [403] * 4
        assert client.post(f"{address}api/act", content="[").status_code == 400
        assert "open in another `dreamcoder review`" in run("review", path, code=2).err
        assert "Can't use port" in run("review", path, "--port", url.port, code=2).err


def test_a_workbook_sorted_and_edited_meanwhile_keeps_both_sides_work(tmp_path):
    path = write_xlsx(tmp_path / "lab.xlsx", Dreams=CODED, Mine=[["=1+1"]])
    review = opened(path)
    act(review, 0, DOG)
    act(review, 1, DOG)
    header, first, second, *others = map(list, CODED)
    first[-1], second[3] = "a new note", "1MKA"
    write_xlsx(path, Dreams=[header, *others, second, first], Mine=[["=1+1"]])
    review.synchronise(write=True)
    *_, theirs, mine = read_sheet(path)
    assert (mine["characters"], mine["note"]) == ("1MKA; 1ANI", "a new note")
    assert theirs["characters"] == "1MKA"
    assert openpyxl.load_workbook(path)["Mine"]["A1"].value == "=1+1"
    with pytest.raises(DreamcoderError, match="choose which codes to keep"):
        characters(path)
    review = opened(path)
    review.resolve(*review.table.clashes, keep_mine=False)
    assert characters(path)[2:] == [["1MKA"], ["1MKA", "1ANI"]]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".xlsx"])
def test_edits_and_their_undoing_are_written_in_each_format(tmp_path, suffix):
    save_coded_table(
        path := tmp_path / f"t{suffix}", read_coded([coded_csv(tmp_path)], ReadOptions())
    )
    review = opened(path)
    step = act(review, 0, Skip())
    act(review, 2, Put("emotions", "AN", [[("1MKA", 1)]], (31, 36)), Accept())
    review.synchronise(write=True)
    review.undo(step)
    review.synchronise(write=True)
    first, _, twins, _ = opened(path).table.rows.values()
    assert not review.problem and not review.table.unwritten
    assert (str(first.status), first.coded_by.edited) == ("review: unsure", False)
    assert [(e.evidence, e.links) for e in twins.coding.codes["emotions"]] == [("angry", ((1,),))]


def test_a_labs_own_table_keeps_its_remarks_and_gains_no_zeros(tmp_path):
    rows = [
        ["text", "characters", "evidence"],
        [TWINS, "1MKA", "ask Ben"],
        ["A cat sat.", "1ANI", ""],
    ]
    review = opened(path := write_xlsx(tmp_path / "lab.xlsx", Sheet=rows))
    act(review, 0, Put("aggression", "7>", [[("D", None)], [("1MKA", 0)]]))
    act(review, 0, Put("characters", "1MKA", [], (8, 11)))
    review.synchronise(write=True)
    first, second = read_sheet(path, "Sheet")
    assert first["evidence"] == "ask Ben; 1MKA: ; 1MKA: Bob"
    assert (first["aggression"], second["aggression"]) == ("D 7> 1MKA", "not coded")


def test_a_mark_is_passed_over_once_it_could_mean_another(tmp_path):
    evidence = "1MKA: Tom; 1MKA: Bob; 1MKA#2 AN: angry"
    rows = [[TWINS, cast, "1MKA AN", evidence] for cast in ("1MKA; 1MKA", "1MKA; 1MKA; 1MKA")]
    path = write_csv(tmp_path / "t.csv", [["text", "characters", "emotions", "evidence"], *rows])
    links = [row.coding.codes["emotions"][0].links for row in read_coded([path], ReadOptions())]
    assert links == [((1,),), ()]


@pytest.mark.parametrize(
    "action",
    [
        Put("characters", "2MMA", []),
        Put("aggression", "7>", [[("D", None)], [("D", None)]]),
        Put("aggression", "7>", [[("D", None)]]),
        Put("emotions", "AN", [[("1FMA", 0)]]),
        Put("settings", "IF", [], (0, 9999)),
        Remove("emotions", 5),
    ],
)
def test_an_impossible_code_is_refused(tmp_path, action):
    with pytest.raises(DreamcoderError):
        act(review := opened(coded_csv(tmp_path)), 0, action)
    assert not review.table.unwritten


@given(st.data())
def test_whatever_is_entered_is_read_back_with_its_people_and_places(data):
    spans = st.sampled_from([None, (0, 3), (8, 11), (31, 36), (55, 60), (68, 71), (64, 71)])
    person = Person("Anna", tuple(CATEGORIES))
    row = CodedDream(Dream("s", "1", TWINS), None)
    cast = data.draw(st.lists(st.sampled_from(["1MKA", "1MKA", "1ANI"]), min_size=3, max_size=4))
    for symbol in cast:
        row = after(row, Put("characters", symbol, [], data.draw(spans)), person)
    for category in data.draw(st.lists(st.sampled_from([*CATEGORIES.values()][1:]), max_size=6)):
        symbol = data.draw(st.sampled_from([*category.symbols][:6]))
        members = data.draw(st.permutations([("D", None), *zip(cast, range(4), strict=False)]))
        parties = [members[: data.draw(st.integers(1, 2))], members[2:3]][: category.roles(symbol)]
        row = after(row, Put(category.name, symbol, parties, data.draw(spans)), person)
    row = after(row, Accept(), person)
    header = table_header([row])
    table = Table("t", header, [(2, json.loads(json.dumps(table_rows([row], header)[0])))])
    (read,) = table_coded(table, "t", ReadOptions(), need_text=True)

    def shown(own):
        return [(c.written, c.links, c.start) for c in working_coding(own, person).items]

    assert shown(read) == shown(row) and content_of(read) == content_of(row)
