"""Moments that no test of the rules plays, each on a threshold or at a refusal.

They expect nothing, since what the release does with them is what must be kept. A roll that a drill does not
name shows 3 on each die. `scenes` turns them into logs.
"""

from contextlib import suppress

from passado_core import orders
from passado_core.rules.magic.modifiers import against_magic_resistance
from passado_core.rules.maneuvers import attack
from passado_events import rulings
from passado_events import types as ev
from passado_events.errors import Illegal
from support.brawling import bare, contest, floored, grappled, holding, pinned, struggle
from support.casting import begin, cast, maud, spell_duel
from support.hexes import COMPASS, on_map
from support.random_play import OWN_SPELLS
from support.shooting import gunner, readied, stock
from support.table import ScriptedDice, blade, brann, duel, fighter, landed, orc
from support.trials import Test

_throw = ScriptedDice.throw
BOW = {"weapons": ["short bow"], "skills": {"Bow": 16}}
GUN = {"weapons": ["pistol"], "skills": {"Guns": 16}}
CORRIDOR = ["#.#"] * 9


def throw(dice, log, count, secret, fighter, purpose):
    who = fighter or "gm"
    if not dice.script or dice.script[0][:2] != (who, purpose):
        dice.script.appendleft((who, purpose, [3] * count))
    return _throw(dice, log, count, secret, fighter, purpose)


def _refused(fight, *commands):
    for command in commands:
        if not isinstance(command, ev.Input):
            command = ev.RulingMade(by="gm", ruling=command, reason="scripted")
        with suppress(Illegal):
            fight.send(command)
            raise AssertionError(f"accepts {command}")
    return fight


def _near(ours=(), theirs=(), **settings):
    """Brann in C2 looks south at the orc in C3."""
    return on_map(brann(at="C2", **dict(ours)), orc(at="C3", **dict(theirs)), **settings)


def _close(ours=(), theirs=()):
    """Brann holds the orc in C3, whose turn it is."""
    return contest(_near({"weapons": [], **dict(ours)}, {"weapons": [], **dict(theirs)}), "grapple", 5, 16)


def _idle(fight, until):
    while not until(fight):
        who, kind = fight.asked[0].split()
        fight.choose(who, {"maneuver": "wait", "edge": "attack"}.get(kind, "hold"))


def rulings_that_are_refused():
    _refused(
        duel(),
        rulings.Give("brann", source="brann"),
        rulings.Contest("brann", "ST", "orc", turns=2),
        rulings.SetArc("brann", "orc", "runaround"),
        rulings.Injure("nobody", 1),
        *(rulings.SetCondition("brann", one) for one in ("concentrating", "holding-spell", "close")),
    )
    _refused(duel().give("brann", "crippled-shield-arm"), rulings.Give("brann", "small shield"))
    puts = rulings.Put("brann"), rulings.Put("brann", "C3"), rulings.Put("brann", "Z9")
    _refused(_near(), rulings.SetCondition("brann", "back-rank"), *puts)
    _refused(duel(), rulings.Put("brann", "C3"))


def rulings_at_their_least():
    fight = (
        duel()
        .rule(rulings.Tire("brann", 1))
        .rule(rulings.Tire("orc", 1))
        .rule(rulings.FreeRoll("orc", 3, "Dodge"))
    )
    fight.rule(rulings.Injure("orc", "1d-3", "brain")).rule(rulings.Injure("orc", 1)).rule(
        rulings.Heal("orc", "1d-3")
    )


def luck_that_is_refused():
    def declared(on, who="brann"):
        return ev.LuckDeclared(by="gm", fighter=who, on=on)

    lucky = {"traits": ["Luck"], "dice": "table"}
    fight = duel(brann(**lucky), orc(**lucky)).send(declared("next"))
    _refused(fight, declared("next"), declared("damage"))
    _refused(fight.choose("brann", "attack").enter("brann", 9), declared("next", "orc"), rulings.Note())
    _refused(duel(brann(**lucky), orc()).rule(rulings.End()), declared("next"))


