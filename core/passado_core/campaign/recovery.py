"""Rest, first aid, waking, and how long a crippling lasts (B127-129, B134)."""

from collections.abc import Iterable, Iterator

from passado_core.campaign.camp import Camp
from passado_core.rules.course.checks import owes_life_to_being_hard_to_kill
from passado_core.rules.fighters.skills import HIGHEST_ATTRIBUTE
from passado_core.rules.injury import wounds
from passado_events import campaign as cv
from passado_events.campaign import DAY, HOUR
from passado_events.conditions import Carried
from passado_events.rolls import Modifier
from passado_events.text import name_key
from passado_projections.campaign.roster import CRIPPLED, Member, Roster

BREATHER = 10  # minutes of rest for each point of fatigue
LONGEST_OUT = 12  # hours
PHYSICIAN = 12
BOTCH = 2
AID_ADDS = {1: -4, 2: -3, 3: -3, 4: -2, 5: -2, 6: -1, 7: -1, 8: 0}  # to 1d, by tech level


def aid_minutes(tech_level: int) -> int:
    return 30 if tech_level < 5 else 20 if tech_level < 8 else 10


def _best(member: Member, skill: str) -> int:
    """With any specialty or tech level after its name. 0 for one who lacks it."""
    own = (
        one for one in member.sheet.skills if name_key(one.name).split("(")[0].split("/")[0].strip() == skill
    )
    return max((one.level for one in own), default=0)


def first_aid_skill(member: Member) -> int:
    """It defaults to Physician, or to IQ-5."""
    untrained = min(member.sheet.iq, HIGHEST_ATTRIBUTE) - 5
    return max(_best(member, "first aid"), _best(member, "physician"), untrained)


def can_work(member: Member) -> bool:
    return member.awake and "collapsed" not in member.conditions


def give_first_aid(camp: Camp, given: cv.FirstAidGiven, most: int) -> None:
    """`most` is the injury of the patient's last fight."""
    roster = camp.roster
    patient, healer = roster.members[given.patient], roster.members.get(given.healer or "")
    skill, adds = first_aid_skill(healer) if healer else given.skill, AID_ADDS[roster.tech_level]
    pass_time(camp, aid_minutes(roster.tech_level), busy=given.healer)
    roller, stranger = healer or patient, healer is None
    outcome = None if skill is None else camp.attempt(roller, "first-aid", skill, stranger=stranger).outcome
    if outcome == "critical_failure":
        hurt(camp, patient, BOTCH, "botched-aid")
    elif outcome in (None, "failure"):
        heal(camp, patient, 1, "bandaging")
    else:
        die = 6 if outcome == "critical_success" else camp.roll_one(roller, "aid-healing", stranger=stranger)
        heal(camp, patient, min(max(die + adds, 1), most), "first-aid")
    wake_if_due(camp, patient)


def heal(camp: Camp, member: Member, points: int, cause: cv.Cause) -> None:
    if points := min(points, member.injury):
        camp.emit(cv.HealthChanged(fighter=member.id, cause=cause, hp=points))
        mend(camp, member)


def hurt(camp: Camp, member: Member, points: int, cause: cv.Cause) -> None:
    """As in a fight, each mark passed on the way down is a roll to live."""
    sheet, before = member.sheet, member.hp
    camp.emit(cv.HealthChanged(fighter=member.id, cause=cause, hp=-points))
    rolls = wounds.death_marks(member.hp, sheet.hp) - wounds.death_marks(before, sheet.hp)
    tough = Modifier("hard-to-kill", sheet.hard_to_kill)
    lives, barely = member.hp > -5 * sheet.hp, False
    while lives and rolls:
        roll = camp.attempt(member, "death", sheet.ht, tough)
        lives, barely, rolls = roll.succeeded, barely or owes_life_to_being_hard_to_kill(roll), rolls - 1
    if not lives:
        camp.emit(cv.HealthChanged(fighter=member.id, cause="death", gained=("dead",)))
    elif barely and member.awake:
        camp.emit(cv.HealthChanged(fighter=member.id, cause="death", gained=("unconscious",)))


