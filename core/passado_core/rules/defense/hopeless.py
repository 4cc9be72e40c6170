"""A hopeless defense: one that only a natural 3 or 4 can make, and that no other roll brings near."""

from collections.abc import Iterator

from msgspec.structs import replace

from passado_core.rulebook import Situation, plans
from passado_core.rules.defense import choices, targets
from passado_core.rules.rolls import edge
from passado_events import types as ev
from passado_projections.state import Blow, Fighter, stand_in

_LEAST_UNNATURAL = 5  # the lowest roll that is judged by its target


def is_spared(now: Situation, question: ev.QuestionAsked, fighter: Fighter) -> bool:
    """Whether this is a question about a hopeless defense that nobody need be asked."""
    if question.kind == "defense":
        # Who answered is public, and "orders" would put a bound on a screened fighter's defenses.
        return not fighter.screened and _leaves_no_choice(now, fighter, now.state.blows[-1])
    return (
        question.kind == "dice"
        and question.purpose == "defense"
        and question.target is not None
        and not now.state.luck
        and fighter.orders is not None
        and fighter.orders.hopeless_defense == "machine"
        and _is_hopeless(now, now.state.blows[-1], question.target)
    )


def _leaves_no_choice(now: Situation, fighter: Fighter, blow: Blow) -> bool:
    if "aiming" in fighter.conditions or fighter.luck_on:  # any defense spoils the aim, or spends the Luck
        return False
    if "concentrating" in fighter.conditions:  # or risks the spell
        return False
    in_hand = edge.declared_use(now.state, fighter) == edge.LATER.id
    if not all(_is_hopeless(now, blow, target + in_hand) for target in _targets(now, fighter, blow)):
        return False
    if blow.defenses:
        return True
    passive = targets.to_trust_armor(now, blow)
    if passive and not _is_hopeless(now, blow, passive.target):
        return False
    return not choices.may_try_twice(now, fighter, blow)


def _targets(now: Situation, fighter: Fighter, blow: Blow) -> Iterator[int]:
    """Of every way to defend, supposing that any Acrobatics roll is made."""
    for kind, plain in choices.plain_defenses(now):
        for way in _ways(plain):
            if now.rules.choices["defense"][kind].refusal(now, fighter, way) is None:
                met = blow
                if type(way) is plans.Dodge and way.acrobatic and blow.acrobatics is None:
                    met = stand_in(blow)
                    met.acrobatics = True
                yield targets.to_defend(now, met, way).target


def _ways(plain: plans.Defend) -> Iterator[plans.Defend]:
    yield plain
    yield replace(plain, retreat=True)
    if type(plain) is plans.Dodge:
        yield replace(plain, acrobatic=True)
        yield replace(plain, acrobatic=True, retreat=True)


def _is_hopeless(now: Situation, blow: Blow, target: int) -> bool:
    glancing = now.rules.options.glancing
    return targets.judge(_LEAST_UNNATURAL, target, blow.to_beat, glancing=glancing) == "failed"
