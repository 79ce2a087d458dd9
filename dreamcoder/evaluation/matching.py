"""Finding each human-coded dream's partner in another table."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.blinding import is_blind, unblinded
from dreamcoder.messages import listing, log, plural
from dreamcoder.records import SKIPPED, CodedDream, Coding, Dream
from dreamcoder.scheme.categories import CHARACTERS, EMOTIONS
from dreamcoder.scheme.codes import FULL, MERGED
from dreamcoder.text.letters import fingerprint

_SAME_REPORT = 0.6
Rows = Sequence[CodedDream]


@dataclass(frozen=True)
class Pair:
    """One dream with two codings. `answered` is false where the prediction was skipped."""

    dream: Dream
    gold: Coding
    predicted: Coding
    answered: bool = True


def make_pairs(gold: Rows, predicted: Rows) -> list[Pair]:
    """A report that was skipped, or whose answer was unusable, counts as an empty prediction.

    It is empty in the categories and the scheme of the other predictions. A blind sample's row
    takes its partner's series and id.
    """
    made = [row.coding for row in predicted if row.coding]
    names = [name for coding in made for name in coding.codes] or [CHARACTERS.name, EMOTIONS.name]
    merged = any(coding.scheme == MERGED for coding in made)
    empty = Coding(dict.fromkeys(names, ()), MERGED if merged else FULL)
    return [
        Pair((b if is_blind(a.dream) else a).dream, a.coding, b.coding or empty, bool(b.coding))
        for a, b in zip(gold, predicted, strict=True)
        if a.coding
    ]


def make_pair(gold: CodedDream, predicted: CodedDream) -> Pair:
    return make_pairs([gold], [predicted])[0]


def partners(
    everything: Rows, gold: Rows, others: Rows
) -> tuple[dict[int, CodedDream], dict[str, list[str]]]:
    """The partner of each place in `gold` that has one, and the names of the rows with none.

    `gold` is the part of `everything` that is scored. All rows are matched, so that the partner
    of a row that was left out is not mistaken for a stray.
    """
    places = match(everything, others)
    partner = {id(everything[i].dream): others[j] for i, j in places.items()}
    found = {
        place: other
        for place, row in enumerate(gold)
        if (other := partner.get(id(row.dream))) and (other.coding or other.state == SKIPPED)
    }
    if not found:
        raise DreamcoderError(
            "No coded row of the one file matches a row of the other. Both need the reports' "
            "text, or the same series and ids (--series-column, --id-column)."
        )
    taken = set(places.values())
    lone = {
        "gold": [row for place, row in enumerate(gold) if place not in found],
        "predictions": [row for j, row in enumerate(others) if j not in taken and row.coding],
    }
    names = {side: [f"{r.dream.series} {r.dream.id}" for r in rows] for side, rows in lone.items()}
    for side, rows in names.items():
        if rows:
            count = plural(len(rows), "row")
            log.info(f"No partner, so not scored: {count} of the {side} ({listing(rows)}).")
    return found, names


def match(gold: Rows, others: Rows) -> dict[int, int]:
    """The place in `others` of each gold row that has a partner.

    Series and id decide where they are unique and the reports don't contradict them. Default
    series and ids only say where a row stood in its file, so there the text decides. The key of
    a blind sample's row stands for its series and id.
    """
    gold, others = unblinded(gold, others), unblinded(others, gold)
    sides = [row.dream for row in gold], [row.dream for row in others]
    texts = [[d.text.strip() and fingerprint(d.text) for d in side] for side in sides]
    # A file's name says nothing of the dreamer, and Excel drops the zeros of an id in a CSV file.
    one_series = any(dream.named_after_file for side in sides for dream in side)
    names = [
        [("" if one_series else d.series.casefold().lstrip("0"), d.id.lstrip("0")) for d in side]
        for side in sides
    ]
    times = [Counter(side) for side in names]

    def named_alike(i: int, j: int) -> bool:
        first, second = sides[0][i], sides[1][j]
        repeated = times[0][names[0][i]] > 1 or times[1][names[1][j]] > 1
        if first.numbered or second.numbered or not first.id or repeated:
            return False
        words = first.text.lower().split()[:300], second.text.lower().split()[:300]
        return not all(words) or SequenceMatcher(None, *words, False).ratio() >= _SAME_REPORT

    def pair_by(key: Callable[[int, int], Hashable], fits: Callable[[int, int], bool]) -> None:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for j in sorted(set(range(len(others))) - set(matched.values())):
            waiting[key(1, j)].append(j)
        for i in range(len(gold)):
            queue = waiting.get(wanted := key(0, i))
            if i not in matched and wanted and queue and fits(i, queue[0]):
                matched[i] = queue.popleft()

    matched: dict[int, int] = {}
    pair_by(lambda side, i: texts[side][i] and (names[side][i], texts[side][i]), lambda *_: True)
    pair_by(lambda side, i: texts[side][i] and (names[side][i][0], texts[side][i]), lambda *_: True)
    pair_by(lambda side, i: texts[side][i], lambda *_: True)
    pair_by(lambda side, i: names[side][i], named_alike)
    return dict(sorted(matched.items()))
