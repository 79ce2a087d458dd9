"""Which codes of two codings of one dream most likely stand for the same thing."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from dreamcoder.scheme.codes import is_human, merge

T = TypeVar("T")


def contradict(first: str, second: str) -> bool:
    """Whether one is a group and the other is not, or one is male and the other female."""
    return (first[0] in "246") != (second[0] in "246") or {first[1], second[1]} == {"M", "F"}


def character_likeness(first: str, second: str) -> int:
    """Higher for more shared classes; 0 where they can hardly be one character."""
    if contradict(first, second) or is_human(first) != is_human(second):
        return 0
    pairs = zip(first + merge(first), second + merge(second), strict=True)
    return 1 + sum(a == b for a, b in pairs) + 4 * (first == second)


def emotion_likeness(first: str, second: str) -> int:
    """For codes such as `D AP`: the same emotion counts for more than the same person."""
    (who, emotion), (other_who, other_emotion) = first.split(), second.split()
    return 3 * (emotion == other_emotion) + 2 * (merge(who) == merge(other_who))


def pair_up(
    first: Sequence[T], second: Sequence[T], likeness: Callable[[T, T], int]
) -> dict[int, int]:
    """The place in `second` for each of `first` that has a partner, the most alike first."""
    ranked = sorted(
        (-score, i, j)
        for i, a in enumerate(first)
        for j, b in enumerate(second)
        if (score := likeness(a, b))
    )
    partners: dict[int, int] = {}
    for _, i, j in ranked:
        if i not in partners and j not in partners.values():
            partners[i] = j
    return partners
