"""Reading the GM's rulings. Words left over at the end are the reason."""

import re
from collections.abc import Callable, Collection, Iterable
from itertools import pairwise
from typing import Any, get_args

from passado.caller_rulings import A_SIDE, read_ruling
from passado.encounter_format.spelling import quoted, slip_for
from passado.play import footwork, reasons, wound_words
from passado.play.session import Session
from passado.play.words import EXACT, KEYWORD, NAME, Words, each, groups, names, split_reason, take_several
from passado_core.rules.course import ruled_gear
from passado_core.rules.fighters import skills, weapons
from passado_events import places
from passado_events import types as ev
from passado_events.conditions import CONDITIONS
from passado_events.errors import Illegal
from passado_events.sheet import Arc
from passado_events.text import listed
from passado_projections.wording import DAMAGE

Ruling = dict[str, Any]
Reader = Callable[[Session, Words], list[Ruling]]

ROLLS = each(("attack", "defense", "damage", "other")) | {"attacks": "attack", "defenses": "defense"}
LASTING = dict.fromkeys(("lasting", "until lifted"), True)
ARCS = each((*get_args(Arc), "clear")) | {"behind": "rear"}
STATES = each(CONDITIONS) | {"down": "lying", "prone": "lying"}
HARMS = each(DAMAGE) | {word: type for type, word in DAMAGE.items()} | {"cutting": "cut"}
_DICE = re.compile(r"([0-9]{1,3})d6?([+-][0-9]{1,4})?", re.I)
_VERSUS = dict.fromkeys(("vs", "v", "v/s", "versus"), "vs") | {"against": "against"}  # with any full stop
_BETWEEN = _VERSUS | {"and": "and"}
_GLUED_VERSUS = re.compile(r"\b(vs?\.)(?=\w)", re.I)
_DURATION = re.compile(r"\b[0-9]+ (turn|second|round)s?\b", re.I)
_FATIGUE = ("fatigue", "fp")
_HIT_POINTS = ("hp", "hit point", "hit points")
_SIGNED = re.compile(r"[+-][0-9]{1,4}")


def rule(read: Reader, keywords: Collection[str], session: Session, text: str) -> None:
    said, reason = split_reason(text)
    words = Words(said)
    rulings = read(session, words)
    reason = reasons.read(session.state, said, words, keywords, reason)
    now = session.now
    session.submit([ev.RulingMade(by="gm", ruling=read_ruling(now, one), reason=reason) for one in rulings])


def _fighter(session: Session, words: Words) -> str:
    return words.need(names(session.state.fighters.values()), "fighter")


def _who(session: Session, words: Words) -> tuple[str, ...]:
    """One fighter or, if none has that name, a side or other group."""
    one = words.take(names(session.state.fighters.values()))
    return (one,) if one else words.take(groups(session.state), KEYWORD) or (_fighter(session, words),)


def _first_names(session: Session) -> list[str]:
    return [name.split()[0] for name in names(session.state.fighters.values())]


def _check_no_other(session: Session, words: Words) -> None:
    """A name straight after a name would be lost in the reason."""
    if words.has_next(names(session.state.fighters.values())):
        raise reasons.unclear(words, " Give each fighter a line, or name their side.")


def _on(session: Session, who: tuple[str, ...], ruling: Ruling) -> list[Ruling]:
    if len(who) == 1:
        return [ruling | {"fighter": who[0]}]
    fighters = session.state.fighters
    side = fighters[who[0]].side
    whole = who == tuple(one.id for one in fighters.values() if one.side == side)
    if whole:
        return [ruling | {"fighter": A_SIDE + side}]
    return [{"kind": "together", "fighters": list(who), "ruling": ruling}]


def _points(words: Words, what: str) -> int | str:
    dice = words.match(_DICE)
    return dice[0] if dice else _amount(words, what)


