"""How long a text of stat blocks may be. It is checked before their reader is loaded."""

from passado_events.errors import BadEncounter

_LONGEST_TEXT = 200_000
_MOST_LINES = 12_000
_LONGEST_LINE = 4_000


def within_limits(text: str, file: str) -> str:
    """The text, less any blank lines at its end."""
    last = len(text.rstrip())
    text = text[:last] + "".join(text[last:].partition("\n")[:2])
    if len(text) > _LONGEST_TEXT:
        raise too_long(file, f"{_LONGEST_TEXT:,} characters")
    if text.count("\n") > _MOST_LINES:
        raise too_long(file, f"{_MOST_LINES:,} lines")
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > _LONGEST_LINE:
            raise BadEncounter(
                f"{file}, line {number} is too long: the limit is {_LONGEST_LINE:,} characters."
            )
    return text


def too_long(file: str, limit: str) -> BadEncounter:
    return BadEncounter(f"{file} is too long for stat blocks: the limit is {limit}. Import it in parts.")
