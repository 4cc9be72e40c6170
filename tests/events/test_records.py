import hashlib
import hmac
import json
from pathlib import Path

import msgspec
import pytest
import rfc8785
from freezegun import freeze_time
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from passado_events import types as ev
from passado_events.errors import BadLog, Illegal, NewerVersion, PassadoError
from passado_events.records import GENESIS, Receipt, Record, check_version, decode
from passado_events.rolls import Modifier, Roll
from passado_events.sealing import canonical, check_chain, digest_of, redact, salt_for, seal
from support.chains import AT, chain, opened, sealed, turns

AUDIT = json.loads((Path(__file__).parents[1] / "vectors/audit.json").read_text(encoding="utf-8"))
SEED_42 = hashlib.sha256(b"42").digest()

integers = st.integers(1 - 2**53, 2**53 - 1)
texts = st.text() | st.text('\x00\x1f\x7f"\\/\b\f\n\u2028\ue000\uffff\U0001f5e1:,[]1.5e')
values = st.recursive(
    st.none() | st.booleans() | integers | texts,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(texts, inner, max_size=4),
    max_leaves=10,
)


def test_the_worked_records_are_reproduced():
    records = []
    for worked in AUDIT["records_with_seed_42"]:
        salt = salt_for(SEED_42, worked["seq"])
        assert salt.hex() == worked["salt"]
        records.append(Record(worked["seq"], bytes.fromhex(worked["hash"]), canonical(worked["body"]), salt))
    assert digest_of(records[1]).hex() == AUDIT["digest_of_record_2"]
    assert check_chain(records) is None


def test_sealing_an_event_gives_the_worked_record():
    class Example(ev.Event, tag="example", frozen=True, kw_only=True):
        name: str
        n: int

    worked = AUDIT["records_with_seed_42"][0]
    [record] = seal([Example(name="Ysolde d'Été", n=-3)], seed=SEED_42, seq=0, previous=GENESIS, at=AT)
    assert (record.seq, record.salt.hex(), record.hash.hex()) == (1, worked["salt"], worked["hash"])


@given(values)
def test_plain_values_are_written_as_rfc_8785_writes_them(value):
    assert canonical(value) == rfc8785.dumps(value)
    assert canonical({"b": value, "a": 1}) == rfc8785.dumps({"b": value, "a": 1})


@given(st.binary(max_size=100), st.integers(1, 2**53))
def test_a_salt_is_the_standard_hmac(seed, seq):
    assert salt_for(seed, seq) == hmac.digest(seed, f"salt:{seq}".encode(), "sha256")[:16]


@given(st.floats())
def test_every_float_is_refused(number):
    with pytest.raises(Illegal, match="float"):
        canonical({"a": number})
    with pytest.raises(Illegal, match="float"):
        canonical({"at": AT, "b": [number]})  # a time has a point too


def test_keys_are_sorted_by_utf_16():
    assert canonical({"\ue000": 1, "\U0001f5e1": 2}).decode() == '{"\U0001f5e1":2,"\ue000":1}'


@given(texts, integers)
def test_events_are_written_as_rfc_8785_writes_them(text, number):
    roll = Roll("seed", 11, n=number, faces=(3, 4, 4), modifiers=(Modifier("shock", number),))
    for event in (opened(title=text), ev.TacticsRolled(fighter=text, roll=roll)):
        assert canonical(event) == rfc8785.dumps(json.loads(msgspec.json.encode(event)))


@pytest.mark.parametrize("bad", [1.5, 1.0, 1e30, 1e-30, float("nan"), 2**53, -(2**53), 10**40, "\ud800"])
def test_what_no_log_may_hold_is_refused(bad):
    for value in (bad, [bad], {"a": bad}, {"a": [0, bad]}):
        with pytest.raises(Illegal, match="cannot hold"):
            canonical(value)


