"""`join`: more of someone already there, fighters from a file, or one typed on the spot."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from passado.encounter_format.document import LARGEST_SHEET, decode, parse_document, read_bytes
from passado.encounter_format.spelling import quoted
from passado.encounters import parse_fighters
from passado.play.session import Session
from passado.play.words import Words, each, kind_of, names, split_reason
from passado.sheets import import_fighters, is_encounter
from passado_core.encounter import Entrant, entering
from passado_events import places, rulings
from passado_events import types as ev
from passado_events.errors import Illegal
from passado_events.text import listed
from passado_projections.state import Fighter, State

Table = dict[str, Any]

_COUNT = re.compile(r"\s[x×]\s?([0-9]{1,4})(?=\s|$)", re.I)
_SIDE = re.compile(r"\sfor\s(?!.*\sfor\s)", re.I)
_HEX = r"[a-z]{1,2}[0-9]{1,3}\b"
_AT = re.compile(
    rf"\sat\s+({_HEX}(?:(?:\s*,\s*|\s+(?!x[0-9])){_HEX})*)(?:\s+facing\s+(\S+)|\s+([ns][ew]?)\b)?", re.I
)
_STAT_BLOCK = re.compile(r":\s*(?=(?:ST|DX|IQ|HT)\b)", re.I)


def join(session: Session, text: str) -> None:
    said, reason = split_reason(text)
    if not said:
        raise Illegal("Say who joins.")
    joined = list(_read(session, said))
    count = sum(isinstance(one, ev.FighterJoined) for one in joined)
    session.submit([ev.RulingMade(by="gm", ruling=rulings.Join(count), reason=reason), *joined])


def _read(session: Session, said: str) -> Iterator[ev.Input]:
    state = session.state
    if re.match(r"\{?\s*\w+\s*=", said):
        return _entering(session, [_inline(said)])
    head, *block = _STAT_BLOCK.split(said, maxsplit=1)
    if at := _AT.search(head):
        rest = ": ".join([head[: at.start()] + head[at.end() :], *block])
        return _standing(_read(session, rest), re.findall(r"\w+", at[1]), at[2] or at[3])
    changes: Table = {}
    if counted := _COUNT.search(head):
        head, changes["count"] = _COUNT.sub("", head, count=1), int(counted[1])
    if _SIDE.search(head) and not _file(session, head):
        head, side = _SIDE.split(head)
        changes["side"] = _side(state, side.strip())
    head = head.strip()
    if block:
        text = "\n".join([head, *block[0].split(";")])
        return _entering(session, _imported(session, text, "The typed fighter", changes))
    if (path := _file(session, head)) is None:
        return _more_of(session, _model(state, head), changes)
    text = decode(read_bytes(path, LARGEST_SHEET), str(path))
    if not is_encounter(text):
        return _entering(session, _imported(session, text, str(path), changes))
    tables = parse_document(text, str(path)).get("fighter")
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise Illegal(f"{path} has no [[fighter]] blocks.")
    return _entering(session, [table | changes for table in tables], path)


def _standing(inputs: Iterator[ev.Input], hexes: list[str], facing: str | None) -> Iterator[ev.Input]:
    """A hex each, as far as they go."""
    for one in inputs:
        if isinstance(one, ev.FighterJoined):
            where = {"hex": hexes.pop(0) if hexes else None, "facing": facing or one.facing}
            one = replace(one, **places.spelled(where))
        yield one
    if hexes:
        raise Illegal(f"That names more hexes than fighters: nobody is left for {listed(hexes)}.")


def _file(session: Session, typed: str) -> Path | None:
    if not session.reads_files:
        return None
    try:
        path = Path(typed.strip("\"' ")).expanduser()
        return path if path.is_file() else None
    except (OSError, RuntimeError):
        return None


def _sides(state: State) -> dict[str, str]:
    return each(state.sides)


def _side(state: State, typed: str) -> str:
    """A slip must not raise a third army, so a new side is written in quotes."""
    if len(typed) > 2 and typed[0] == typed[-1] == '"':
        return typed[1:-1]
    words = Words(typed)
    try:
        side = words.need(_sides(state), "side")
        words.finish()
    except Illegal as error:
        raise Illegal(f"{error} Put a new side's name in double quotes.") from None
    return side


def _inline(said: str) -> Table:
    try:
        table: Table = tomllib.loads(f"it = {said}" if said.startswith("{") else f"it = {{{said}}}")["it"]
    except (ValueError, RecursionError):
        raise Illegal(
            'That is not a TOML table. Quote text, and put commas between keys: name = "Wolf", st = 10'
        ) from None
    return table


def _imported(session: Session, text: str, name: str, changes: Table) -> list[Table]:
    found = import_fighters(text, name)
    if "side" not in changes:
        raise Illegal(f"Say which side: add `for` and {listed(_sides(session.state), 'or')}.")
    for one in found:
        for note in one.notes:
            session.warn(f"note: {one.fighter['name']}: {note}")
    return [one.fighter | changes for one in found]


def _enlisted(session: Session, tables: list[Table], path: Path | None = None) -> tuple[Entrant, ...]:
    state = session.state
    entrants, notes = parse_fighters(
        {"fighter": tables},
        taken=state.fighters.keys(),
        sides=_sides(state),
        house=state.opened.options.house,
        name=str(path or "join"),
        folder=path.parent if path else Path() if session.reads_files else None,
    )
    for note in notes:
        session.warn(f"note: {note}")
    return entrants


def _entering(session: Session, tables: list[Table], path: Path | None = None) -> Iterator[ev.Input]:
    return entering(_enlisted(session, tables, path), session.now.rules.revision)


def _model(state: State, typed: str) -> Fighter:
    """`orc` and `orcs` mean the first of them."""
    everyone = state.fighters.values()
    kinds = {kind_of(one) + ending: one.id for one in reversed(everyone) for ending in ("s", "")}
    for known in (kinds, names(everyone)):
        words = Words(typed)
        if (found := words.take(known)) and not words:
            return state.fighters[found]
    raise Illegal(
        f"{quoted(typed)} is neither a file nor anyone here. "
        f"There can be more of {listed(dict.fromkeys(map(kind_of, everyone)), 'or')}, with x2 for two."
    )


def _more_of(session: Session, model: Fighter, changes: Table) -> Iterator[ev.Input]:
    """Unhurt, with the model's sheet and present orders. The roster is asked only for ids and names."""
    sheet = model.sheet
    table = {"name": kind_of(model), "side": model.side, "st": 10, "dx": 10, "iq": 10, "ht": 10}
    for named in _enlisted(session, [table | changes]):
        twin = replace(sheet, name=named.sheet.name, injury=0, leader=False)
        for event in entering(
            [replace(named, sheet=twin, run_by=model.run_by, dice=model.dice)],
            session.now.rules.revision,
        ):
            if isinstance(event, ev.OrdersGiven) and model.orders:
                orders = model.orders if named.side == model.side else replace(model.orders, target=None)
                event = replace(event, orders=orders, automatic=model.automatic)
            yield event
