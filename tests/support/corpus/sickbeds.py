"""Short campaigns that stand on each side of a threshold, and try what a campaign must refuse."""

from msgspec.structs import replace

import passado
from support.campaigning import BRANN, ODO, PLAIN, foes, fought, injury, ruled
from support.corpus.archive import Position, Refusal
from support.corpus.brawls import close
from support.corpus.campaigns import entry_of

MAGE = PLAIN | {"name": "Maud", "side": "Wardens", "run_by": "player", "spells": {"Minor Healing": 14}}
OUT = ["unconscious"]


class Sickbed:
    """A campaign of Brann, who has 10 hit points and types his dice, and of those who tend him."""

    def __init__(self, name, store, *others, **sheet):
        self.name, self.store, self.positions = name, store, {}
        party = {"fighter": [BRANN | {"dice": "table"} | sheet, *(others or [ODO])]}
        self.campaign = passado.open_campaign(name, party, tech_level=8, seed=name, store=store)

    def __getattr__(self, name):
        return getattr(self.campaign, name)

    def set(self, who="brann", **change):
        self.campaign.change(who, "it happened", **change)

    def refuses(self, method, *arguments, **keywords):
        try:
            getattr(self.campaign, method)(*arguments, **keywords)
        except passado.PassadoError as error:
            refusal = Refusal(method, list(arguments), None, type(error).__name__, str(error), keywords)
            self.positions.setdefault(self.campaign.receipt.seq, []).append(refusal)
        else:
            raise AssertionError(f"{self.name} accepts {method} of {arguments} and {keywords}")

    def entry(self):
        self.set_rules("a log may be cut in mid-command, so only a later input shows its end", tech_level=1)
        positions = [Position(seq, {}, refused) for seq, refused in self.positions.items()]
        return replace(entry_of(self.name, self.campaign, self.store), positions=positions)


def changes(open_one):
    bed = open_one()
    for reason in (" ", "x" * 5_000):
        bed.refuses("change", "brann", reason, hp=-1)
    bed.refuses("retire", "brann", " ")
    bed.refuses("set_rules", " ", tech_level=3)
    for change in ({}, {"lose": OUT}, {"hp": -60}, {"fatigue": -11}):
        bed.refuses("change", "brann", "it happened", **change)
    bed.refuses("enlist", {"fighter": [ODO]}, "odo")
    bed.set(hp=-59, fatigue=-10)
    bed.refuses("change", "brann", "it happened", fatigue=-1)
    bed = open_one()
    fought(bed, {"kind": "fatigue", "fatigue": 13})
    bed.set(hp=-1)


def a_full_roster(open_one):
    bed = open_one(PLAIN | {"name": "Levy", "side": "Wardens", "run_by": "player", "count": 199})
    bed.refuses("enlist", {"fighter": [ODO]})


def during_a_fight(open_one):
    """An abandoned one, since any other would be closed as soon as the campaign was opened."""
    bed = open_one(MAGE)
    close(ruled(bed.open_fight(foes(), seed="1"), injury(2)))
    bed.state()
    bed.refuses("rest", "1h")
    bed.refuses("first_aid")
    bed.refuses("cast", "maud", "Minor Healing", "brann")
    bed.refuses("change", "brann", "it happened", hp=-1)
    bed.refuses("retire", "brann", "gone home")


def first_aid(open_one):
    bed = open_one(
        ODO | {"skills": {"First Aid (Human)": 12}},
        PLAIN | {"name": "Dog", "side": "Wardens", "run_by": "player", "iq": 3},
        hp=40,
    )
    bed.refuses("first_aid", "brann")
    fought(bed, injury(9)), bed.state()
    bed.refuses("first_aid", dice={"odo": [10, 7]})
    bed.refuses("first_aid", dice={"odo": [2]})
    bed.refuses("first_aid", dice={"odo": [10]}, ask=True, healer="brann")
    bed.first_aid(dice={"odo": [3]})
    fought(bed, injury(2))
    bed.set("odo", gain=OUT)
    bed.refuses("first_aid", healer="odo")
    bed.first_aid(healer="dog", dice={"dog": [4]})
    fought(bed, injury(2))
    bed.set(gain=["dead"])
    bed.refuses("first_aid", "brann")


def healing(open_one):
    bed = open_one(MAGE)
    spell = "cast", "maud", "Minor Healing", "brann"
    bed.refuses(*spell)
    bed.set(hp=-5)
    for wrong in ({"energy": 0}, {"energy": 4}, {"energy": 2, "hp": 3}):
        bed.refuses(*spell, **wrong)
    bed.set("maud", fatigue=-8)
    bed.refuses(*spell, energy=3)
    bed.cast(*spell[1:], energy=2, dice={"maud": [10]})
    bed.refuses(*spell, energy=1, hp=1)


def botches(open_one):
    for left in (-47, -48):
        bed = open_one()
        fought(bed, injury(1))
        bed.set(hp=left - 9)
        bed.first_aid(healer="odo", dice={"odo": [18], "brann": [3, 3]})


def cripplings(open_one):
    bed = open_one()
    bed.set(hp=-1)
    for roll in (10, 11, 13, 14):
        bed.set(gain=["crippled-leg"])
        bed.rest(1, dice={"brann": [roll, 2]})
        bed.set(lose=["crippled-leg"])


def waking(open_one):
    for left in (1, 0, -1, -2, -9, -10):
        bed = open_one()
        bed.set(hp=left - 10, gain=OUT)
        bed.rest("13h", dice={"brann": [11, 10]})
    for left in (1, 0):
        bed = open_one()
        fought(bed, {"kind": "fatigue", "fatigue": 10})
        bed.set(hp=left - 10)
        bed.rest("2h")
    bed = open_one(hp=20)
    bed.set(hp=-35, gain=OUT)
    bed.rest("13h")
    bed.set(hp=10, gain=OUT)
    bed.rest("2h")
    bed.set(hp=5)  # which makes the waking overdue
    bed.rest("5m")
    bed.set(fatigue=-10, gain=["collapsed"])
    for minutes in (1, 10, 10):
        bed.rest(minutes)


def physicians(open_one):
    bed = open_one(ODO | {"skills": {"Physician": 11}})
    bed.set(hp=-1)
    bed.rest("1d")


def a_new_weapon(open_one):
    fought(open_one(weapons=["kick", "broadsword"]), {"kind": "give", "item": "mace"})


SICKBEDS = (
    changes,
    a_full_roster,
    during_a_fight,
    first_aid,
    healing,
    botches,
    cripplings,
    waking,
    physicians,
    a_new_weapon,
)


def sickbeds(store):
    beds = []

    def open_one(*others, **sheet):
        beds.append(Sickbed(f"sickbed-{len(beds)}", store, *others, **sheet))
        return beds[-1]

    for play in SICKBEDS:
        play(open_one)
    return [bed.entry() for bed in beds]
