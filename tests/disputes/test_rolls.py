import csv
import io
import random

import pytest

from passado_events import rulings
from passado_events import types as ev
from passado_replay.fairness import fairness, luck
from passado_replay.ledger import rolls
from support.logs import log_of, random_log, saved
from support.table import brann, duel, orc


@pytest.fixture
def eventful(tmp_path):
    fight = duel(brann(dice="table"), orc()).choose("brann", "attack").enter("brann", 10, faces=(3, 3, 4))
    fight.parry("orc", 5).undo(fight.latest(ev.ChoiceMade)).parry("orc", 6)
    fight.rule(rulings.FreeRoll("orc", against="HT"), "orc free 9")
    return saved(log_of(fight), tmp_path / "duel.jsonl")


@pytest.mark.parametrize("number", range(10))
def test_the_ledger_has_every_roll_ruling_and_undo(number):
    log = random_log(number)
    found, events = rolls([log]), list(enumerate(log.events, start=1))
    assert [one.seq for one in found.rolls] == [seq for seq, one in events if getattr(one, "roll", None)]
    assert [one.seq for one in found.overrides] == [
        seq for seq, one in events if isinstance(one, ev.RulingMade | ev.UndoMade)
    ]


def test_undone_typed_and_free_rolls_are_marked_in_every_format(cli, eventful):
    marks = [["typed"], ["undone"], [], ["free"]]
    rows = list(csv.DictReader(io.StringIO(cli("rolls", eventful, "--csv").out)))
    assert [row["kind"] for row in rows] == ["attack", "defense", "undo", "defense", "ruling", "free"]
    for listed in (cli("rolls", eventful, "--json").json["rolls"], [row for row in rows if row["total"]]):
        assert [[mark for mark in ("undone", "typed", "free") if row[mark]] for row in listed] == marks
    out = cli("rolls", eventful).out
    assert "Rolls: 4 (1 undone, 1 typed, 1 free)." in out and "The GM undoes" in out


def test_a_filter_narrows_the_rolls_and_never_the_rulings(cli, eventful):
    found = cli("rolls", eventful, "--fighter", "Orc", "--kind", "parry", "--json").json
    assert [one["roll"]["total"] for one in found["rolls"]] == [5, 6] and len(found["overrides"]) == 2
    assert 'Did you mean "defense"' in cli("rolls", eventful, "--kind", "defence").err
    assert cli("rolls", eventful, "--fighter", "Nobody").code == 2


def test_luck_counts_a_defense_against_the_margin_and_leaves_out_what_was_undone(cli, eventful):
    (found,) = cli("rolls", eventful, "--kind", "defense", "--json").json["luck"]
    # Parry 12 against a hit by 4 needs 8: 56 ways in 216.
    assert (found["rolls"], found["made"], found["p"]) == (1, 1, pytest.approx(56 / 216))
    assert found["verdict"] == "too few rolls to say"


def test_twelve_misses_at_even_odds_are_remarkable():
    fight = duel(brann(skills={"Broadsword": 10}), orc())
    for _ in range(12):
        fight.attack("brann", 13).wait("orc")
    (found,) = luck(rolls([log_of(fight)]).rolls)
    assert (found.made, found.expected, found.p) == (0, 6, pytest.approx(2 / 2**12))
    assert found.verdict == "remarkably unlucky: fair dice do that about 1 time in 2,000"


def test_the_test_of_the_faces_agrees_with_the_chi_square_table():
    # 3 x (100 + 100) / 54 is 11.1, and the table's 5% point at 5 degrees of freedom is 11.07.
    found = fairness("machine", [1, 2, 3] * 64 + [4, 5, 6] * 44)
    assert (found.chi_square, found.p) == (11.11, pytest.approx(0.05, abs=0.001))
    assert fairness("typed", [6] * 29).p is None and "Too few" in fairness("typed", [6] * 29).verdict


def test_fair_dice_seldom_fail_and_the_loading_that_it_names_is_usually_caught():
    rng, faces = random.Random(1), range(1, 7)
    assert "less than 23.1%" in fairness("machine", [*faces] * 100).verdict

    def failures(share):
        weights = [(1 - share) / 5] * 5 + [share]
        return sum(
            "look uneven" in fairness("", rng.choices(faces, weights, k=600)).verdict for _ in range(300)
        )

    assert failures(1 / 6) <= 9 and 210 <= failures(0.231) <= 260


def test_a_campaign_adds_up_and_counts_no_fight_or_die_twice(cli, examples, tmp_path):
    paths = [tmp_path / f"{name}.jsonl" for name in "abc"]
    for path, seed in zip(paths, (1, 2, 2), strict=True):
        cli("fight", examples / "duel.toml", "--seed", seed, "--log", path)
    first, second = (cli("rolls", path, "--json").json for path in paths[:2])
    both = cli("rolls", *paths[:2], paths[0], "--json").json
    assert both["rolls"] == first["rolls"] + second["rolls"]
    assert sum(one["rolls"] for one in both["luck"]) == sum(
        one["rolls"] for one in first["luck"] + second["luck"]
    )
    assert cli("rolls", *paths, "--json").json["fairness"] == both["fairness"]