def luck_after_a_failure():
    for level, roll in ((3, 4), (3, 5), (20, 16), (20, 17)):
        fight = duel(brann(traits=["Luck"]), orc()).order("brann", luck="any failure")
        fight.rule(rulings.FreeRoll("brann", 3, level), f"brann free {roll}").rule(rulings.Note())
    for penalty in range(-9, -3):
        fight = duel(brann(traits=["Luck"]), orc()).order("brann", luck="in danger")
        fight.rule(rulings.Modify("brann", penalty, "defense")).wait("brann").attack("orc", 14).parry(
            "brann", 12
        )


def failing_by_one_at_the_least():
    for level in (3, 4):
        fight = duel().rule(rulings.Modify("orc", level - 12, "defense")).attack("brann", 14)
        fight.parry("orc", level + 1)


def hopeless_defenses():
    for option, given in (("aim", {}), ("cast", {"spell": "Sleep", "energy": 4})):
        fight = on_map(maud({"Sleep": 15}, at="C2", **BOW), orc(at="C3", skills={"Broadsword": 40}))
        fight.choose("maud", option, **given).attack("orc", 10)


def a_hopeless_roll_left_to_the_machine():
    fight = duel(brann(skills={"Broadsword": 30}), orc(dice="table")).order("orc", hopeless_defense="machine")
    fight.attack("brann", 10)
    fight.choose("orc", "dodge")
    fight.send(orders.answer(fight.table, fight.question("orc")))


def a_berserker_who_would_wait():
    bare({"traits": ["Berserk"]}, bypass=False).give("brann", "berserk").refusal("brann", "wait")


def house_rules_on_the_rarest_ids():
    rules = attack.ASTRAY, attack.WILD, against_magic_resistance
    duel(house=[{"name": one.id, "replaces": one.id, "value": 0} for one in rules])


def barely_hopeful_defenses():
    for skill in range(16, 24):
        duel(brann(skills={"Broadsword": skill}), orc(run_by="player")).attack("brann", 10)


def damage():
    for hp in (20, 26, 30, 40):
        landed("1d+1 imp", "brann damage 4", "brain", orc(hp=hp))
    landed("1d cr", "brann damage 1", "brain")
    for dodge in (1, 2):
        duel(brann(), orc(dodge=dodge, encumbrance="medium"), defense="classic").attack("brann", 10).dodge(
            "orc", 9
        )
    duel(brann(), orc(armor={"pd": 2, "dr": 1}), defense="classic").attack("brann", 3, "critical 9")


def a_spent_shot_on_a_shield():
    sling = {"name": "dart", "skill": "Bow", "modes": ["4d cr"]}
    flight = {"snap_shot": 5, "accuracy": 0, "half_range": 1, "max_range": 9, "readies": 1}
    fight = on_map(
        brann(at="C2", **BOW | {"weapons": [sling | {"ranged": flight}]}), orc(at="C4", shield="medium")
    )
    fight.attack("brann", 14, range=2).block("orc", 5, "brann damage 20")


def guns():
    fight = gunner(stock("pistol", loaded=2, spare=0))
    fight.refusal("pib", "attack", shots=3)
    fight.refusal("pib", "ready")
    readied(gunner(stock("pistol", loaded=2)), 1).refusal("pib", "attack", shots=1)
    fight = gunner({"name": "shotgun", "modes": ["1d cr"]}, own={"dice": "table"}, victim=orc(natural_dr=1))
    fight.choose("pib", "attack", shots=1).enter("pib", 9).take("orc").enter("pib", 5)
    for loaded, spare in ((0, 0), (1, 0), (0, 1)):
        spent = {"weapons": [stock("pistol", loaded=loaded, spare=spare)], "skills": {"Guns": 14}}
        fight = duel(
            fighter("Pib", "Wardens", 9, **spent), brann(), orc(), pacing=True, picks_alone=False
        ).give("pib", "high-ground")
        _idle(fight, lambda fight: fight.state.second > 1)


def bursts():
    for roll in range(8, 15):
        gunner("assault rifle", 14).attack("pib", 16, f"attack {roll}", shots=5)
    for shots in (1, 2, 3, 4):
        for roll in range(5, 18):
            with suppress(Illegal):
                gunner("assault rifle", 14).attack("pib", roll, shots=shots)


def a_bash_at_a_light_weapon():
    fight = duel(brann(shield="medium", skills={"Shield": 13}), orc(weapons=["large knife"]))
    fight.attack("brann", 10, weapon="shield bash").refusal("orc", "parry")