def judge_cripplings(camp: Camp, members: Iterable[Member]) -> None:
    """Each crippling wound gets one roll."""
    for member in members:
        for condition in CRIPPLED:
            if condition in member.conditions and condition not in member.cripplings and not member.dead:
                margin = camp.attempt(member, "crippling", member.sheet.ht).margin or 0
                months = camp.roll_one(member, "months") if -3 <= margin < 0 else 0
                camp.emit(
                    cv.CripplingJudged(
                        fighter=member.id,
                        condition=condition,
                        lasts="until-healed" if margin >= 0 else "months" if months else "for-good",
                        months=months,
                    )
                )
                mend(camp, member)


def mend(camp: Camp, member: Member) -> None:
    """Lifts each crippling that has run its course."""
    over: list[Carried] = [
        condition
        for condition in CRIPPLED
        if (one := member.cripplings.get(condition))
        and (one.lasts, True)
        in (("until-healed", not member.injury), ("months", one.until <= camp.roster.clock))
    ]
    if over and not member.dead:
        camp.emit(cv.HealthChanged(fighter=member.id, cause="mending", lost=tuple(over)))


def pass_time(camp: Camp, minutes: int, *, busy: str | None = None, physician: bool = False) -> None:
    """In steps, each as far as the next moment at which anything is rolled or ends."""
    roster = camp.roster
    while minutes:
        step = min((minutes, *(wait for one in roster.living() for wait in _waits(roster, one))))
        tended = physician or any(
            can_work(one) and _best(one, "physician") >= PHYSICIAN for one in roster.living()
        )
        camp.emit(cv.TimePassed(minutes=step, busy=busy))
        minutes -= step
        for member in list(roster.living()):
            if member.id != busy:
                _rest(camp, member, step, tended)
            _try_to_wake(camp, member)
            mend(camp, member)


def _waits(roster: Roster, member: Member) -> Iterator[int]:
    """Minutes until each thing that is coming to them."""
    if member.injury:
        yield DAY - member.rested % DAY
    if not member.awake and not member.awaits_gm:
        if member.fatigue < 1:
            yield BREATHER - member.rested % BREATHER
        yield HOUR - member.out_for % HOUR if member.hp > 0 else max(_due(member) - member.out_for, 1)
    yield from (one.until - roster.clock for one in member.cripplings.values() if one.until > roster.clock)


def _due(member: Member) -> int:
    """How long one at 0 hit points or less stays unconscious."""
    return HOUR * (LONGEST_OUT if _is_mortal(member) else min(max(-member.hp, 1), LONGEST_OUT))


def _is_mortal(member: Member) -> bool:
    return member.hp <= -member.sheet.hp


def _rest(camp: Camp, member: Member, step: int, tended: bool) -> None:
    breathers = member.rested // BREATHER - (member.rested - step) // BREATHER
    regained = min(breathers, member.sheet.st - member.fatigue)
    rises = "collapsed" in member.conditions and member.fatigue + regained > 1
    if regained or rises:
        lost: tuple[Carried, ...] = ("collapsed",) if rises else ()
        camp.emit(cv.HealthChanged(fighter=member.id, cause="rest", fatigue=regained, lost=lost))
    if member.injury and member.rested % DAY == 0:
        care = Modifier("physician", int(tended))
        if camp.attempt(member, "recovery", member.sheet.ht, care).succeeded:
            heal(camp, member, 1, "recovery")


def _may_wake(member: Member) -> bool:
    return not (member.awake or member.dead or member.awaits_gm) and member.fatigue >= 1


def _try_to_wake(camp: Camp, member: Member) -> None:
    if _may_wake(member) and member.hp > 0 and not member.fainted and member.out_for % HOUR == 0:
        if camp.attempt(member, "waking", member.sheet.ht).succeeded:
            _wake(camp, member)
    else:
        wake_if_due(camp, member)


def wake_if_due(camp: Camp, member: Member) -> None:
    if not _may_wake(member):
        return
    if member.hp > 0:
        if member.fainted:
            _wake(camp, member)
    elif member.out_for >= _due(member):
        if not _is_mortal(member) or camp.attempt(member, "survival", member.sheet.ht).succeeded:
            _wake(camp, member)
        else:
            camp.emit(cv.GmAsked(fighter=member.id))


def _wake(camp: Camp, member: Member) -> None:
    camp.emit(cv.HealthChanged(fighter=member.id, cause="waking", lost=("unconscious",)))
