import random
import shlex

import pytest

from passado import load_fight, read_log, verify
from passado.play import loop
from passado.play.log_copy import LogCopy
from passado.play.verbs import VERBS
from passado_events import types as ev
from passado_events.lines import to_bytes
from support.effort import many
from support.playing import Played, duel, play


def test_blank_lines_play_a_sealed_fight_with_table_dice_to_its_close(cli, examples, tmp_path):
    path, file = tmp_path / "duel.toml", tmp_path / "duel.jsonl"
    path.write_text((examples / "duel.toml").read_text("utf-8").replace("side =", 'dice = "table"\nside ='))
    played = play(cli, path, *[""] * 20_000, flags=("--log", file))
    assert played.closed and played.err == ""
    assert "All secrecy ends at the close" in played.out
    assert file.read_bytes() == played.log.to_jsonl()
    assert verify(file).complete


def test_the_end_of_input_pauses_and_prints_a_command_that_resumes(cli, tmp_path, monkeypatch):
    store, file = tmp_path / "my fights.db", tmp_path / "my log.jsonl"
    first = cli("play", duel(tmp_path), "--store", store, "--log", file, stdin="\nattack")
    assert first.code == 0
    assert f"Receipt: {read_log(file).receipt}" in first.out
    _, *command = shlex.split(first.out.partition("Resume with: ")[2])
    monkeypatch.chdir(tmp_path.parent)
    second = cli(*command, stdin="11\n")
    asked = "Brann: roll 3d to hit, against 14 (91%)."
    assert asked in first.out and asked in second.out
    assert [one.total for one in read_log(file).events if isinstance(one, ev.DiceEntered)] == [11]


def test_a_fight_resumes_by_a_prefix_or_by_its_log_file(cli, tmp_path):
    file = tmp_path / "fight.jsonl"
    first = play(cli, duel(tmp_path), "wait", flags=("--seed", "1", "--log", file))
    assert play(cli, first.id[:5], "wait").id == first.id
    last = play(cli, file, "wait", flags=())
    assert (last.id, len(last.events(ev.ChoiceMade))) == (first.id, 3)
    assert file.read_bytes() == last.log.to_jsonl()


def test_a_players_copy_resumes_the_fight_and_gains_no_secrets(cli, tmp_path):
    first, file = play(cli, duel(tmp_path), "", flags=()), tmp_path / "theirs.jsonl"
    file.write_bytes(theirs := first.log.seen_by("spectator").to_jsonl())
    assert len(play(cli, file, "wait", flags=()).log) > len(first.log)
    assert file.read_bytes() == theirs


def test_a_closed_fight_is_said_to_be_closed(cli, tmp_path):
    closed = play(cli, duel(tmp_path), "abandon out of time", "wait")
    assert [one.reason for one in closed.events(ev.FightAbandoned)] == ["out of time"]
    again = play(cli, closed.id, "wait", flags=())
    assert "is closed, so there is nothing left to play" in again.out
    assert len(again.log) == len(closed.log)


@pytest.mark.parametrize("word", ["pause", "quit"])
def test_nothing_is_read_after_a_pause(cli, tmp_path, word):
    played = play(cli, duel(tmp_path), word, "wait")
    assert "Resume with: " in played.out and not played.events(ev.ChoiceMade)


@pytest.mark.parametrize(
    ("name", "complaint"),
    [("nowhere/x.jsonl", "folder does not exist"), ("", "it is a folder"), ("duel.toml", "not overwritten")],
)
def test_a_bad_log_path_is_refused_before_the_fight_is_opened(cli, tmp_path, name, complaint):
    ran = cli("play", duel(tmp_path), "--log", tmp_path / name)
    assert (ran.code, ran.out) == (2, "") and complaint in ran.err
    assert "Duel" not in cli("list").out


def test_what_cannot_be_resumed_is_refused_with_the_reason(cli, tmp_path):
    file = tmp_path / "fight.jsonl"
    played = play(cli, duel(tmp_path), flags=("--seed", "1", "--log", file))
    for arguments, complaint in [
        ((played.id, "--seed", "2"), "keeps the dice"),
        ((file, "--store", tmp_path / "other.db"), "name that with --store"),
        ((duel(tmp_path), "--log", file), "To go on with that fight"),
        (("zzz",), "`passado list`"),
    ]:
        ran = cli("play", *arguments)
        assert ran.code == 2 and complaint in ran.err


