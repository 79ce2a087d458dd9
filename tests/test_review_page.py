"""The review page, in a real browser."""

import pytest

from tests.helpers import read_csv, read_sheet, write_csv
from tests.reviewing import CODED, MARKUP, MODEL, TWINS, Tab, chromium, coded_csv, serving


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def tab(browser):
    """Opens an address. No script may fail, and nothing may be asked of any other address."""
    context, faults = browser.new_context(viewport={"width": 1366, "height": 700}), []

    context.set_default_timeout(20_000)

    def tab(address):
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith((address, "data:")) or faults.append(r.url))
        return Tab(page, address)

    yield tab
    context.close()
    assert faults == []


def test_a_blind_sample_is_coded_by_keys_and_clicks_and_shows_nothing_else(run, tab, tmp_path):
    rows = [["series", "id", "text", "condition"], ["hushed-series", "hushed-id", TWINS, "hushed"]]
    write_csv("dreams.csv", [*rows, ["hushed-series", "hushed-2", MARKUP, "hushed"]])
    run(
        *"annotate dreams.csv --blank --sample 2 --keep-columns series,id,condition".split(),
        "-o",
        "hushed.xlsx",
    )
    with serving(tmp_path / "hushed.xlsx") as address:
        t, answers = tab(address), []
        t.page.on("requestfinished", lambda request: answers.append(request.response().text()))
        t.sign_in("Anna", without=["sexuality"])
        t.page.reload()
        t.settled().click("Tom and Bob")
        assert t.text("#progress") == "2 of 2 left"
        t.press("ArrowRight").type("1mka")
        t.select("Bob").click("individual", "male", "known", "adult")
        t.select("angry").type("eanb")
        t.select("angry", nth=1).type("ean1mka")
        assert "Which 1MKA: A or B?" in t.text("#chooser")
        t.type("a").select("hit", "Tom").type("a7+db").press("Enter").type(">a")
        assert t.codes == ["1MKA#1", "1MKA#2", "1MKA#2 AN", "1MKA#1 AN", "D+1MKA#2 7> 1MKA#1"]
        t.click("Accept")
        assert t.text("#progress") == "1 of 2 left" and t.text("#text") == MARKUP
        assert t.page.locator("#text img, #text b").count() == 0
        t.select("dog").page.keyboard.type("1ani\n")  # An Enter by habit accepts nothing.
        assert "Unfinished" in t.settled().text("#heading")
        assert len(answers) > 10 and not any("hushed" in answer for answer in answers)
    done, begun = sorted(read_sheet("hushed.xlsx"), key=lambda row: row["status"])
    assert (done["status"], done["coder"], begun["status"]) == (
        "checked",
        "Anna",
        "review: unfinished",
    )
    assert (done["characters"], done["emotions"]) == ("1MKA; 1MKA", "1MKA AN; 1MKA AN")
    assert (done["aggression"], done["sexuality"]) == ("D+1MKA 7> 1MKA", "not coded")
    assert done["evidence"] == "1MKA: Tom; 1MKA: Bob; 1MKA#2 AN: angry; 1MKA#1 AN (2): angry"
    assert run("stats", "hushed.xlsx", "--format", "csv").row("animal")["denominator"] == "2"

    with serving(tmp_path / "hushed.xlsx") as address:
        t = tab(address).sign_in("Anna").click("Tom and Bob")
        t.press("ArrowDown", "ArrowDown", "Enter", "Enter", "Enter").type("b").press("Enter")
        assert t.codes == ["1MKA", "1MBA", "1MBA AN", "1MKA AN", "D+1MBA 7> 1MKA"]
        t.press("ArrowDown", "Delete")
        assert t.codes == ["1MBA", "1MBA AN"]
        assert len(t.press("Control+z").codes) == 5


def test_a_models_rows_are_corrected_settled_and_accepted(tab, tmp_path):
    with serving(path := coded_csv(tmp_path)) as address:
        t = tab(address).settled()
        assert "a 1" in t.text("#heading") and "unsure" in t.text("#heading")
        t.select("kitchen").type("1mm")
        assert "a mother is female" in t.text("#chooser")
        t.press("Escape").click("1MKA", "known", "husband")
        assert t.codes == ["1MHA", "1MHA HA"]
        t.click("in the whole series")
        assert "recoded 1 report" in t.text("#message")
        t.press("Control+z")
        assert not (tmp_path / "cast.csv").exists()
        t.press("Control+Shift+z", "Enter")
        assert "b 3" in t.text("#heading") and t.text("#progress") == "3 of 4 left"
        t.press("/").type("ferry").press("Enter")
        assert t.codes == ["1MHA", "1FTA"] and t.text("#found") == "1 of 4 reports"
        t.page.set_viewport_size({"width": 683, "height": 350})  # A laptop at 200%.
        assert t.page.evaluate("document.documentElement.scrollWidth") == 683
    first, second, *others = read_csv(path)
    assert (first["status"], first["coder"]) == ("checked", f"{MODEL}, edited by hand")
    assert (second["status"], second["characters"], second["note"]) == ("ok", "1MHA; 1FTA", "mine")
    assert [row["evidence"] for row in others] == [row[5] for row in CODED[3:]]
    assert read_csv(tmp_path / "cast.csv") == [{"series": "a", "name": "Howard", "code": "1MHA"}]


def test_a_second_tab_or_another_program_overwrites_nothing(tab, tmp_path):
    with serving(path := coded_csv(tmp_path)) as address:
        (lock := tmp_path / "~$coded.csv").touch()
        one, other = tab(address), tab(address)
        other.select("kitchen").type("1an")
        one.select("painting").type("2jsa")
        assert "changed in another tab" in other.type("i").text("#message")
        assert other.codes == ["1MKA", "2JSA", "1MKA HA"]
        one.page.get_by_text("is open in another program").wait_for()
        path.write_text(path.read_text().replace("review: unsure", "checked"))
        one.click("Keep mine")
        assert one.codes == ["1MKA", "2JSA", "1MKA HA"]
        lock.unlink()
    assert read_csv(path)[0]["characters"] == "1MKA; 2JSA"
    one.page.get_by_text("has stopped").wait_for()
