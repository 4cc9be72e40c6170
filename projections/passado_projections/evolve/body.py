"""What wounds, conditions and gear do to a fighter's state."""

from msgspec.structs import replace

from passado_events import types as ev
from passado_events.conditions import OUT
from passado_projections.evolve.registry import on
from passado_projections.state import Fighter, Held, State


@on(ev.RollsOwed)
def _owed(state: State, event: ev.RollsOwed) -> None:
    state.owed[:0] = [(event.fighter, check) for check in event.checks]


@on(ev.CheckRolled)
def _checked(state: State, event: ev.CheckRolled) -> None:
    if event.check == "acrobatics":
        state.blows[-1].acrobatics = event.roll.succeeded
        state.fighters[event.fighter].turn.defended.append("acrobatics")
    elif event.check != "fast-draw":
        del state.owed[0]
    elif state.turn and not event.roll.succeeded:
        state.turn.drew_slowly = True


@on(ev.CheckSkipped)
def _skipped(state: State, event: ev.CheckSkipped) -> None:
    del state.owed[0]


@on(ev.InjuryTaken)
def _injury(state: State, event: ev.InjuryTaken) -> None:
    body, round = state.fighters[event.fighter].body, state.rounds.number
    body.hp -= event.injury
    body.hurt += event.injury
    body.injury += event.injury
    body.wounds[round] = body.wounds.get(round, 0) + event.injury


@on(ev.InjuryHealed)
def _healed(state: State, event: ev.InjuryHealed) -> None:
    state.fighters[event.fighter].body.hp += event.points


@on(ev.FatigueSpent)
def _tired(state: State, event: ev.FatigueSpent) -> None:
    state.fighters[event.fighter].body.fatigue -= event.fatigue


@on(ev.FatigueRegained)
def _rested(state: State, event: ev.FatigueRegained) -> None:
    state.fighters[event.fighter].body.fatigue += event.fatigue


@on(ev.ConditionGained)
def _gained(state: State, event: ev.ConditionGained) -> None:
    fighter = state.fighters[event.fighter]
    last_turn = None if event.turns is None else fighter.turn.number + event.turns
    out = event.condition in OUT and not event.beaten
    fighter.conditions[event.condition] = Held(event.value, last_turn, event.foe, out, out or event.beaten)
    fighter.place.circling = False  # there may be something better to do with the lull now
    if out or event.beaten:
        _take_stock(state, fighter)
    if (index := _index_of(state, event.condition)) is not None and fighter.id not in index:
        index.append(fighter.id)


def _index_of(state: State, condition: str) -> list[str] | None:
    """The rules look these up at every step, so the state lists who has them."""
    if condition == "close":
        return state.close
    return state.back_rank if condition == "back-rank" else state.berserk if condition == "berserk" else None


@on(ev.ConditionLost)
def _lost(state: State, event: ev.ConditionLost) -> None:
    fighter = state.fighters[event.fighter]
    if fighter.conditions.pop(event.condition).beaten:
        _take_stock(state, fighter)
    if (index := _index_of(state, event.condition)) is not None:
        index.remove(fighter.id)
    if event.condition == "concentrating":
        fighter.magic = replace(fighter.magic, casting=None)


def _take_stock(state: State, fighter: Fighter) -> None:
    out = any(held.out for held in fighter.conditions.values())
    beaten = any(held.beaten for held in fighter.conditions.values())
    if beaten != fighter.beaten:
        state.standing[fighter.side] = state.standing.get(fighter.side, 0) + (-1 if beaten else 1)
        if not state.standing[fighter.side]:
            del state.standing[fighter.side]
    leaves = out or "blooded" in fighter.conditions
    if leaves and not fighter.out and fighter.place.bout is not None and fighter.id not in state.fallen:
        state.fallen.append(fighter.id)
    elif not leaves and fighter.id in state.fallen:
        state.fallen.remove(fighter.id)
    fighter.out, fighter.beaten = out, beaten


@on(ev.WeaponChanged)
def _weapon(state: State, event: ev.WeaponChanged) -> None:
    arms = state.fighters[event.fighter].arms
    weapon, was = arms.weapons[event.weapon], arms.grips.get(event.weapon)
    if was == "main":
        arms.main = None
    elif was == "off":
        arms.off = None
    if event.grip == "main":
        arms.main = weapon
    elif event.grip == "off":
        arms.off = weapon
    arms.grips[weapon.name] = event.grip
    arms.readies[weapon.name] = event.readies
    arms.gripped.pop(weapon.name, None)


@on(ev.WeaponGained)
def _gained_weapon(state: State, event: ev.WeaponGained) -> None:
    arms = state.fighters[event.fighter].arms
    arms.weapons = {**arms.weapons, event.weapon.name: event.weapon}  # a fork shares the old one
    if arms.loads:
        arms.loads = {name: load for name, load in arms.loads.items() if name != event.weapon.name}


@on(ev.GunChanged)
def _gun(state: State, event: ev.GunChanged) -> None:
    arms = state.fighters[event.fighter].arms
    arms.loads = {**(arms.loads or {}), event.weapon: event.load}


@on(ev.ShieldChanged)
def _shield(state: State, event: ev.ShieldChanged) -> None:
    arms = state.fighters[event.fighter].arms
    arms.shield, arms.shield_hits = event.shield, 0


@on(ev.ShieldMoved)
def _shield_moved(state: State, event: ev.ShieldMoved) -> None:
    arms, source = state.fighters[event.fighter].arms, state.fighters[event.source or event.fighter].arms
    if event.how == "picked-up":
        moved, source.dropped_shield = source.dropped_shield, None
    else:
        moved = (source.shield, source.shield_hits) if source.shield else None
        source.shield, source.shield_hits = None, 0
    if event.how == "dropped":
        arms.dropped_shield = moved
    elif moved:
        arms.shield, arms.shield_hits = moved
