"""The GM's rulings: whether one makes sense, and what follows from it."""

from typing import cast, get_args

from msgspec.structs import replace

from passado_core import armory
from passado_core.rulebook import Situation, Table
from passado_core.rules.course import berserk, ruled_gear, ruled_rolls, turns
from passado_core.rules.engagement import closing, nerve, tactics
from passado_core.rules.fighters import conditions, weapons
from passado_core.rules.hexes import placing
from passado_core.rules.injury import locations, wounds
from passado_core.rules.pacing import bouts
from passado_events import rulings
from passado_events import types as ev
from passado_events.conditions import HELPLESS, OUT, WORKED_OUT, Crippled, condition_named
from passado_events.errors import Illegal
from passado_events.text import listed, name_key, near_miss
from passado_projections.state import Fighter, State

_COUNTED = ("surveying", "rushed")
GONE = frozenset(("dead", "fled", "left", "over-the-brink"))


def check(now: Situation, ruling: rulings.Ruling) -> None:
    state = now.state
    if state.ended and not isinstance(ruling, rulings.Note):
        raise Illegal("The fight has ended. Undo its last blow first, or close it.")
    if state.luck:
        raise Illegal(f"{state.fighters[state.luck.fighter].name} has Luck's rolls to finish first.")
    if not now.rules.revision.has_stunts and (what := _newer(ruling)):
        raise Illegal(f"This fight is under rules revision {now.rules.revision.number}, which has no {what}.")
    for part in rulings.parts(ruling):
        named = [getattr(part, field, None) for field in ("fighter", "target", "source")]
        for name in (*named, *getattr(part, "fighters", ())):
            if name is not None and name not in state.fighters:
                raise Illegal(f'No fighter has the id "{name}".{near_miss(name, state.fighters)}')
        if why := _objection(now, part):
            raise Illegal(why)
    if isinstance(ruling, rulings.Together) and (why := _against_together(state, ruling)):
        raise Illegal(why)


def _newer(ruling: rulings.Ruling) -> str | None:
    """What it is, if it came with revision 2."""
    if isinstance(ruling, rulings.Together):
        return "ruling on several fighters at once"
    if isinstance(ruling, rulings.Contest):
        return "Quick Contest by ruling"
    if isinstance(ruling, rulings.Injure | rulings.Heal) and rulings.with_dice(ruling):
        return "injury or healing in dice"
    return "ruling on a weapon or shield" if isinstance(ruling, rulings.Gear) else None


def narrowed(now: Situation, together: rulings.Together) -> rulings.Together:
    """Without the fighters whom it would not touch. If that is all of them, `check` will say why."""
    fighters, ruling = now.state.fighters, together.ruling
    ends_something = isinstance(ruling, rulings.SetCondition) and not ruling.present
    mends = isinstance(ruling, rulings.Heal) or (isinstance(ruling, rulings.Tire) and ruling.fatigue < 0)

    def is_touched(name: str) -> bool:
        fighter = fighters[name]
        is_there = GONE.isdisjoint(fighter.conditions)
        reached = ends_something or not fighter.out or (is_there and mends)
        return reached and not _objection(now, replace(ruling, fighter=name))

    named = tuple(dict.fromkeys(together.fighters))
    touched = tuple(filter(is_touched, named))
    if not touched and all(fighters[name].out for name in named):
        raise Illegal("They are all out of the fight. Name one, to rule on them all the same.")
    return replace(together, fighters=touched or named)


def _against_together(state: State, together: rulings.Together) -> str | None:
    side = together.ruling.fighter
    if len(set(together.fighters)) < len(together.fighters):
        return "It names a fighter twice."
    if side and any(state.fighters[name].side != side for name in together.fighters):
        return f'They are not all on the side "{side}".'
    return "One item cannot go to several fighters." if getattr(together.ruling, "source", None) else None


