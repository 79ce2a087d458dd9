"""What a character's symbol says."""

from dataclasses import dataclass
from functools import cache

from dreamcoder.scheme import codes

_GENDER_OF = dict.fromkeys("FBHA", "M") | dict.fromkeys("MTWD", "F")


@dataclass(frozen=True, slots=True)
class Character:
    """The classes of a symbol such as `1FMA`.

    An animal or a creature has `ANI` or `CZZ` as its identity, and an empty gender and age.
    """

    status: str
    gender: str
    identity: str
    age: str

    @staticmethod
    @cache
    def of(symbol: str) -> "Character":
        """Each symbol is parsed once, so this is cheap in a loop."""
        status, rest = symbol[0], symbol[1:]
        if rest in codes.NON_HUMANS:
            return Character(status, "", rest, "")
        return Character(status, *rest)

    @property
    def symbol(self) -> str:
        return self.status + self.gender + self.identity + self.age

    @property
    def is_human(self) -> bool:
        return self.identity not in codes.NON_HUMANS

    @property
    def is_group(self) -> bool:
        return self.status in "246"

    @property
    def is_family(self) -> bool:
        return self.identity in codes.FAMILY

    @property
    def is_metamorphosis(self) -> bool:
        """Whether it is the original or the changed form of someone who turns into another."""
        return self.status in "78"

    @property
    def words(self) -> tuple[str, str, str, str]:
        """Status, gender, identity and age in words."""
        identity = codes.NON_HUMANS.get(self.identity) or codes.IDENTITIES[self.identity]
        gender, age = codes.GENDERS.get(self.gender, ""), codes.AGES.get(self.age, "")
        return codes.NUMBERS[self.status], gender, identity, age

    @property
    def impossibility(self) -> str | None:
        """Why nobody can have this symbol, if nobody can."""
        _, _, identity, _ = self.words
        if self.gender != (own := _GENDER_OF.get(self.identity, self.gender)):
            return f"a {identity} is {codes.GENDERS[own]}"
        if self.is_group:
            return f"a {identity} is not a group" if self.identity in "FMHW" else None
        if not self.is_metamorphosis and (self.gender == "J" or self.identity == "X"):
            return f"only a group can be {'joint' if self.gender == 'J' else 'parents'}"
        return None

    def contradicts(self, other: "Character") -> bool:
        """Whether one is a group and the other is not, or one is male and the other female."""
        return self.is_group != other.is_group or {self.gender, other.gender} == {"M", "F"}
