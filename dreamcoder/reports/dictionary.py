"""What each column of a table of counts or of statistics means."""

from collections.abc import Iterator, Sequence

from dreamcoder.files.formats.variable import Variable
from dreamcoder.scheme import codes
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS, Category
from dreamcoder.statistics.measures import FREQUENCIES, INDICATORS, PER_DREAM, Measure

STATES = {
    "ok": "not checked by a person",
    "review": "a model's codes that are marked for review",
    "checked": "checked by a person",
}
_SCHEMES = {codes.FULL: "all identities and ages", codes.MERGED: "fewer identities and ages"}
_OWN = [
    Variable("series", "Series or group"),
    Variable("id", "Dream report"),
    Variable("dreamer", "Dreamer"),
    Variable("group", "Group in the analysis", nominal=True),
    Variable("status", "How far the codes were checked", STATES, nominal=True),
    Variable("coder", "Who or which model gave the codes", nominal=True),
    Variable("confidence", "The model's confidence in its codes, from 0 to 1"),
    Variable("scheme", "Coding scheme", _SCHEMES, nominal=True),
    Variable("dreams", "Number of dream reports"),
    Variable("words", "Number of words"),
    Variable("indicator", "Key of the indicator"),
    Variable("group_label", "The group as a reader would name it"),
    Variable("numerator", "What the indicator counts"),
    Variable("denominator", "What it is counted out of"),
    Variable("label", "Name of the indicator"),
    Variable("value", "Numerator divided by denominator"),
    Variable("value_low", "Value: lower end of the 95% interval"),
    Variable("value_high", "Value: upper end of the 95% interval"),
    Variable("names_low", "Lowest value that the unexplained names allow"),
    Variable("names_high", "Highest value that the unexplained names allow"),
    Variable("uncorrected_value", "Value before the audit's correction"),
    Variable("resampled", "What the intervals take to be independent", nominal=True),
]
_REFERENCES = {
    "male": "Male norms",
    "female": "Female norms",
    "against": "Reference group",
    "trend": "Trend",
}
_COMPARED = {
    "value": "value",
    "from": "first time",
    "to": "last time",
    "start": "fitted value at the first time",
    "end": "fitted value at the last time",
    "h": "Cohen's h",
    "ratio": "ratio of the rates",
    "low": "lower end of the 95% interval of h or the ratio",
    "high": "upper end of the 95% interval of h or the ratio",
    "p_resampled": "p, allowing for clustering",
    "p_holm": "p with Holm's correction",
    "p_bh": "p with Benjamini and Hochberg's correction",
    "verdict": "verdict on the model's error",
    "finding": "verdict in plain words",
    "error_low": "lowest effect that the model's error could give",
    "error_high": "highest effect that the model's error could give",
    "compared": "the group's value as it was compared",
    "compared_with": "the reference's value as it was compared",
    "note": "note",
    "z": "customary z",
    "p": "customary p, taking codes to be independent",
}


def described(header: Sequence[str]) -> list[Variable]:
    """For the statistics, or the table of --per. Any other column is labelled with its name."""
    counted = [variable for variable, _, _ in count_variables()]
    totals = [Variable(name, f"Number of {c.label}") for name, c in CATEGORIES.items()]
    compared = [
        Variable(f"{name}_{part}", f"{reference}: {words}", nominal=part in ("verdict", "finding"))
        for name, reference in _REFERENCES.items()
        for part, words in _COMPARED.items()
    ]
    known = {variable.name: variable for variable in (*counted, *totals, *compared, *_OWN)}
    return [known.get(name) or Variable(name, name) for name in header]


def count_variables() -> Iterator[tuple[Variable, Measure, bool]]:
    """Each count of a dream, with its measure and whether it is that measure's denominator."""
    for m in PER_DREAM:
        label = f"Number of codes of {CATEGORIES[m.needs[0]].label}"
        yield Variable(f"{m.needs[0]}_n", label), m, False
    for m in INDICATORS:
        yield Variable(f"{m.key}_n", f"{m.label}: numerator"), m, False
        yield Variable(f"{m.key}_of", f"{m.label}: denominator"), m, True
    for m in FREQUENCIES:
        kind = m.key.partition(":")[0].replace("_", " ")
        yield Variable(m.key.replace(":", "_"), f"Number of codes ({kind}): {m.label}"), m, False


def code_variable(category: Category) -> Variable:
    """The column that has a category's codes as they are written."""
    label = f"Codes of {category.label}, parted by semicolons, as in {category.example}"
    if category.parties:
        label += ". D is the dreamer, Q someone unidentified, and + joins a party"
    values = {
        f"{name} {symbol}": word
        for name, words in category.classes.items()
        for symbol, word in words.items()
        if word
    }
    others = codes.NON_HUMANS if category is CHARACTERS else category.other_symbols
    return Variable(category.name, label, {**values, **others})
