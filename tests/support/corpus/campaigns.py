"""Random campaigns: short fights in which the GM deals out wounds, and every kind of care between them."""

import random
from contextlib import suppress

import passado
from passado import storage
from passado_projections.campaign.roster import CARRIED
from support import random_play
from support.campaigning import BRANN, ODO, ORC, PLAIN, foes, fought, injury, ruled
from support.corpus.brawls import close
from support.corpus.recording import stored_entry

HEALING = ["Minor Healing", "Major Healing"]
LIMBS = ["torso", "torso", "weapon-arm", "shield-arm", "hand", "leg", "foot", "head"]
RESTS = ["5m", "10m", "25m", "1h", "3h", "12h", "1d", "3d", "40d"]
STRAINED_ARM = 15  # on the critical miss table
SALVE = {"name": "Salve", "roll": False, "energy": 1, "healing": 1}


def member(rng, name):
    skills = rng.sample(["First Aid", "Physician", "First Aid/TL3"], rng.randint(0, 2))
    return {
        "name": name,
        "side": "Wardens",
        "run_by": "player",
        **{attribute: rng.randint(7, 13) for attribute in ("st", "dx", "iq", "ht")},
        "dice": rng.choice(["machine", "machine", "table"]),
        "skills": {skill: rng.choice([5, 11, 12, 16]) for skill in skills},
        "traits": rng.sample(["Hard to Kill 2", "Magic Resistance 2"], rng.randint(0, 1)),
        "weapons": rng.sample(["broadsword", "large knife", "spear", "revolver"], rng.randint(0, 2)),
        **rng.choice([{}, {"shield": "medium"}]),
        **rng.choice([{}, {"spells": dict.fromkeys(HEALING, rng.choice([9, 15]))}, {"powers": [SALVE]}]),
    }


def mishap(rng, fighter):
    return {"fighter": fighter} | rng.choice([
        *[{"kind": "injury", "injury": rng.randint(1, 13), "location": rng.choice(LIMBS)}] * 5,
        {"kind": "injury", "injury": rng.randint(14, 24)},
        {"kind": "fatigue", "fatigue": rng.randint(3, 12)},
        {"kind": "condition", "condition": rng.choice(CARRIED[:-1]), "turns": rng.choice([None, None, 2])},
        {"kind": rng.choice(["drop", "break"]), "item": rng.choice([None, "shield"])},
        {"kind": "give", "item": "mace"},
    ])  # fmt: skip


def skirmish(rng, fight, fighters):
    for _ in range(rng.randint(1, 8)):
        if fight.ended:
            break
        with suppress(passado.Illegal):
            if rng.random() < 0.5:
                fight.rule(mishap(rng, rng.choice(fighters)))
            else:
                random_play.answer_at_random(fight, rng)
        while asked := [one for one in fight.questions() if one.kind == "dice"]:
            fight.answer(asked[0].id)
    if not fight.ended and rng.random() < 0.85:
        fight.rule({"kind": "end", "winner": rng.choice(["Wardens", "Raiders"])})
    close(fight)


def fight_once(rng, campaign, ids):
    without = rng.sample(ids, rng.choice([0, 0, 1]))
    fight = campaign.open_fight(foes(), without=without, seed=rng.choice([None, str(rng.random())]))
    skirmish(rng, fight, [one for one in ids if one not in without] or ["orc"])
    with suppress(passado.Illegal):
        campaign.rule_on_wounds(rng.random() < 0.5)
    if rng.random() < 0.15:
        campaign.enlist(fight.id, "orc", side="Wardens")
        campaign.retire("orc", "ran off")


