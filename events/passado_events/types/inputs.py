"""Inputs: what people and orders tell the engine. Every other event follows from these and the dice.

`by` is "gm", "player:<fighter id>", "orders" or "deadline"; a phrase may come from anyone named.
"""

from typing import Literal, final

from msgspec import Struct

from passado_events.hexes import Facing, HexName
from passado_events.options import Options
from passado_events.rulings import Ruling
from passado_events.sheet import (
    UNWORN,
    Amount,
    DiceMode,
    Location,
    Orders,
    Rank,
    RunBy,
    Score,
    Sheet,
    Stakes,
    Wear,
)
from passado_events.terrain import Rows
from passado_events.types.base import Audience, Event

FORMAT = 1
RULES_REVISION = 2  # the newest, which new fights play unless they ask for another

QuestionKind = Literal[
    "begin", "pick", "maneuver", "defense", "press", "edge", "dice", "close", "luck", "upkeep"
]  # fmt: skip
CHOICES: tuple[QuestionKind, ...] = ("pick", "maneuver", "defense", "press", "edge")
"""A fighter's decisions. One who is asked for none of them is run by orders."""


class Seeded(Struct, frozen=True, tag_field="scheme", tag="seeded"):
    seed: str


class Sealed(Struct, frozen=True, tag_field="scheme", tag="sealed"):
    commitment: str
    anchor: str


@final
class Parameters(Struct, frozen=True, omit_defaults=True, kw_only=True, gc=False, cache_hash=True):
    """The details of a choice, as logged. Those that its option does not take are None."""

    spell: str | None = None
    target: str | None = None
    energy: int | None = None
    hp: int | None = None  # of a spell's cost, paid in hit points
    weapon: str | None = None
    mode: int | None = None  # from 1
    location: Location | Literal["random"] | None = None
    bypass: int | None = None
    range: int | None = None
    shots: int | None = None
    guard: Literal["bonus", "double"] | None = None  # what a cautious maneuver gains
    posture: Literal["standing", "kneeling", "lying"] | None = None
    retreat: bool | None = None
    acrobatic: bool | None = None
    # On a map, any maneuver that moves, and a retreat, may say where to. Left out, the rules find a way.
    hex: HexName | None = None
    facing: Facing | None = None
    after: bool | None = None  # the step comes after the deed


class Input(Event, frozen=True, kw_only=True):
    by: str


class FightOpened(Input, tag="fight_opened", frozen=True, kw_only=True):
    audience = Audience.EVERYONE

    format: int
    rules_revision: int
    fight: str
    title: str
    options: Options
    dice: Seeded | Sealed
    surprise: str  # "none", "partial", or the side that is totally surprised
    view: Literal["open", "screened"]
    rulings: bool
    range: Amount
    roster: Score  # how many fighters join before anything is rolled
    host_key: str | None = None  # in a sealed fight, from rules revision 2
    witnessed: Literal["optional", "required"] = "optional"
    stakes: Stakes = "death"
    frontage: Score | None = None  # the most attackers on one foe, where the way is narrow
    map: Rows | None = None
    campaign: str | None = None  # the receipt of the campaign's record that this fight began
    absent: tuple[str, ...] = ()  # who is on that campaign's roster, and not in this fight

    @property
    def campaign_id(self) -> str | None:
        return self.campaign and self.campaign.partition(":")[0]


class FighterJoined(Input, tag="fighter_joined", frozen=True, kw_only=True):
    """The fighter's first `orders_given` always follows."""

    audience = Audience.UNLESS_SCREENED

    fighter: str
    side: str
    run_by: RunBy
    dice: DiceMode
    sheet: Sheet
    rank: Rank = "front"
    hex: HexName | None = None  # on a map
    facing: Facing | None = None
    wear: Wear = UNWORN


class OrdersGiven(Input, tag="orders_given", frozen=True, kw_only=True):
    audience = Audience.ITS_FIGHTER

    fighter: str
    orders: Orders
    automatic: tuple[QuestionKind, ...]  # the questions that the orders answer unasked


class PhraseAdded(Input, tag="phrase_added", frozen=True, kw_only=True):
    audience = Audience.EVERYONE

    phrase: str


class ChoiceMade(Input, tag="choice_made", frozen=True, kw_only=True):
    fighter: str | None
    question: str
    kind: QuestionKind
    option: str
    parameters: Parameters

    @property
    def readers(self) -> Audience:
        if self.kind == "press":
            return Audience.ITS_FIGHTER
        private = self.kind in ("dice", "luck", "upkeep") or self.parameters.spell is not None
        return Audience.UNLESS_SCREENED if private else Audience.EVERYONE


class DiceEntered(Input, tag="dice_entered", frozen=True, kw_only=True):
    audience = Audience.UNLESS_SCREENED

    fighter: str
    question: str
    total: int
    faces: tuple[int, ...] | None = None


class RulingMade(Input, tag="ruling_made", frozen=True, kw_only=True):
    audience = Audience.EVERYONE

    ruling: Ruling
    reason: str


class UndoMade(Input, tag="undo_made", frozen=True, kw_only=True):
    """The fight stands as it did after `to_seq`. What came since stays in the log, withdrawn."""

    audience = Audience.EVERYONE

    to_seq: int
    reason: str = ""


class FightAbandoned(Input, tag="fight_abandoned", frozen=True, kw_only=True):
    audience = Audience.EVERYONE

    reason: str = ""
