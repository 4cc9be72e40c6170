"""Fighters as a file would give them, for tests of the readers."""

import pytest

from passado.encounters import parse_encounter
from passado_events.errors import BadEncounter


def entry(**changes):
    return {"name": "Brann", "side": "Wardens", "st": 12, "dx": 12, "iq": 10, "ht": 11} | changes


def encounter(**changes):
    return parse_encounter({"fighter": [entry(**changes)]}, name="ford.toml")


def sheet(**changes):
    return encounter(**changes).fighters[0].sheet


def refusal(read, *arguments, **keywords):
    with pytest.raises(BadEncounter) as refused:
        read(*arguments, **keywords)
    return str(refused.value)


def damage(weapon):
    return [(mode.dice, mode.adds, mode.type) for mode in weapon.modes]


def skills(sheet):
    return {skill.name: skill.level for skill in sheet.skills}


def armor(sheet):
    return {piece.part: (piece.cr, piece.cut, piece.imp) for piece in sheet.armor}


def noted(notes, *words):
    return any(all(word in note for word in words) for note in notes)
