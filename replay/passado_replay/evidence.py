"""What a witness saves when it raises an alarm, and what that proves to whom."""

from typing import Literal

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from passado_events import signing
from passado_events import types as ev
from passado_events.errors import BadLog, NewerVersion
from passado_events.logfile import parse_log
from passado_events.records import plain_body
from passado_events.signing import SignedReceipt
from passado_events.text import printable
from passado_replay.coverage import sender_names
from passado_replay.log import Log
from passado_replay.stories import Held, parse_receipts
from passado_replay.verdict import Accusation, Finding, Verdict
from passado_replay.verify import verify

Alarm = Literal["fork", "share-left-out", "choice-not-sent", "breach"]


class Acknowledgment(Struct, frozen=True):
    """A host's signed word that it stored a share."""

    fight: str
    seq: int
    hash: str  # of the cut_asked
    key: str
    share: str
    host_key: str
    signature: str

    @property
    def is_genuine(self) -> bool:
        if not signing.is_hex(self.hash, 64):
            return False
        said = signing.acknowledgment(self.fight, self.seq, bytes.fromhex(self.hash), self.key, self.share)
        return signing.is_signed(self.host_key, said, self.signature)

    def is_honoured_by(self, event: ev.Event | None) -> bool:
        shares = event.shares if type(event) is ev.DiceCut else ()
        return any((one.key, one.share) == (self.key, self.share) for one in shares)


class Evidence(Struct, frozen=True, kw_only=True):
    passado_evidence: int
    fight: str
    alarm: Alarm
    key: str
    seq: int
    receipts: list[str] = []
    acknowledgment: Acknowledgment | None = None
    log: list[Raw]

    def as_log(self) -> Log:
        lines = (bytes(one).replace(b"\n", b" ").replace(b"\r", b" ") for one in self.log)
        file = parse_log(b"\n".join(lines), "the evidence's log")
        return Log(file.records, file.damage)


class _Marked(Struct):
    passado_evidence: int


def evidence_in(data: bytes, name: str) -> Evidence | None:
    """None if the file does not claim to be evidence."""
    data = data.removeprefix(b"\xef\xbb\xbf")
    if b'"passado_evidence"' not in data:
        return None
    try:
        if msgspec.json.decode(data, type=_Marked).passado_evidence > 1:
            raise NewerVersion("This evidence was saved by a newer Passado. Upgrade Passado to read it.")
        return msgspec.json.decode(data, type=Evidence)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        if b'"seq"' in data[:16] and b'"body"' in data[:32]:
            return None  # a log that mentions the word
        raise BadLog(
            f"{printable(name)} cannot be read as evidence: {printable(str(error)[:200])}."
        ) from None


def weigh(evidence: Evidence, receipt: Held, witness: str | None, other: Log | None) -> Verdict:
    """The verdict on its log and receipts, led by what the alarm comes to."""
    log = evidence.as_log()
    held = [*parse_receipts(evidence.receipts), *parse_receipts(receipt)]
    verdict = verify(log, held, witness=witness, other=other)
    reach = max(
        (one.seq for one in (*held, *parse_receipts(log.signed_receipt)) if _vouches(one, log)), default=0
    )
    proved, text = _judge(evidence, log, verdict, reach)
    verdict = replace(
        verdict,
        accusation=Accusation(evidence.alarm, evidence.seq, proved, text),
        meaning=[text, *verdict.meaning],
    )
    if not verdict.ok:
        return verdict
    if not proved:
        return replace(verdict, summary=f"The alarm is NOT PROVED. The log itself is {verdict.summary}")
    seq = evidence.acknowledgment.seq if evidence.acknowledgment else evidence.seq
    checks = replace(
        verdict.checks, receipt=Finding("failed", "The log belies the host's acknowledgment.", seq)
    )
    summary = "FAILED. The host signed for a share, and signed a log without it."
    return replace(verdict, ok=False, complete=False, checks=checks, summary=summary)


def _vouches(receipt: object, log: Log) -> bool:
    return (
        isinstance(receipt, SignedReceipt)
        and (receipt.fight, receipt.host_key) == (log.fight, log.host_key)
        and receipt.seq <= len(log)
        and log.records[receipt.seq - 1].hash.hex() == receipt.hash
        and receipt.is_genuine
    )


def _judge(evidence: Evidence, log: Log, verdict: Verdict, reach: int) -> tuple[bool, str]:
    """`reach` is the last record that the host's signature stands for."""
    if verdict.two_stories:
        return True, "The alarm is proved, to anyone: the log forked."
    if log.fault() or not reach:
        return False, "The alarm is not proved: the host's signature is not on this log."
    if evidence.alarm == "share-left-out":
        return _judge_share(evidence.acknowledgment, log, reach)
    if evidence.alarm == "choice-not-sent":
        body = plain_body(log.records[evidence.seq - 1]) if 1 <= evidence.seq <= reach else {}
        if not (by := str(body.get("by"))).startswith("player:"):
            return False, f"The alarm is not proved: this log has no choice by a player at #{evidence.seq}."
        who = sender_names(log.events).get(by, by)
        return False, (
            f"The host signed that {who} sent #{evidence.seq}, and witness {evidence.key[:8]} denies it. "
            "Choices are not signed, so only that player knows. Anyone with their link could have sent it."
        )
    own = (verdict.checks.dice, verdict.checks.rules)
    if bad := [check.seq for check in own if check.seq and check.seq <= reach]:
        return True, f"The alarm is proved, to anyone: the host signed a log that fails at #{min(bad)}."
    if verdict.checks.receipt.seq == len(log) + 1:
        return False, (
            "The host signed for more records than this log has. The witness saw it shrink, but to anyone "
            "else it could be an early copy. Hold the host's next log to the same receipts."
        )
    return False, "The alarm is not proved: nothing that the host signed here contradicts this log."


def _judge_share(said: Acknowledgment | None, log: Log, reach: int) -> tuple[bool, str]:
    if not said or (said.fight, said.host_key) != (log.fight, log.host_key) or not said.is_genuine:
        return False, "The alarm is not proved: it has no acknowledgment that this fight's host signed."
    if 1 <= said.seq <= reach and log.records[said.seq - 1].hash.hex() != said.hash:
        return True, f"The alarm is proved, to anyone: the host signed two different records as #{said.seq}."
    if not 1 <= said.seq < reach:
        return (
            False,
            f"The alarm is not proved: the signed log stops before the cut at #{said.seq} is closed.",
        )
    if said.is_honoured_by(log.events[said.seq]):
        return False, f"The alarm is false: the share is in the cut at #{said.seq + 1}."
    return True, (
        f"The alarm is proved, to anyone: the host acknowledged the share of witness {said.key[:8]}, "
        f"and left it out of the cut at #{said.seq + 1}."
    )