def recoil_after_a_stray_shot():
    for stray in (15, 18):
        between = fighter("Imp", "Raiders", 1, at="C4")
        fight = on_map(brann(at="C2", **GUN | {"skills": {"Guns": 13}}), orc(at="C6"), between)
        fight.attack("brann", 15, f"attack {stray}, attack 15, attack 15", target="orc", range=4, shots=3)


def a_shot_within_one_hex():
    for moved in (7, 8):
        fight = on_map(brann(at="C1", move=moved + 1, weapons=[]), orc(at=f"C{moved + 1}", **GUN))
        fight.choose("brann", "slam", "slam 5, orc slam 16, knockdown 9, orc knockdown 9", target="orc")
        fight.attack("orc", 15, shots=1, range=1 + moved)
    _close({}, GUN).attack("orc", 15, shots=1, range=1)


def the_back_ranks():
    def back(name, side, speed, **more):
        return fighter(name, side, speed, rank="back", **more)

    fight = duel(back("Pib", "Wardens", 9, **BOW), brann(), orc(), back("Imp", "Raiders", 1), range=5)
    fight.attack("pib", 17, target="imp", range=10)


def fetching_a_thrown_weapon():
    axes = {"weapons": ["throwing axe", "broadsword"], "skills": {"Axe Throwing": 16}}
    for at in ("C3", "C4"):
        fight = on_map(brann(at="C2", **axes), orc(at=at))
        fight.attack("brann", 17, range=int(at[1]) - 2).wait("orc")
        with suppress(Illegal):
            fight.choose("brann", "ready", weapon="throwing axe")


def holds():
    for ours, theirs in ((10, 10), (9, 10)):
        contest(holding(), "choke", ours, theirs + 2)
    fight = floored().join(fighter("Imp", "Raiders", 1, instinctive=True))
    struggle(contest(fight, "pin", 5, 16), 10, 10)
    ninth = fight.state.second + 9
    while fight.asked != ["orc maneuver"] or fight.state.second < ninth:
        who = fight.asked[0].split()[0]
        fight.choose(who, "do-nothing" if who == "brann" else "wait")
    fight.refusal("orc", "break-free", target="brann")
    pinned().wait("orc").refusal("brann", "pin")
    fight = contest(bare({}, {"weapons": ["broadsword"]}), "grab-weapon", 5, 16).choose("orc", "do-nothing")
    fight.refusal("brann", "grab-weapon")
    holding().choose("brann", "release").give("brann", "kneeling").refusal("brann", "step-away")
    knife = {"weapons": ["broadsword", "large knife"], "skills": {"Fast-Draw (Knife)": 14, "Fast-Draw": 14}}
    grappled({}, knife).refusal("orc", "fast-draw", weapon="large knife")
    contest(holding({"weight": 60}, {"weight": 1}).give("orc", "lying"), "pin", 9, 9)


def a_hold_with_no_hands():
    holding().give("brann", "crippled-weapon-arm").give("brann", "crippled-shield-arm")


def the_first_of_three_lets_go():
    gang = [fighter(name, "Wardens", speed, weapons=[]) for name, speed in (("Ada", 8), ("Bo", 7))]
    fight = duel(*gang, brann(weapons=[]), orc(weapons=[]))
    for who in ("ada", "bo", "brann"):
        contest(fight, "grapple", 5, 16, who=who)
    fight.choose("orc", "do-nothing").choose("ada", "release")


def disarming_with_no_weight_given():
    unweighed, light = {"weapons": [blade("1d cut")]}, {"weapons": ["dagger"], "skills": {"Knife": 14}}
    for ours, theirs in ((unweighed, light), (light, unweighed), (unweighed, unweighed)):
        contest(bare(ours, theirs), "disarm", 10, 10)


def a_blast_within_one_hex():
    fight = on_map(
        maud({"Breath": 14}, at="C6"), brann(5, at="C2", weapons=[]), orc(4, at="C3"), spell=OWN_SPELLS
    )
    contest(fight.wait("maud"), "grapple", 5, 16).choose("orc", "do-nothing")
    begin(fight, "Breath", 2).attack("maud", 6, weapon="Breath", target="orc", range=3)
    fight.take(fight.asked[0].split()[0])


