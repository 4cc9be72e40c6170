"""What a campaign's verdict proves: against someone else's copy, and to a witness."""

import json
import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace

from passado import Log, load_campaign, load_fight, verify
from support.campaigning import campaign, close, foes, fought, injury, ruled
from support.forging import as_bytes, rows_of
from support.witnesses import Witness, attend

FREE_ROLL = {"kind": "roll", "dice": 3}


@pytest.fixture(scope="module")
def honest():
    marches = campaign()
    fought(marches, injury(2), seed=None)
    fought(marches, injury(1), seed=None)
    return marches.log()


def twins(store):
    """That store, and a copy of it such as a host could make."""
    copy = store.with_name("copy.db")
    with closing(sqlite3.connect(store)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)
    return store, copy


def exported(store):
    with load_campaign("The Marches", store=store) as marches:
        return marches.log()


def test_two_copies_that_part_inside_an_open_fight_prove_two_stories(tmp_path):
    with campaign(store=tmp_path / "a.db") as marches:
        fight = marches.open_fight(foes())
        id, parting = fight.id, len(fight.log()) + 1
    stores = twins(tmp_path / "a.db")
    for store, points in zip(stores, (1, 2), strict=True):
        with load_fight(id, store=store) as fight:
            ruled(fight, injury(points))
    ours, theirs = map(exported, stores)
    for log, other in ((ours, theirs), (ours, theirs.fight(1)), (ours.fight(1), theirs)):
        verdict = verify(log, against=other)
        assert (verdict.ok, verdict.two_stories.seq) == (False, parting)
        assert f"told two stories, and signed both. They part at #{parting}" in verdict.summary
    assert verify(ours, against=theirs).checks.receipt.log == id


def test_two_copies_that_part_between_fights_prove_two_stories(tmp_path):
    with campaign(store=tmp_path / "a.db") as marches:
        parting = len(marches.log().own) + 1
    stores = twins(tmp_path / "a.db")
    for store, time in zip(stores, ("1h", "2h"), strict=True):
        with load_campaign("The Marches", store=store) as marches:
            marches.rest(time)
    verdict = verify(exported(stores[0]), against=exported(stores[1]))
    assert verdict.summary.endswith(f"signed both. They part at #{parting} of the campaign's own log.")
    assert "two versions of this campaign" in verdict.checks.receipt.message


def test_a_fight_and_the_campaign_that_holds_it_agree(honest):
    for log, other in ((honest, honest.fight(2)), (honest.fight(2), honest), (honest, honest)):
        verdict = verify(log, against=other)
        assert (verdict.complete, verdict.checks.receipt.status) == (True, "passed")


def test_a_fight_that_the_campaign_does_not_hold_fails_both_ways(honest):
    stranger = fought(campaign(), seed=None).log()
    for log, other in ((honest, stranger), (stranger, honest)):
        verdict = verify(log, against=other)
        assert not verdict.ok and "The campaign does not hold that fight" in verdict.checks.receipt.message


def test_a_fight_that_was_played_and_dropped_proves_two_stories_and_an_early_copy_does_not(tmp_path):
    with campaign(store=tmp_path / "a.db") as marches:
        early = marches.log()
    fights = []
    for store in twins(tmp_path / "a.db"):
        with load_campaign("The Marches", store=store) as marches:
            fights.append(fought(marches, seed=None).log())
            later = marches.log()
    dropped = fights[0]
    for log, other in ((later, dropped), (dropped, later)):
        verdict = verify(log, against=other)
        assert (verdict.ok, verdict.two_stories.seq) == (False, len(early.own) + 1)
        assert "dropped from the campaign" in verdict.checks.receipt.message
    for log, other in ((early, dropped), (dropped, early)):
        verdict = verify(log, against=other)
        assert verdict.two_stories is None and "That alone is no lie" in verdict.checks.receipt.message
    unsigned = Log([replace(one, signature=None) for one in dropped.records])
    verdict = verify(later, against=unsigned)
    assert verdict.two_stories is None and "anyone may have changed one" in verdict.checks.receipt.message


def test_an_edit_in_a_fight_of_the_other_copy_is_found(honest, tmp_path):
    parts = [rows_of(log) for log in (honest.own, *honest.fights)]
    parts[2][4]["body"]["at"] = "2001-01-01T00:00:00.000Z"
    (tmp_path / "theirs.jsonl").write_bytes(b"".join(map(as_bytes, parts)))
    found = verify(honest, against=tmp_path / "theirs.jsonl").checks.receipt
    assert (found.status, found.log, found.seq) == ("failed", honest.fight(2).fight, 5)


def witnessed(marches, *rulings):
    fight = marches.open_fight(foes())
    witness = Witness(fight.id)
    attend(fight, witness)
    for ruling in rulings:
        fight.undo() if ruling == "undo" else fight.rule(ruling)
    close(fight)
    return witness.key


def lines_with_machine_rolls(log):
    bodies = (json.loads(line)["body"] for line in log.to_jsonl().splitlines())
    return [
        line
        for line, body in enumerate(bodies, 1)
        if body.get("roll", {}).get("source") not in (None, "entered")
    ]


def test_with_no_witness_the_verdict_says_that_the_host_could_have_foreseen_the_dice(honest):
    said = "There was no witness in fights 1 and 2, so the host could have foreseen those dice."
    assert said in verify(honest).meaning


def test_a_witness_learns_which_rolls_of_the_whole_campaign_it_cut():
    marches = campaign()
    fought(marches, injury(3), seed=None)
    marches.rest("1d")
    key = witnessed(marches, FREE_ROLL, FREE_ROLL)
    log = marches.log()
    rolls, verdict = lines_with_machine_rolls(log), verify(log, witness=key)
    assert any(line <= len(log.own) for line in rolls)  # the day's recovery
    assert (verdict.witness.rolls, verdict.witness.covered) == (len(rolls), 2)
    assert verdict.witness.uncovered == rolls[:-2]
    assert any(f"2 of {len(rolls)} rolls were cut by your device" in one for one in verdict.meaning)
    assert not any("could not" in one for one in verdict.meaning)


def test_a_possible_rethrow_is_listed_with_its_fight():
    marches = campaign()
    key = witnessed(marches, FREE_ROLL, "undo")
    log = marches.log()
    undo = next(seq for seq, one in enumerate(log.fight(1).events, 1) if one.type == "undo_made")
    verdict = verify(log, witness=key)
    assert [(one.log, one.seq, one.kind) for one in verdict.rethrows] == [(log.fight(1).fight, undo, "undo")]
    assert any(f"#{undo} of fight 1 (undo)" in one for one in verdict.meaning)


def test_a_campaign_with_a_slash_in_its_name_is_verified_by_that_name(tmp_path):
    with campaign(store=tmp_path / "a.db", name="Rome/Carthage"):
        assert verify("Rome/Carthage", store=tmp_path / "a.db").campaign == "Rome/Carthage"


def test_a_campaign_read_by_name_has_the_fight_that_closed_since_anyone_looked(tmp_path):
    with campaign(store=tmp_path / "a.db") as marches:
        id = marches.open_fight(foes()).id
    with load_fight(id, store=tmp_path / "a.db") as fight:
        close(fight)
    assert verify("The Marches", store=tmp_path / "a.db").complete


def test_rolls_say_that_no_witness_cuts_a_recovery_roll(cli, tmp_path):
    with campaign(store=tmp_path / "a.db") as marches:
        fought(marches, injury(3))
        marches.rest("1d")
    assert "No witness cuts a recovery roll" in cli("rolls", "The Marches", "--store", tmp_path / "a.db").out