def _amount(words: Words, what: str) -> int:
    amount = words.need_number(f"how much {what}")
    if amount < 1:
        raise Illegal(f"Give the {what} as a number above 0.")
    return amount


def _signed(words: Words) -> int | None:
    found = words.match(_SIGNED)
    return int(found[0]) if found else None


def _several(session: Session, words: Words) -> list[str]:
    found = take_several(session.state, words)
    if not found:
        found.extend(words.need(groups(session.state), "fighter"))
    return [id for id in found if not session.state.fighters[id].out] or found


def _named_after(session: Session, words: Words) -> tuple[str, ...] | None:
    """What follows the number may be a name or a reason, so a letter or two is not enough."""
    ahead = words.copy()
    is_led = ahead.skip("to", "on", "for")
    if not ahead or ahead.left[0].casefold() in ROLLS:
        return None
    word, known = ahead.left[0], groups(session.state)
    named = ahead.take(known, NAME if len(word) > 2 else EXACT)
    if named is None:
        if len(word) > 2 and (slip := slip_for(word, _first_names(session))):
            raise reasons.unclear(word, f' Did you mean "{slip}"?')
        return None
    if is_led and word.casefold() == "all" and ahead.has_next(ROLLS):
        raise reasons.unclear(words, " Put the fighter, or `all`, before the number.")
    words.left = ahead.left
    _check_no_other(session, words)
    return named


def modifier(session: Session, words: Words) -> list[Ruling]:
    value, asked = _signed(words), session.question.fighter
    if value is None:
        who, value = _several(session, words), _signed(words)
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
    if _DURATION.search(str(words)) or f" {words}".casefold().endswith((" lasting", " until lifted")):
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
    who = _who(session, words) if words and not words.left[0][0].isdigit() else ()
    if who and _foe_follows(session, words):
        words.left = whole
        return contest(session, words)
    if dice := words.match(_DICE):
        ruling: Ruling = {"dice": int(dice[1]), "modifier": int(dice[2] or _signed(words) or 0)}
    else:
        versus = words.take(_VERSUS, EXACT)
        against = _figure(session, words, who)
        if not (who or isinstance(against, int)):
            raise Illegal("Say what to roll: dice such as 2d+1, or a fighter and an attribute or skill.")
        if against is None and (words or versus):
            words.need(_figures(session, who), "attribute or skill")
        ruling = {"against": against, "modifier": _signed(words) or 0}
        if who and _foe_follows(session, words):
            words.left = whole
            return contest(session, words)
    _check_no_contest(session, words)
    ruling["kind"] = "roll"
    return _on(session, who, ruling) if who else [ruling]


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
    wants_a_foe = versus == "vs" or (versus and slip_for(word, _first_names(session)))
    if wants_a_foe and not (word[:1].isdigit() or ahead.has_next(figures, KEYWORD)):
        try:
            _fighter(session, ahead)
        except Illegal as error:
            raise Illegal(f"{error} A reason can follow `because`.") from None
    for at, word in enumerate(words.left):
        is_versus = _VERSUS.get(word.casefold().rstrip(".")) == "vs"
        if is_versus and Words(" ".join(words.left[at + 1 :][:8])).has_next(known):
            raise reasons.unclear(words, advice)


def contest(session: Session, words: Words) -> list[Ruling]:
    words.left = _GLUED_VERSUS.sub(r"\1 ", str(words)).split()
    who, everyone = _who(session, words), session.state.fighters

    def entry() -> tuple[int | str | None, int]:
        figure = None if words and _SIGNED.match(words.left[0]) else _figure(session, words, everyone)
        return figure, _signed(words) or 0

    def foe() -> str:
        if not words.has_next(names(everyone.values())):
            words.take(_BETWEEN, EXACT)
        if not words.has_next(names(everyone.values())):
            words.skip("the")
        return _fighter(session, words)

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
        return _on(session, who, ruling | _lasting(session, words))
    if any(a.casefold() == "then" and b.casefold() in STATES for a, b in pairwise(words.left)):
        raise reasons.unclear(words, " Put `then` and its condition before the reason.")
    return _on(session, who, ruling)


