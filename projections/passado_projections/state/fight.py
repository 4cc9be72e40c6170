"""A whole fight, as the rules know it."""

from dataclasses import dataclass, field
from typing import Literal

from passado_events import types as ev
from passado_events.hexes import Hex
from passado_events.rulings import Hazard, WithDice
from passado_events.sheet import Arc, Location, Mode, Weapon
from passado_events.terrain import Terrain
from passado_projections.chronicle import Chronicle
from passado_projections.state.fighter import Fighter
from passado_projections.state.witnesses import Witnesses


@dataclass(slots=True)
class Transcript(Chronicle[ev.Event]):
    """The whole log, and what an undo never winds back."""

    chain_rolls: int = 0
    seed_rolls: int = 0
    rolled: bool = False
    phrases: tuple[str, ...] = ()
    shares: tuple[str, ...] = ()  # of the latest cut, only while the rules play on from it
    floor: int = 0  # no undo goes back before this seq


@dataclass(slots=True)
class Opening:
    """From the GM's word to the picking of foes."""

    begun: bool
    surprise_scores: dict[str, int] = field(default_factory=dict)  # by side
    surprise_settled: bool = False
    tiebreaks: dict[str, tuple[int, ...]] = field(default_factory=dict)
    tactics: dict[str, int] = field(default_factory=dict)  # the margin of each who has rolled
    picking: list[str] | None = None  # those still to pick
    ends: int | None = None  # the last second of the Tactics modifiers, for those in no exchange


@dataclass(slots=True)
class Rounds:
    """A round is a turn for everyone."""

    order: tuple[str, ...] = ()
    number: int = 0
    length: int = 1  # in seconds; more under time dilation
    dilation: int | Literal["auto"] | None = None  # the length asked for, once the options no longer say
    next: int = 0  # in `order`, of whoever is next; 0 until this round's first turn


@dataclass(slots=True)
class Turn:
    fighter: str
    choice: ev.ChoiceMade | None = None
    margins: dict[str, int] = field(default_factory=dict)  # of a feint under way
    feinted: bool = False
    blows: int = 0
    ran: bool = False
    drew_slowly: bool = False  # a Fast-Draw failed, and the turn is spent
    arrived: bool = False  # the fighter came into a bout this turn
    stepped: bool = False
    contests: tuple[ev.ContestRolled, ...] = ()  # of a technique under way
    resolved: bool = False  # that technique
    cast_at_once: bool = False  # a spell that took no time
    attacks: tuple[ev.AttackRolled, ...] = ()  # the last blow, and each time that it has gone astray
    passed_by: bool = False  # the last of those missed, or was dodged

    # The rest belong to a map.
    began_at: Hex = 0
    walked: bool = False  # the step or Move is taken, or begun
    route: tuple[Hex, ...] = ()  # of that move: the hex that it set out from, and each that it has entered
    first_facing: int = 0  # as it set out
    came_from: Hex | None = None  # the hex before the one that it last entered
    halted: bool = False
    ahead: tuple[Hex, ...] = ()  # what is left of a halted move, which ends in `last_facing`
    last_facing: int = 0
    evaded: tuple[str, ...] = ()


@dataclass(slots=True)
class HexMap:
    terrain: Terrain
    standing: dict[Hex, tuple[str, ...]] = field(default_factory=dict)  # who is in each hex that has anyone
    waiting: list[str] = field(default_factory=list)  # have chosen Wait, and not yet struck
    last_attack: int = 0  # its round


@dataclass(slots=True)
class Edge:
    fighter: str
    decisive: bool
    use: str | None = None  # the answer to the last question about it
    spent: bool = False


@dataclass(slots=True)
class Bout:
    number: int
    fighters: list[str] = field(default_factory=list)
    period: Literal["new", "exchange", "between", "lull"] = "new"
    exchanges: int = 0
    began: int = 0
    ends: int | None = None  # the period's last second
    pressed: list[str] = field(default_factory=list)  # all who have been in this exchange, if it was pressed
    crowded: bool = False  # lulls are suspended
    crowded_by: str | None = None  # a condition, if it is not by numbers
    margins: dict[str, int] = field(default_factory=dict)  # of the contest under way
    stall: ev.StallResolved | None = None
    answers: dict[str, bool] = field(default_factory=dict)  # on pressing
    press: bool | None = None
    edge_settled: bool = False
    edge: Edge | None = None


@dataclass(slots=True)
class Blow:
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
    harmless: bool = False  # a throw
    bullets: int = 1  # how many hit, of a group of automatic fire
    bullet: int = 1  # the one that is landing
    landed: bool = False  # that one has done its damage
    scatters: bool = False  # each of them rolls its location

    choice: ev.ChoiceMade | None = None  # a defense chosen and not yet rolled
    acrobatics: bool | None = None
    defenses: tuple[ev.DefenseRolled, ...] = ()
    critical: ev.CriticalEffect | None = None
    armor: Literal["whole", "halved", "none"] | None = None
    damage: int | None = None


@dataclass(slots=True)
class State:
    opened: ev.FightOpened
    log: Transcript
    opening: Opening
    awaited: int  # fighters announced who have yet to join with their orders
    seq: int = 1
    second: int = 0
    questions: dict[str, ev.QuestionAsked] = field(default_factory=dict)
    entered: ev.DiceEntered | Literal["machine"] | None = None  # the answer to a request for dice
    edge_second: int | None = None  # the last in which anyone declared a use for an edge
    edge_offered: str | None = None  # the purpose of the coming roll, once the edge was offered for it

    fighters: dict[str, Fighter] = field(default_factory=dict)
    sides: tuple[str, ...] = ()  # in the order in which they joined
    standing: dict[str, int] = field(default_factory=dict)  # how many are unbeaten, of each side with any
    newcomers: list[str] = field(default_factory=list)  # joined, and not yet in the turn order
    fallen: list[str] = field(default_factory=list)  # out, and not yet taken from their bout
    close: list[str] = field(default_factory=list)  # those with that condition
    back_rank: list[str] = field(default_factory=list)  # likewise
    berserk: list[str] = field(default_factory=list)  # likewise
    map: HexMap | None = None
    steered: bool = False  # some fighter has not been run by orders all along

    rounds: Rounds = field(default_factory=Rounds)
    turn: Turn | None = None
    bouts: dict[int, Bout] = field(default_factory=dict)
    last_bout: int = 0

    blows: list[Blow] = field(default_factory=list)  # the last is resolved first
    owed: list[tuple[str, ev.OwedRoll]] = field(default_factory=list)
    hazard: Hazard | None = None
    ruled_rolls: list[WithDice] = field(default_factory=list)  # rulings that wait for their dice, in order
    stunt_margins: dict[str, int] = field(default_factory=dict)  # of the first of those, if it is a contest
    lucky: bool = False  # someone has had Luck
    luck: ev.LuckSpent | None = None  # until its rolls are made

    casters: tuple[str, ...] = ()  # those who have any spell
    arriving: tuple[ev.SpellArrived, ...] = ()  # the last is settled first
    spells: tuple[ev.SpellBegan, ...] = ()  # that are on someone, each with its `until` as it now stands

    witnesses: Witnesses = field(default_factory=Witnesses)
    ended: ev.FightEnded | None = None
    closed: bool = False

    @property
    def names(self) -> dict[str, str]:
        """Each fighter's, by id."""
        return {fighter.id: fighter.name for fighter in self.fighters.values()}
