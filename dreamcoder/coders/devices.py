"""Where a model runs."""


def nearest_device(name: str) -> str:
    """The default backend's device for one of torch's. It has none for an Apple GPU."""
    return name if name == "auto" or name.startswith("cuda") else "cpu"