def a_blast_that_is_blocked_at_the_second_try():
    people = (
        maud({"Breath": 14}, at="C6"),
        orc(at="C3", shield="medium"),
        fighter("Imp", "Raiders", 1, at="C2"),
    )
    fight = (
        on_map(*people, spell=OWN_SPELLS, defense="classic")
        .wait("maud")
        .choose("orc", "all-out-defense")
        .wait("imp")
    )
    begin(fight, "Breath", 2).attack("maud", 8, weapon="Breath", target="orc", range=3).dodge(
        "orc", 16
    ).block("orc", 5)


def a_slam_that_both_fail():
    for roll in (14, 15, 16):
        bare().choose(
            "brann", "slam", f"slam 5, orc slam 16, knockdown {roll}, orc knockdown 14", target="orc"
        )


def footwork_that_is_refused():
    fight = _near()
    fight.refusal("brann", "all-out:skill", hex="C1", after=True)
    fight.refusal("brann", "wait", after=True)
    fight.refusal("brann", "all-out:skill", facing="se")
    fight.refusal("brann", "move", target="brann")
    fight.attack("brann", 10).refusal("orc", "dodge", hex="C4")
    _near().give("brann", "kneeling").refusal("brann", "wait", hex="C1")
    _near().give("brann", "pinned").refusal("brann", "wait", hex="C1")
    fight = _close()
    for option, given in (("move", {"target": "brann"}), ("flee", {}), ("wait", {"hex": "C4"})):
        fight.refusal("orc", option, **given)
    fight.choose("orc", "do-nothing").refusal("brann", "attack", hex="C2", after=True)
    fight.choose("brann", "release").refusal("brann", "step-away", hex="C3")
    fight.choose("brann", "step-away").refusal("brann", "wait", hex="C1")
    fight.refusal("brann", "wait", hex="C1", after=True)
    walled = ["#####", "#...#", "#...#", "#...#", "#####"]
    _near(rows=walled).refusal("brann", "flee")
    fight = on_map(brann(at="B1"), orc(at="B2"), rows=["#.#", "#.#", "###"]).attack("brann", 10)
    fight.refusal("orc", "dodge", retreat=True)


def out_of_a_close_combat():
    """By each way that is left open, from straight back to straight ahead."""
    beside = ["C2", "B2", "D2", "B3", "D3", "C4"]
    for taken in range(len(beside)):
        for order in (beside, ["C2", "D2", "B2", "D3", "B3", "C4"]):
            crowd = [fighter(f"P{n}", "Wardens", 1, at=f"{'EFGHIJ'[n]}9") for n in range(taken)]
            fight = on_map(brann(at="C2", weapons=[]), orc(at="C3", weapons=[]), *crowd)
            contest(fight, "grapple", 5, 16).choose("orc", "do-nothing")
            for n in range(taken):
                fight.wait(f"p{n}").rule(rulings.Put(f"p{n}", order[n]))
            fight.choose("brann", "step-away")


def out_of_a_lull_of_three_into_another_bout():
    others = [("Imp", "Raiders", 4, "C1"), ("Ada", "Wardens", 3, "E2"), ("Gob", "Raiders", 2, "D2")]
    fight = on_map(brann(at="C2"), orc(at="C3"), *(fighter(*one, at=at) for *one, at in others), pacing=True)
    fight.choose("brann", "attack", "gm exchange 2, attack 16", target="orc").wait("orc")
    fight.attack("imp", 16, target="brann").choose("ada", "attack", "gm exchange 12, attack 16", target="gob")
    _idle(fight, lambda fight: fight.state.bouts[1].period == "lull" and fight.asked == ["brann maneuver"])
    fight.attack("brann", 16, target="gob")


def a_truce_after_leaving_a_lull():
    sting = {"name": "Sting", "roll": False, "seconds": 0, "energy": 0, "damage": "1d cr"}
    fight = on_map(maud({}, at="C2", powers=[sting]), orc(at="C3"), pacing=True)
    fight.choose("maud", "attack", "gm exchange 2, attack 16", target="orc")
    _idle(fight, lambda fight: fight.state.bouts[1].period == "lull" and fight.asked == ["maud maneuver"])
    fight.choose("maud", "move", hex="D2", target="orc").wait("orc").refusal("maud", "attack")
    fight.refusal("maud", "cast", spell="Sting", energy=0)