@pytest.mark.parametrize(
    "event",
    [
        ev.UndoMade(by="gm", to_seq=2**53),
        ev.UndoMade(by="gm", to_seq=2.5),
        ev.PhraseAdded(by="gm", phrase="\udc80"),
        ev.PhraseAdded(by="gm", phrase="x" * 300_000),
    ],
)
def test_an_event_that_could_not_be_read_back_is_never_sealed(event):
    with pytest.raises(Illegal):
        sealed([event])


@freeze_time("1999-01-01")
def test_an_event_comes_back_with_the_time_it_was_given():
    [record] = sealed([opened()])
    assert decode(record) == replace(opened(), at=AT)


def test_sealing_in_steps_gives_the_same_chain():
    events = turns(5)
    start = sealed(events[:2])
    assert start + sealed(events[2:], after=start[-1]) == sealed(events)


def test_a_redacted_record_keeps_the_chain_and_nothing_else():
    records = chain(3)
    hidden = redact(records[1])
    assert (hidden.hidden, hidden.body, hidden.salt, records[1].hidden) == (True, None, None, False)
    assert redact(hidden) == hidden
    assert check_chain([records[0], hidden, records[2]]) is None
    with pytest.raises(BadLog, match="Record 2 is hidden"):
        decode(hidden)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"type":"dance"}', "dance"),
        (b'{"type":"turn_began"}', "fighter"),
        (b'{"type":"turn_began","fighter":3}', "fighter"),
        (b'{"type":"turn_began","fighter":"\xff"}', "(?i:utf-8)"),
        (b"{", "truncated"),
    ],
)
def test_a_body_that_is_no_event_is_named_with_the_cause(body, cause):
    with pytest.raises(BadLog, match=f"Record 7 .*{cause}"):
        decode(Record(7, GENESIS, body, bytes(16)))


@pytest.mark.parametrize("change", [{"body": b"{}"}, {"salt": bytes(16)}, {"hash": bytes(32)}])
def test_an_edit_is_found_at_its_record(change):
    records = chain(5)
    records[2] = replace(records[2], **change)
    fault = check_chain(records)
    assert fault.seq == 3
    assert f"found {records[2].hash.hex()}" in fault.message


@pytest.mark.parametrize(
    ("order", "seq"), [([1, 2, 4, 5], 3), ([1, 3, 2, 4], 2), ([1, 2, 2, 3], 3), ([2, 3], 1)]
)
def test_a_dropped_swapped_or_repeated_record_is_found_where_the_sequence_breaks(order, seq):
    records = chain(5)
    fault = check_chain([records[n - 1] for n in order])
    assert fault.seq == seq
    assert f"Expected record {seq} here, but found record {order[seq - 1]}" in fault.message


def test_renumbering_does_not_hide_a_dropped_record():
    first, _, third = chain(3)
    assert check_chain([first, replace(third, seq=2)]).seq == 2


def test_a_receipt_reads_back_even_if_pasted_untidily():
    record = chain(2)[1]
    receipt = Receipt.of("ford", record)
    assert str(receipt) == f"ford:2:{record.hash.hex()[:32]}"
    assert Receipt.parse(f" ford:2:{record.hash.hex()[:32].upper()}\n") == receipt


@pytest.mark.parametrize(
    "text", ["", "ford:2", f"ford:0:{'a' * 32}", f"ford:2:{'a' * 31}", f":2:{'a' * 32}", f"f:²:{'a' * 32}"]
)
def test_a_broken_receipt_is_refused_with_the_right_form(text):
    with pytest.raises(PassadoError, match="FIGHT:SEQ:HASH"):
        Receipt.parse(text)


@pytest.mark.parametrize("key", ["format", "rules_revision"])
def test_a_newer_log_asks_for_an_upgrade_though_its_events_are_strange(key):
    record = Record(1, GENESIS, canonical({"type": "battle_opened", key: 99}), bytes(16))
    with pytest.raises(NewerVersion, match="Upgrade") as raised:
        check_version([record])
    assert "tamper" not in str(raised.value)


def test_no_other_log_is_called_newer():
    for records in (chain(1), [], [redact(chain(1)[0])], sealed([opened(format="2")])):
        assert check_version(records) is None
