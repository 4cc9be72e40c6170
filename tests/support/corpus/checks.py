"""What the checkout must still do with a fight of a corpus. `path` is the fight's unpacked log."""

import io
import json
import os
from contextlib import contextmanager, redirect_stdout, suppress
from unittest.mock import patch

import passado
from passado import copying
from passado_events.stores import open_store

# Which of these are offered, and which targets on a map, depends on the weapon, spell or step that orders
# prefer. Refusals pin their limits instead.
FOLLOW_THE_DEFAULTS = ("mode", "range", "shots", "energy", "hp", "hex", "facing", "after")


def listing(questions):
    """Ids and values, without wording, order or defaults."""
    return {
        f"{question.id} {question.kind} {question.fighter} {question.dice}": {
            option.id: {
                one.name: sorted(one.values)
                for one in option.parameters
                if one.name not in FOLLOW_THE_DEFAULTS and not (option.gait and one.name == "target")
            }
            for option in question.options
        }
        for question in questions
    }


def hidden_from_each_reader(log):
    if json.loads(log.to_jsonl().splitlines()[-1])["body"]["type"] == "seed_revealed":
        log = log.up_to(len(log) - 1)
    players = (f"player:{fighter.id}" for fighter in log.board().fighters)
    return {
        reader: [seq for seq, event in enumerate(log.seen_by(reader).events, 1) if event is None]
        for reader in ("gm", "spectator", *players)
    }


def verifies(entry, path):
    verdict = passado.verify(path, entry.receipt)
    assert verdict.ok, f"{entry.name}: {verdict.checks}"
    assert (verdict.checks.rules.status, verdict.complete) == ("passed", entry.closed), entry.name


def keeps_its_secrets(entry, path):
    assert hidden_from_each_reader(passado.read_log(path)) == entry.hidden, entry.name


def lists_and_refuses(entry, path, position):
    where = f"{entry.name} after #{position.seq}"
    with at(entry, path, position) as fight:
        listed = position.listed and listing(fight.questions())
        assert listed == position.listed, f"{where}: lists {listed}, and the release {position.listed}"
        for refusal in position.refused:
            assert refuses(fight, refusal), f"{where}: accepts {refusal}"
        assert fight.receipt.seq == position.seq, where


def refuses(fight, refusal):
    with suppress(getattr(passado, refusal.error)):
        keywords = refusal.keywords | ({"by": refusal.by} if refusal.by else {})
        getattr(fight, refusal.method)(*refusal.arguments, **keywords)
        return False
    return True


@contextmanager
def at(entry, path, position):
    """A seeded fight or campaign as it stood then."""
    if entry.fights is None:
        original, load = (
            copying.Original(passado.read_log(path), bytes.fromhex(entry.seed), {}),
            passado.load_fight,
        )
    else:
        original, load = copying.from_file(path), passado.load_campaign
    log = type(original.log)(original.log.records[: position.seq])
    with open_store(":memory:") as store:
        copying.to_store(original._replace(log=log), store)
        yield load(log.fight, store=store)


def paused(entry, path, store):
    """A seeded fight, copied from its file into a store."""
    from passado.cli import main

    with redirect_stdout(io.StringIO()), suppress(SystemExit):
        main(["copy", str(path), "--to", str(store)])
    return passado.load_fight(passado.Receipt.parse(entry.receipt).fight, store=store)


# A witness who was present when the release stopped is not waited for.
@patch.dict(os.environ, PASSADO_CUT_WAIT="0.001")
def plays_on(fight):
    """After one answer orders take over, since a fight that people answer has no time limit."""
    receipt = fight.receipt
    for question in fight.questions()[:1]:
        fight.answer(question.id)
    for fighter in fight.log().board().fighters:
        if not fight.closed:
            fight.give_orders(fighter.id, automatic=["pick", "maneuver", "defense", "press", "edge", "dice"])
    while questions := fight.questions():
        fight.answer(questions[0].id)
    verdict = passado.verify(fight.log(), receipt)
    assert verdict.complete, f"{receipt}: {verdict.checks}"
