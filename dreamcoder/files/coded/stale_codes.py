"""Codes that were made for another report than the one that now stands beside them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from dreamcoder.files.coded.layout_checks import is_empty
from dreamcoder.files.coded.wording import Fate, Wording, words_of
from dreamcoder.messages import listing, log, plural
from dreamcoder.records import OK, REVIEW, Code, CodedDream, Coding, Status
from dreamcoder.scheme.character import Character

#: Stands for a name in the evidence of stale codes that are kept, so that they stay stale.
_WITHHELD = "[name withheld]"
#: With more of its evidence in place than this, a report is surely the row's own.
_FEW_PHRASES = 2
#: The words and the phrases of stale rows' evidence, each under one of those words.
_Lost = dict[str, list[tuple[set[str], frozenset[str]]]]


def without_stale_codes(
    name: str, numbers: Sequence[int], coded: Sequence[CodedDream]
) -> list[CodedDream]:
    """The rows with stale codes set aside, and with no evidence that a report has lost."""
    vocabulary = cache(lambda: {word for row in coded for word in words_of(row.dream.text)})
    fates = [Wording(row.dream.text).fates(_phrases(row)) for row in coded]
    tallies = [Counter(own.values()) for own in fates]
    stale = {i for i, row in enumerate(coded) if _is_stale(row, tallies[i], vocabulary)}
    if len(stale) > max(sum(map(bool, fates)) / 2, 2):  # A sort, so no new name explains a loss.
        stale |= {i for i, tally in enumerate(tallies) if tally.total() > tally[Fate.FOUND]}
    lost = _by_rarest_word({frozenset(fates[index]) for index in stale})
    others = (index for index in range(len(coded)) if lost and index not in stale)
    stale |= {i for i in others if _is_displaced(coded[i], tallies[i], lost)} | _unfounded(coded)
    rows = [
        _set_aside(row, own) if index in stale else _tidied(row, own)
        for index, (row, own) in enumerate(zip(coded, fates, strict=True))
    ]
    _tell(name, numbers, rows)
    return rows


def _phrases(row: CodedDream) -> dict[str, bool]:
    """Each phrase of a row's evidence, and whether it stands for one person who may have a name."""
    if not row.coding:
        return {}
    cast = ((code.own_evidence, code.character) for code in row.coding.characters)
    nameable = {words: _may_have_a_name(who) for words, who in cast}
    phrases = [code.own_evidence for code in row.coding.items]
    return {phrase: nameable.get(phrase, False) for phrase in phrases if phrase}


def _may_have_a_name(who: Character) -> bool:
    """One being, in the form that it began in, and neither a stranger nor known just by a role."""
    return not who.is_group and who.status != "8" and who.identity not in ("O", "E", "S")


def _is_stale(row: CodedDream, tally: Counter[Fate], vocabulary: Callable[[], set[str]]) -> bool:
    """A model's codes must all have their words still. A person may have kept some without."""
    if tally[Fate.GONE] and _is_only_a_models(row):
        return True
    if tally[Fate.FOUND]:
        return bool(tally[Fate.GONE]) and tally.total() > 2 * tally[Fate.FOUND]
    renamed = tally[Fate.NAME] and Wording(row.dream.text).has_name(vocabulary())
    return bool(tally[Fate.GONE] or (tally[Fate.NAME] and not renamed))


def _by_rarest_word(lost: set[frozenset[str]]) -> _Lost:
    """So that a report is tried only with the evidence that it might hold."""
    worded = {own: {word.lower() for word in words_of(" ".join(own))} for own in lost}
    counts, index = Counter(word for words in worded.values() for word in words), defaultdict(list)
    for phrases, words in worded.items():
        index[min(words, key=counts.__getitem__)].append((words, phrases))
    return index


def _is_displaced(row: CodedDream, tally: Counter[Fate], lost: _Lost) -> bool:
    """A row with little evidence fits most reports. A sort shows in its having a stale row's."""
    own, tested = tally[Fate.FOUND], tally or not (row.coding and row.coding.characters)
    # A person's row needs a loss of its own, or it would count again once the others are coded.
    open_to_doubt = _is_only_a_models(row) or (tally[Fate.NAME] and not own)
    if own > _FEW_PHRASES or not (tested and open_to_doubt):
        return False
    has, present = Wording(row.dream.text).has, {word.lower() for word in words_of(row.dream.text)}
    fitting = (phrases for w in present for words, phrases in lost.get(w, ()) if words <= present)
    return any(len(phrases) > own and all(map(has, phrases)) for phrases in fitting)


def _is_only_a_models(row: CodedDream) -> bool:
    return row.is_model_guess and not row.coded_by.edited


def _set_aside(row: CodedDream, fates: dict[str, Fate]) -> CodedDream:
    if not (row.coding and row.coding.items) or _is_only_a_models(row):
        return replace(row, coding=None, status=Status(), stale=True)

    def withheld(code: Code) -> Code:
        named = fates.get(code.evidence or "") is Fate.NAME
        return replace(code, evidence=_WITHHELD, start=None) if named else code

    return replace(row, coding=None, stale=True, held=row.coding.mapped(withheld))


def _tidied(row: CodedDream, fates: dict[str, Fate]) -> CodedDream:
    """A person's own wording of the evidence stays, unless it is a name."""
    erased = {Fate.NAME, Fate.MENDED, Fate.GONE} if row.began_with_a_model else {Fate.NAME}

    def tidied(code: Code) -> Code:
        words, start = code.evidence or "", code.start
        if fates.get(words) in erased:
            return replace(code, evidence=None, start=None, erased=True)
        moved = start is not None and not row.dream.text.startswith(words, start)
        return replace(code, start=None) if moved else code

    if not (row.coding and fates):
        return row
    sound = erased.isdisjoint(fates.values()) and all(c.start is None for c in row.coding.items)
    return row if sound else replace(row, coding=row.coding.mapped(tidied))


def _unfounded(coded: Sequence[CodedDream]) -> set[int]:
    """The rows that have a model's status and no codes, and that nobody found to have none.

    A model that rates its rows rates an empty one too, and one that codes settings gives each a
    setting or NS.
    """
    by_models = [(row.coder, row.coding) for row in coded if row.coding and row.began_with_a_model]
    rating = {coder for coder, coding in by_models if coding.confidence is not None}
    placing = any(coding.codes.get("settings") for _, coding in by_models)

    def is_unfounded(row: CodedDream, coding: Coding) -> bool:
        if coding.confidence is None:
            return bool(by_models) and (not row.coder or row.coder in rating)
        return placing and "settings" in coding.codes and not row.coded_by.edited

    return {
        index
        for index, row in enumerate(coded)
        if row.coding and is_empty(row.coding) and row.state in (OK, REVIEW)
        if is_unfounded(row, row.coding)
    }


def _tell(name: str, numbers: Sequence[int], rows: Sequence[CodedDream]) -> None:
    stale = [(number, row) for number, row in zip(numbers, rows, strict=True) if row.stale]
    if waiting := [number for number, row in stale if not row.held]:
        log.info(
            f"{name}: taken as not coded yet, since the codes or the status were not made for the "
            f"report: {plural(len(waiting), 'row')} ({listing(waiting)}). If the reports were "
            "sorted alone, undo that. Else `annotate --only-uncoded` codes them."
        )
    if held := [number for number, row in stale if row.held]:
        log.warning(
            f"{name}: a person's codes are kept but not counted, since their evidence is "
            f"not in the report: {plural(len(held), 'row')} ({listing(held)}). Put the report "
            "back, or clear the evidence if the codes are right, or clear the codes and the "
            "status to have the row coded again."
        )
