"""Codes that were made for another report than the one that now stands beside them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from dreamcoder.files.coded.rewording import Fate, Reports, Wording
from dreamcoder.messages import listing, log, plural
from dreamcoder.records import OK, REVIEW, Code, CodedDream, Coding, Status
from dreamcoder.scheme.categories import CHARACTERS

#: Stands for a name in the evidence of stale codes that are kept, so that they stay stale.
_WITHHELD = "[name withheld]"
#: With more of its evidence in place than this, a report is surely the row's own.
_FEW_PHRASES = 2


def without_stale_codes(
    name: str, numbers: Sequence[int], coded: Sequence[CodedDream]
) -> list[CodedDream]:
    """The rows with stale codes set aside, and with no evidence that a report has lost."""
    reports = Reports([row.dream.text for row in coded])
    fates = [_fates(row, reports) for row in coded]
    tallies = [Counter(own.values()) for own in fates]
    stale = {i for i, row in enumerate(coded) if _is_stale(row, tallies[i], reports)}
    if len(stale) > max(sum(map(bool, fates)) / 2, 2):  # A sort, so no new name explains a loss.
        stale |= {i for i, tally in enumerate(tallies) if tally.total() > tally[Fate.FOUND]}
    stale |= _displaced(coded, tallies, [list(fates[index]) for index in stale]) | _unfounded(coded)
    rows = [
        _set_aside(row, own) if index in stale else _tidied(row, own)
        for index, (row, own) in enumerate(zip(coded, fates, strict=True))
    ]
    _tell(name, numbers, rows)
    return rows


def _fates(row: CodedDream, reports: Reports) -> dict[str, Fate]:
    """What has become of each phrase of a row's evidence."""
    phrases = {
        words: category == CHARACTERS.name
        and code.symbol[0] in "1357"
        and code.symbol[2] not in "OES"
        for category, codes in reversed([*(row.coding.codes if row.coding else {}).items()])
        for code in codes
        if (words := code.evidence) and not code.inherited
    }
    return reports.fates(row.dream.text, phrases) if phrases else {}


def _is_stale(row: CodedDream, tally: Counter[Fate], reports: Reports) -> bool:
    """A model's codes must all have their words still. A person may have kept some without."""
    if tally[Fate.GONE] and _is_only_a_models(row):
        return True
    if tally[Fate.FOUND]:
        return bool(tally[Fate.GONE]) and tally.total() > 2 * tally[Fate.FOUND]
    return bool(tally[Fate.GONE] or (tally[Fate.NAME] and not reports.has_name(row.dream.text)))


def _displaced(
    coded: Sequence[CodedDream], tallies: Sequence[Counter[Fate]], lost: Sequence[list[str]]
) -> set[int]:
    """A row with little evidence fits most reports. A sort shows in its having a stale row's."""
    found = set()
    for index, row in enumerate(coded if lost else ()):
        own = tallies[index][Fate.FOUND]
        tested = tallies[index] or not (row.coding and row.coding.characters)
        # A person's row needs a loss of its own, or it would count again once the others are coded.
        open_to_doubt = _is_only_a_models(row) or (tallies[index][Fate.NAME] and not own)
        if own <= _FEW_PHRASES and tested and open_to_doubt:
            has = Wording(row.dream.text).has
            if any(len(phrases) > own and all(map(has, phrases)) for phrases in lost):
                found.add(index)
    return found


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

    def is_untidy(code: Code) -> bool:
        words, start = code.evidence or "", code.start
        return fates.get(words) in erased or not (
            start is None or row.dream.text.startswith(words, start)
        )

    def tidied(code: Code) -> Code:
        if fates.get(code.evidence or "") in erased:
            return replace(code, evidence=None, start=None, erased=True)
        return replace(code, start=None) if is_untidy(code) else code

    untidy = row.coding and any(map(is_untidy, row.coding.items))
    return replace(row, coding=row.coding.mapped(tidied)) if row.coding and untidy else row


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
        if row.coding and not row.coding.items and row.state in (OK, REVIEW)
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
