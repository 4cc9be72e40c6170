"""Heavy work: whatever needs a whole log or a large file. Run as a program, this does a server's jobs.

A job's arguments and result are pickled, over the pipes between the server and its own child."""

import gzip
import os
import pickle
import sys
import traceback
from collections.abc import Callable, Iterable, Sequence
from io import BufferedReader
from typing import Any, NamedTuple, Self, cast

import msgspec

from passado.service.reads import passages
from passado_core.rules.revisions import phrases
from passado_events.errors import PassadoError
from passado_events.records import Record
from passado_events.secrecy import Reader
from passado_projections import views
from passado_projections.board import Board
from passado_projections.story import Notes
from passado_replay import ledger, report
from passado_replay.campaign import report as campaign_report
from passado_replay.campaign.ledger import campaign_rolls
from passado_replay.campaign.log import CampaignLog
from passado_replay.explain import explain
from passado_replay.files import any_in, verify_any, verify_file
from passado_replay.log import Log, making_sense
from passado_replay.report.rendering import explanation_html
from passado_replay.stories import Held
from passado_replay.verdict import Verdict

_WORTH_COMPRESSING = 1024  # bytes


class Encoded(NamedTuple):
    body: bytes
    zipped: bool

    @classmethod
    def of(cls, content: object, may_zip: bool) -> Self:
        """Bytes and text as they are, and anything else as JSON."""
        body = content.encode() if isinstance(content, str) else content
        body = body if isinstance(body, bytes) else msgspec.json.encode(body)
        zipped = may_zip and len(body) >= _WORTH_COMPRESSING
        return cls(gzip.compress(body, 3, mtime=0) if zipped else body, zipped)


class Job(NamedTuple):
    work: Callable[..., object]  # given the log, or a posted file's bytes and name, and then the arguments
    arguments: tuple[Any, ...]
    reader: Reader | None  # of a stored fight or campaign. None for a posted file
    may_zip: bool
    name: str = ""  # of the posted file

    def do(self, pieces: Iterable[bytes]) -> Encoded:
        """The pieces are those of a file, or pages of records from `packed`."""
        if self.reader is None:
            return Encoded.of(self.work(b"".join(pieces), self.name, *self.arguments), self.may_zip)
        whole = Log([record for piece in pieces for record in _unpack(piece)])
        log: Log | CampaignLog
        if whole.opens_a_campaign:
            log = CampaignLog.of(whole).as_seen_by(self.reader)
        else:
            log = Log(views.seen_by(self.reader, whole.records, whole.events))
        del whole
        return Encoded.of(self.work(log, *self.arguments), self.may_zip)


packed = msgspec.msgpack.encode
_unpack = msgspec.msgpack.Decoder(list[Record]).decode


def board_at(log: Log, seq: int) -> Board:
    return log.up_to(seq).board()


def story_at(log: Log, seq: int, tail: int | None, before: int | None) -> passages.Story:
    notes = Notes(phrases())
    with making_sense():
        for event in log.up_to(seq).events:
            notes.add(event)
    return passages.told(notes, None, tail, before)


def explanation_as_html(log: Log, seq: int) -> str:
    return str(explanation_html(explain(log, seq)))


def campaign_file(log: CampaignLog) -> bytes:
    return log.to_jsonl()


def rolls(log: Log | CampaignLog, fighters: Sequence[str], kinds: Sequence[str], format: str) -> object:
    if isinstance(log, CampaignLog):
        found = campaign_rolls(log, fighters=fighters, kinds=kinds)
    else:
        found = ledger.rolls([log], fighters=fighters, kinds=kinds)
    return ledger.to_csv(found) if format == "csv" else found


def verdict_on(log: Log | CampaignLog, held: Held, witness: str | None) -> Verdict:
    return verify_any(log, held, witness)


def report_on(log: Log | CampaignLog, held: Held, witness: str | None, format: str) -> str:
    return _report(log, verdict_on(log, held, witness), format)


def report_on_file(data: bytes, name: str, held: Held, witness: str | None, format: str) -> str:
    return _report(any_in(data, name), verify_file(data, name, held, witness), format)


def _report(log: Log | CampaignLog, verdict: Verdict, format: str) -> str:
    if isinstance(log, CampaignLog):
        return (campaign_report.markdown if format == "markdown" else campaign_report.html)(log, verdict)
    return report.markdown(log, verdict) if format == "markdown" else report.html(log, verdict)


def serve() -> None:
    """Reads a job, its pieces and then None. Writes the result, or the error. Ends when its input does."""
    if sys.platform != "win32":
        os.nice(10)  # every table's answers come first
    source, sink = cast(BufferedReader, sys.stdin.buffer), sys.stdout.buffer
    while source.peek(1):
        job, result = pickle.load(source), object()
        pieces = list(iter(lambda: pickle.load(source), None))[::-1]
        try:
            result = job.do(pieces.pop() for _ in range(len(pieces)))
        except PassadoError as error:
            result = error
        except Exception:
            result = RuntimeError(traceback.format_exc())
        pickle.dump(result, sink)
        sink.flush()
        del result