def care(rng, campaign, ids):
    one, other = rng.choice(ids), rng.choice(ids)
    dice = rng.choice([None, {one: [rng.choice([3, 4, 5, 11, 14, 17, 18])]}])
    helper = rng.choice([{}, {"healer": one}, {"skill": 12}, {"bandage": True}])
    spell, paid = rng.choice([*HEALING, "Salve"]), rng.choice([0, 0, 1, 3])
    rules = rng.choice([None, {"glancing": False}])
    change = rng.choice([
        {"hp": rng.randint(-12, 5)}, {"fatigue": rng.randint(-5, 3)}, {"gain": [rng.choice(CARRIED)]},
        {"lose": ["unconscious"]}, {"weapons": ["axe"], "skills": {"Axe/Mace": 12}}, {"shield": "small"},
        {"restock": True}, {"side": "Strangers"}, {"dice": "table"}, {"run_by": "gm"},
    ])  # fmt: skip
    rng.choice([
        *[lambda: campaign.rest(rng.choice(RESTS), physician=rng.random() < 0.2, dice=dice)] * 4,
        *[lambda: campaign.first_aid(dice=dice, **helper)] * 3,
        *[lambda: campaign.cast(one, spell, other, hp=paid, dice=dice)] * 5,
        lambda: campaign.change(one, "it happened", **change),
        lambda: campaign.set_rules("times change", rules, tech_level=rng.randint(1, 8)),
    ])()  # fmt: skip


def random_campaign(name, store):
    rng = random.Random(name)
    source = {"fighter": [member(rng, f"M{number}") for number in range(rng.randint(1, 3))]}
    ids = [one["name"].lower() for one in source["fighter"]]
    with random_play.seeds_from(rng):
        if rng.random() < 0.15:
            skirmish(rng, first := passado.open_fight(foes(*source["fighter"], ORC), store=store), ids)
            source = first.id
        try:
            seed, level = rng.choice([None, name]), rng.randint(1, 8)
            campaign = passado.open_campaign(name, source, tech_level=level, seed=seed, store=store)
        except passado.Illegal:  # nobody survived the first fight
            return None
        for step in range(rng.choice([5, 12])):
            with suppress(passado.Illegal):
                (care if step % 6 else fight_once)(rng, campaign, ids)
    return entry_of(name, campaign, store) if all(one.abandoned for one in campaign.state().open) else None


def long_convalescence(name, store):
    """So many rolls to recover that the chain of keys is extended."""
    frail = PLAIN | {"name": "Patient", "side": "Wardens", "ht": 3, "hp": 60, "injury": 50, "count": 21}
    campaign = passado.open_campaign(name, {"fighter": [frail, BRANN | {"run_by": "gm"}]}, store=store)
    campaign.rest("196d")
    return entry_of(name, campaign, store)


def every_tech_level(name, store):
    """First aid heals 1d, with the adds of its tech level and in its time."""
    campaign = passado.open_campaign(name, {"fighter": [BRANN | {"hp": 99}, ODO]}, tech_level=8, store=store)
    for level in range(1, 9):
        campaign.set_rules("times change", tech_level=level)
        fought(campaign, injury(9))
        campaign.first_aid(dice={"odo": [10, 6]})
    return entry_of(name, campaign, store)


def rare_misfortunes(name, store):
    """A strained arm and a dropped shield come home from a victory. A healer's spell is paid with a life."""
    healer = PLAIN | {"name": "Odo", "side": "Wardens", "run_by": "player", "spells": {"Major Healing": 14}}
    party = {"fighter": [BRANN | {"dice": "table", "speed": 9}, healer]}
    campaign = passado.open_campaign(name, party, store=store)
    fight = campaign.open_fight(foes(), seed=name)
    while (asked := fight.questions()[0]).kind != "maneuver":
        fight.answer(asked.id)
    fight.answer(asked.id, "attack")
    for total in (18, STRAINED_ARM):
        fight.enter_dice(fight.questions()[0].id, total)
    ruled(fight, {"kind": "drop", "item": "shield"}, injury(3)).rule({"kind": "end", "winner": "Wardens"})
    close(fight)
    campaign.change("odo", "a fall", hp=-19)
    campaign.cast("odo", "Major Healing", "brann", energy=2, hp=2, dice={"odo": [5, 16]})
    return entry_of(name, campaign, store)


def entry_of(name, campaign, store):
    campaign.state()  # takes in the last fight's close
    logs = storage.stored_campaign(store, campaign.id).fights
    fights = [stored_entry(name, store, log.fight, closed=True) for log in logs]
    return stored_entry(name, store, campaign.id, closed=True, fights=fights)