def _objection(now: Situation, ruling: rulings.Ruling) -> str | None:
    state = now.state
    if state.ruled_rolls and rulings.with_dice(ruling):
        return "The last free roll or contest has not been made yet."
    match ruling:
        case rulings.Modify(value=0) | rulings.Tire(fatigue=0):
            return "A ruling of 0 would change nothing."
        case rulings.Lift(ruling=seq) if not any(seq in one.rulings for one in state.fighters.values()):
            return f"#{seq} is not a modifier that still stands."
        case rulings.GrantLuck() if not now.rules.revision.has_luck:
            return f"Rules revision {now.rules.revision.number} has no Luck."
        case rulings.Dispel(fighter=name) if not _to_dispel(state, ruling):
            others = listed(one.spell for one in state.spells if one.target == name)
            return f"{state.fighters[name].name} is under {f'only {others}' if others else 'no spell'}."
        case rulings.FreeRoll():
            return ruled_rolls.against_free_roll(now, ruling)
        case rulings.Contest(target=target):
            stake = _stake(ruling)
            return ruled_rolls.against_contest(now, ruling) or (
                _against_condition(now, state.fighters[target], stake) if stake else None
            )
        case rulings.Drop() | rulings.Break() | rulings.PickUp() | rulings.Give():
            return ruled_gear.objection(state, ruling)
        case rulings.Heal(fighter=name) if state.fighters[name].body.hp >= state.fighters[name].sheet.hp:
            return f"{state.fighters[name].name} is not hurt."
        case rulings.Tire(fighter=name, fatigue=fatigue):
            fighter = state.fighters[name]
            if fatigue < 0 and fighter.body.fatigue >= fighter.sheet.st:
                return f"{fighter.name} is not tired."
        case rulings.SetCondition():
            return _against_condition(now, state.fighters[ruling.fighter], ruling)
        case rulings.SetArc(fighter=name, target=target) if name == target:
            return "An arc is between two fighters."
        case rulings.SetArc(arc="runaround") if not state.map:
            return "Only a fight on a map has runarounds."
        case rulings.Put():
            return placing.cannot_put(state, state.fighters[ruling.fighter], ruling)
        case rulings.Injure() | rulings.Hazard() if (
            ruling.location != "torso" and not now.rules.options.hit_locations
        ):
            return "This table plays without hit locations."
        case rulings.Improvise(fighter=name):
            fighter = state.fighters[name]
            if not weapons.has_shield_arm(fighter) or (fighter.arms.main and fighter.arms.main.two_handed):
                return f"{fighter.name} has no hand to hold it in."
        case rulings.Leave(fighter=name) if "left" in state.fighters[name].conditions:
            return f"{state.fighters[name].name} has already left."
        case rulings.End(winner=side) if side is not None:
            if side not in state.sides:
                return f'No side is called "{side}". Choose from {listed(state.sides, "or")}.'
    return None


def _against_condition(now: Situation, fighter: Fighter, ruling: rulings.SetCondition) -> str | None:
    condition, revision = ruling.condition, now.rules.revision
    if condition not in revision.conditions:
        if not revision.has_house_rules:
            hint = near_miss(condition, revision.conditions)
            return f'Rules revision {revision.number} has no condition "{condition}".{hint}'
        if condition != condition_named(condition):
            return f'The log spells that condition "{condition_named(condition)}".'
    if not ruling.present:
        return (
            None
            if condition in fighter.conditions
            else f"{fighter.name} is not {condition}.{near_miss(condition, fighter.conditions)}"
        )
    if condition in ("stunned", "surprised", "frozen") and conditions.is_berserk(fighter):
        return f"{fighter.name} is berserk, and cannot be stunned. End the rage first."
    if condition in ("concentrating", "holding-spell"):
        return f'"{condition}" comes only of casting a spell.'
    if condition in WORKED_OUT:
        return f'"{condition}" comes only of a maneuver. To hold someone by a ruling, give "grappled".'
    if condition == "back-rank" and now.state.map:
        return "A fight on a map has no ranks. Place the fighter instead."
    if condition == "aiming":
        return "Aim is a maneuver. Give a modifier instead."
    takes_no_turns = condition == "routed" or (condition in OUT and condition not in revision.beating)
    if takes_no_turns and ruling.turns is not None:
        return f"One who is {condition} has no turns to count. Lift the condition when it ends."
    if condition in {"frozen", *_COUNTED} and not ruling.turns:
        return f"Say for how many turns {fighter.name} is {condition}."
    return None


def apply(table: Table, ruling: rulings.Ruling) -> None:
    everyone = table.state.fighters
    match ruling:
        case rulings.Together():
            for part in rulings.parts(ruling):
                apply(table, part)
        case rulings.Injure() | rulings.Heal() if not rulings.with_dice(ruling):
            _hurt_or_heal(table, ruling, rulings.amount(ruling)[1])
        case rulings.Drop() | rulings.Break() | rulings.PickUp() | rulings.Give():
            ruled_gear.apply(table, ruling)
        case rulings.Tire(fighter=name, fatigue=fatigue) if fatigue > 0:
            wounds.tire(table, everyone[name], fatigue, "ruling")
        case rulings.Tire(fighter=name, fatigue=fatigue):
            fighter = everyone[name]
            table.emit(
                ev.FatigueRegained(
                    fighter=name, fatigue=min(-fatigue, fighter.sheet.st - fighter.body.fatigue)
                )
            )
            if fighter.body.fatigue > 1:
                lift(table, fighter, "collapsed")
        case rulings.SetCondition(fighter=name):
            set_condition(table, everyone[name], ruling)
        case rulings.Hazard(fighters=names, location=location):
            for question in list(table.state.questions.values()):
                if question.kind in ("defense", "dice"):  # or its answer would go to the wrong blow
                    table.emit(ev.QuestionWithdrawn(question=question.question))
            for name in reversed(dict.fromkeys(names)):  # the last to fall is resolved first
                table.emit(ev.BlowFell(cause="hazard", fighter=None, target=name, location=location))
        case rulings.Improvise(fighter=name, penalty=penalty):
            weapons.drop(table, everyone[name], everyone[name].arms.off)
            table.emit(ev.ShieldChanged(fighter=name, shield=armory.shield("improvised", penalty)))
            conditions.lose(table, everyone[name], "shield-unready")
        case rulings.Dispel():
            for running in _to_dispel(table.state, ruling):
                end_spell(table, running, "dispelled")
        case rulings.Put(fighter=name):
            placing.put(table, everyone[name], ruling)
        case rulings.Leave(fighter=name):
            conditions.gain(table, everyone[name], "left")
        case rulings.End(winner=winner):
            turns.end_fight(table, winner, "ruling")


