"""A fighter's card: what his sheet comes to against a plain frontal blow, before any wound."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from passado_core.dice import SeededDice
from passado_core.encounter import Encounter, Entrant, opening
from passado_core.rules import damage, defense, fighters, weapons
from passado_core.table import Table
from passado_events import types as ev
from passado_events.sheet import Options
from passado_projections.evolve import start
from passado_projections.state import Blow


class Card(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    st: int
    dx: int
    iq: int
    ht: int
    hp: int
    size: int
    move: int
    encumbrance: int
    dr: int
    dodge: int
    parry: int | None
    block: int | None


def lay_out(entrants: Iterable[Entrant], options: Options) -> Table:
    """A table with these fighters on it, unhurt and armed, at which nothing has been rolled."""
    dice = SeededDice(b"")
    unhurt = tuple(replace(entrant, sheet=replace(entrant.sheet, injury=0)) for entrant in entrants)
    opened, *arrivals = opening(
        Encounter(fighters=unhurt, options=options), "", dice.scheme(), by_orders=True
    )
    assert isinstance(opened, ev.FightOpened)
    table = Table(start(opened), dice)
    for arrival in arrivals:
        table.emit(arrival)
    for fighter in table.state.fighters.values():
        weapons.arm(table, fighter)
    return table


def card(entrant: Entrant, options: Options) -> Card:
    state = lay_out([entrant], options).state
    fighter, sheet = state.fighters[entrant.id], entrant.sheet
    blow = Blow(fighter=None, target=fighter.id, location="torso")
    best: dict[str, int] = {}
    for kind, how in defense.plain_defenses(state, blow):
        target = defense.to_defend(state, blow, kind, how).target
        best[kind] = max(target, best.get(kind, target))
    worn = damage.dr_against(damage.armor_at(fighter, "torso"), "cut")
    return Card(
        id=entrant.id,
        name=sheet.name,
        st=sheet.st,
        dx=sheet.dx,
        iq=sheet.iq,
        ht=sheet.ht,
        hp=sheet.hp,
        size=sheet.size,
        move=fighters.move(fighter),
        encumbrance=sheet.encumbrance,
        dr=worn + damage.own_dr("torso", sheet.natural_dr, sheet.toughness),
        dodge=best["dodge"],
        parry=best.get("parry"),
        block=best.get("block"),
    )
