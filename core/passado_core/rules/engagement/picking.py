"""Picking foes, in order of Tactics margin and Move."""

from passado_core.rulebook import Choice, Situation, Table
from passado_core.rulebook.plans import AtFoe, Plan
from passado_core.rules.engagement import ranks, tactics
from passado_core.rules.fighters import conditions, weapons
from passado_core.rules.pacing import bouts
from passado_events import types as ev
from passado_projections.state import Fighter


def not_a_foe(fighter: Fighter, target: Fighter) -> str | None:
    if target.side == fighter.side:
        return f"{target.name} is on the same side"
    return f"{target.name} is out of the fight" if target.out else None


def cannot_face(now: Situation, fighter: Fighter, target: Fighter) -> str | None:
    return not_a_foe(fighter, target) or now.rules.ground.cannot_close(now, fighter, target)


def _has_reason_to_wait(fighter: Fighter) -> bool:
    return "surveying" in fighter.conditions or weapons.is_archer(fighter)


def _might_hold_back(now: Situation, fighter: Fighter) -> bool:
    """With nobody to stand behind, holding back changes nothing, and is not worth a question."""
    return _has_reason_to_wait(fighter) or (now.rules.revision.has_brawls and ranks.has_an_ally(now, fighter))


class _Pick(Choice[AtFoe]):
    def refusal(self, now: Situation, fighter: Fighter, plan: AtFoe) -> str | None:
        return cannot_face(now, fighter, now.state.fighters[plan.target])

    def take(self, table: Table, fighter: Fighter, plan: AtFoe) -> None:
        bouts.engage(table, fighter, table.state.fighters[plan.target])
        tactics.rush(table, fighter)


class _Hold(Choice[Plan]):
    def refusal(self, now: Situation, fighter: Fighter, plan: Plan) -> str | None:
        return (
            None if _has_reason_to_wait(fighter) else "only an archer, or one who is surveying, may hold back"
        )


class _HoldInTheBackRank(Choice[Plan]):
    def take(self, table: Table, fighter: Fighter, plan: Plan) -> None:
        only_surveys = "surveying" in fighter.conditions and not weapons.is_archer(fighter)
        if ranks.has_an_ally(table, fighter) and not only_surveys:
            conditions.gain(table, fighter, "back-rank")


PICK = _Pick("pick", "Pick", AtFoe, kind="pick", deed="picks {target}")
HOLD = _Hold("hold", "Hold back", Plan, kind="pick", deed="holds back")
HOLD_BACK = _HoldInTheBackRank("hold", "Hold back", Plan, kind="pick", deed="holds back", since=2)


def begin(table: Table) -> None:
    state = table.state
    pickers = [fighter for name in state.rounds.order if not (fighter := state.fighters[name]).beaten]
    if table.rules.options.engagement:
        pickers.sort(key=lambda one: -(state.opening.tactics.get(one.id, 0) + conditions.move(one)))
    table.emit(ev.PickingBegan(fighters=tuple(fighter.id for fighter in pickers)))


def _some_to_pick(now: Situation, fighter: Fighter) -> list[Fighter]:
    """It stops once there is a real choice among them."""
    foes: list[Fighter] = []
    for foe in now.enemies(fighter):
        if now.state.map or not cannot_face(now, fighter, foe):
            foes.append(foe)
            if len(foes) > 1 and not foe.beaten:
                break
    return foes


def next_pick(table: Table, waiting: list[str]) -> bool:
    """False when nobody is left to pick. Nobody is made to pick a foe who is beaten."""
    if table.state.back_rank:
        ranks.step_up(table)
    for name in waiting:
        fighter = table.state.fighters[name]
        if fighter.place.has_engaged or fighter.beaten or conditions.is_stunned(fighter):
            continue
        foes = _some_to_pick(table, fighter)
        if all(foe.beaten for foe in foes):
            continue
        if len(foes) == 1 and not _might_hold_back(table, fighter):
            if table.state.map:  # where a pick only tells orders whom to go for
                continue
            bouts.engage(table, fighter, foes[0])
        else:
            table.ask("pick", name)
        return True
    return False
