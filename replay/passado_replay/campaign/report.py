"""The report on a campaign: a self-contained page, or a forum post. Each fight has a report of its own."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup
from msgspec.structs import asdict

from passado_core.campaign.party import party
from passado_events.errors import BadLog
from passado_projections.campaign.story import Annal
from passado_replay.campaign.ledger import campaign_rolls
from passado_replay.campaign.log import CampaignLog
from passado_replay.report.post import checks_of, plain
from passado_replay.report.rendering import STYLES, asset, source_hash, templates
from passado_replay.verdict import Verdict, remarks


class _Table(NamedTuple):
    """A section of the report. A header that starts with ">" is of numbers."""

    heading: str
    headers: Sequence[str]
    rows: Sequence[Sequence[object]]
    notes: Sequence[str] = ()


def _contents(campaign: CampaignLog, verdict: Verdict) -> tuple[list[_Table], list[Annal]]:
    """What is worked out from a file that fails its checks could only mislead."""
    rows = [(one.number, one.title or one.fight, one.outcome, one.status) for one in verdict.fights]
    fights = _Table("The fights", (">#", "Fight", "Outcome", "Checks"), rows, () if rows else ["None yet."])
    own = (verdict.checks.chain, verdict.checks.dice, verdict.checks.rules)
    if any(check.status == "failed" for check in own):
        return [fights], []
    try:
        return [_party(campaign), fights, *_dice(campaign)], campaign.annals.lines
    except BadLog:
        return [fights], []


def _party(campaign: CampaignLog) -> _Table:
    rows = [
        (
            one.name,
            f"{one.hp}/{one.full_hp}",
            f"{one.fatigue}/{one.full_fatigue}",
            one.plight,
        )
        for one in party(campaign.annals.roster)
    ]
    return _Table("The roster", ("Fighter", ">Hit points", ">Fatigue", "State"), rows)


def _dice(campaign: CampaignLog) -> Iterator[_Table]:
    found = campaign_rolls(campaign)
    luck = [(one.name, one.rolls, one.made, one.expected, one.verdict) for one in found.luck]
    about = (
        f"Of {len(found.rolls):,} rolls, these are the success rolls that stood. Expected is the sum of "
        "each roll's true chance. Among several fighters, someone's luck is bound to stand out a little."
    )
    yield _Table("Luck", ("Fighter", ">Rolls", ">Made", ">Expected", "In short"), luck, [about, *found.notes])
    yield _Table(
        "The dice",
        ("Dice", *(f">{face}" for face in range(1, 7))),
        [(one.dice, *one.faces) for one in found.fairness],
        [*(f"{one.dice.capitalize()} dice: {one.verdict}" for one in found.fairness)],
    )
    rows = [
        (found.labels[one.fight], one.seq, "(undone) " * one.undone + one.text) for one in found.overrides
    ]
    heading = "Rulings, undos, changes and abandoned fights"
    yield _Table(heading, ("Where", ">#", "What"), rows, () if rows else ["None."])


def html(campaign: CampaignLog, verdict: Verdict) -> str:
    tables, lines = _contents(campaign, verdict)
    style = "".join(map(asset, STYLES))
    policy = f"default-src 'none'; style-src {source_hash(style)}; base-uri 'none'; form-action 'none'"
    return (
        templates()
        .get_template("campaign.html")
        .render(
            verdict=verdict,
            checks=asdict(verdict.checks),
            remarks=list(remarks(verdict)),
            tables=tables,
            lines=lines,
            policy=Markup(policy),
            style=Markup(style),
        )
    )


def markdown(campaign: CampaignLog, verdict: Verdict) -> str:
    tables, told = _contents(campaign, verdict)
    lines = [f"# {plain(campaign.title)}", "", *checks_of(verdict)]
    for table in tables:
        lines += ["", f"## {table.heading}"]
        if table.rows:
            lines += ["", _row([one.removeprefix(">") for one in table.headers])]
            lines += ["|" + "".join("--:|" if one.startswith(">") else "---|" for one in table.headers)]
            lines += map(_row, table.rows)
        for note in table.notes:
            lines += ["", plain(note)]
    if told:
        lines += ["", "## The story", ""]
        lines += (f"{'' if one.leads else '  '}- `#{one.seq}` {plain(one.text)}" for one in told)
    return "\n".join([*lines, ""])


def _row(cells: Sequence[object]) -> str:
    return "| " + " | ".join(plain(str(cell)) for cell in cells) + " |"
