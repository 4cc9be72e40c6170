"""A new fight under rules revision 1 plays as release 1.0.0 played it, and that release can read it."""

import json
import random
from itertools import islice

import pytest

from passado import Illegal, open_fight, parse_encounter
from passado.encounters import read_document
from support.corpus import archive
from support.random_play import play


def fields_in(value, path):
    if isinstance(value, dict):
        for key, part in value.items():
            yield (*path, key)
            yield from fields_in(part, (*path, key))
    elif isinstance(value, list):
        for part in value:
            yield from fields_in(part, path)


def fields_of(events):
    return {field for event in events for field in fields_in(event, (event["type"],))}


@pytest.fixture(scope="module")
def known():
    written = fields_of(event for entry in archive.read(archive.releases()[0]) for event in entry.events())
    return written | {
        ("orders_given", "orders", order) for order in ("maneuver", "press")
    }  # not in its corpus


@pytest.mark.parametrize("name", ["duel", "ford", "masters"])
def test_it_has_no_field_that_the_release_lacks(examples, known, name):
    encounter = parse_encounter(read_document(examples / f"{name}.toml") | {"rules_revision": 1})
    with open_fight(encounter, seed=name, store=":memory:") as fight:
        list(islice(play(fight, random.Random(name)), 40))
        lines = fight.log().to_jsonl().splitlines()
    assert fields_of(json.loads(line)["body"] for line in lines) - known == set()


def test_orders_do_not_reach_for_a_maneuver_that_came_later():
    archer = {"st": 11, "dx": 12, "iq": 10, "ht": 11, "weapons": ["Regular Bow"]}
    archer["skills"] = {"Bow": 14, "Fast-Draw (Arrow)": 15}
    fighters = [archer | {"name": name, "side": name} for name in ("Ann", "Bea")]
    chosen = {}
    for revision in (1, 2):
        encounter = parse_encounter({"rules_revision": revision, "fighter": fighters})
        with open_fight(encounter, seed="1", by_orders=True, store=":memory:") as fight:
            chosen[revision] = {event.option for event in fight.log().events if event.type == "choice_made"}
    assert "fast-draw" in chosen[2]
    assert "ready" in chosen[1] and "fast-draw" not in chosen[1]


@pytest.mark.parametrize("skill", ["Guns", "Throwing", "Spell Throwing"])
def test_a_skill_has_no_default_that_came_later(skill):
    plain = {"name": "Ann", "side": "One", "st": 10, "dx": 10, "iq": 10, "ht": 10}
    other = plain | {"name": "Bea", "side": "Two"}
    armed = other | {"weapons": [{"name": "pebble", "skill": skill, "modes": ["1d cr"]}]}

    def opened(revision, *fighters):
        return open_fight(parse_encounter({"rules_revision": revision, "fighter": list(fighters)}), seed="1")

    with pytest.raises(Illegal, match=f"Bea needs the skill {skill} for the pebble"):
        opened(1, plain, armed)
    with opened(1, plain, armed | {"skills": {skill: 12}}) as old, opened(2, plain, armed) as new:
        roll = {"kind": "roll", "fighter": "ann", "against": skill}
        new.rule(roll)
        with pytest.raises(Illegal, match="has no attribute or skill"):
            old.rule(roll)
