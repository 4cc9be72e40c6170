"""Reading the GM's rulings. Words left over at the end are the reason."""

import re
from collections.abc import Callable, Iterable
from typing import Any, get_args

from passado.caller_rulings import A_SIDE, read_ruling
from passado.encounter_format.spelling import quoted, slip_for
from passado.play import footwork
from passado.play.answers import PLACES
from passado.play.session import Session
from passado.play.words import EXACT, KEYWORD, NAME, Words, each, groups, names, split_reason, take_several
from passado_core.rules.course import ruled_gear
from passado_core.rules.fighters import skills, weapons
from passado_events import types as ev
from passado_events.conditions import CONDITIONS
from passado_events.errors import Illegal
from passado_events.sheet import Arc
from passado_events.text import listed, near_miss
from passado_projections.wording import DAMAGE

Ruling = dict[str, Any]
Reader = Callable[[Session, Words], list[Ruling]]

ROLLS = each(("attack", "defense", "damage", "other")) | {"attacks": "attack", "defenses": "defense"}
LASTING = dict.fromkeys(("lasting", "until lifted"), True)
ARCS = each((*get_args(Arc), "clear")) | {"behind": "rear"}
STATES = each(CONDITIONS) | {"down": "lying", "prone": "lying"}
HARMS = each(DAMAGE) | {word: type for type, word in DAMAGE.items()} | {"cutting": "cut"}
_DICE = re.compile(r"([0-9]{1,3})d6?([+-][0-9]{1,4})?", re.I)
_VERSUS = ("vs", "versus", "against", "and")
_SIGNED = re.compile(r"[+-][0-9]{1,4}")


def rule(read: Reader, keywords: Iterable[str], session: Session, text: str) -> None:
    said, reason = split_reason(text)
    words = Words(said)
    rulings = read(session, words)
    if words:
        word = words.left[0]
        slip = near_miss(word, [one for one in keywords if one[0] == word[0].casefold()])
        if reason or slip or not word.strip("\"'")[:1].isalpha():
            raise Illegal(f"{quoted(word)} was not understood.{slip} A reason can follow `because`.")
        reason = _tail(said, len(words.left))
    now = session.now
    session.submit([ev.RulingMade(by="gm", ruling=read_ruling(now, one), reason=reason) for one in rulings])


def _tail(text: str, count: int) -> str:
    """Its last words, as they were typed."""
    starts = [found.start() for found in re.finditer(r"[^\s,]+", text)]
    return text[starts[-min(count, len(starts))] :].strip('"')


def _fighter(session: Session, words: Words) -> str:
    return words.need(names(session.state.fighters.values()), "fighter")


def _who(session: Session, words: Words) -> tuple[str, ...]:
    """One fighter or, if none has that name, a side or other group."""
    one = words.take(names(session.state.fighters.values()))
    return (one,) if one else words.take(groups(session.state), KEYWORD) or (_fighter(session, words),)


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
    ahead.skip("to", "on", "for")
    if not ahead or ahead.left[0] in ROLLS:
        return None
    named = ahead.take(groups(session.state), NAME if len(ahead.left[0]) > 2 else EXACT)
    if named:
        words.left = ahead.left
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
    for filler in ("to", "on"):
        if words.left[:1] == [filler] and words.left[1:2] and words.left[1] in ROLLS:
            words.skip(filler)
    on = words.take(ROLLS, EXACT) or "any"
    lasting = bool(lasting or words.take(LASTING, EXACT))
    return [{"kind": "modifier", "fighter": id, "value": value, "on": on, "lasting": lasting} for id in who]


def lift(session: Session, words: Words) -> list[Ruling]:
    fighters = session.state.fighters
    if (seq := words.number()) is not None:
        return [{"kind": "lift", "ruling": seq}]
    who = words.need(groups(session.state), "fighter") if words else None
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
    return words.take(_figures(session, who)) if number is None else number


def _figures(session: Session, who: Iterable[str]) -> dict[str, str]:
    learned = (skill for id in who for skill in session.state.fighters[id].skills)
    return each(("ST", "DX", "IQ", "HT", "Will", *learned, *skills.PLAYED))


