"""Statistics as journals print them."""

#: The classes whose frequencies are shown.
CLASSES = {
    "status": "Status",
    "gender": "Gender",
    "identity": "Identity",
    "age": "Age",
    "kind": "Not human",
    "emotion_dreamer": "Dreamer's emotions",
    "emotion_others": "Others' emotions",
}


def signed(value: float) -> str:
    return f"{value:+.2f}".replace("-", "\N{MINUS SIGN}") if round(value, 2) else "0.00"


def ratio(value: float) -> str:
    return f"{value:.2f}" if value < 100 else ">100"


def times(value: float) -> str:
    return f"\N{MULTIPLICATION SIGN}{ratio(value)}"


def p_value(value: float | None) -> str:
    if value is None:
        return "-"
    return "<.001" if value < 0.001 else f"{value:.3f}".removeprefix("0")
