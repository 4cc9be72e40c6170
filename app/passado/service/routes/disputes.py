"""Settling a dispute, about a stored fight as the token may see it, or about a posted log file."""

from functools import partial
from typing import Annotated, Any, Literal

from litestar import Response
from litestar.params import FromQuery, JSONBody, PathParameter, QueryParameter
from msgspec import Meta, Struct

from passado.service.http.access import OPERATOR, READERS, Call
from passado.service.http.replies import of_the_log, of_the_upload, respond
from passado.service.http.routing import FIGHT, TEXT, route
from passado.service.reads import jobs
from passado_events.records import MAX_INTEGER
from passado_replay import files, ledger
from passado_replay.coverage import witness_key
from passado_replay.explain import Explanation, explain
from passado_replay.stories import AnyReceipt, parse_receipts
from passado_replay.verdict import Verdict
from passado_replay.whatif import Change, WhatIf, whatif

LOG_FILE = {"text/plain": TEXT, "application/x-ndjson": TEXT}
REPORTS = ["text/html", "text/markdown"]

Seq = Annotated[int, PathParameter(ge=1, le=MAX_INTEGER)]
HeldReceipt = Annotated[
    str | None,
    QueryParameter(description="Receipts to hold the log to, short or signed, with spaces between."),
]
WitnessKey = Annotated[
    str | None, QueryParameter(description="Your witness's key, to see which rolls it cut.")
]
FileName = Annotated[str, QueryParameter(max_length=200, description="What a message should call the file.")]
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
async def explain_event(request: Call, seq: Seq) -> Response[Explanation]:
    """The whole blow around a record: each modifier and its cause, the dice, and the damage."""
    return respond(await of_the_log(request, explain, seq))


@route("GET", f"{FIGHT}/explain/{{seq:int}}/html", READERS, gives=["text/html"])
async def explain_as_html(request: Call, seq: Seq) -> Response[str]:
    """The same explanation as a fragment of HTML, as in the report. A cause links to `#e<seq>`."""
    fragment = await of_the_log(request, jobs.explanation_as_html, seq)
    return respond(fragment, "text/html", {"Content-Security-Policy": "sandbox"})


@route("POST", f"{FIGHT}/whatif", READERS)
async def what_if(request: Call, data: JSONBody[Supposition]) -> Response[WhatIf]:
    """The fight again from `seq`, with one thing changed and the same dice. Nothing is written.

    It needs a view in which no record is hidden. With `seed`, it goes on past the real dice."""
    change = Change(
        option=data.option, parameters=data.parameters, add=data.add, drop=data.drop, rules=data.rules
    )
    work = partial(whatif, made_up=data.seed)
    return respond(await of_the_log(request, work, data.seq, change, long=data.seed is not None))


@route("GET", f"{FIGHT}/rolls", READERS, gives=["application/json", "text/csv"], shape=ledger.Rolls)
async def list_rolls(
    request: Call,
    fighter: FromQuery[list[str] | None] = None,
    kind: FromQuery[list[str] | None] = None,
    format: FromQuery[Literal["json", "csv"]] = "json",
) -> Response[Any]:
    """Every roll, ruling and undo, with each fighter's luck and a test of the dice."""
    found = await of_the_log(request, jobs.rolls, fighter or (), kind or (), format)
    return respond(found, "text/csv" if format == "csv" else "application/json")


@route("GET", f"{FIGHT}/verify", READERS)
async def verify(request: Call, receipt: HeldReceipt = None, witness: WitnessKey = None) -> Response[Verdict]:
    """Check the chain, the dice and the rules, as far as this token's copy of the log allows."""
    return respond(await of_the_log(request, jobs.verdict_on, *held(receipt, witness)))


@route("GET", f"{FIGHT}/report", READERS, gives=REPORTS)
async def report(
    request: Call, receipt: HeldReceipt = None, witness: WitnessKey = None, format: ReportFormat = "html"
) -> Response[str]:
    """The report, as one self-contained page or as a forum post."""
    return as_report(await of_the_log(request, jobs.report_on, *held(receipt, witness), format), format)


@route("POST", "/v1/logs/verify", OPERATOR, takes=LOG_FILE, upload=True)
async def verify_file(
    request: Call, receipt: HeldReceipt = None, witness: WitnessKey = None, name: FileName = "The body"
) -> Response[Verdict]:
    """Check a log file, or a witness's saved evidence. Nothing is stored."""
    return respond(await of_the_upload(request, name, files.verify_file, *held(receipt, witness)))


@route("POST", "/v1/logs/report", OPERATOR, takes=LOG_FILE, gives=REPORTS, upload=True)
async def report_on_file(
    request: Call,
    receipt: HeldReceipt = None,
    witness: WitnessKey = None,
    format: ReportFormat = "html",
    name: FileName = "The body",
) -> Response[str]:
    """The report on a log file, with its verdict. Nothing is stored."""
    return as_report(
        await of_the_upload(request, name, jobs.report_on_file, *held(receipt, witness), format), format
    )


@route("POST", f"{FIGHT}/logs/verify", READERS, takes=LOG_FILE, upload=True)
async def verify_file_by_token(
    request: Call, receipt: HeldReceipt = None, witness: WitnessKey = None, name: FileName = "The body"
) -> Response[Verdict]:
    """Check a log file, of any fight, without the operator's key. Nothing is stored."""
    return respond(await of_the_upload(request, name, files.verify_file, *held(receipt, witness)))


@route("POST", f"{FIGHT}/logs/report", READERS, takes=LOG_FILE, gives=REPORTS, upload=True)
async def report_on_file_by_token(
    request: Call,
    receipt: HeldReceipt = None,
    witness: WitnessKey = None,
    format: ReportFormat = "html",
    name: FileName = "The body",
) -> Response[str]:
    """The report on a log file, of any fight, without the operator's key. Nothing is stored."""
    return as_report(
        await of_the_upload(request, name, jobs.report_on_file, *held(receipt, witness), format), format
    )


def held(receipt: str | None, witness: str | None) -> tuple[tuple[AnyReceipt, ...], str | None]:
    return tuple(parse_receipts(receipt)), witness_key(witness)


def as_report(report: jobs.Encoded, format: str) -> Response[str]:
    if format == "markdown":
        return respond(report, "text/markdown")
    # In a sandbox the page is another origin, so even a fault in its escaping could not use our cookies.
    return respond(report, "text/html", {"Content-Security-Policy": "sandbox allow-scripts allow-modals"})