def roll(session: Session, words: Words) -> list[Ruling]:
    whole = words.left[:]
    who = _who(session, words) if words and not words.left[0][0].isdigit() else ()
    if dice := words.match(_DICE):
        ruling: Ruling = {"dice": int(dice[1]), "modifier": int(dice[2] or _signed(words) or 0)}
    else:
        words.skip("against", "vs")
        against = _figure(session, words, who)
        if not (who or isinstance(against, int)):
            raise Illegal("Say what to roll: dice such as 2d+1, or a fighter and an attribute or skill.")
        if against is None and words:
            words.need(_figures(session, who), "attribute or skill")
        ruling = {"against": against, "modifier": _signed(words) or 0}
        rest = words.copy()
        if who and rest.skip("vs", "versus", "against") and rest.take(groups(session.state), KEYWORD):
            words.left = whole
            return contest(session, words)
    ruling["kind"] = "roll"
    return _on(session, who, ruling) if who else [ruling]


def contest(session: Session, words: Words) -> list[Ruling]:
    who, everyone = _who(session, words), session.state.fighters

    def entry() -> tuple[int | str | None, int]:
        figure = None if words and _SIGNED.match(words.left[0]) else _figure(session, words, everyone)
        return figure, _signed(words) or 0

    # Both fighters may be named first, and their skills after.
    both_first = words.skip(*_VERSUS) or words.copy().take(names(everyone.values()), EXACT) is not None
    target = _fighter(session, words) if both_first else None
    skill, modifier = entry()
    if skill is None:
        words.need(_figures(session, who), "attribute or skill")
    words.skip(*_VERSUS)
    ruling: Ruling = {"kind": "contest", "skill": skill, "modifier": modifier}
    ruling["target"] = target or _fighter(session, words)
    if words.left[:1] != ["then"]:
        ruling["against"], ruling["target_modifier"] = entry()
    return _on(session, who, ruling | (_lasting(session, words) if words.skip("then") else {}))


def hurt(session: Session, words: Words) -> list[Ruling]:
    who, injury = _who(session, words), _points(words, "injury")
    return _on(session, who, {"kind": "injury", "injury": injury, "location": _place(words)})


def _place(words: Words) -> str:
    if words.left[:1] == ["arm"]:
        raise Illegal("Say which arm: weapon-arm or shield-arm.")
    return words.take(PLACES, EXACT) or "torso"


def heal(session: Session, words: Words) -> list[Ruling]:
    return _on(session, _who(session, words), {"kind": "healing", "points": _points(words, "healing")})


def tire(session: Session, words: Words) -> list[Ruling]:
    return _on(session, _who(session, words), {"kind": "fatigue", "fatigue": _amount(words, "fatigue")})


def rest(session: Session, words: Words) -> list[Ruling]:
    return _on(session, _who(session, words), {"kind": "fatigue", "fatigue": -_amount(words, "fatigue")})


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
    return [{"kind": "place", "fighter": _fighter(session, words)} | footwork.place(words)]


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
    ruling |= {"type": words.take(HARMS, EXACT) or "cr", "location": _place(words)}
    words.skip("at")
    return [ruling | {"modifier": _signed(words) or 0}]


def improvise(session: Session, words: Words) -> list[Ruling]:
    who, penalty = _who(session, words), words.number()
    if penalty is not None and abs(penalty) not in (1, 2, 3):
        raise Illegal("An improvised shield blocks at -1, -2 or -3.")
    return _on(session, who, {"kind": "improvised_shield"} | ({"penalty": -abs(penalty)} if penalty else {}))


def gear(kind: str, session: Session, words: Words) -> list[Ruling]:
    """An item that is left out is the weapon in hand, so a reason must then follow `because`."""
    who, everyone, ruling = _who(session, words), session.state.fighters, dict[str, Any](kind=kind)
    words.skip("the", "a", "an")
    if kind in ("give", "pick_up") and "from" in words.left:
        at = words.left.index("from")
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
    return _on(session, _who(session, words), {"kind": "leave"})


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
