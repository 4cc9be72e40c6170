"""An encounter, resolved and ready to fight, and the inputs that open it."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from passado_core import armory
from passado_core.rulebook.book import Revision
from passado_core.rules.fighters import traits
from passado_core.rules.hexes import placing
from passado_core.rules.magic import spells
from passado_core.rules.revisions import rulebook_of
from passado_events import types as ev
from passado_events.hexes import Facing
from passado_events.options import Options
from passado_events.sheet import UNWORN, DiceMode, Orders, Rank, RunBy, Sheet, Stakes, Wear
from passado_events.terrain import Rows, terrain_of

MOST_FIGHTERS = 1_000


class Entrant(Struct, frozen=True, kw_only=True):
    id: str
    side: str
    sheet: Sheet
    run_by: RunBy = "gm"
    dice: DiceMode = "machine"
    orders: Orders = Orders()
    rank: Rank = "front"
    hex: str | None = None  # on a map
    facing: Facing | None = None
    wear: Wear = UNWORN


class Encounter(Struct, frozen=True, kw_only=True):
    fighters: tuple[Entrant, ...]
    title: str = ""
    options: Options = Options()
    surprise: str = "partial"
    view: Literal["open", "screened"] = "open"
    rulings: bool = True
    witnessed: Literal["optional", "required"] = "optional"
    range: int = 10
    stakes: Stakes = "death"
    frontage: int | None = None
    map: Rows | None = None
    notes: tuple[str, ...] = ()  # what reading it converted, assumed or left out; never logged
    rules_revision: int = ev.RULES_REVISION
    campaign: str | None = None  # as in `fight_opened`, like `absent`
    absent: tuple[str, ...] = ()


def first_record(
    encounter: Encounter, fight: str, dice: ev.Seeded | ev.Sealed, host_key: str | None = None
) -> ev.FightOpened:
    """Only a fight with a host's key can have witnesses."""
    return ev.FightOpened(
        by="gm",
        format=ev.FORMAT,
        rules_revision=encounter.rules_revision,
        fight=fight,
        title=encounter.title,
        options=encounter.options,
        dice=dice,
        surprise=encounter.surprise,
        view=encounter.view,
        rulings=encounter.rulings,
        range=encounter.range,
        roster=len(encounter.fighters),
        host_key=host_key,
        witnessed=encounter.witnessed if host_key else "optional",
        stakes=encounter.stakes,
        frontage=encounter.frontage,
        map=encounter.map,
        campaign=encounter.campaign,
        absent=encounter.absent,
    )


def opening(
    encounter: Encounter,
    fight: str,
    dice: ev.Seeded | ev.Sealed,
    *,
    by_orders: bool = False,
    phrases: Iterable[str] = (),
    host_key: str | None = None,
) -> Iterator[ev.Input]:
    """With `by_orders`, everyone is run by orders and rolls machine dice."""
    yield (opened := first_record(encounter, fight, dice, host_key))
    revision = rulebook_of(opened).revision
    for phrase in phrases:
        yield ev.PhraseAdded(by="gm", phrase=phrase)
    yield from entering(deployed(encounter).fighters, revision, by_orders=by_orders)


def deployed(encounter: Encounter) -> Encounter:
    """With a hex and a facing for everyone, if it has a map. Raises Illegal for one who has no room."""
    if encounter.map is None:
        return encounter
    starters = [
        placing.Starter(one.sheet.name, one.side, one.hex, one.facing, one.rank == "back")
        for one in encounter.fighters
    ]
    places = zip(
        encounter.fighters, placing.deploy(terrain_of(encounter.map), starters, encounter.range), strict=True
    )
    return replace(encounter, fighters=tuple(replace(one, hex=hex, facing=way) for one, (hex, way) in places))


def sheet_under(revision: Revision, sheet: Sheet) -> Sheet:
    """Without what that revision does not know."""
    sheet = sheet if revision.has_stunts else armory.as_first_released(sheet)
    sheet = sheet if revision.has_magic else spells.without_magic(sheet)
    sheet = sheet if revision.has_luck else traits.as_first_released(sheet)
    return sheet if revision.has_house_rules else replace(sheet, traits=())


def entering(
    entrants: Iterable[Entrant], revision: Revision, *, by_orders: bool = False
) -> Iterator[ev.Input]:
    for entrant in entrants:
        yield ev.FighterJoined(
            by="gm",
            fighter=entrant.id,
            side=entrant.side,
            run_by=entrant.run_by,
            dice="machine" if by_orders else entrant.dice,
            sheet=sheet_under(revision, entrant.sheet),
            rank=entrant.rank,
            hex=entrant.hex,
            facing=entrant.facing,
            wear=UNWORN if entrant.wear == UNWORN else entrant.wear,
        )
        automatic = ev.CHOICES if by_orders or entrant.run_by == "orders" else ()
        yield ev.OrdersGiven(by="gm", fighter=entrant.id, orders=entrant.orders, automatic=automatic)
