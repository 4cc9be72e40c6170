"""Settling a dispute, about a stored fight as the token may see it, or about a posted log file."""

from typing import Annotated, Any, Literal

from litestar import Response
from litestar.params import FromQuery, JSONBody, PathParameter, QueryParameter, RawBody
from msgspec import Meta, Struct

from passado import storage
from passado.service.access import OPERATOR, READERS, Call
from passado.service.routing import FIGHT, TEXT, route
from passado_events.logfile import parse_log
from passado_events.records import MAX_INTEGER, Receipt
from passado_replay import ledger
from passado_replay import report as reports
from passado_replay.explain import Explanation, explain
from passado_replay.log import Log
from passado_replay.report.rendering import explanation_html
from passado_replay.verdict import Verdict
from passado_replay.whatif import Change, WhatIf, whatif

LOG_FILE = {"text/plain": TEXT, "application/x-ndjson": TEXT}
REPORTS = ["text/html", "text/markdown"]

Seq = Annotated[int, PathParameter(ge=1, le=MAX_INTEGER)]
HeldReceipt = Annotated[str | None, QueryParameter(description="A receipt to hold the log to.")]
ReportFormat = Annotated[Literal["html", "markdown"], QueryParameter()]


class Supposition(Struct, forbid_unknown_fields=True):
    seq: int
    option: str | None = None  # another choice
    parameters: dict[str, str | int | bool] = {}
    add: Annotated[int, Meta(ge=-100, le=100)] = 0  # a modifier on the roll
    drop: list[str] = []  # modifiers, by rule
    rules: dict[str, str | int | bool] = {}
    seed: str | None = None


@route("GET", f"{FIGHT}/explain/{{seq:int}}", READERS)
def explain_event(request: Call, seq: Seq) -> Explanation:
    """The whole blow around a record: each modifier and its cause, the dice, and the damage."""
    return explain(request.seen(), seq)


@route("GET", f"{FIGHT}/explain/{{seq:int}}/html", READERS, gives=["text/html"])
def explain_as_html(request: Call, seq: Seq) -> Response[str]:
    """The same explanation as a fragment of HTML, as in the report. A cause links to `#e<seq>`."""
    fragment = str(explanation_html(explain(request.seen(), seq)))
    return Response(fragment, media_type="text/html", headers={"Content-Security-Policy": "sandbox"})


@route("POST", f"{FIGHT}/whatif", READERS)
def what_if(request: Call, data: JSONBody[Supposition]) -> WhatIf:
    """The fight again from `seq`, with one thing changed and the same dice. Nothing is written.

    It needs a view in which no record is hidden. With `seed`, it goes on past the real dice."""
    change = Change(
        option=data.option, parameters=data.parameters, add=data.add, drop=data.drop, rules=data.rules
    )
    return whatif(request.seen(), data.seq, change, made_up=data.seed)


@route("GET", f"{FIGHT}/rolls", READERS, gives=["application/json", "text/csv"])
def list_rolls(
    request: Call,
    fighter: FromQuery[list[str] | None] = None,
    kind: FromQuery[list[str] | None] = None,
    format: FromQuery[Literal["json", "csv"]] = "json",
) -> Response[Any]:
    """Every roll, ruling and undo, with each fighter's luck and a test of the dice."""
    found = ledger.rolls([request.seen()], fighters=fighter or (), kinds=kind or ())
    if format == "csv":
        return Response(ledger.to_csv(found), media_type="text/csv")
    return Response(found, media_type="application/json")


@route("GET", f"{FIGHT}/verify", READERS)
def verify(request: Call, receipt: HeldReceipt = None) -> Verdict:
    """Check the chain, the dice and the rules, as far as this token's copy of the log allows."""
    return storage.verify(request.seen(), receipt)


@route("GET", f"{FIGHT}/report", READERS, gives=REPORTS)
def report(request: Call, receipt: HeldReceipt = None, format: ReportFormat = "html") -> Response[str]:
    """The report, as one self-contained page or as a forum post."""
    return _report(request.seen(), receipt, format)


@route("POST", "/v1/logs/verify", OPERATOR, takes=LOG_FILE, upload=True)
def verify_file(body: RawBody, receipt: HeldReceipt = None) -> Verdict:
    """Check a log file. Nothing is stored."""
    return storage.verify(_posted(body), receipt)


@route("POST", "/v1/logs/report", OPERATOR, takes=LOG_FILE, gives=REPORTS, upload=True)
def report_on_file(
    body: RawBody, receipt: HeldReceipt = None, format: ReportFormat = "html"
) -> Response[str]:
    """The report on a log file, with its verdict. Nothing is stored."""
    return _report(_posted(body), receipt, format)


def _posted(body: RawBody) -> Log:
    file = parse_log(body, "The body")
    return Log(file.records, file.damage)


def _report(log: Log, receipt: str | None, format: str) -> Response[str]:
    held = None if receipt is None else Receipt.parse(receipt)
    if format == "markdown":
        return Response(reports.markdown(log, held), media_type="text/markdown")
    # In a sandbox the page is another origin, so even a fault in its escaping could not use our cookies.
    sandbox = {"Content-Security-Policy": "sandbox allow-scripts allow-modals"}
    return Response(reports.html(log, held), media_type="text/html", headers=sandbox)
