"""The words for the log's ids, shared by prompts, the story and explanations."""

from passado_events.conditions import OUT, Condition

_OPTIONS = {
    ("begin", "begin"): "Begin the fight",
    ("close", "close"): "Close the fight",
    ("dice", "machine"): "Let the machine roll",
    ("pick", "hold"): "Hold back",
    ("press", "press"): "Press",
    ("press", "hold"): "Let the lull come",
    ("defense", "none"): "No defense",
    ("edge", "attack"): "+1 to an attack or feint",
    ("edge", "defense"): "+1 to a defense",
    ("edge", "damage"): "+1 to damage",
    ("edge", "other"): "+1 to any other roll",
    ("maneuver", "cautious:damage"): "Cautious Attack (-2 damage)",
    ("maneuver", "cautious:skill"): "Cautious Attack (-4 skill)",
    ("maneuver", "cautious:both"): "Cautious Attack (-1 damage, -2 skill)",
    ("maneuver", "cautious:feint"): "Cautious Feint",
    ("maneuver", "committed:damage"): "Committed Attack (+1 damage)",
    ("maneuver", "committed:skill"): "Committed Attack (+2 skill)",
    ("maneuver", "committed:defense"): "Committed Attack (foe defends at -1)",
    ("maneuver", "committed:feint"): "Committed Feint",
    ("maneuver", "all-out:skill"): "All-Out Attack (+4 skill)",
    ("maneuver", "all-out:damage"): "All-Out Attack (+2 damage)",
    ("maneuver", "all-out:double"): "All-Out Attack (two blows)",
    ("maneuver", "all-out:feint"): "All-Out Attack (feint and blow)",
    ("maneuver", "all-out-defense"): "All-Out Defense",
    ("maneuver", "change-position"): "Change Position",
}

_PURPOSES = {
    "attack": "to hit",
    "defense": "to defend",
    "damage": "for damage",
    "location": "for the hit location",
    "armor": "for a gap in the armor",
    "critical": "on the critical hit table",
    "critical-miss": "on the critical miss table",
    "miss-again": "again on the critical miss table",
    "break-again": "to see if the weapon breaks",
    "own-limb": "for which limb is hit",
    "own-limb-half": "for which limb is hit",
    "death": "to stay alive",
    "knockout": "not to be knocked out",
    "consciousness": "to stay conscious",
    "fall": "not to fall",
    "knockback": "against knockback",
    "balance": "for balance",
    "stun": "to recover from stun",
    "surprise": "to recover from surprise",
    "acrobatics": "for Acrobatics",
    "nerve": "for nerve",
    "tactics": "for Tactics",
    "initiative": "for initiative",
    "freeze": "for how long the side is frozen",
    "turn-order": "for the turn order",
    "feint": "in the feint",
    "lull": "for the lull's edge",
    "press": "for resolve, on pressing",
    "stall": "for resolve, on stalling",
    "free": "for the GM",
}

_CONDITIONS: dict[Condition, str] = {
    "left": "gone",
    "lying": "down",
    "one-eye": "blind in one eye",
    "defend-only": "able only to defend",
    "high-ground": "on the high ground",
    "tactics-critical": "in command of the field",
    "crippled-weapon-arm": "crippled in the weapon arm",
    "crippled-shield-arm": "crippled in the shield arm",
    "crippled-hand": "crippled in the hand",
    "crippled-leg": "crippled in the leg",
    "crippled-foot": "crippled in the foot",
}


def spaced(name: str) -> str:
    return name.replace("-", " ")


def option_label(kind: str, option: str) -> str:
    return _OPTIONS.get((kind, option)) or spaced(option).capitalize()


def purpose(name: str) -> str:
    """Follows "rolls"."""
    return _PURPOSES.get(name, f"for {spaced(name)}")


def condition(name: Condition) -> str:
    return _CONDITIONS.get(name) or spaced(name)


def outlasts_the_fight(name: Condition) -> bool:
    """Whether it is still worth saying of someone who is out."""
    return name in OUT or name in ("blind", "one-eye") or name.startswith("crippled")


def count(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def dice(number: int, adds: int = 0, times: int = 1) -> str:
    multiplied = f"x{times}" if times != 1 else ""
    added = f"{adds:+}" if adds else ""
    return f"{number}d{multiplied}{added}"
