"""Users' text: telling its encoding, making it safe to show, and finding what a typed name means."""

import codecs
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from passado_events.errors import Illegal

# Control characters, line breaks, lone surrogates, and the marks that reverse the direction of text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# A terminal's escapes and an old editor's Ctrl-Z, which would make chardet call a short text binary.
_LEFTOVERS = bytes.maketrans(b"\x1a\x1b", b"  ")
_ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "utf-32-le",
    "utf-32-be",
    "cp1252",
)


def encoding_of(data: bytes) -> str:
    """The codec that a file was saved with: one of Unicode's, or cp1252."""
    if b"\0" not in data and data.decode(errors="ignore").encode() == data:
        return "utf-8"  # as most files are. chardet would load 30 MB of language models to say so
    import chardet

    found = chardet.detect(data.translate(_LEFTOVERS), max_bytes=len(data), include_encodings=_ENCODINGS)
    return codecs.lookup(found["encoding"] or "utf-8").name


def printable(text: str) -> str:
    """One line, with anything that could steer a terminal spelled out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found.group())[1:-1], text)


def unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def slug(name: str) -> str:
    """A name in the form of an id, such as ysolde-d-ete. Empty if it has no Latin letter or digit."""
    return re.sub("[^a-z0-9]+", "-", unaccented(name).lower()).strip("-")


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The same for spellings of a name that differ only in case, spacing, apostrophes or accents' coding."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())


def near_miss(word: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, or nothing."""
    from difflib import get_close_matches

    spellings = {name.casefold(): name for name in known}
    close = get_close_matches(word.casefold(), spellings, n=1)
    return f' Did you mean "{spellings[close[0]]}"?' if close else ""


def check_known(given: Iterable[str], known: Collection[str], what: str) -> None:
    for name in given:
        if name not in known:
            raise Illegal(f'"{name}" is not a {what}.{near_miss(str(name), known)} They are {listed(known)}.')


def find(typed: str, names: Mapping[str, str], what: str = "fighter") -> str:
    """The id, in `names` (id to name), that someone typed. An exact match wins, then a unique prefix."""
    if typed in names:
        return typed
    folded, plain = typed.strip().casefold(), slug(typed)
    for found in (
        [key for key, name in names.items() if name.casefold() == folded],
        [key for key, name in names.items() if plain and plain in (key, slug(name))],
        [
            key
            for key, name in names.items()
            if (plain and key.startswith(plain)) or (folded and name.casefold().startswith(folded))
        ],
        [key for key in names if plain and f"-{plain}-" in f"-{key}-"],
    ):
        if len(found) == 1:
            return found[0]
        if found:
            raise Illegal(f'"{typed}" could be {listed(found, "or")}.')
    raise Illegal(
        f'No {what} is called "{typed}".{near_miss(typed, names)} Choose from {listed(names, "or")}.'
    )


def escaped(text: str) -> str:
    """JSON or TOML, with the same meaning and nothing in it that could act on a terminal."""
    return _UNPRINTABLE.sub(lambda found: found[0] if found[0] < " " else f"\\u{ord(found[0]):04x}", text)


def listed(items: Iterable[object], last: str = "and", most: int = 24) -> str:
    """Such as "a, b and c"."""
    words = [str(item) for item in items]
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)