def hurt(session: Session, words: Words) -> list[Ruling]:
    who, injury = _who(session, words), _points(words, "injury")
    reasons.refuse(words, _FATIGUE, "`tire` takes fatigue.")
    if (location := wound_words.take(words)) is None:
        wound_words.check_reason(words)
    return _on(session, who, {"kind": "injury", "injury": injury, "location": location or "torso"})


def heal(session: Session, words: Words) -> list[Ruling]:
    who, points = _who(session, words), _points(words, "healing")
    reasons.refuse(words, _FATIGUE, "`rest` gives back fatigue.")
    return _on(session, who, {"kind": "healing", "points": points})


def tire(session: Session, words: Words) -> list[Ruling]:
    who, fatigue = _who(session, words), _amount(words, "fatigue")
    reasons.refuse(words, _HIT_POINTS, "`hurt` takes hit points.")
    return _on(session, who, {"kind": "fatigue", "fatigue": fatigue})


def rest(session: Session, words: Words) -> list[Ruling]:
    who, fatigue = _who(session, words), _amount(words, "fatigue")
    reasons.refuse(words, _HIT_POINTS, "`heal` gives back hit points.")
    return _on(session, who, {"kind": "fatigue", "fatigue": -fatigue})


def _condition(session: Session, words: Words) -> str:
    """One that the rules, a house rule or an earlier ruling knows, or a new name."""
    state, house = session.state, session.now.rules.options.house
    in_use = [name for fighter in state.fighters.values() for name in fighter.conditions]
    tested = [name for rule in house for name in (*rule.when.condition, *rule.when.foe_condition)]
    known = STATES | each((*tested, *in_use))
    if not session.now.rules.revision.has_house_rules or not words:
        return words.need(known, "condition")
    if in_quotes := re.match(r'"([^"]+)"(?: |$)', str(words)):
        words.left = str(words)[in_quotes.end() :].split()
        return in_quotes[1]
    if found := words.take(known):
        return found
    if slip := slip_for(word := words.left[0], known):
        raise Illegal(
            f'No condition is called {quoted(word)}. Did you mean "{slip}"? If not, put it in quotes.'
        )
    return words.left.pop(0)


def _lasting(session: Session, words: Words) -> Ruling:
    """A condition, and for how many turns."""
    condition = _condition(session, words)
    words.skip("for")
    turns = words.number()
    words.skip("turn", "turns")
    if turns is not None:
        reasons.refuse(words, ("minute", "minutes", "hour", "hours"), "Give the time in turns.")
    if turns is None and _DURATION.search(str(words)):
        raise reasons.unclear(words, " Put the number of turns straight after the condition.")
    return {"condition": condition, "turns": turns}


def set_condition(session: Session, words: Words) -> list[Ruling]:
    return _on(session, _who(session, words), {"kind": "condition"} | _lasting(session, words))


def clear_condition(session: Session, words: Words) -> list[Ruling]:
    who = _who(session, words)
    return _on(session, who, {"kind": "condition", "present": False, "condition": _condition(session, words)})


def arc(session: Session, words: Words) -> list[Ruling]:
    who, where = _who(session, words), words.need(ARCS, "arc", KEYWORD)
    words.skip("of")
    target = _fighter(session, words)
    return _on(session, who, {"kind": "arc", "target": target, "arc": None if where == "clear" else where})


def place(session: Session, words: Words) -> list[Ruling]:
    if session.state.map is None:
        raise Illegal("This fight has no map.")
    ruling = {"kind": "place", "fighter": _fighter(session, words)} | footwork.place(words)
    ahead = words.copy()
    ahead.skip("at", "in", "on", "to")
    if ahead and places.hex_typed(ahead.left[0]):
        raise reasons.unclear(words, " Give one hex, and then any facing.")
    return [ruling]


