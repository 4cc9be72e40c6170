"""What a file holds: a fight's log, a campaign, or saved evidence.

Campaigns are imported only for a file that holds one, which keeps `verify` quick to start."""

from typing import TYPE_CHECKING

from passado_events.logfile import parse_log
from passado_replay.evidence import evidence_in, weigh
from passado_replay.log import Log
from passado_replay.stories import Held
from passado_replay.verdict import Verdict
from passado_replay.verify import verify

if TYPE_CHECKING:
    from passado_replay.campaign.log import CampaignLog

    Other = Log | CampaignLog | None  # someone else's copy


def log_in(data: bytes, name: str) -> Log:
    if evidence := evidence_in(data, name):
        return evidence.as_log()
    file = parse_log(data, name)
    return Log(file.records, file.damage)


def any_in(data: bytes, name: str) -> "Log | CampaignLog":
    log = log_in(data, name)
    if not log.opens_a_campaign:
        return log
    from passado_replay.campaign.log import CampaignLog

    return CampaignLog.of(log)


def verify_file(
    data: bytes, name: str, receipt: Held = None, witness: str | None = None, other: "Other" = None
) -> Verdict:
    if evidence := evidence_in(data, name):
        return weigh(evidence, receipt, witness, _copy_of(evidence.fight, other))
    return verify_any(any_in(data, name), receipt, witness, other)


def verify_any(
    log: "Log | CampaignLog", receipt: Held = None, witness: str | None = None, other: "Other" = None
) -> Verdict:
    if isinstance(log, Log):
        return verify(log, receipt, witness=witness, other=_copy_of(log.fight, other))
    from passado_replay.campaign.verify import verify_campaign

    return verify_campaign(log, receipt, witness=witness, other=other)


def _copy_of(fight: str, other: "Other") -> Log | None:
    """A campaign that lacks the fight stands for itself, and so fails the comparison."""
    return other if other is None or isinstance(other, Log) else other.log_of(fight) or other.own
