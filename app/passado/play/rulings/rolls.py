"""Reading rulings about rolls: modifiers, free rolls and contests."""

import re
from collections.abc import Iterable
from itertools import pairwise

from passado.encounter_format.spelling import slip_for
from passado.play import reasons
from passado.play.rulings import bodies, parts
from passado.play.rulings.parts import Ruling
from passado.play.session import Session
from passado.play.words import EXACT, KEYWORD, NAME, Words, each, groups, names
from passado_core.rules.fighters import skills
from passado_events.errors import Illegal
from passado_events.text import listed

ROLLS = each(("attack", "defense", "damage", "other")) | {"attacks": "attack", "defenses": "defense"}
LASTING = dict.fromkeys(("lasting", "until lifted"), True)
_VERSUS = dict.fromkeys(("vs", "v", "v/s", "versus"), "vs") | {"against": "against"}  # with any full stop
_BETWEEN = _VERSUS | {"and": "and"}
_GLUED_VERSUS = re.compile(r"\b(vs?\.)(?=\w)", re.I)


def _named_after(session: Session, words: Words) -> tuple[str, ...] | None:
    """What follows the number may be a name or a reason, so a letter or two is not enough."""
    ahead = words.copy()
    is_led = ahead.skip("to", "on", "for")
    if not ahead or ahead.left[0].casefold() in ROLLS:
        return None
    word, known = ahead.left[0], groups(session.state)
    named = ahead.take(known, NAME if len(word) > 2 else EXACT)
    if named is None:
        if len(word) > 2 and (slip := slip_for(word, parts.first_names(session))):
            raise reasons.unclear(word, f' Did you mean "{slip}"?')
        return None
    if is_led and word.casefold() == "all" and ahead.has_next(ROLLS):
        raise reasons.unclear(words, " Put the fighter, or `all`, before the number.")
    words.left = ahead.left
    parts.check_no_other(session, words)
    return named


def modifier(session: Session, words: Words) -> list[Ruling]:
    value, asked = parts.signed(words), session.question.fighter
    if value is None:
        who, value = parts.several(session, words), parts.signed(words)
    elif named := _named_after(session, words):
        who = list(named)
    elif asked:
        who = [asked]
    else:
        raise Illegal("Say whose roll it falls on.")
    if value is None:
        raise Illegal("Say the modifier with its sign, such as -2 or +1.")
    lasting = words.take(LASTING, EXACT)
    ahead = words.copy()
    ahead.skip("to", "on", "the", "his", "her", "their", "next")
    if on := ahead.take(ROLLS, EXACT):
        words.left = ahead.left
    elif not (on := words.take({"to hit": "attack"}, EXACT)):
        reasons.refuse(words, ("parry", "block", "dodge"), "Say `defense`, which covers all three.")
    lasting = bool(lasting or words.take(LASTING, EXACT))
    if parts.DURATION.search(str(words)) or f" {words}".casefold().endswith((" lasting", " until lifted")):
        raise reasons.unclear(words, " A modifier is for one roll, or is `lasting` until you `lift` it.")
    on = on or "any"
    return [{"kind": "modifier", "fighter": id, "value": value, "on": on, "lasting": lasting} for id in who]


def lift(session: Session, words: Words) -> list[Ruling]:
    fighters = session.state.fighters
    if (seq := words.number()) is not None:
        return [{"kind": "lift", "ruling": seq}]
    who = words.need(groups(session.state), "fighter") if words else None
    reasons.refuse(words, ROLLS, "To lift one modifier, give its number, which `status` shows.")
    standing = sorted({seq for id in who or fighters for seq in fighters[id].rulings})
    if not standing:
        raise Illegal("There is no such modifier to lift.")
    if who is None and len(standing) > 1:
        raise Illegal(f"Say whose, `all`, or which: {listed((f'#{seq}' for seq in standing), 'or')}.")
    return [{"kind": "lift", "ruling": seq} for seq in standing]


def _figure(session: Session, words: Words, who: Iterable[str]) -> int | str | None:
    """A number, attribute or skill, if one comes next."""
    if words and (glued := re.fullmatch(r"(.+?)([+-][0-9]{1,4})", words.left[0])):  # DX-2
        words.left[:1] = glued.groups()
    number = words.number()
    if number is not None:
        return number
    is_small = words.copy().skip(*reasons.SMALL_WORDS)  # `for the door` is not Force Sword
    return words.take(_figures(session, who), EXACT if is_small else NAME)


def _figures(session: Session, who: Iterable[str]) -> dict[str, str]:
    learned = (skill for id in who for skill in session.state.fighters[id].skills)
    return each(("ST", "DX", "IQ", "HT", "Will", *learned, *skills.PLAYED))