def hazard(session: Session, words: Words) -> list[Ruling]:
    at = next((n for n, word in enumerate(words.left) if _DICE.fullmatch(word)), None)
    if at is None:
        raise Illegal("Say the hazard's damage, such as 2d+1.")
    victims, words.left = Words(" ".join(words.left[:at])), words.left[at:]
    who, dice = _several(session, victims), words.match(_DICE)
    if victims:
        _fighter(session, victims)
    assert dice
    ruling = {"kind": "hazard", "fighters": who, "dice": int(dice[1]), "adds": int(dice[2] or 0)}
    harm = location = modifier = None
    for _ in range(3):  # in any order
        harm = harm or words.take(HARMS, EXACT)
        location = location or wound_words.take(words)
        if words.left[:1] == ["at"] and _SIGNED.fullmatch("".join(words.left[1:2])):
            words.skip("at")
        modifier = _signed(words) if modifier is None else modifier
    if location is None:
        wound_words.check_reason(words)
    return [ruling | {"type": harm or "cr", "location": location or "torso", "modifier": modifier or 0}]


def improvise(session: Session, words: Words) -> list[Ruling]:
    who, penalty = _who(session, words), words.number()
    if penalty is None:
        _check_no_other(session, words)
    elif abs(penalty) not in (1, 2, 3):
        raise Illegal("An improvised shield blocks at -1, -2 or -3.")
    return _on(session, who, {"kind": "improvised_shield"} | ({"penalty": -abs(penalty)} if penalty else {}))


def gear(kind: str, session: Session, words: Words) -> list[Ruling]:
    """An item that is left out is the weapon in hand, so a reason must then follow `because`."""
    who, everyone, ruling = _who(session, words), session.state.fighters, dict[str, Any](kind=kind)
    words.skip("the", "a", "an")
    folded = [word.casefold() for word in words.left]
    if kind in ("give", "pick_up") and "from" in folded:
        at = folded.index("from")
        after = Words(" ".join(words.left[at + 1 :]))
        ruling["source"] = _fighter(session, after)
        words.left[at:] = after.left
    owners = [ruling["source"]] if "source" in ruling else who
    items = [*(one.name for id in owners for one in weapons.carried(everyone[id])), ruled_gear.SHIELD]
    if kind == "give" and "source" not in ruling:
        items = list(ruled_gear.STOCK)
    if words:
        ruling["item"] = words.need({"weapon": ""} | each(items), "weapon or shield") or None
    return _on(session, who, ruling)


def grant(session: Session, words: Words) -> list[Ruling]:
    if words.skip("luck"):
        words.skip("to")
    who = _who(session, words)
    words.skip("luck")
    return _on(session, who, {"kind": "luck"})


def dispel(session: Session, words: Words) -> list[Ruling]:
    """A spell that is left out is all of them, so a reason must then follow `because`."""
    who = _who(session, words)
    running = each(one.spell for one in session.state.spells if one.target in who)
    spell = words.need(running, "spell") if words and running else None
    return _on(session, who, {"kind": "dispel", "spell": spell})


def leave(session: Session, words: Words) -> list[Ruling]:
    who = _who(session, words)
    _check_no_other(session, words)
    return _on(session, who, {"kind": "leave"})


def dilate(session: Session, words: Words) -> list[Ruling]:
    lengths = each((2, 4, 8, 16, 32, 64, "auto"))
    return [{"kind": "dilation", "seconds": words.need(lengths, "length of turn", EXACT)}]


def end(session: Session, words: Words) -> list[Ruling]:
    sides = each(session.state.sides)
    winner = words.need({"draw": "", "nobody": ""} | sides, "winner")
    return [{"kind": "end", "winner": winner or None}]


def note(session: Session, text: str) -> None:
    if not text:
        raise Illegal("Say what to note.")
    session.fight.rule({"kind": "note"}, text)
