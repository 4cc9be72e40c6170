"""Reading rulings about the field: who stands where, what they have, and how the fight goes on."""

from typing import Any, get_args

from passado.play import footwork, reasons
from passado.play.rulings import parts
from passado.play.rulings.parts import Ruling
from passado.play.session import Session
from passado.play.words import EXACT, KEYWORD, Words, each
from passado_core.rules.course import ruled_gear
from passado_core.rules.fighters import weapons
from passado_events import places
from passado_events.errors import Illegal
from passado_events.sheet import Arc

ARCS = each((*get_args(Arc), "clear")) | {"behind": "rear"}


def arc(session: Session, words: Words) -> list[Ruling]:
    who, where = parts.whom(session, words), words.need(ARCS, "arc", KEYWORD)
    words.skip("of")
    target = parts.one_fighter(session, words)
    return parts.falling_on(
        session, who, {"kind": "arc", "target": target, "arc": None if where == "clear" else where}
    )


def place(session: Session, words: Words) -> list[Ruling]:
    if session.state.map is None:
        raise Illegal("This fight has no map.")
    ruling = {"kind": "place", "fighter": parts.one_fighter(session, words)} | footwork.place(words)
    ahead = words.copy()
    ahead.skip("at", "in", "on", "to")
    if ahead and places.hex_typed(ahead.left[0]):
        raise reasons.unclear(words, " Give one hex, and then any facing.")
    return [ruling]


def improvise(session: Session, words: Words) -> list[Ruling]:
    who, penalty = parts.whom(session, words), words.number()
    if penalty is None:
        parts.check_no_other(session, words)
    elif abs(penalty) not in (1, 2, 3):
        raise Illegal("An improvised shield blocks at -1, -2 or -3.")
    return parts.falling_on(
        session, who, {"kind": "improvised_shield"} | ({"penalty": -abs(penalty)} if penalty else {})
    )


def gear(kind: str, session: Session, words: Words) -> list[Ruling]:
    """An item that is left out is the weapon in hand, so a reason must then follow `because`."""
    who, everyone, ruling = parts.whom(session, words), session.state.fighters, dict[str, Any](kind=kind)
    words.skip("the", "a", "an")
    folded = [word.casefold() for word in words.left]
    if kind in ("give", "pick_up") and "from" in folded:
        at = folded.index("from")
        after = Words(" ".join(words.left[at + 1 :]))
        ruling["source"] = parts.one_fighter(session, after)
        words.left[at:] = after.left
    owners = [ruling["source"]] if "source" in ruling else who
    items = [*(one.name for id in owners for one in weapons.carried(everyone[id])), ruled_gear.SHIELD]
    if kind == "give" and "source" not in ruling:
        items = list(ruled_gear.STOCK)
    if words:
        ruling["item"] = words.need({"weapon": ""} | each(items), "weapon or shield") or None
    return parts.falling_on(session, who, ruling)


def grant(session: Session, words: Words) -> list[Ruling]:
    if words.skip("luck"):
        words.skip("to")
    who = parts.whom(session, words)
    words.skip("luck")
    return parts.falling_on(session, who, {"kind": "luck"})


def dispel(session: Session, words: Words) -> list[Ruling]:
    """A spell that is left out is all of them, so a reason must then follow `because`."""
    who = parts.whom(session, words)
    running = each(one.spell for one in session.state.spells if one.target in who)
    spell = words.need(running, "spell") if words and running else None
    return parts.falling_on(session, who, {"kind": "dispel", "spell": spell})


def leave(session: Session, words: Words) -> list[Ruling]:
    who = parts.whom(session, words)
    parts.check_no_other(session, words)
    return parts.falling_on(session, who, {"kind": "leave"})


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
