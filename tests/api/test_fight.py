from datetime import UTC, datetime

import pytest
from freezegun import freeze_time

import passado
from passado import Conflict, Illegal, NotAllowed, StaleQuestion, StoreError, load_fight, open_fight
from passado.journal import timestamp
from passado_events.stores import open_store
from support.effort import many


@pytest.fixture
def duel(examples):
    with open_fight(examples / "duel.toml", seed="42") as fight:
        yield fight


def test_a_fight_can_be_played_from_its_questions_alone(examples):
    with open_fight(examples / many("duel.toml", "ford.toml")) as fight:
        kinds = []
        while questions := fight.questions():
            kinds.append(questions[0].kind)
            fight.answer(questions[0].id, questions[0].options[0].id)
        assert (kinds[0], kinds[-1], fight.closed) == ("begin", "close", True)
        assert passado.verify(fight.id[:6], str(fight.receipt)).complete


def test_each_event_is_stamped_with_the_time_of_its_command(examples):
    with (
        freeze_time("2026-12-25 20:01:02.345678") as clock,
        open_fight(examples / "duel.toml", seed="1") as fight,
    ):
        opened = fight.receipt.seq
        clock.tick(61)
        fight.answer(fight.questions()[0].id)
        times = [event.at for event in fight.log().events]
    assert set(times[:opened]) == {"2026-12-25T20:01:02.345Z"}
    assert set(times[opened:]) == {"2026-12-25T20:02:03.345Z"}


@pytest.mark.parametrize(
    ("microsecond", "fraction"), [(0, "000"), (999, "000"), (7000, "007"), (500_000, "500"), (999_999, "999")]
)
def test_a_time_always_has_three_decimals(microsecond, fraction):
    moment = datetime(2026, 1, 2, 3, 4, 5, microsecond, UTC)
    assert timestamp(moment) == f"2026-01-02T03:04:05.{fraction}Z"
    with freeze_time(moment):
        assert timestamp(datetime.now(UTC)) == f"2026-01-02T03:04:05.{fraction}Z"


def test_times_are_utc_wherever_the_table_is(examples):
    with freeze_time("2026-12-25 23:30:00+09:00"), open_fight(examples / "duel.toml") as fight:
        assert fight.log().events[0].at == "2026-12-25T14:30:00.000Z"


def test_a_seed_an_id_or_a_name_that_is_not_text_is_named(duel, examples):
    for named, call in {
        '"seed"': lambda: open_fight(examples / "duel.toml", seed=42),
        '"command_id"': lambda: duel.abandon(command_id=5),
        "A fight's id": lambda: load_fight(None),
        "A campaign's name": lambda: passado.load_campaign(7),
    }.items():
        with pytest.raises(Illegal, match=f"{named} cannot be read"):
            call()
    assert not duel.ended


def test_a_number_is_not_taken_for_an_open_file(examples):
    with open(examples / "duel.toml", "rb") as file:
        with pytest.raises(TypeError):
            passado.load_encounter(file.fileno())
        assert file.read(1)


def test_a_loaded_fight_has_the_same_open_question(duel):
    duel.answer(duel.questions()[0].id)
    with load_fight(duel.id[:5]) as again:
        assert (again.questions(), again.receipt) == (duel.questions(), duel.receipt)


def test_a_choice_is_logged_with_its_defaults_filled_in(duel):
    (question,) = duel.questions()
    seq = duel.receipt.seq
    duel.answer(question.id, "cautious:damage", {"location": "leg", "target": "Bra"})
    choice = duel.log().events[seq]
    assert (choice.by, choice.parameters.target, choice.parameters.location) == ("gm", "brann", "leg")
    assert (choice.parameters.weapon, choice.parameters.guard) == ("saber", "bonus")


def test_a_repeated_command_is_carried_out_once(duel):
    question = duel.questions()[0].id
    receipt = duel.answer(question, "attack", command_id="one")
    duel.answer(duel.questions()[0].id)
    latest = duel.receipt
    assert duel.answer(question, "attack", command_id="one") == receipt
    assert duel.receipt == latest
    with pytest.raises(StoreError, match="different command"):
        duel.answer(question, "feint", command_id="one")


