"""From a file's bytes to plain tables with tidy keys, within limits."""

import json
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from passado.encounter_format.spelling import plain, quoted
from passado_core.encounter import MOST_FIGHTERS
from passado_events.errors import BadEncounter
from passado_events.text import encoding_of

MEGABYTE = 2**20
LARGEST_ENCOUNTER = 2 * MEGABYTE
LARGEST_SHEET = 20 * MEGABYTE
_DEEPEST = 12
_MOST_VALUES = 100_000

_OTHER_KEYS = {
    "armour": "armor", "defence": "defense", "defences": "defense", "defenses": "defense",
    "manoeuvre": "maneuver", "manoeuvres": "maneuvers", "fighters": "fighter", "weapon": "weapons",
    "hit_points": "hp", "basic_speed": "speed", "ss": "snap_shot", "acc": "accuracy",
    "modifier": "modifiers", "resisted": "resisted_by",
    "crushing": "cr", "cutting": "cut", "impaling": "imp",
}  # fmt: skip
# tomllib takes quadratic time over a key of many dotted parts.
_DOTTED = r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.){0,99}+"|'[^'\n]{0,99}+')[ \t]*+"""
_DEEP_KEY = re.compile(f"{_DOTTED}(?:{_DOTTED}){{39}}")  # the first apart, so that `re` can skip to a dot
_FIGHTER_HEADER = re.compile(r"^([ \t]*+\[\[)[ \t]*+fighters?[ \t]*+(?=\]\])", re.I | re.M)
_INNER_HEADER = re.compile(r"^([ \t]*+\[\[?)[ \t]*+fighters?(?=\.)", re.I | re.M)
_WORD_PROCESSOR = str.maketrans(dict.fromkeys("“”„", '"') | dict.fromkeys("\u00a0\u202f\u2009", " "))


def read_bytes(path: str | PathLike[str], limit: int) -> bytes:
    try:
        with open(fspath(path), "rb") as file:  # `open` would take a number for a descriptor
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise BadEncounter(f"{path} cannot be read: {reason}.") from None
    check_size(data, str(path), limit)
    return data


def check_size(data: str | bytes, name: str, limit: int) -> None:
    if len(data) > limit:
        raise BadEncounter(f"{name} is too large: the limit is {limit // MEGABYTE} MB.")


_IMPORT_IT = (
    "`passado import` turns a character into a [[fighter]] block, "
    'or a fighter can start from it with sheet = "...".'
)
_DOCUMENTS = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive, or a Word, Excel or LibreOffice file",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file",
    b"{\\rtf": "rich text (RTF)",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


