"""Why a campaign lacks a fight. A fight's first record cites the campaign's record that began it.

Each function takes the campaign's own log and the fight's, in either order."""

from contextlib import suppress

from passado_events.errors import PassadoError
from passado_events.records import Receipt, plain_body
from passado_replay.log import Log
from passado_replay.verdict import SignedStory, TwoStories


def _citation(log: Log, other: Log) -> tuple[Log, Log, Receipt] | None:
    """The campaign's own log, the fight's, and the record of the one that the other cites."""
    own, fight = (log, other) if log.opens_a_campaign else (other, log)
    if own.opens_a_campaign and not fight.opens_a_campaign and fight.records:
        with suppress(PassadoError):
            cited = Receipt.parse(str(plain_body(fight.records[0]).get("campaign")))
            return (own, fight, cited) if cited.fight == own.fight else None
    return None


def why_lacking(log: Log, other: Log) -> str:
    if (found := _citation(log, other)) is None:
        return "Nor does the fight claim to be part of it."
    own, _, cited = found
    if cited.seq > len(own):
        return (
            "The fight began after this copy of the campaign ends. That alone is no lie: ask for a later one."
        )
    if Receipt.of(own.fight, own.records[cited.seq - 1]) == cited:
        return "The campaign began it, so its log is missing from the file."
    return (
        f"The fight cites a record {cited.seq} that the campaign does not have. "
        "One host did not sign both, so anyone may have changed one."
    )


def discarded(log: Log, other: Log) -> TwoStories | None:
    """A signed fight that cites a record which the same host's signed campaign does not have."""
    if (found := _citation(log, other)) is None:
        return None
    own, fight, cited = found
    if cited.seq > len(own) or own.host_key != fight.host_key or own.fault() or fight.fault():
        return None
    kept = Receipt.of(own.fight, own.records[cited.seq - 1])
    if kept == cited or not (own.signed_receipt and fight.signed_receipt):
        return None
    return TwoStories(
        cited.seq,
        False,
        [
            SignedStory("The campaign", own.signed_receipt, [f"#{kept.seq} has the hash {kept.hash[:16]}…"]),
            SignedStory("The fight", fight.signed_receipt, [f"It cites #{cited.seq} as {cited.hash[:16]}…"]),
        ],
    )
