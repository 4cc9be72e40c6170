"""What can be the matter with a fighter, or in his favor."""

from typing import Literal, get_args

Out = Literal["dead", "unconscious", "collapsed", "fled", "surrendered", "terrified", "left"]
Crippled = Literal[
    "crippled-weapon-arm", "crippled-shield-arm", "crippled-hand", "crippled-leg", "crippled-foot"
]
Condition = Literal[
    Out,
    Crippled,
    "stunned",  # recovers on HT
    "surprised",  # mentally stunned: recovers on IQ
    "frozen",  # totally surprised: stunned, with no roll
    "kneeling",
    "lying",
    "off-balance",
    "defend-only",
    "one-eye",
    "blind",
    "shield-unready",
    "surveying",  # value: turns still owed
    "rushed",  # value: the penalty's size
    "high-ground",
    "tactics-critical",
    "aiming",  # value: turns spent aiming
]

OUT: frozenset[Condition] = frozenset(get_args(Out))
CONDITIONS: tuple[Condition, ...] = get_args(Condition)
