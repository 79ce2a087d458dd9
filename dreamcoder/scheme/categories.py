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
    `verbs` say each subclass in a sentence, after who does it or who it befalls. Only `aimed`
    subclasses take a sign, where there are any. An `optional` category feeds no indicator.
    """

    name: str
    noun: str
    example: str
    classes: Mapping[str, Words] = field(default_factory=dict)
    parties: int = 0
    letters: str = ""
    other_symbols: Words = field(default_factory=dict)
    verbs: Words = field(default_factory=dict)
    aimed: str = ""
    optional: bool = False

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")

    @cached_property
    def symbols(self) -> Words:
        """Every symbol with its plain words. With no classes, the one symbol is empty."""
        choices = product(*(words.items() for words in self.classes.values()))
        spelt = {"".join(s for s, _ in c): ", ".join(w for _, w in c if w) for c in choices}
        if self.aimed:
            spelt = {s: words for s, words in spelt.items() if len(s) == 1 or s[0] in self.aimed}
        return {**{s: words or self.noun for s, words in spelt.items()}, **self.other_symbols}

    def roles(self, symbol: str) -> int:
        """How many parties a code with this symbol has: a receiver goes with a sign."""
        return self.parties if self.parties < 2 else 1 + symbol.endswith(codes.TO_ANOTHER)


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
            "hostile feeling, hostile words, rejection or coercion, "
            "accusation or unarmed threat, theft or destruction, chase or confinement, "
            "attack or armed threat or failed killing, killing",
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
        ),
        Category(
            "activities",
            "activity",
            "D M; 1FMA V> D; D+1FKA P",
            {
                "subclass": {
                    "P": "physical",
                    "M": "moving oneself",
                    "L": "changing place by other means",
                    "V": "verbal",
                    "E": "expressive",
                    "S": "visual",
                    "A": "auditory",
                    "C": "thinking",
                },
                "sign": {"": "", **{sign: codes.SIGNS[sign] for sign in codes.TO_ANOTHER}},
            },
            parties=2,
            verbs={
                "P": "does something physical",
                "M": "moves",
                "L": "travels or is carried",
                "V": "speaks",
                "E": "shows a feeling",
                "S": "sees",
                "A": "hears",
                "C": "thinks",
            },
            aimed="PV",
            optional=True,
        ),
        Category(
            "objects",
            "object",
            "AR; HH",
            {
                "class": {
                    "AR": "home or its rooms",
                    "AV": "building for work or study",
                    "AE": "building for entertainment",
                    "AI": "building of an institution",
                    "AD": "part of a building",
                    "AB": "building material",
                    "AM": "other structure",
                    "HH": "household thing",
                    "FO": "food or drink",
                    "IT": "tool or machine",
                    "IW": "weapon",
                    "IR": "thing for sport or play",
                    "TR": "vehicle",
                    "ST": "street or path",
                    "RG": "region",
                    "NA": "nature",
                    "CL": "clothing",
                    "CM": "means of communication",
                    "MO": "money",
                    "MS": "other object",
                }
            },
            optional=True,
        ),
        Category(
            "modifiers",
            "modifier",
            "S+; I+",
            {
                "class": {
                    "C+": "coloured",
                    "C-": "black, white or grey",
                    "S+": "large",
                    "S-": "small",
                    "A+": "old",
                    "A-": "young or new",
                    "D+": "full",
                    "D-": "empty",
                    "T+": "warm",
                    "T-": "cold",
                    "V+": "fast",
                    "V-": "slow",
                    "L+": "straight",
                    "L-": "crooked",
                    "I+": "intense",
                    "I-": "weak",
                    "E+": "good or beautiful",
                    "E-": "bad or ugly",
                }
            },
            optional=True,
        ),
    )
}
#: The categories that have `event_evidence`, where characters and emotions have `evidence`.
EVENTS = {name: c for name, c in CATEGORIES.items() if c not in (CHARACTERS, EMOTIONS)}
OPTIONAL = [name for name, category in CATEGORIES.items() if category.optional]
MODIFIERS = CATEGORIES["modifiers"]
#: The system counts body parts among the objects, so either may be typed in the other's column.
BODY_PARTS, OBJECTS = THINGS = CATEGORIES["body_parts"], CATEGORIES["objects"]