def decode(data: str | bytes, name: str, notes: list[str] | None = None) -> str:
    """Text with plain line ends, from UTF-8, UTF-16, UTF-32 or, with a note, Windows-1252."""
    _refuse_documents(data, name)
    if isinstance(data, bytes):
        encoding = encoding_of(data)
        try:
            data = data.decode(encoding)
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise BadEncounter(
                f"{name}, line {line}: this is not UTF-8 or UTF-16 text. Save it as UTF-8."
            ) from None
        if encoding == "cp1252" and notes is not None:
            notes.append(
                f"{name} is not UTF-8 and was read as Windows-1252. If a name looks wrong, save it as UTF-8."
            )
    if "\0" in data:
        raise BadEncounter(f"{name} is not text: it holds a NUL character.")
    return _unfenced(data.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a"))


def _refuse_documents(data: str | bytes, name: str) -> None:
    start = data[:8] if isinstance(data, bytes) else data[:8].encode("latin-1", "replace")
    for mark, what in _DOCUMENTS.items():
        if start.startswith(mark):
            raise BadEncounter(
                f"{name} is {what}, and not plain text. Copy the text out of it, and use that."
            )


def _unfenced(text: str) -> str:
    """Without the code fence that a chat or forum puts around it. Lines keep their numbers."""
    fence = re.match(r"(\s*+)```[\w ]*+(?=\n)", text)
    return fence[1] + text[fence.end() :].rstrip().removesuffix("```") if fence else text


def parse_json(text: str, name: str, *, unique_keys: bool = True) -> Any:
    def table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        result: dict[str, Any] = {}
        for key, value in pairs:
            if key in result:
                raise BadEncounter(f"{name}: the key {quoted(key)} is given twice in one table.")
            result[key] = value
        return result

    # Counted before parsing, which would take seconds. A real sheet has a few thousand.
    if text.count("[") + text.count("{") > 5 * _MOST_VALUES:
        raise BadEncounter(f"{name} is too large: the limit is {_MOST_VALUES:,} entries.")
    try:
        return json.loads(text, object_pairs_hook=table if unique_keys else None)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise BadEncounter(f"{name}, {where}: this is not valid JSON: {error.msg}.") from None
    except RecursionError:
        raise BadEncounter(f"{name} is nested too deeply.") from None
    except ValueError:
        raise BadEncounter(f"{name} holds a number that is too long.") from None


def _parse_toml(text: str, name: str) -> Any:
    if _DEEP_KEY.search(text):
        raise BadEncounter(f"{name} is nested too deeply.")
    # [[Fighter]] and [[fighter]] would be two lists, and the order between them lost.
    text, fighters = _FIGHTER_HEADER.subn(r"\1fighter", text)
    text = _INNER_HEADER.sub(r"\1fighter", text)
    if fighters > MOST_FIGHTERS:
        raise BadEncounter(f"{name} has {fighters:,} fighters: the limit is {MOST_FIGHTERS:,}.")
    if sum(map(text.count, ",.[\n")) > 2 * _MOST_VALUES or text.count("=") > _MOST_VALUES:
        raise BadEncounter(f"{name} is too large: the limit is {_MOST_VALUES:,} values.")
    try:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            retyped = re.sub("(?<=[=+] )[–−](?=[0-9])", "-", text.translate(_WORD_PROCESSOR))
            if retyped == text:
                raise
            return tomllib.loads(retyped)
    except tomllib.TOMLDecodeError as error:
        raise BadEncounter(_toml_fault(str(error), text, name)) from None
    except RecursionError:
        raise BadEncounter(f"{name} is nested too deeply.") from None
    except ValueError:
        raise BadEncounter(f"{name} holds a number that is too long.") from None


def _toml_fault(message: str, text: str, name: str) -> str:
    found = re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", message, re.S)
    if not found:
        return f"{name}: this is not valid TOML: {message[:200]}."
    reason, number, column = found[1][:200], int(found[2]), int(found[3])
    line = text.split("\n")[number - 1]
    hint = ""
    if reason.startswith("Expected '='"):
        hint = ' Write key = value, and put a key with a space or slash in quotes: "Axe/Mace" = 13.'
    elif reason.startswith("Invalid value"):
        hint = " Put text in straight double quotes, and write true and false in lower case."
    elif reason.startswith(("Cannot overwrite", "Cannot declare", "Duplicate")):
        hint = " A key is given twice. Each fighter starts with [[fighter]], in double brackets."
    elif line.count("{") > line.count("}"):
        hint = " A table in braces must stay on one line."
    shown = line[max(0, column - 80) : column + 40].strip()
    return f"{name}, line {number}: this is not valid TOML: {reason}.{hint}\n    {shown}"


def _tidy_key(key: str) -> str:
    tidy = re.sub(r"[ -]+", "_", plain(key[:200]).lower())
    return _OTHER_KEYS.get(tidy, tidy)


def _defines_spells(value: object) -> bool:
    """As [[spell]] blocks do, and the `spells` of a lone fighter's table do not."""
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, Mapping) and "name" in first and "level" not in first


