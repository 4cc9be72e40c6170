"""Typing at `passado play`."""

import re

from passado import load_fight
from passado_events import types as ev

DUEL = """
title = "Duel"
surprise = "none"
{top}
[rules]
engagement = false
{rules}

[[fighter]]
name = "Brann"
side = "Wardens"
run_by = "player"
dice = "{dice}"
st = 13
dx = 14
iq = 11
ht = 12
skills = {{ Broadsword = 14, Shield = 13, Acrobatics = 14 }}
weapons = ["thrusting broadsword", {{ name = "AK-98", skill = "Broadsword", modes = ["sw cr"] }}]
shield = "medium"
encumbrance = "none"
orders = {{ press = "always" }}

[[fighter]]
name = "{foe}"
side = "Raiders"
count = {count}
dice = "{dice}"
st = 12
dx = 11
iq = 9
ht = 12
hp = 37
skills = {{ Broadsword = 13 }}
weapons = ["broadsword"]
encumbrance = "none"
"""


def duel(folder, *, top="", rules="pacing = false", dice="table", foe="Orc", count=1):
    """Brann moves first. With typed dice and one foe, nothing is left to chance."""
    path = folder / "duel.toml"
    path.write_text(DUEL.format(top=top, rules=rules, dice=dice, foe=foe, count=count), "utf-8")
    return path


class Played:
    def __init__(self, ran):
        self.code, self.out, self.err = ran.code, ran.out, ran.err
        assert self.code == 0, self.err
        self.id = re.findall(r"Receipt: (\w+):", self.out)[-1]
        with load_fight(self.id) as fight:
            self.log, self.questions, self.closed = fight.log(), fight.questions(), fight.closed
        self.board = self.log.board()
        self.fighters = {one.id: one for one in self.board.fighters}

    def events(self, kind):
        return [event for event in self.log.events if isinstance(event, kind)]

    def choice(self, kind):
        """The last one of that kind."""
        return [one for one in self.events(ev.ChoiceMade) if one.kind == kind][-1]


def play(cli, source, *lines, flags=("--seed", "1")):
    return Played(cli("play", source, *flags, stdin="".join(f"{line}\n" for line in lines)))
