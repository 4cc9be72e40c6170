"""Everything that can be typed besides an answer, with its help."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Literal, NamedTuple, get_args

from passado.encounter_format.spelling import quoted
from passado.play import arrivals, footwork, looking, luck, standing_orders, undoing
from passado.play.answers import PLACES
from passado.play.prompts import CLOSE_COMBAT, SECRECY_ENDS, SPELLS, example
from passado.play.rulings import bodies, field, parts, rolls
from passado.play.session import Session
from passado.play.words import split_reason
from passado_events import types as ev
from passado_events.errors import Illegal
from passado_events.text import near_miss

Effect = Literal["looks", "writes", "overrides"]
_AFTER_THE_END = ("undo", "note")


class Verb(NamedTuple):
    usage: str
    does: str
    examples: tuple[str, ...]
    run: Callable[[Session, str], None] | None  # None where each front end has its own way
    effect: Effect = "looks"
    words: Collection[str] = ()  # to complete, besides fighters' names

    @property
    def name(self) -> str:
        return self.usage.split()[0]


def offered(session: Session) -> dict[str, Verb]:
    """Without the rulings that could only be refused."""
    state = session.state
    rules = state.opened.rulings and session.speaks_for(None)
    return {
        name: verb
        for name, verb in VERBS.items()
        if (verb.effect != "overrides" or rules)
        and (
            name != "luck" or any(one.luck and session.speaks_for(one.id) for one in state.fighters.values())
        )
        and (name not in ("map", "place") or state.map)
        and not (
            state.ended and (verb.effect == "overrides" or name == "abandon") and name not in _AFTER_THE_END
        )
    }


def _help(session: Session, text: str) -> None:
    if text:
        verb = find(text.split()[0])
        if verb is None:
            raise Illegal(f"There is no command {quoted(text)}.{near_miss(text, VERBS)} `help` lists them.")
        session.say(verb.usage, "bold")
        for line in (f"{verb.does}.", *(f"  {one}" for one in verb.examples)):
            session.say(line)
        return
    if session.questions:
        session.say(f"To answer: Enter takes the default. {example(session.question.kind)}")
        if session.question.kind == "maneuver" and session.now.rules.revision.has_brawls:
            session.say(CLOSE_COMBAT)
        if session.question.kind == "maneuver" and session.state.casters:
            session.say(SPELLS)
        if session.question.kind in ("maneuver", "defense") and session.state.map:
            session.say(footwork.HELP)
        session.say("")
    allowed = offered(session).values()
    width = max(len(verb.name) for verb in allowed)
    for verb in allowed:
        session.say(f"  {verb.name:<{width}}  {verb.does}")
    session.say("")
    keys = " Tab completes, and the arrows bring back earlier lines." if session.at_keyboard else ""
    session.say(f"`help {'join' if VERBS['join'] in allowed else 'orders'}` shows how to say one.{keys}")


def _phrase(session: Session, text: str) -> None:
    by, phrase = session.signer(text)
    session.fight.add_phrase(phrase, by=by)
    session.tell()
    session.show_receipt()


def _abandon(session: Session, text: str) -> None:
    said, reason = split_reason(text)
    if session.at_keyboard and not (said or reason):
        raise Illegal(f"Abandoning closes the fight for good. {SECRECY_ENDS} If you mean it, say why.")
    session.fight.abandon(reason or said, by=session.sender(None))


def _ruling(usage: str, does: str, read: parts.Reader, words: Collection[str], *examples: str) -> Verb:
    return Verb(f"{usage} [REASON]", does, examples, partial(parts.rule, read, words), "overrides", words)


_ALL = (
    Verb("options", "List the legal answers, with their numbers", (), None),
    Verb("status", "Show hit points, fatigue, conditions, clocks and modifiers", (), None),
    Verb(
        "map [FIGHTER | HEX | all | move | step | charge | retreat | on | off]",
        "Draw the map, or the hexes that can be gone to",
        ("map", "map orc 2", "map move", "map off"), None, "looks", looking.WORDS,
    ),
    Verb("story", "Tell the fight so far, bout by bout", (), None),
    Verb("explain SEQ", "Show where an event's numbers came from", ("explain 212",), None),
    Verb("receipt", "Show a receipt for the log as it stands", (), None),
    Verb(
        "phrase [NAME:] WORDS", "Cut the dice, before the first roll",
        ("phrase Brann: salt and iron",), _phrase, "writes",
    ),
    Verb(
        "luck [FIGHTER] [last|next|attack|defense|damage]", "Use Luck: the best of three rolls",
        ("luck", "luck brann next", "luck damage"), luck.use, "writes", get_args(ev.LuckyRoll),
    ),
    Verb(
        "orders [WHO [ORDERS]]", "Show standing orders, or change some and keep the rest",
        (
            "orders orcs committed damage target brann",
            "orders brann defense block parry press when ahead",
            "orders orc 2 location leg press none",
            "orders orcs flee at half yield when reeling",
            "orders ogre grapple",
            "orders brann hopeless machine",
            "orders ogre clear",
        ),
        standing_orders.orders, "writes", standing_orders.WORDS,
    ),
    Verb(
        "auto [WHO] [KINDS]", "Let orders answer, unasked",
        ("auto orcs", "auto raiders defense", "auto defense press", "auto brann dice"),
        standing_orders.auto, "writes", standing_orders.KINDS,
    ),
    Verb(
        "manual [WHO] [KINDS]", "Be asked again", ("manual orc 2", "manual all", "manual defense"),
        standing_orders.manual, "writes", standing_orders.KINDS,
    ),
    Verb(
        "undo [SEQ | list] [REASON]", "Take back the last thing typed, or go back to before an event",
        ("undo", "undo list", "undo 40 wrong orc"), undoing.undo, "overrides", ("list",),
    ),
    _ruling(
        "mod [WHO] +N|-N [attack|defense|damage|other] [lasting]",
        "Modify the next roll, or each until lifted",
        rolls.modifier, (*rolls.ROLLS, *rolls.LASTING),
        "mod -2 mud", "mod orc 2 +1 damage", "mod all -3 attack lasting darkness",
    ),
    _ruling("lift [SEQ | WHO]", "End a modifier", rolls.lift, (), "lift brann", "lift all"),
    _ruling(
        "roll [WHO] DICE | NUMBER | SKILL [+N|-N]", "Make a free roll", rolls.roll, (),
        "roll 2d+1", "roll brann dx -2 slippery stones", "roll ogre 12",
    ),
    _ruling(
        "contest WHO SKILL [+N|-N] vs FOE [SKILL] [+N|-N] [then CONDITION [TURNS]]",
        "Roll a Quick Contest, for a stunt", rolls.contest, ("vs", "then"),
        "contest brann st vs ogre", "contest ysolde dx -2 vs orc 2 ht then blind 2 sand in the eyes",
    ),
    _ruling(
        "hurt WHO N|DICE [LOCATION]", "Deal injury, past all armor", bodies.hurt, PLACES,
        "hurt orc 2 4", "hurt brann 3 leg caltrop", "hurt raiders 1d-2 fire",
    ),
    _ruling("heal WHO N|DICE", "Give back hit points", bodies.heal, (), "heal brann 2 potion"),
    _ruling("tire WHO N", "Take fatigue", bodies.tire, (), "tire odo 2 spell"),
    _ruling("rest WHO N", "Give back fatigue", bodies.rest, (), "rest odo 1"),
    _ruling(
        "set WHO CONDITION [TURNS]", "Give a condition", bodies.set_condition, bodies.STATES,
        "set ogre stunned", "set orc 1 blind 2 sand",
    ),
    _ruling(
        "clear WHO CONDITION", "End a condition", bodies.clear_condition, bodies.STATES,
        "clear ogre stunned",
    ),
    _ruling(
        "arc WHO ARC FOE", "Say where one stands to another", field.arc, field.ARCS,
        "arc orc 2 rear brann", "arc orc 2 clear brann",
    ),
    _ruling(
        "place FIGHTER [HEX] [FACING]", "Put someone in a hex, or turn them", field.place, ("facing",),
        "place orc 2 D4 se", "place brann nw", "place ogre K5 because it leaps the stream",
    ),
    _ruling(
        "hazard WHO DICE [cr|cut|imp] [LOCATION] [+N|-N]", "Drop harm aimed at nobody, which may be defended",
        bodies.hazard, (*bodies.HARMS, *PLACES), "hazard brann orc 2 1d+1 cr -2 rockfall",
    ),
    _ruling(
        "improvise WHO [-1|-2|-3]", "Give an improvised shield", field.improvise, (),
        "improvise ysolde -1 stool",
    ),
    _ruling(
        "drop WHO [WEAPON | shield]", "Make a weapon or shield fall", partial(field.gear, "drop"),
        ("shield",), "drop orc 2", "drop brann shield strap cut",
    ),
    _ruling(
        "break WHO [WEAPON | shield]", "Break a weapon or shield", partial(field.gear, "break"),
        ("shield",), "break orc 2", "break brann shield",
    ),
    _ruling(
        "pickup WHO [WEAPON | shield] [from FIGHTER]", "Have something picked up, in no time",
        partial(field.gear, "pick_up"), ("shield", "from"), "pickup brann", "pickup brann from orc 2",
    ),
    _ruling(
        "give WHO WEAPON | SHIELD [from FIGHTER]", "Hand over a weapon or shield, or give a new one",
        partial(field.gear, "give"), ("shield", "from"),
        "give odo light club chair leg", "give odo shield from brann",
    ),
    Verb(
        "join FIGHTER | FILE | NAME [xN] [at HEXES [FACING]] [for SIDE] [: STATS] [because REASON]",
        "Bring in late arrivals",
        (
            "join orc x2 because they heard the horn",
            "join orc x2 at A1 A2 se",
            "join examples/raiders.txt for Raiders",
            "join Bandit x2 for Raiders: ST 11, DX 11, IQ 9, HT 10; Broadsword-12; Broadsword 1d+2 cut",
            'join name = "Boar", side = "Wild", st = 14, dx = 12, iq = 4, ht = 13, instinctive = true',
        ),
        arrivals.join, "overrides", ("for",),
    ),
    _ruling("grant WHO luck", "Give one more use of Luck", field.grant, ("luck",), "grant brann luck"),
    _ruling("dispel WHO [SPELL]", "End a spell that is on someone", field.dispel, (), "dispel brann"),
    _ruling("leave WHO", "Take someone out of the fight", field.leave, (), "leave orc 5 swept away"),
    _ruling("dilate SECONDS | auto", "Start time dilation", field.dilate, ("auto",), "dilate 4"),
    Verb("note WORDS", "Put a note in the log", ("note the bridge is on fire",), field.note, "overrides"),
    _ruling(
        "end SIDE | draw", "End the fight; this can still be undone", field.end, ("draw",),
        "end wardens they yield",
    ),
    Verb(
        "abandon REASON", "End with no winner, and close for good", ("abandon out of time",), _abandon,
        "writes",
    ),
    Verb("pause", "Stop for now; so do quit, Ctrl-C and Ctrl-D", (), None),
    Verb("help [COMMAND]", "List the commands, or show how to say one", ("help mod",), _help),
)  # fmt: skip
VERBS = {verb.name: verb for verb in _ALL}
_ALIASES = {
    "?": "help", "quit": "pause", "exit": "pause", "q": "pause", "u": "undo", "s": "status",
    "modifier": "mod", "injure": "hurt", "fatigue": "tire", "condition": "set", "order": "orders",
}  # fmt: skip


def find(word: str) -> Verb | None:
    """Commands are typed in full, which leaves every prefix free for answers and names."""
    return VERBS.get(_ALIASES.get(word.casefold(), word.casefold()))