class _Tidier:
    """Copies a document, so that nothing later meets odd keys, odd text or great depth."""

    def __init__(self, name: str) -> None:
        self.name, self.values = name, 0

    def fault(self, path: tuple[str | int, ...], problem: str) -> BadEncounter:
        where = "".join(f" {step + 1}" if isinstance(step, int) else f", {step[:40]}" for step in path[:5])
        return BadEncounter(f"{self.name}{where}: {problem}")

    def copy(self, value: Any, path: tuple[str | int, ...] = ()) -> Any:
        self.values += 1
        if self.values > _MOST_VALUES:
            raise BadEncounter(f"{self.name} is too large: the limit is {_MOST_VALUES:,} values.")
        if len(path) > _DEEPEST:
            raise self.fault(path, "this is nested too deeply.")
        if isinstance(value, str):
            if re.search("[\0\ud800-\udfff]", value):
                raise self.fault(path, "text may not hold a NUL or a lone surrogate.")
            return unicodedata.normalize("NFC", value.strip()) if len(value) < 5_000 else value
        if isinstance(value, int) and abs(value) >= 2**53:
            raise self.fault(path, "this number is too large.")
        if isinstance(value, list | tuple):
            return [self.copy(item, (*path, index)) for index, item in enumerate(value)]
        return self.table(value, path) if isinstance(value, Mapping) else value

    def table(self, table: Mapping[Any, Any], path: tuple[str | int, ...]) -> dict[str, Any]:
        result: dict[str, Any] = {}
        for typed, value in table.items():
            key = self.copy(str(typed), path)
            key = key if path[-1:] in (("skills",), ("spells",)) else _tidy_key(key)
            if not path and key in ("spell", "spells") and _defines_spells(value):
                key, value = "spell", [value] if isinstance(value, Mapping) else value
            key = "weapon" if key == "weapons" and path[-1:] == ("when",) else key
            value = [value] if key == "house" and isinstance(value, Mapping) else value  # [rules.house]
            if key in result:
                raise self.fault(path, f"{quoted(key)} is given twice, once as {quoted(typed)}.")
            if value is not None:
                result[key] = self.copy(value, (*path, key))
        return result


def parse_document(
    source: str | bytes | Mapping[str, Any], name: str, notes: list[str] | None = None
) -> dict[str, Any]:
    """Keys come out in lower case with underscores, but for the names of skills and spells."""
    value: Any = source
    if isinstance(source, str | bytes):
        check_size(source, name, LARGEST_ENCOUNTER)
        text = decode(source, name, notes)
        if is_xml(text):
            raise BadEncounter(f"{name} is XML, not an encounter. {_IMPORT_IT}")
        value = parse_json(text, name) if is_json(text) else _parse_toml(text, name)
    if not isinstance(value, Mapping):
        raise BadEncounter(f"{name} must be a table of keys and values, not {quoted(value)}.")
    if is_gcs(value) or is_foundry(value):
        what = "a Foundry actor" if is_foundry(value) else "a GCS sheet"
        raise BadEncounter(f"{name} is {what}, not an encounter. {_IMPORT_IT}")
    document = _Tidier(name).table(value, ())
    if isinstance(document.get("fighter"), dict):
        document["fighter"] = [document["fighter"]]
    return document


def is_json(text: str) -> bool:
    return re.match(r"\s*+(?://.*\s*+)?+(?:\{|\[\s*+(?:[{\]]|\[\s*+[\[{\]]))", text) is not None


def is_xml(text: str) -> bool:
    return re.match(r"\s*+<(?:\?xml|!DOCTYPE|!--|gca5|character|template|root)", text) is not None


def is_foundry(value: Mapping[str, Any]) -> bool:
    return "type" in value and any(isinstance(value.get(key), Mapping) for key in ("system", "data"))


def is_gcs(value: Mapping[str, Any]) -> bool:
    return "version" in value and any(key in value for key in ("profile", "attributes", "type", "rows", "id"))


def read_document(path: str | PathLike[str]) -> dict[str, Any]:
    """The file as tables and lists, unchecked. `parse_encounter` takes it, changed or not."""
    return parse_document(read_bytes(Path(path), LARGEST_ENCOUNTER), str(path))