def roll(session: Session, words: Words) -> list[Ruling]:
    words.left = _GLUED_VERSUS.sub(r"\1 ", str(words)).split()
    whole = words.left[:]
    who = parts.whom(session, words) if words and not words.left[0][0].isdigit() else ()
    if who and _foe_follows(session, words):
        words.left = whole
        return contest(session, words)
    if dice := words.match(parts.DICE):
        ruling: Ruling = {"dice": int(dice[1]), "modifier": int(dice[2] or parts.signed(words) or 0)}
    else:
        versus = words.take(_VERSUS, EXACT)
        against = _figure(session, words, who)
        if not (who or isinstance(against, int)):
            raise Illegal("Say what to roll: dice such as 2d+1, or a fighter and an attribute or skill.")
        if against is None and (words or versus):
            words.need(_figures(session, who), "attribute or skill")
        ruling = {"against": against, "modifier": parts.signed(words) or 0}
        if who and _foe_follows(session, words):
            words.left = whole
            return contest(session, words)
    _check_no_contest(session, words)
    ruling["kind"] = "roll"
    return parts.falling_on(session, who, ruling) if who else [ruling]


def _foe_follows(session: Session, words: Words) -> bool:
    ahead, known = words.copy(), groups(session.state)
    versus = ahead.take(_VERSUS, EXACT)
    ahead.skip("the")
    if not (versus and ahead):
        return False
    if ahead.has_next(known):
        return True
    if ahead.has_next(_figures(session, session.state.fighters)):
        return False
    return ahead.has_next(known, NAME if versus == "vs" or len(ahead.left[0]) > 2 else EXACT)


def _check_no_contest(session: Session, words: Words) -> None:
    """What a lone roll leaves over must not be the other half of a contest."""
    everyone, ahead = session.state.fighters, words.copy()
    known, figures = names(everyone.values()), _figures(session, everyone)
    advice = " A contest is typed `WHO SKILL vs FOE SKILL`."
    if ahead and slip_for(ahead.left[0], ("versus", "against")):
        del ahead.left[0]
        if ahead.has_next(known):
            raise reasons.unclear(words, advice)
    named = ahead.take(known, EXACT)
    if _foe_follows(session, words) or (named and ahead.has_next(figures)):
        raise reasons.unclear(words, advice)
    ahead = words.copy()
    versus = ahead.take(_VERSUS, EXACT)
    ahead.skip("the")
    word = "".join(ahead.left[:1])
    wants_a_foe = versus == "vs" or (versus and slip_for(word, parts.first_names(session)))
    if wants_a_foe and not (word[:1].isdigit() or ahead.has_next(figures, KEYWORD)):
        try:
            parts.one_fighter(session, ahead)
        except Illegal as error:
            raise Illegal(f"{error} A reason can follow `because`.") from None
    for at, word in enumerate(words.left):
        is_versus = _VERSUS.get(word.casefold().rstrip(".")) == "vs"
        if is_versus and Words(" ".join(words.left[at + 1 :][:8])).has_next(known):
            raise reasons.unclear(words, advice)


def contest(session: Session, words: Words) -> list[Ruling]:
    words.left = _GLUED_VERSUS.sub(r"\1 ", str(words)).split()
    who, everyone = parts.whom(session, words), session.state.fighters

    def entry() -> tuple[int | str | None, int]:
        figure = None if words and parts.SIGNED.match(words.left[0]) else _figure(session, words, everyone)
        return figure, parts.signed(words) or 0

    def foe() -> str:
        if not words.has_next(names(everyone.values())):
            words.take(_BETWEEN, EXACT)
        if not words.has_next(names(everyone.values())):
            words.skip("the")
        return parts.one_fighter(session, words)

    # Both fighters may be named first, and their skills after.
    both_first = words.has_next(_BETWEEN | names(everyone.values()))
    target = foe() if both_first else None
    skill, modifier = entry()
    if skill is None:
        words.need(_figures(session, who), "attribute or skill")
    if target:
        words.take(_VERSUS, EXACT)
    ruling: Ruling = {"kind": "contest", "skill": skill, "modifier": modifier, "target": target or foe()}
    if not words.copy().skip("then"):
        figures, ahead = _figures(session, everyone), words.copy()
        if ahead.skip("with", "using", "at", "on") and ahead.has_next(figures):
            words.left = ahead.left
        ruling["against"], ruling["target_modifier"] = entry()
        if words and ruling["against"] is None and (slip := slip_for(words.left[0], figures)):
            raise reasons.unclear(words.left[0], f' Did you mean "{slip}"?')
    if words.skip("then"):
        return parts.falling_on(session, who, ruling | bodies.condition_for_turns(session, words))
    if any(a.casefold() == "then" and b.casefold() in bodies.STATES for a, b in pairwise(words.left)):
        raise reasons.unclear(words, " Put `then` and its condition before the reason.")
    return parts.falling_on(session, who, ruling)