def a_slam_into_a_lull():
    fight = duel(brann(), orc(), fighter("Imp", "Raiders", 1, **BOW), pacing=True, picks_alone=False)
    fight.choose("brann", "pick", target="orc")
    _idle(fight, lambda fight: fight.state.bouts[1].period == "lull" and fight.asked == ["imp maneuver"])
    fight.refusal("imp", "slam", target="brann")


def a_hopeless_throw():
    holding({"skills": {"Judo": 12}}).rule(rulings.Modify("brann", -9, "attack")).refusal("brann", "throw")


def two_holds_and_one_pin():
    fight = duel(
        fighter("Ada", "Wardens", 8, weapons=[]),
        brann(weapons=[]),
        orc(weapons=[]),
        fighter("Imp", "Raiders", 1, **BOW),
        picks_alone=False,
    )
    fight.choose("ada", "pick", target="orc").choose("brann", "pick", target="orc").choose("imp", "hold")
    contest(contest(fight, "grapple", 5, 16, who="ada"), "grapple", 5, 16).choose("orc", "do-nothing").wait(
        "imp"
    )
    contest(fight.give("orc", "lying"), "pin", 5, 16, who="ada").choose("brann", "do-nothing")
    fight.refusal("orc", "break-free", target="brann")


def fetching_from_one_who_is_routed():
    axes = {"weapons": ["throwing axe"], "skills": {"Axe Throwing": 16}}
    fight = gunner("throwing axe", own=axes).attack("pib", 17).join(fighter("Imp", "Raiders", 1))
    _idle(fight, lambda fight: fight.asked == ["pib maneuver"])
    fight.give("orc", "routed").refusal("pib", "ready", weapon="throwing axe")


def turning_on_the_way():
    for facing in ("nw", "sw"):
        for hex, ending in (("C2", "n"), ("C2", "s"), ("D3", "ne"), ("D4", "n"), ("E5", "ne")):
            with suppress(Illegal):
                fight = on_map(brann(at="C6", facing=facing), orc(at="A1"))
                fight.choose("brann", "move", hex=hex, facing=ending, target="orc")


def evading():
    for facing, posture in (("n", "kneeling"), ("s", None), ("se", None)):
        for start in ("B1", "B2"):
            fight = on_map(brann(at=start, facing="s"), orc(at="B3", facing=facing), rows=CORRIDOR)
            (fight.give("orc", posture) if posture else fight).choose("brann", "move", hex="B4", target="orc")
    bend = ["..##", "#.##", "#.##", "#.##"]
    for facing in COMPASS:
        fight = on_map(brann(at="A1", facing="se"), orc(at="B2", facing=facing), rows=bend)
        fight.choose("brann", "move", hex="B3", target="orc")


def a_long_way_round():
    """Down one side of a wall and up the other: to the end of a search's patience, or to pass a foe."""
    for depth in range(42, 50):
        for start in ("A1", "A2"):
            rows = [".#."] * depth + ["..."]
            on_map(brann(at=start), orc(at="C1"), rows=rows).choose("brann", "move", target="orc")
    for depth in range(10, 24):
        for start in ("A1", "A2", "A3"):
            rows = ["." * 9, *[".#######."] * depth, "." * 9]
            people = brann(at=start, move=1), orc(1, at="C1"), fighter("Imp", "Raiders", 1, at="I2")
            on_map(*people, rows=rows).choose("brann", "move", target="imp")


def the_longest_reach():
    for reach in (9, 10):
        pike = {"weapons": [blade("1d imp", reach=[reach])]}
        on_map(brann(at="B1", **pike), orc(at="B15"), rows=["#~#"] * 15).choose("brann", "move", target="orc")
        fight = on_map(brann(at="B1", **pike), orc(at=f"B{reach + 2}"), rows=["#.#"] * 15)
        fight.wait("brann").choose("orc", "wait", hex=f"B{reach + 1}")


