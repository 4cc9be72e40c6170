"""Maneuvers: which a fighter may take, and what taking one does."""

from passado_core.rules import attack, bouts, engagement, fighters, pacing, ranged, rolls, weapons
from passado_core.rules.attack import STYLES
from passado_core.table import Table
from passado_events import types as ev
from passado_events.sheet import Weapon
from passado_projections.state import Fighter, State, Turn

MANEUVERS: tuple[str, ...] = (
    *STYLES, "all-out-defense", "aim", "ready", "ready-shield", "change-position", "move", "stall", "survey",
    "concentrate", "wait", "flee", "surrender",
)  # fmt: skip
_DEFENSIVE = ("all-out-defense", "wait", "surrender")
_SURVEYS = ("survey", "concentrate", "wait")  # each counts as a turn of surveying
_NO_RUSH = (*_SURVEYS, "flee", "surrender")


def refusal(state: State, fighter: Fighter, maneuver: str, plan: ev.Parameters) -> str | None:
    """Why he cannot take it so, or None if he can. `plan` has just the parameters that it takes."""
    if "defend-only" in fighter.conditions and maneuver not in _DEFENSIVE:
        return "he can only defend this turn"
    if maneuver in STYLES:
        return _cannot_attack(state, fighter, maneuver, plan)
    match maneuver:
        case "ready":
            weapon = fighter.weapons.get(plan.weapon or "")
            return None if weapon and weapons.can_ready(fighter, weapon) else "he has no such weapon to ready"
        case "ready-shield":
            return None if "shield-unready" in fighter.conditions else "he has no shield to ready"
        case "all-out-defense":
            return _cannot_defend_all_out(state, fighter)
        case "aim":
            return _cannot_aim(state, fighter, plan)
        case "change-position":
            return _cannot_change_position(fighter, plan.posture or "standing")
        case "move":
            return _cannot_walk(fighter) or _cannot_join(state, fighter, state.fighters[plan.target or ""])
        case "flee":
            return _cannot_walk(fighter)
        case "stall":
            return _cannot_stall(state, fighter)
        case "survey":
            return None if "surveying" in fighter.conditions else "he has nothing left to survey"
    return None


def _cannot_attack(state: State, fighter: Fighter, maneuver: str, plan: ev.Parameters) -> str | None:
    options, style = state.options, STYLES[maneuver]
    if style.rule != "all-out" and not options.maneuvers:
        return "this table plays without Cautious and Committed Attack"
    if bouts.in_lull(state, fighter):
        return "nobody attacks in a lull"
    if pacing.is_barred(state, fighter):
        return "he lost the lull by 10 or more, and may not attack this second"
    weapon = fighter.weapons.get(plan.weapon or "")
    if weapon is None or not weapons.is_ready(fighter, weapon):
        return f"he has no {plan.weapon} ready"
    if weapon.ranged and maneuver != "attack":
        return "a ranged weapon makes only a plain Attack"
    if why := _out_of_reach(state, fighter, weapon, state.fighters[plan.target or ""]):
        return why
    if style.feint and (target := attack.to_feint(state, fighter, maneuver, plan).target) <= rolls.HOPELESS:
        return f"a feint at {target} cannot be tried"
    return _cannot_strike(state, fighter, maneuver, weapon, plan) if style.blows else None


def _cannot_strike(
    state: State, fighter: Fighter, maneuver: str, weapon: Weapon, plan: ev.Parameters
) -> str | None:
    if not 1 <= (plan.mode or 0) <= len(weapon.modes):
        return f"his {weapon.name} has no mode {plan.mode}"
    if plan.location != "torso" and not state.options.hit_locations:
        return "this table plays without hit locations"
    if plan.bypass and not state.options.bypass:
        return "this table plays without bypassing armor"
    if not 0 <= (plan.bypass or 0) <= 3:
        return "bypass buys from 0 to 3 sixths"
    if weapon.ranged and not 1 <= (plan.range or 0) <= weapon.ranged.max_range:
        return f"his {weapon.name} reaches from 1 to {weapon.ranged.max_range} yards"
    mode = weapon.modes[(plan.mode or 1) - 1]
    if maneuver == "all-out:double" and weapons.readies_after(fighter, weapon, mode):
        return f"his {weapon.name} would not stay ready for a second blow"
    target = attack.to_strike(state, fighter, maneuver, plan).target
    return f"an attack at {target} cannot be tried" if target <= rolls.HOPELESS else None


def _not_a_foe(fighter: Fighter, target: Fighter) -> str | None:
    if target.side == fighter.side:
        return f"{target.sheet.name} is on his own side"
    return f"{target.sheet.name} is out of the fight" if target.out else None


def _out_of_reach(state: State, fighter: Fighter, weapon: Weapon, target: Fighter) -> str | None:
    if why := _not_a_foe(fighter, target):
        return why
    if fighter.bout is None and weapon.ranged:
        return None
    if fighter.bout != target.bout or fighter.bout is None:
        if fighter.has_engaged:
            return f"he must Move to reach {target.sheet.name}"
        if bouts.in_lull(state, target):
            return f"the bout of {target.sheet.name} is in a lull"
    return None if bouts.has_room(fighter, target) else f"{target.sheet.name} has six foes on him already"


