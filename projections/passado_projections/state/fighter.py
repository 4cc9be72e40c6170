"""One fighter, as the rules know them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Final

from passado_events import types as ev
from passado_events.hexes import Hex
from passado_events.rulings import Modify
from passado_events.sheet import (
    Arc,
    Armor,
    BodyPart,
    Boosted,
    DiceMode,
    Load,
    Orders,
    Rank,
    RunBy,
    Sheet,
    Shield,
    Weapon,
)
from passado_projections.state.values import Held, Magic


@dataclass(slots=True)
class Body:
    hp: int  # what is left, as is fatigue
    fatigue: int
    hurt: int = 0  # injury since their last turn began
    injury: int = 0  # in the whole fight, whatever has been healed
    wounds: dict[int, int] = field(default_factory=dict)  # injury by round


@dataclass(slots=True)
class Arms:
    weapons: Mapping[str, Weapon]  # with the stunts, and any gained in the fight
    armor: Mapping[BodyPart, Armor]
    shield: Shield | None
    shield_hits: int = 0
    main: Weapon | None = None
    off: Weapon | None = None
    grips: dict[str, ev.Grip] = field(default_factory=dict)  # a weapon not listed is stowed
    readies: dict[str, int] = field(default_factory=dict)
    thrown_at: tuple[tuple[str, str], ...] = ()  # each weapon that was thrown, and at whom; the latest last
    gripped: dict[str, int] = field(default_factory=dict)  # the reach for which a weapon is held
    dropped_shield: tuple[Shield, int] | None = None  # with its hits
    loads: Mapping[str, Load] | None = None  # of each gun that has changed since its owner came by it

    def load(self, weapon: Weapon) -> Load:
        assert weapon.gun is not None
        return self.loads.get(weapon.name, weapon.gun.load) if self.loads else weapon.gun.load


@dataclass(slots=True)
class Place:
    """Where they are in the fight."""

    rank: Rank = "front"  # as they joined
    bout: int | None = None
    has_engaged: bool = False
    circling: bool = False  # they have chosen to wait out this lull
    foe: str | None = None
    attackers: list[str] = field(default_factory=list)  # in order of arrival
    arcs: dict[str, Arc] = field(default_factory=dict)  # attackers whom the GM has placed

    # The rest belong to a map.
    hex: Hex = 0
    facing: int = 0  # its place in `hexes.FACINGS`
    quarry: str | None = None  # the foe whom they picked
    entered_by: dict[str, Arc] = field(default_factory=dict)  # of each whose hex they have come into
    struck_by: dict[str, int] = field(default_factory=dict)  # the round of each foe's last melee attack
    truces: dict[str, int] = field(default_factory=dict)  # the last second of a lull that they left, by foe


@dataclass(slots=True)
class ThisTurn:
    """What lasts until their next turn begins."""

    number: int = 0
    shock: int = 0
    moved: int = 0  # hexes
    maneuver: str = ""
    guard: str | None = None
    defended: list[str] = field(default_factory=list)  # "block", "retreat", "acrobatics"
    parried: list[str | None] = field(default_factory=list)  # the weapon of each; None for a bare hand
    judo: tuple[str, ...] = ()  # the foes whom they have parried with Judo
    openings: tuple[str, ...] = ()  # the same, before this turn began
    feint: ev.FeintResolved | None = None
    next_feint: ev.FeintResolved | None = None


_NO_MAGIC: Final = Magic()


@dataclass(slots=True)
class Fighter:
    id: str
    side: str
    side_number: int  # its place among the sides, which is quicker to compare
    run_by: RunBy
    dice: DiceMode
    screened: bool
    sheet: Sheet
    st: int  # the sheet's, with any spell's help
    skills: Mapping[str, int]
    body: Body
    arms: Arms
    place: Place = field(default_factory=Place)
    turn: ThisTurn = field(default_factory=ThisTurn)
    magic: Magic = field(default=_NO_MAGIC)

    conditions: dict[str, Held] = field(default_factory=dict)
    out: bool = False  # takes no turns, and cannot be attacked
    beaten: bool = False  # no longer counts for their side; true of all who are out
    rulings: dict[int, Modify] = field(default_factory=dict)  # the GM's modifiers, by seq
    luck: int = 0  # uses left
    luck_on: ev.LuckyRoll | None = None  # the coming roll for which one is declared

    orders: Orders | None = None  # None only until their first orders arrive
    automatic: tuple[ev.QuestionKind, ...] = ()

    @property
    def name(self) -> str:
        return self.sheet.name

    def boost(self, to: Boosted) -> int:
        return self.magic.boosts.get(to, 0)

    @property
    def is_by_orders(self) -> bool:
        return all(kind in self.automatic for kind in ev.CHOICES)
