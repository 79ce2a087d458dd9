"""The symbols of the Hall/Van de Castle system, their plain words, and the merged scheme."""

from functools import cache

FULL = "full"
MERGED = "merged"

DREAMER = "D"
UNIDENTIFIED = "Q"

NUMBERS = {
    "1": "individual",
    "2": "group",
    "3": "dead individual",
    "4": "dead group",
    "5": "imaginary individual",
    "6": "imaginary group",
    "7": "original form",
    "8": "changed form",
}
GENDERS = {"M": "male", "F": "female", "J": "joint", "I": "indefinite"}
IDENTITIES = {
    "F": "father",
    "M": "mother",
    "X": "parents",
    "B": "brother",
    "T": "sister",
    "H": "husband",
    "W": "wife",
    "A": "son",
    "D": "daughter",
    "C": "child",
    "I": "infant",
    "Y": "family member",
    "R": "relative",
    "K": "known",
    "P": "prominent",
    "O": "occupational",
    "E": "ethnic",
    "S": "stranger",
    "U": "uncertain",
}
AGES = {"A": "adult", "T": "teenager", "C": "child", "B": "baby"}
NON_HUMANS = {"ANI": "animal", "CZZ": "creature"}
EMOTIONS = {
    "AN": "anger",
    "AP": "apprehension",
    "SD": "sadness",
    "CO": "confusion",
    "HA": "happiness",
}
SIGNS = {">": "one way", "R": "returned", "=": "mutual", "*": "self-directed"}
SELF = "*"
TO_ANOTHER = (">", "R", "=")
NO_SETTING = "NS"

#: The four places of a human's code, under the names that the paper gives them.
CLASSES = {"status": NUMBERS, "gender": GENDERS, "identity": IDENTITIES, "age": AGES}
FAMILY = frozenset("FMXBTHWADCIYR")


def is_character(code: str) -> bool:
    """Whether `code` is a character code in its canonical spelling."""
    if len(code) != 4 or code[0] not in NUMBERS:
        return False
    return code[1:] in NON_HUMANS or (
        code[1] in GENDERS and code[2] in IDENTITIES and code[3] in AGES
    )


@cache
def merge(code: str) -> str:
    """A character, or a party such as `D+1FMA`, in the paper's merged scheme."""
    if "+" in code:
        return "+".join(merge(part) for part in code.split("+"))
    if not is_character(code) or code[1:] in NON_HUMANS:
        return code
    number, gender, identity, age = tuple(code)
    identity = "K" if identity in FAMILY else "S" if identity == "U" else identity
    return number + gender + identity + ("A" if age == "A" else "C")
