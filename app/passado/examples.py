"""The example encounters, which are installed with the package."""

from importlib.resources import files


def texts() -> dict[str, str]:
    """Each one's TOML, by name."""
    found = sorted(files("passado_examples").iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(".toml"): file.read_text("utf-8")
        for file in found
        if file.name.endswith(".toml")
    }
