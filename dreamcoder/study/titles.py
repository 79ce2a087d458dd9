"""What a reader would call each group: "1912-1959", where the user typed 'year<1960'."""

from collections.abc import Sequence

from dreamcoder.errors import DreamcoderError
from dreamcoder.messages import listing
from dreamcoder.study.choice import Condition
from dreamcoder.study.corpus import PERIODS, Corpus
from dreamcoder.study.grouping import REST, Group
from dreamcoder.study.words import Words
from dreamcoder.text.letters import natural_key

_SIGNS = {"=": "", "!=": "not ", "<": "under ", "<=": "up to ", ">": "over ", ">=": "from "}


def give_titles(
    corpus: Corpus, groups: list[Group], others: list[Group], words: Words | None
) -> None:
    """`others` are the references that are no group. The user's labels come before all else."""
    choice = corpus.choice
    # A condition can name those whom it leaves out.
    where = [c for text in choice.where if (c := Condition.read(text, "--where")).sign != "!="]
    series = {corpus.rows[i].dream.series for g in (*groups, *others) for i in g.pool or g.members}
    own = [f"reports with {words.briefly}"] if words and len(groups) == 1 else []
    for group in groups:
        parts = _described(corpus, group, where) + own
        # Where all are of one series, its name tells nothing apart.
        goes_unsaid = parts and others and series == {group.name}
        group.title = ", ".join([group.name] * (not goes_unsaid) + parts)
        if len(groups) == 1 and list(group.keys) == ["scheme"]:  # The way to pool all series.
            group.title = ", ".join(parts) or "all dreams"
    for other in others:
        if other.name == REST:
            other.title = "the other reports" if words else REST
        elif other.name.casefold() in map(str.casefold, series):
            other.title = other.name
        else:
            condition = Condition.read(other.name, "--against")
            other.title = ", ".join(_described(corpus, other, [condition])) or other.name
    _label([*groups, *others], choice.label)


def _described(corpus: Corpus, group: Group, conditions: Sequence[Condition]) -> list[str]:
    rows, said = [corpus.rows[i] for i in group.pool or group.members], dict[str, list[str]]()
    for column, sign, value in conditions:
        name, cells = corpus.read(column, "--where", rows)
        known = sorted({cell for cell in cells if cell}, key=natural_key)
        if name in group.keys or not known:
            continue
        if name.rpartition(":")[2].lower() in PERIODS and sign not in ("=", "!="):
            between = " to " if "-" in known[0] else "-"
            said[""] = [between.join(dict.fromkeys([known[0], known[-1]]))]
        else:
            own = said.setdefault("" if name in PERIODS and sign == "=" else name, [])
            own.append("or " * (bool(own) and sign == "=") + _SIGNS[sign] + value)
    return [" ".join([name, *own]).strip() for name, own in said.items()]


def _label(groups: list[Group], labels: Sequence[str]) -> None:
    known = [(group, {group.name.casefold(), group.title.casefold()}) for group in groups]
    for label in labels:
        old, _, new = map(str.strip, label.rpartition("="))
        old = REST if old.casefold() == "rest" and any(g.name == REST for g in groups) else old
        if not new or not (meant := [group for group, names in known if old.casefold() in names]):
            titles = listing(dict.fromkeys(group.title for group in groups))
            raise DreamcoderError(
                f"--label takes OLD=NEW, not '{label}'. The groups are: {titles}."
            )
        for group in meant:
            group.title = new