def test_of_two_who_answer_one_question_the_second_is_told_it_is_stale(duel):
    question = duel.questions()[0].id
    with load_fight(duel.id) as rival:
        duel.answer(question)
        with pytest.raises(StaleQuestion):
            rival.answer(question)
        assert rival.receipt == duel.receipt


def test_an_undo_is_not_applied_to_events_that_its_sender_never_saw(duel):
    duel.answer(duel.questions()[0].id)
    with load_fight(duel.id) as behind:
        duel.answer(duel.questions()[0].id)
        with pytest.raises(Conflict):
            behind.undo()


def test_dice_that_could_not_be_stored_are_never_seen(examples, monkeypatch):
    def full(*_, **__):
        raise StoreError("The disk is full.")

    with open_store(":memory:") as store:
        fight = open_fight(examples / "duel.toml", seed="42", store=store)
        before = fight.questions(), fight.receipt
        with monkeypatch.context() as patched, pytest.raises(StoreError):
            patched.setattr(store, "append", full)
            fight.answer(before[0][0].id)
        assert (fight.questions(), fight.receipt) == before
        fight.answer(before[0][0].id)
        assert passado.verify(fight.log()).ok


@pytest.mark.parametrize(
    ("option", "parameters", "cause"),
    [
        ("atack", None, 'Did you mean "attack"'),
        ("attack", {"locaton": "leg"}, 'Did you mean "location"'),
        ("attack", {"bypass": "two"}, "bypass"),
        ("attack", {"target": "ysolde"}, "same side"),
        ("attack", {"weapon": "halberd"}, "halberd"),
        ("stall", {"bypass": 1}, "no parameters"),
    ],
)
def test_a_bad_answer_names_its_cause(duel, option, parameters, cause):
    with pytest.raises(Illegal, match=cause):
        duel.answer(duel.questions()[0].id, option, parameters)


def test_between_rivals_the_gm_is_only_a_host(examples):
    with open_fight(examples / "masters.toml", seed="3") as fight:
        (question,) = fight.questions()
        assert fight.questions(by="gm") == []
        for overreach in (
            lambda: fight.answer(question.id, by="gm"),
            lambda: fight.give_orders(question.fighter, automatic=True, by="gm"),
            lambda: fight.rule({"kind": "note"}),
            fight.undo,
        ):
            with pytest.raises(NotAllowed):
                overreach()


def test_an_abandoned_fight_has_no_winner_and_reveals_its_seed(examples):
    with open_fight(examples / "duel.toml") as fight:
        fight.abandon("It grew late")
        assert (fight.winner, fight.closed, fight.questions()) == (None, True, [])
        assert passado.verify(fight.log()).complete


def test_a_phrase_cuts_the_dice_and_is_refused_after_the_first_roll(examples, duel):
    with open_fight(examples / "duel.toml", seed="42", phrases=["red herring"]) as cut:
        rolls = [
            [one.roll.faces for one in fight.log().events if hasattr(one, "roll")] for fight in (duel, cut)
        ]
        assert rolls[0] != rolls[1]
        assert passado.verify(cut.log()).last_phrase_by == "gm"
    with pytest.raises(Illegal, match="before the first roll"):
        duel.add_phrase("too late")


def test_every_public_name_can_be_imported():
    assert all(getattr(passado, name).__name__ == name for name in passado.__all__)


@pytest.mark.parametrize("wrong", [5, 1.5, b"gm", ["gm"]])
def test_an_argument_of_the_wrong_type_is_refused_by_name(duel, wrong):
    question, before = duel.questions()[0].id, duel.receipt
    for name, call in (
        ("question", lambda: duel.answer(wrong)),
        ("option", lambda: duel.answer(question, wrong)),
        ("parameters", lambda: duel.answer(question, "attack", wrong)),
        ("by", lambda: duel.answer(question, by=wrong)),
        ("by", lambda: duel.enter_dice(question, 9, by=wrong)),
        ("by", lambda: duel.use_luck("a", by=wrong)),
        ("by", lambda: duel.give_orders("a", by=wrong)),
        ("by", lambda: duel.undo(by=wrong)),
        ("by", lambda: duel.abandon(by=wrong)),
        ("by", lambda: duel.questions(wrong)),
        ("seq", lambda: duel.undo([wrong])),
    ):
        with pytest.raises(Illegal, match=name):
            call()
    assert duel.receipt == before