def short_moves():
    slow = on_map(brann(at="C2", facing="s", move=2), orc(1, at="C5"))
    slow.refusal("brann", "all-out:skill", hex="B4", facing="n")
    on_map(brann(at="C2", facing="s", move=1), orc(1, at="C4")).refusal("brann", "slam", target="orc")
    for facing in COMPASS:
        for hex in ("D4", "E5", "C8"):
            on_map(brann(at="C6", facing=facing), orc(at="A1")).choose("brann", "move", hex=hex, target="orc")
    slow.attack("brann", 17, maneuver="all-out:skill", hex="C4")
    for posture in ("kneeling", "lying"):
        fight = on_map(brann(at="C2", facing="s", move=5), orc(at="C5")).give("brann", posture)
        fight.refusal("brann", "move", hex="C4")
        fight.refusal("brann", "all-out:skill", hex="C4")
        fight.choose("brann", "move", target="orc")
    for facing in COMPASS:
        fight = on_map(brann(at="B1", facing=facing, move=1), orc(1, at="B5"), rows=["#.#", "#~#", *CORRIDOR])
        fight.choose("brann", "move", target="orc")


def a_rout_to_the_edge():
    for row in range(4, 9):
        fight = on_map(brann(at=f"C{row + 1}"), orc(at=f"C{row}", facing="n"))
        fight.wait("brann").give("orc", "routed")


def spells_that_are_refused():
    own = {"spell": OWN_SPELLS}
    fight = spell_duel({"Venom": 14, "Fireball": 14, "Sleep": 14}, **own)
    for spell, energy in (("Venom", 0), ("Fireball", 0), ("Fireball", -1)):
        fight.refusal("maud", "cast", spell=spell, energy=energy)
    fight.refusal("maud", "cast", spell="Fireball", energy=1, hp=-1)
    fight.refusal("maud", "end-spell", spell="Sleep")
    spell_duel({"Sleep": 14}, stakes="first blood").refusal("maud", "cast", spell="Sleep", energy=4, hp=1)
    fight = cast(spell_duel({"Deathtouch": 14}), "Deathtouch", 1, "")
    fight.refusal("maud", "attack", weapon="Deathtouch", location="head")
    fight.refusal("maud", "all-out:double", weapon="Deathtouch")
    fight = on_map(maud({"Shield": 25}, at="C2"), orc(at="C3"))
    fight.refusal("maud", "cast", spell="Shield", energy=2, target="maud", hex="C1")
    fight.refusal("maud", "end-spell", spell="Shield", target="maud", hex="C1")


def spells_at_their_least():
    free = {"roll": False, "seconds": 0, "energy": 0, "lasts": 9}
    powers = [
        free | {"name": "Lead", "modifiers": {"move": -9}},
        free | {"name": "Blunt", "modifiers": {"injury": -9}},
        free | {"name": "Keen", "modifiers": {"injury": 1}},
        free | {"name": "Most", "damage": "100d+9000 cr"},
        free | {"name": "Sting", "damage": "1d cr"},
        *(
            free | {"name": kind, "damage": f"2d {kind}", "conducts": True, "delivery": "touch"}
            for kind in ("cut", "imp")
        ),
    ]
    caster = {"powers": powers}
    fight = on_map(maud({}, at="C2", **caster), orc(at="C9"))
    begin(fight, "Lead", 0).wait("maud").choose("orc", "move", target="maud")
    begin(spell_duel({}, caster=caster), "Blunt", 0, "maud").attack("maud", 10).take("orc")
    begin(spell_duel({}, caster=caster), "Sting", 0)
    fight = begin(spell_duel({}, orc(hp=60), caster), "Keen", 0, "maud")
    fight.attack("maud", 7, location="brain").take("orc")
    fight = duel(maud({}, 9, rank="back", **caster), brann(), orc(), fighter("Imp", "Raiders", 4), range=3)
    fight.choose("brann", "pick", target="orc")
    begin(fight, "Lead", 0, "imp").wait("maud", "brann", "orc").choose("imp", "move", target="maud")
    for kind in ("cut", "imp"):
        fight = begin(spell_duel({}, orc(armor="plate", hp=40), caster), kind, 0)
        fight.attack("maud", 9, weapon=kind).take("orc")


def drills():
    """Every public function above but `throw`."""
    own = (name for name, one in globals().items() if getattr(one, "__module__", None) == __name__)
    return [Test(__name__, name, {}) for name in own if name[0] != "_" and name not in ("throw", "drills")]
