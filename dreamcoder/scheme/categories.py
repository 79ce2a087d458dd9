"""The categories that a dream is coded for. The rest of the program loops over `CATEGORIES`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

from dreamcoder.scheme import codes

Words = Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Category:
    """`name` is its column, and `noun` what one code of it is called.

    A symbol is one choice from each of `classes`, in order, or else one of `other_symbols`.
    `parties` is 1 where a code befalls someone, and 2 where someone does it to someone.
    `letters` may be typed beside the symbol, as in `A7>`. `example` is a cell as it is written.
    `uncounted` symbols are passed over where they are typed. `verbs` say each subclass in a
    sentence, after who does it or who it befalls.
    """

    name: str
    noun: str
    example: str
    classes: Mapping[str, Words] = field(default_factory=dict)
    parties: int = 0
    letters: str = ""
    other_symbols: Words = field(default_factory=dict)
    uncounted: tuple[str, ...] = ()
    verbs: Words = field(default_factory=dict)

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")

    @cached_property
    def symbols(self) -> Words:
        """Every symbol with its plain words. With no classes, the one symbol is empty."""
        choices = product(*(words.items() for words in self.classes.values()))
        spelt = {"".join(s for s, _ in c): ", ".join(w for _, w in c) or self.noun for c in choices}
        return {**spelt, **self.other_symbols}


def _numbered(words: str) -> Words:
    return {str(number): word for number, word in enumerate(words.split(", "), 1)}


def _interaction(name: str, example: str, subclasses: str, verbs: str) -> Category:
    classes = {"subclass": _numbered(subclasses), "sign": codes.SIGNS}
    return Category(name, name, example, classes, 2, name[0].upper(), verbs=_numbered(verbs))


CHARACTERS = Category(
    "characters",
    "character",
    "1FMA; 2JSA; 1ANI",
    codes.CLASSES,
    other_symbols={
        number + kind: f"{status}, {word}"
        for number, status in codes.NUMBERS.items()
        for kind, word in codes.NON_HUMANS.items()
    },
)
EMOTIONS = Category("emotions", "emotion", "D AP; 1MKA AN", {"emotion": codes.EMOTIONS}, 1)

#: In the order of their columns.
CATEGORIES = {
    category.name: category
    for category in (
        CHARACTERS,
        EMOTIONS,
        _interaction(
            "aggression",
            "1MBA 7> D; D 7R 1MBA; D+1FKA 2= 2JSA; D 1*",
            "hostile feeling, hostile words, rejection or coercion, accusation or threat, "
            "theft or destruction, chase or confinement, attack, killing",
            "feels hostile to, speaks harshly to, rejects or coerces, accuses or threatens, "
            "takes or destroys something of, chases, attacks, kills",
        ),
        _interaction(
            "friendliness",
            "1FMA 4> D; D 2= 1MKA",
            "friendly feeling, friendly words, gift or loan, help, invitation or visit, "
            "friendly touch, marriage or love",
            "feels friendly to, speaks kindly to, gives something to, helps, invites or visits, "
            "gives a friendly touch to, loves or marries",
        ),
        _interaction(
            "sexuality",
            "D 3= 1MKA",
            "sexual thoughts, overture, kiss, fondling, intercourse",
            "is attracted to, makes advances to, kisses, fondles, has sex with",
        ),
        Category(
            "misfortune",
            "misfortune",
            "D 1; 1FMA 5",
            {
                "subclass": _numbered(
                    "obstacle, fall, threat from the surroundings, accident or loss, "
                    "injury or illness, death"
                )
            },
            parties=1,
            letters="M",
            verbs=_numbered(
                "meets an obstacle, falls or nearly falls, is in danger from the surroundings, "
                "has an accident or a loss, is hurt or ill, dies"
            ),
        ),
        Category(
            "good_fortune",
            "good fortune",
            "D; 1MKA",
            parties=1,
            letters="GF",
            verbs={"": "has good fortune"},
        ),
        Category("success", "success", "D; 1MKA", parties=1, letters="SU", verbs={"": "succeeds"}),
        Category("failure", "failure", "D; 1MKA", parties=1, letters="FL", verbs={"": "fails"}),
        Category(
            "settings",
            "setting",
            "IF; OU",
            {
                "place": {"I": "indoors", "O": "outdoors", "A": "indoors or outdoors"},
                "familiarity": {
                    "F": "familiar",
                    "D": "distorted",
                    "G": "geographical",
                    "U": "unfamiliar",
                    "Q": "not known to be familiar",
                },
            },
            other_symbols={codes.NO_SETTING: "no setting"},
        ),
        Category(
            "body_parts",
            "body part",
            "BH; BE",
            {
                "part": {
                    "BH": "head",
                    "BE": "extremity",
                    "BT": "torso",
                    "BA": "anatomy",
                    "BS": "sex organ",
                }
            },
            # The system's other objects.
            uncounted=tuple("AR AV AE AI AD AB AM HH FO IT IW IR TR ST RG NA CL CM MO MS".split()),
        ),
    )
}
#: The categories that have `event_evidence`, where characters and emotions have `evidence`.
EVENTS = {name: c for name, c in CATEGORIES.items() if c not in (CHARACTERS, EMOTIONS)}
