"""Random fights, for what scripted ones lack: rules that meet by chance, machine dice, screens, witnesses."""

import random
from contextlib import suppress
from itertools import islice
from unittest.mock import patch

from msgspec.structs import replace

import passado
from passado.fights import journal_of
from passado_events import types as ev
from support import random_play, witnesses
from support.corpus import archive
from support.corpus.recording import stored_entry
from support.hexes import COMPASS, name_of, random_map
from support.table import brann, encounter, fighter, orc

GUNS = [
    "musket", "heavy pistol", "pistol", "shotgun", "assault rifle",
    {"name": "revolver", "gun": {"loaded": 1, "spare": 2}},
]  # fmt: skip
MOST_FIGHTERS = 6


def brawl(name, store):
    rng = random.Random(name)
    given = (
        {"map": {"rows": random_map(rng, MOST_FIGHTERS)}, "range": rng.randint(1, 6)}
        if rng.random() < 0.5
        else {}
    )
    arms = [*random_play.WEAPONS, *GUNS * rng.choice([0, 0, 3])]
    with patch.multiple(random_play, WEAPONS=arms, SKILLS=[*random_play.SKILLS, "Guns", "Guns"]):
        given["rulings"] = rng.random() < 0.95
        fight = random_play.random_fight(rng, store, MOST_FIGHTERS, typed=rng.random() < 0.4, **given)
        with suppress(passado.Illegal):
            fight.add_phrase("cut the dice")
        commands = random_play.play(fight, rng, meddling=rng.choice([0, 0.1, 0.3]))
        for _ in islice(commands, rng.choice([10, 25, 50])):
            pass
    if not fight.closed and rng.random() < 0.6:
        close(fight)
    elif not fight.closed:
        with suppress(
            passado.Illegal
        ):  # a log may be cut in mid-command, so only a later input shows its end
            fight.rule({"kind": "note"}, "that is all for now")
    return stored_entry(name, store, fight.id, closed=fight.closed)


def march(name, store):
    """Nearly all is movement, among walls and crowds, since few brawls ask much of the search for a way."""
    rng = random.Random(name)
    width, height = rng.choice([(3, 9), (7, 7), (12, 9), (26, 18)])
    marks = rng.choice([".", "..~", "....~o#", "..#", ".....x#~"])
    rows = ["".join(rng.choices(marks, k=width)) for _ in range(height)]
    open_hexes = [name_of(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "."]
    people = [
        fighter(f"F{n}", f"Side {n % 2}", rng.randint(1, 9), at=hex, facing=rng.choice(COMPASS))
        | {"weapons": rng.sample(["broadsword", "spear", "halberd", "dagger", "sling"], rng.randint(0, 1))}
        for n, hex in enumerate(rng.sample(open_hexes, min(len(open_hexes), rng.choice([2, 3, 6]))))
    ]
    if len(people) < 2:
        return None
    field = encounter(*people, map={"rows": rows}, engagement=False, pacing=rng.random() < 0.2)
    fight, ids = passado.open_fight(field, seed=name, store=store), [one["name"].lower() for one in people]
    for _ in range(rng.choice([12, 30])):
        if fight.ended:
            break
        state = journal_of(fight).state
        asked = next(iter(state.questions.values()))
        with suppress(passado.Illegal):
            if asked.kind != "maneuver":
                fight.answer(asked.question)
            elif rng.random() < 0.1:
                plight = rng.choice(["kneeling", "kneeling", "lying", "routed"])
                fight.rule({"kind": "condition", "fighter": rng.choice(ids), "condition": plight})
            else:
                toward = {"target": rng.choice(ids)}
                footwork = random_play.random_footwork(rng, state.fighters[asked.fighter])
                fight.answer(asked.question, *rng.choice([
                    *[("move", toward)] * 4, *[("move", footwork)] * 2, ("flee", {}), ("wait", {}),
                    (rng.choice(["all-out:skill", "slam", "wild-swing", "attack"]), toward),
                ]))  # fmt: skip
    close(fight)
    return stored_entry(name, store, fight.id, closed=True)


def close(fight):
    if not fight.ended:
        fight.abandon("it is late")
    for question in fight.questions():
        fight.answer(question.id)


def strictly_witnessed(name, store):
    """It waits for a witness. One token's miss their cuts until it is barred, and the GM lets them back."""
    duel = encounter(brann(hp=99), orc(hp=99), witnessed="required", engagement=False, pacing=False)
    fight = passado.open_fight(duel, store=store)
    while questions := fight.questions():
        fight.answer(questions[0].id)
    for number in range(3):
        witnesses.attend(fight, witnesses.Witness(fight.id, f"forgetful {number}", length=0))
    journal_of(fight).submit(lambda now: [ev.WitnessesReadmitted(by="gm", holder="spectator")])
    witnesses.attend(fight, witnesses.Witness(fight.id, length=40))
    for _ in range(4):
        fight.answer(fight.questions()[0].id)
    close(fight)
    return stored_entry(name, store, fight.id, closed=True)


def outlasting_its_keys(name, store):
    """The chain of keys is extended between two of Luck's three rolls."""
    lucky, crowd = brann(traits=["Luck"]), orc(count=64)
    fight = passado.open_fight(encounter(lucky, crowd, engagement=False, pacing=False), store=store)
    fight.answer(fight.questions()[0].id)
    while (left := archive.CHAIN - 1 - journal_of(fight).state.log.chain_rolls) > 0:
        fight.rule({"kind": "roll", "fighter": "Raiders" if left >= 64 else "orc-1", "dice": 1})
    fight.use_luck("brann", "next")
    fight.rule({"kind": "roll", "fighter": "brann", "against": "HT"})
    close(fight)
    return replace(stored_entry(name, store, fight.id, closed=True), hidden={})  # too long to read 65 times
