"""What wounds, conditions and gear do to a fighter's state."""

from passado_events import types as ev
from passado_events.conditions import OUT
from passado_projections.evolve.registry import on
from passado_projections.state import Held, State


@on(ev.RollsOwed)
def _owed(state: State, event: ev.RollsOwed) -> None:
    state.owed[:0] = [(event.fighter, check) for check in event.checks]


@on(ev.CheckRolled)
def _checked(state: State, event: ev.CheckRolled) -> None:
    if event.check == "acrobatics":
        state.blows[-1].acrobatics = event.roll.succeeded
        state.fighters[event.fighter].defended.append("acrobatics")
    else:
        del state.owed[0]


@on(ev.CheckSkipped)
def _skipped(state: State, event: ev.CheckSkipped) -> None:
    del state.owed[0]


@on(ev.InjuryTaken)
def _injury(state: State, event: ev.InjuryTaken) -> None:
    fighter = state.fighters[event.fighter]
    fighter.hp -= event.injury
    fighter.hurt += event.injury
    fighter.wounds[state.round] = fighter.wounds.get(state.round, 0) + event.injury


@on(ev.InjuryHealed)
def _healed(state: State, event: ev.InjuryHealed) -> None:
    state.fighters[event.fighter].hp += event.points


@on(ev.FatigueSpent)
def _tired(state: State, event: ev.FatigueSpent) -> None:
    state.fighters[event.fighter].fatigue -= event.fatigue


@on(ev.FatigueRegained)
def _rested(state: State, event: ev.FatigueRegained) -> None:
    state.fighters[event.fighter].fatigue += event.fatigue


@on(ev.ConditionGained)
def _gained(state: State, event: ev.ConditionGained) -> None:
    fighter = state.fighters[event.fighter]
    last_turn = None if event.turns is None else fighter.turns + event.turns
    fighter.conditions[event.condition] = Held(event.value, last_turn, event.foe)
    fighter.circling = False  # he may have something better to do with the lull now
    if event.condition in OUT and not fighter.out:
        fighter.out = True
        state.standing[fighter.side] -= 1
        if not state.standing[fighter.side]:
            del state.standing[fighter.side]
        if fighter.bout is not None:
            state.fallen.append(fighter.id)


@on(ev.ConditionLost)
def _lost(state: State, event: ev.ConditionLost) -> None:
    fighter = state.fighters[event.fighter]
    del fighter.conditions[event.condition]
    if fighter.out and OUT.isdisjoint(fighter.conditions):
        fighter.out = False
        state.standing[fighter.side] = state.standing.get(fighter.side, 0) + 1
        if fighter.id in state.fallen:
            state.fallen.remove(fighter.id)


@on(ev.WeaponChanged)
def _weapon(state: State, event: ev.WeaponChanged) -> None:
    fighter = state.fighters[event.fighter]
    weapon, was = fighter.weapons[event.weapon], fighter.grips.get(event.weapon)
    if was == "main":
        fighter.main = None
    elif was == "off":
        fighter.off = None
    if event.grip == "main":
        fighter.main = weapon
    elif event.grip == "off":
        fighter.off = weapon
    fighter.grips[weapon.name] = event.grip
    fighter.readies[weapon.name] = event.readies


@on(ev.ShieldChanged)
def _shield(state: State, event: ev.ShieldChanged) -> None:
    fighter = state.fighters[event.fighter]
    fighter.shield, fighter.shield_hits = event.shield, 0
