"""Which codes of two codings of one dream most likely stand for the same thing."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from dreamcoder.scheme.character import Character
from dreamcoder.scheme.codes import merge

T = TypeVar("T")


def character_likeness(first: str, second: str) -> int:
    """Higher for more shared classes; 0 where they can hardly be one character."""
    one, other = Character.of(first), Character.of(second)
    if one.contradicts(other) or one.is_human != other.is_human:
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