def lift(table: Table, fighter: Fighter, condition: str) -> None:
    """One who fell out of a bout has had a first exchange, and comes back without its modifiers."""
    fell_out = fighter.out and fighter.place.has_engaged
    closing.lift(table, fighter, condition)
    if fell_out and not fighter.out:
        bouts.end_opening(table, fighter)


def set_condition(table: Table, fighter: Fighter, ruling: rulings.SetCondition) -> None:
    condition, count = ruling.condition, ruling.turns
    if condition == "berserk" and ruling.present:
        berserk.begin(table, fighter, count)
    elif condition == "berserk":
        berserk.end(table, fighter)
    elif not ruling.present:
        lift(table, fighter, condition)
    elif condition in ("stunned", "surprised", "frozen"):
        conditions.stun(table, fighter, condition, turns=count)
    elif condition in ("terrified", "routed"):
        nerve.give_way(table, fighter, condition, count)
    elif condition in HELPLESS:
        nerve.go_limp(table, fighter, condition, count)
    elif condition == "lying":
        conditions.fall(table, fighter, count)
    elif condition in ("grappled", "pinned"):
        closing.restrain(table, fighter, condition, count)
    elif condition == "kneeling":
        conditions.take_posture(table, fighter, "kneeling", count)
    elif condition in get_args(Crippled):
        wounds.cripple(table, fighter, cast(Crippled, condition), count)
    elif condition == "surveying":
        conditions.gain(table, fighter, condition, value=count or 1)
    elif condition == "rushed":  # `turns` is what was still owed
        conditions.gain(table, fighter, condition, value=tactics.rush_penalty(count or 1))
    else:
        passing = {"off-balance": 0, "defend-only": 1}.get(condition)
        conditions.gain(table, fighter, condition, turns=passing if count is None else count)


def end_spell(table: Table, running: ev.SpellBegan, cause: ev.SpellEnd) -> None:
    """Its condition goes with it, unless another spell gives that too."""
    state, condition = table.state, running.condition
    table.emit(
        ev.SpellEnded(
            fighter=running.fighter,
            spell=running.spell,
            target=running.target,
            cause=cause,
            shown=running.shown,
        )
    )
    subject = state.fighters[running.target]
    stays = cause == "replaced" or any(
        (one.target, one.condition) == (subject.id, condition) for one in state.spells
    )
    if condition and condition in subject.conditions and not stays and GONE.isdisjoint(subject.conditions):
        set_condition(table, subject, rulings.SetCondition(subject.id, condition, present=False))


def _to_dispel(state: State, ruling: rulings.Dispel) -> list[ev.SpellBegan]:
    on_them = (one for one in state.spells if one.target == ruling.fighter)
    return [one for one in on_them if name_key(ruling.spell or one.spell) == name_key(one.spell)]


def roll_next(table: Table) -> None:
    """The next roll that a ruling has called for, and what follows from it."""
    ruling = table.state.ruled_rolls[0]
    if isinstance(ruling, rulings.FreeRoll):
        ruled_rolls.free_roll(table, ruling)
    elif isinstance(ruling, rulings.Contest):
        if ruled_rolls.contest(table, ruling) and (stake := _stake(ruling)):
            set_condition(table, table.state.fighters[ruling.target], stake)
    else:
        dice, adds = rulings.amount(ruling)
        roll, added = table.roll(None, "free", dice), ruled_rolls.as_adds(adds)
        table.emit(ev.FreeRolled(fighter=None, dice=dice, adds=added, target=ruling.fighter, roll=roll))
        _hurt_or_heal(table, ruling, roll.total + adds)


def _stake(ruling: rulings.Contest) -> rulings.SetCondition | None:
    return (
        rulings.SetCondition(ruling.target, ruling.condition, turns=ruling.turns)
        if ruling.condition
        else None
    )


def _hurt_or_heal(table: Table, ruling: rulings.Injure | rulings.Heal, points: int) -> None:
    fighter = table.state.fighters[ruling.fighter]
    if isinstance(ruling, rulings.Heal):
        if (regained := min(points, fighter.sheet.hp - fighter.body.hp)) > 0:
            table.emit(ev.InjuryHealed(fighter=fighter.id, points=regained))
    elif points > 0:
        checks = wounds.injure(table, fighter, points, points, ruling.location, ruling.location)
        if ruling.location in locations.SKULL:
            checks.append("knockout")
        wounds.call_for(table, fighter, checks)