def typing(monkeypatch, *steps):
    """Each step is a line, or a function that runs while the prompt waits and returns one."""
    waiting = list(steps)

    def read(self, *, secret):
        step = waiting.pop(0) if waiting else "pause"
        return step() if callable(step) else step

    monkeypatch.setattr(loop.PipedLines, "read", read)


def test_the_log_file_is_level_at_every_prompt_and_only_appended_to(cli, tmp_path, monkeypatch):
    file, inodes = tmp_path / "fight.jsonl", set()

    def look():
        copy = read_log(file)
        with load_fight(copy.fight) as fight:
            assert copy.records == fight.log().records
        inodes.add(file.stat().st_ino)
        return "wait"

    typing(monkeypatch, *[look] * 5)
    assert len(play(cli, duel(tmp_path), flags=("--seed", "1", "--log", file)).events(ev.ChoiceMade)) == 5
    assert len(inodes) == 1


def test_a_log_file_that_is_cut_short_or_deleted_in_play_is_made_whole(cli, tmp_path):
    records, file = play(cli, duel(tmp_path), "wait").log.records, tmp_path / "fight.jsonl"
    copy = LogCopy(file)
    copy.update(records[:3])
    file.write_bytes(file.read_bytes()[:-20])
    assert copy.update(records[:5]) and file.read_bytes() == to_bytes(records[:5])
    file.unlink()
    assert copy.update(records) and file.read_bytes() == to_bytes(records)


@pytest.mark.parametrize("line", ["", "attack", "undo", "hurt orc 3"])
def test_a_terminal_that_is_behind_is_told_so_and_shown_the_current_question(
    cli, tmp_path, monkeypatch, line
):
    first, file = play(cli, duel(tmp_path)), tmp_path / "fight.jsonl"

    def overtaken():
        with load_fight(first.id) as other:
            other.answer(other.questions()[0].id, "concentrate")
        return line

    typing(monkeypatch, overtaken, "wait")
    behind = Played(cli("play", first.id, "--log", file))
    assert "moved on in another terminal. What you typed was not used" in behind.err
    assert behind.out.index("Brann concentrates.") < behind.out.index("Orc (37/37): maneuver?")
    assert [(one.fighter, one.option) for one in behind.events(ev.ChoiceMade)] == [
        ("brann", "concentrate"),
        ("orc", "wait"),
    ]
    assert not behind.events(ev.RulingMade | ev.UndoMade)
    assert file.read_bytes() == behind.log.to_jsonl()


def test_junk_changes_nothing_and_cannot_steer_the_terminal(cli, tmp_path):
    junk = [
        b"xyzzy",
        b"\x1b[2J",
        b"\xff\xfe\x00",
        b"9" * 9000,
        b"x" * 50_000,
        b";;;",
        b",",
        b"[bold]",
        "²".encode(),
    ]
    played = Played(cli("play", duel(tmp_path), "--seed", "1", stdin=b"\n".join(junk)))
    assert len(played.err.splitlines()) == len(junk)
    assert "\x1b" not in played.out + played.err
    assert not played.events(ev.ChoiceMade)


@pytest.mark.parametrize("seed", range(many(2, 4)))
def test_no_jumble_of_words_breaks_a_fight(cli, examples, tmp_path, seed):
    chance, path = random.Random(seed), tmp_path / "ford.toml"
    path.write_text(
        (examples / "ford.toml").read_text("utf-8").replace('"player"', '"player"\ndice = "table"')
    )
    starts = sorted(VERBS.keys() - {"pause", "abandon", "end", "story", "status", "help"})
    starts += ["attack", "parry", "hold", "orc 2", "11", "3", "brann"] * 3
    words = [word for verb in VERBS.values() for line in verb.examples for word in line.split()[1:]]
    words += [
        "0",
        "-0",
        "999999999",
        "0d",
        "x0",
        "#",
        ";",
        ",",
        "²",
        "é",
        "\0",
        "mode",
        "range",
        "bypass",
        "~x",
    ]
    words += ["brann", "orc 1", "ogre", "2", "none", "because", "for"] * 8
    lines = []
    for _ in range(150):
        lines += [" ".join([chance.choice(starts), *chance.choices(words, k=chance.randrange(4))]), ""]
    assert verify(play(cli, path, *lines).log).ok