def cannot_pick(fighter: Fighter, target: Fighter) -> str | None:
    if not bouts.has_room(fighter, target):
        return f"{target.sheet.name} has six foes on him already"
    return _not_a_foe(fighter, target)


def _cannot_join(state: State, fighter: Fighter, target: Fighter) -> str | None:
    if fighter.bout is not None and fighter.bout == target.bout:
        return f"{target.sheet.name} is already in his bout"
    return cannot_pick(fighter, target)


def _cannot_walk(fighter: Fighter) -> str | None:
    return None if fighters.posture(fighter) == "standing" else "he must stand up first"


def _cannot_aim(state: State, fighter: Fighter, plan: ev.Parameters) -> str | None:
    weapon = fighter.weapons.get(plan.weapon or "")
    if weapon is None or weapon.ranged is None or not weapons.is_ready(fighter, weapon):
        return "he has no such ranged weapon ready"
    return _out_of_reach(state, fighter, weapon, state.fighters[plan.target or ""])


def _cannot_defend_all_out(state: State, fighter: Fighter) -> str | None:
    if bouts.in_lull(state, fighter):
        return "there is nothing to defend against in a lull"
    if pacing.is_barred(state, fighter):
        members = bouts.members(state, state.bouts[fighter.bout or 0])
        if sum(member.side != fighter.side for member in members) == 1:
            return "he lost the lull by 10 or more, and may not use All-Out Defense this second"
    return None


def _cannot_change_position(fighter: Fighter, wanted: fighters.Posture) -> str | None:
    now = fighters.posture(fighter)
    if wanted == now:
        return f"he is already {now}"
    if (now, wanted) == ("lying", "standing"):
        return "he must kneel before he stands"
    return None if fighters.can_take(fighter, wanted) else "he is too crippled"


def _cannot_stall(state: State, fighter: Fighter) -> str | None:
    if not bouts.is_paced(state):
        return "there are no lulls to stall for"
    if fighter.bout is None or state.bouts[fighter.bout].period != "exchange":
        return "he is in no exchange"
    return "lulls are suspended in his bout" if state.bouts[fighter.bout].crowded else None


def take(table: Table, fighter: Fighter, maneuver: str, plan: ev.Parameters) -> None:
    """Everything that follows from the choice before anyone rolls to hit."""
    target = table.state.fighters[plan.target] if plan.target else None
    weapon = fighter.weapons[plan.weapon] if plan.weapon else None
    shoots = weapon is not None and weapon.ranged is not None
    if target and (not shoots or fighter.bout is not None):
        bouts.engage(table, fighter, target)
        bout = table.state.bouts.get(fighter.bout or 0)
        if bout and bout.period == "new":
            pacing.begin_exchange(table, bout)
    if fighter.conditions:
        _give_up_the_last_turn(table, fighter, maneuver, shoots)
    if target and maneuver in STYLES:
        engagement.rush(table, target)
    elif target and maneuver == "aim":
        aimed = ranged.turns_aimed(fighter, target.id) + 1
        table.emit(ev.ConditionGained(fighter=fighter.id, condition="aiming", value=aimed, foe=target.id))
    elif weapon and maneuver == "ready":
        weapons.ready(table, fighter, weapon)
    elif maneuver == "ready-shield":
        fighters.lose(table, fighter, "shield-unready")
    elif plan.posture:
        fighters.take_posture(table, fighter, plan.posture)
    elif maneuver in _SURVEYS and "surveying" in fighter.conditions:
        engagement.survey(table, fighter)
    elif maneuver in ("flee", "surrender"):
        fighters.gain(table, fighter, "fled" if maneuver == "flee" else "surrendered")


def _give_up_the_last_turn(table: Table, fighter: Fighter, maneuver: str, shoots: bool) -> None:
    """He stops surveying, aiming or kneeling, unless this maneuver carries on with it."""
    if maneuver not in _NO_RUSH:
        engagement.rush(table, fighter)
    if not (shoots and maneuver in ("aim", "attack")):
        fighters.lose(table, fighter, "aiming")
    if attack.rises_with(fighter, maneuver):
        fighters.lose(table, fighter, "kneeling")


def follow_through(table: Table, turn: Turn, fighter: Fighter, choice: ev.ChoiceMade) -> bool:
    """Rolls the next feint or blow of his maneuver. False when he has none left, or can no longer make it."""
    state, maneuver, plan = table.state, choice.option, choice.parameters
    style = STYLES.get(maneuver)
    if style is None:
        return False
    feinting = style.feint and not turn.feinted
    if not feinting and turn.blows >= style.blows:
        return False
    foe, weapon = state.fighters[plan.target or ""], fighter.weapons[plan.weapon or ""]
    if foe.out or not weapons.is_ready(fighter, weapon):
        return False
    if feinting:
        attack.feint(table, turn, fighter, maneuver, plan)
        return True
    needed = attack.to_strike(state, fighter, maneuver, plan)
    if needed.target <= rolls.HOPELESS:
        return False
    attack.strike(table, fighter, maneuver, plan, needed)
    return True
