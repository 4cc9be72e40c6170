"""Passado: GURPS Third Edition combat, with every roll logged, explained and checkable.

The names here are the whole Python API. They are imported on first use, which keeps the command quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from passado.campaigns import Campaign, load_campaign, open_campaign
    from passado.encounters import load_encounter, parse_encounter
    from passado.fights import Fight, load_fight, open_fight
    from passado.storage import read_log
    from passado.verifying import verify
    from passado_core.encounter import Encounter
    from passado_core.questions import Option, Parameter, Question
    from passado_events.errors import (
        BadEncounter,
        BadLog,
        Conflict,
        DiceWanted,
        Illegal,
        NewerVersion,
        NotAllowed,
        PassadoError,
        StaleQuestion,
        StoreError,
    )
    from passado_events.records import Receipt
    from passado_replay.log import Log
    from passado_replay.verdict import Verdict

__all__ = [
    "BadEncounter",
    "BadLog",
    "Campaign",
    "Conflict",
    "DiceWanted",
    "Encounter",
    "Fight",
    "Illegal",
    "Log",
    "NewerVersion",
    "NotAllowed",
    "Option",
    "Parameter",
    "PassadoError",
    "Question",
    "Receipt",
    "StaleQuestion",
    "StoreError",
    "Verdict",
    "load_campaign",
    "load_encounter",
    "load_fight",
    "open_campaign",
    "open_fight",
    "parse_encounter",
    "read_log",
    "verify",
]

_HOMES = {
    "passado.campaigns": ("Campaign", "load_campaign", "open_campaign"),
    "passado.encounters": ("load_encounter", "parse_encounter"),
    "passado.fights": ("Fight", "load_fight", "open_fight"),
    "passado.storage": ("read_log",),
    "passado.verifying": ("verify",),
    "passado_core.encounter": ("Encounter",),
    "passado_core.questions": ("Option", "Parameter", "Question"),
    "passado_events.records": ("Receipt",),
    "passado_replay.log": ("Log",),
    "passado_replay.verdict": ("Verdict",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'passado' has no attribute {name!r}")
        home = next((home for home, names in _HOMES.items() if name in names), "passado_events.errors")
        return getattr(import_module(home), name)

    def __dir__() -> list[str]:
        return list(__all__)
