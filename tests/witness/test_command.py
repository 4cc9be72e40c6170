"""`passado witness`, with an honest host."""

import json
import signal
import subprocess
import sys

import pytest

from passado import PassadoError
from passado.witness import Witness
from passado_events import signing
from support.serving import DUEL, FORD, wait_until


def test_it_cuts_the_dice_and_leaves_on_ctrl_c_with_its_coverage(host):
    command = [sys.executable, "-m", "passado", "witness", host.link("spectator"), "--memory", host.folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            host.until("witness_joined")
            host.roll()
            host.roll()
            process.send_signal(signal.SIGINT)
            out, err = process.communicate(timeout=30)
        finally:
            process.kill()
    (left,) = host.table.bodies("witness_left")
    assert process.returncode == 0 and left["key"] in err and "2 of 2 rolls were cut by your device" in out


def test_a_second_copy_has_its_own_key_and_each_is_kept(host):
    with host.witness() as one, host.witness() as two:
        host.roll()
    with host.witness() as again:
        host.roll()
    assert again.key == one.key != two.key
    assert [len(cut["shares"]) for cut in host.table.bodies("dice_cut")] == [2, 1]
    assert again.verdict().witness.covered == 2
    (host.folder / "memory" / f"{host.table.id}-1.db").write_bytes(b"spoilt" * 100)
    with host.witness() as next_one:
        assert next_one.key == two.key


def test_it_remembers_a_log_from_an_earlier_run(host):
    before = host.copy("before.db")
    with host.witness():
        host.roll()
    host.serve(before)
    for _ in range(4):
        host.roll(1)
    with host.witness() as witness:
        assert [one.alarm for one in witness.alarms] == ["fork"]
    assert not host.table.bodies("witness_joined") and witness.verdict().two_stories


def test_it_renews_its_chain_outlives_a_restart_and_ends_with_the_fight(host, monkeypatch):
    monkeypatch.setattr(signing, "LINKS", 34)  # so it asks for a new chain after three cuts
    with host.witness() as witness:
        for _ in range(4):
            host.roll(1)
        host.until("witness_joined", 2)
        host.serve()
        host.roll(1)
        host.table.do("/rulings", ruling={"kind": "end", "winner": "Reds"})
        host.table.play()
        wait_until(lambda: not witness._thread.is_alive())
    verdict = witness.verdict()
    assert verdict.complete and not witness.alarms and verdict.witness.covered == verdict.witness.rolls == 5
    assert "could not foresee or choose the dice" in verdict.meaning[0]


@pytest.mark.parametrize(("page", "who"), [("player/brann", "brann"), ("watch", "spectator")])
def test_a_campaigns_link_leads_to_the_fight_that_is_under_way(host, page, who):
    served = host.table.served
    marches = served.found("The Marches", FORD)
    link = f"{served.url}/campaigns/{marches.id}/{page}#token={marches.tokens[who]}"
    with pytest.raises(PassadoError, match="no fight under way"):
        Witness(link, memory=host.folder)
    table = served.open(DUEL, campaign="The Marches")
    with Witness(link, memory=host.folder) as witness:
        wait_until(lambda: table.bodies("witness_joined"))
    assert [one["key"] for one in table.bodies("witness_joined")] == [witness.key]


def test_what_it_cannot_witness_is_refused_with_the_cause(host, cli):
    seeded = host.table.served.open(seed="1")
    cases = {
        "not a link": [host.link().partition("#")[0]],
        "refused": [host.link() + "x"],
        "needs a player's link": [host.link("spectator"), "--idle"],
        "takes no witnesses": [
            f"{seeded.served.url}/fights/{seeded.id}/watch#token={seeded.tokens['spectator']}"
        ],
    }
    for cause, arguments in cases.items():
        ran = cli("witness", *arguments, "--memory", host.folder)
        assert ran.code == 2 and cause in ran.err and host.table.tokens["red"] not in ran.err


@pytest.mark.parametrize(
    ("saved", "cause"),
    [({"passado_evidence": 1}, "cannot be read as evidence"), ({"passado_evidence": 2}, "newer")],
)
def test_bad_evidence_is_bad_input(cli, tmp_path, saved, cause):
    (tmp_path / "saved.json").write_text(json.dumps(saved))
    ran = cli("verify", tmp_path / "saved.json")
    assert ran.code == 2 and cause in ran.err
