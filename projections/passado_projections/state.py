"""Everything the rules need to know about a fight. Only `evolve` changes it."""

from collections.abc import Callable, Mapping
from copy import copy
from functools import cache
from typing import Literal, TypeVar, get_origin

from msgspec import Struct

from passado_events import types as ev
from passado_events.conditions import Condition
from passado_events.rolls import Modifier
from passado_events.rulings import FreeRoll, Hazard, Modify
from passado_events.sheet import (
    Arc,
    Armor,
    BodyPart,
    DiceMode,
    Location,
    Mode,
    Options,
    Orders,
    RunBy,
    Sheet,
    Shield,
    Weapon,
)


class Held(Struct, frozen=True, gc=False):
    """A condition as a fighter has it."""

    value: int
    last_turn: int | None  # it ends as a later turn of his begins
    foe: str | None


class Fighter(Struct, kw_only=True):
    id: str
    side: str
    run_by: RunBy
    dice: DiceMode
    screened: bool
    sheet: Sheet
    skills: Mapping[str, int]
    weapons: Mapping[str, Weapon]
    armor: Mapping[BodyPart, Armor]
    orders: Orders | None = None  # None only until his first orders arrive
    automatic: tuple[ev.QuestionKind, ...] = ()

    hp: int
    fatigue: int
    out: bool = False
    conditions: dict[Condition, Held] = {}
    rulings: dict[int, Modify] = {}  # the GM's modifiers, by seq

    main: Weapon | None = None
    off: Weapon | None = None
    grips: dict[str, ev.Grip] = {}  # a weapon not listed is stowed
    readies: dict[str, int] = {}
    shield: Shield | None
    shield_hits: int = 0

    tiebreak: tuple[int, ...] = ()
    tactics: int | None = None  # his opening roll's margin
    tactics_outcome: str | None = None
    bout: int | None = None
    has_engaged: bool = False
    foe: str | None = None
    attackers: list[str] = []  # in order of arrival
    arcs: dict[str, Arc] = {}  # attackers whom the GM has placed

    hurt: int = 0  # injury since his last turn began
    wounds: dict[int, int] = {}  # injury by round
    turns: int = 0
    circling: bool = False  # he has chosen to wait out this lull

    # These last until his next turn begins.
    shock: int = 0
    maneuver: str = ""
    guard: str | None = None
    defended: list[str | None] = []  # "block", "retreat", "acrobatics"
    parried: list[str | None] = []  # the weapon of each parry; None for a bare hand
    feint: ev.FeintResolved | None = None
    next_feint: ev.FeintResolved | None = None


class Edge(Struct, kw_only=True):
    fighter: str
    decisive: bool
    use: str | None = None
    spent: bool = False


class Bout(Struct, kw_only=True):
    number: int
    fighters: list[str] = []
    period: Literal["new", "exchange", "between", "lull"] = "new"
    exchanges: int = 0
    began: int = 0
    ends: int | None = None  # the period's last second
    pressed: list[str] = []  # all who have been in this exchange, if it was pressed
    crowded: bool = False  # lulls are suspended
    margins: dict[str, int] = {}  # of the contest under way
    stall: ev.StallResolved | None = None
    answers: dict[str, bool] = {}  # on pressing
    press: bool | None = None
    edge_settled: bool = False
    edge: Edge | None = None


class Turn(Struct, kw_only=True):
    fighter: str
    choice: ev.ChoiceMade | None = None
    margins: dict[str, int] = {}  # of a feint under way
    feinted: bool = False
    blows: int = 0


class Blow(Struct, kw_only=True):
    """A blow on its way. Fields from `choice` on fill in as it is resolved."""

    fighter: str | None
    target: str
    location: Location | Literal["random"]
    weapon: Weapon | None = None
    mode: Mode | None = None
    cause: ev.BlowCause | None = None
    hazard: Hazard | None = None
    maneuver: str = ""
    arc: Arc = "front"
    result: ev.AttackResult = "hit"
    natural_three: bool = False
    to_beat: int = 0
    bypass: int = 0
    range: int | None = None
    halved: bool = False

    choice: tuple[str, ev.Parameters] | None = None  # a defense chosen and not yet rolled
    acrobatics: bool | None = None
    defenses: tuple[ev.DefenseRolled, ...] = ()
    critical: ev.CriticalEffect | None = None
    armor: Literal["whole", "halved", "none"] | None = None
    damage: int | None = None


class Log(Struct, kw_only=True):
    """What an undo never winds back."""

    events: list[ev.Event] = []
    undone: set[int] = set()
    chain_rolls: int = 0
    seed_rolls: int = 0
    rolled: bool = False
    phrases: tuple[str, ...] = ()
    floor: int = 0  # no undo goes back before this seq


class State(Struct, kw_only=True):
    opened: ev.FightOpened
    options: Options
    log: Log
    seq: int = 1
    questions: dict[str, ev.QuestionAsked] = {}
    entered: ev.DiceEntered | Literal["machine"] | None = None  # the answer to a request for dice

    fighters: dict[str, Fighter] = {}
    standing: dict[str, int] = {}  # by side, how many are not out; a side with none is not listed
    awaited: int  # fighters announced who have yet to join with their orders
    newcomers: list[str] = []  # joined, and not yet in the turn order
    fallen: list[str] = []  # out, and not yet taken from their bout

    begun: bool
    surprise_scores: dict[str, int] = {}
    surprise_settled: bool = False
    order: tuple[str, ...] = ()
    picking: list[str] | None = None  # those still to pick
    opening_ends: int | None = None

    second: int = 0
    round: int = 0  # turns of the fight, each `length` seconds long
    length: int = 1
    dilation: int | Literal["auto"]  # the length asked for
    place: int = 0  # in `order`, of whoever is next; 0 until this round's first turn
    turn: Turn | None = None
    bouts: dict[int, Bout] = {}
    last_bout: int = 0

    blows: list[Blow] = []  # the last is resolved first
    owed: list[tuple[str, ev.Check]] = []
    hazard: Hazard | None = None
    free_roll: FreeRoll | None = None

    ended: ev.FightEnded | None = None
    closed: bool = False

    # Rewrites a fighter's modifiers in a hypothetical branch. No event sets it, so no real log can.
    what_if: Callable[[str, list[Modifier]], list[Modifier]] | None = None


def names_in(state: State) -> dict[str, str]:
    return {fighter.id: fighter.sheet.name for fighter in state.fighters.values()}


_Part = TypeVar("_Part", bound=Struct)


def fork(state: State) -> State:
    """A copy that can be evolved without touching the original."""
    twin = _copy(state)
    twin.log = _copy(state.log)
    twin.turn = state.turn and _copy(state.turn)
    twin.picking = copy(state.picking)
    twin.blows = [copy(blow) for blow in state.blows]
    twin.fighters = {name: _copy(fighter) for name, fighter in state.fighters.items()}
    twin.bouts = {number: _copy(bout) for number, bout in state.bouts.items()}
    for bout in twin.bouts.values():
        bout.edge = copy(bout.edge)
    return twin


def _copy(part: _Part) -> _Part:
    twin = copy(part)
    for name in _containers(type(part)):
        setattr(twin, name, getattr(part, name).copy())
    return twin


@cache
def _containers(kind: type[Struct]) -> tuple[str, ...]:
    mutable: tuple[object, ...] = (dict, list, set)
    return tuple(name for name, hint in kind.__annotations__.items() if get_origin(hint) in mutable)
