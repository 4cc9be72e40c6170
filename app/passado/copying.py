"""Copying a fight or a campaign between stores and log files. Nothing is copied that does not verify."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from passado import exporting, receipts, storage, verifying
from passado.shares import SHARES
from passado_core.dice import dice_for
from passado_events import logfile
from passado_events import types as ev
from passado_events.campaign import CampaignOpened
from passado_events.errors import Conflict, PassadoError, UnknownCampaign, UnknownFight
from passado_events.signing import Signer
from passado_events.stores import Label, Store
from passado_events.text import printable
from passado_replay.campaign.log import CampaignLog, OwnLog
from passado_replay.dice_check import known_seed
from passado_replay.log import Log

# Webhooks stay behind, or two servers would post the same fight.
_TOKENS, _DEADLINE = "tokens", "deadline"
_CARRIED = (_TOKENS, _DEADLINE, SHARES)
_CARRIED_BY_A_CAMPAIGN = ("campaign_tokens", "orders", "shelf")


class FailedVerification(PassadoError):
    """A fight that fails its checks."""


class Original(NamedTuple):
    log: Log
    seed: bytes | None
    attachments: Mapping[str, bytes]
    label: Label | None = None  # a log file has none
    host: Signer | None = None  # goes only where an unrevealed seed goes
    fights: tuple["Original", ...] | None = None  # if `log` is a campaign's own


class Copied(NamedTuple):
    fight: str
    records: int  # in the copy
    added: int
    note: str | None = None


def from_file(path: str | Path) -> Original:
    log = _verified(storage.read_any(Path(path)))
    if not isinstance(log, CampaignLog):
        return Original(log, known_seed(log.events), {})
    dice = _opening(log.own).dice
    fights = tuple(Original(one, known_seed(one.events), {}) for one in log.fights)
    return Original(
        log.own, bytes.fromhex(dice.seed) if isinstance(dice, ev.Seeded) else None, {}, fights=fights
    )


def from_store(store: Store, name: str) -> Original:
    """A campaign by its name or id, or else a fight."""
    try:
        id = storage.find_campaign(store, name)
    except UnknownCampaign:
        return _stored(
            store, _verified(storage.stored_log(store, storage.find_stored(store, name))), _CARRIED
        )
    log = _verified(storage.stored_campaign(store, id))
    fights = tuple(_stored(store, one, _CARRIED) for one in log.fights)
    return _stored(store, log.own, _CARRIED_BY_A_CAMPAIGN)._replace(label=None, fights=fights)


def _stored(store: Store, log: Log, carried: Sequence[str]) -> Original:
    fight = log.fight
    seed, scheme = store.seed(fight) or known_seed(log.events), _opening(log).dice
    if seed and dice_for(scheme, seed).scheme() != scheme:
        raise FailedVerification("Its stored seed is not the one that its log commits to.")
    attachments = {key: value for key in carried if (value := store.get(fight, key)) is not None}
    host_key = _opening(log).host_key
    host = store.signer(host_key) if host_key and seed and not known_seed(log.events) else None
    return Original(log, seed, attachments, store.label(fight), host)


def _verified(log: storage.Chained) -> storage.Chained:
    verdict = verifying.verify(log)
    for check in (verdict.checks.chain, verdict.checks.dice, verdict.checks.rules):
        if check.status == "failed":
            raise FailedVerification(f"It does not verify. {check.message}")
    return log


def _opening(log: Log) -> ev.FightOpened | CampaignOpened:
    opened = log.events[0]
    assert isinstance(opened, ev.FightOpened | CampaignOpened)
    return opened


def to_file(original: Original, path: Path) -> Copied:
    """Writes what `export` would: the GM's view, and never a seed that the log has not revealed."""
    if original.fights is not None:
        whole = CampaignLog(OwnLog(original.log.records), [one.log for one in original.fights])
        exporting.write(path, whole.seen_by("gm"))
        why = "A file holds no unrevealed seed, so a campaign with sealed dice cannot go on from it."
        records = sum(map(len, (whole.own, *whole.fights)))
        return Copied(whole.own.fight, records, records, why)
    log = original.log.seen_by("gm")
    logfile.check_writable(path, log.fight)
    had = len(logfile.read_log(path).records) if path.is_file() and path.stat().st_size else 0
    logfile.write_log(path, log.records)
    sealed = known_seed(log.events) is None
    note = "A log file holds no unrevealed seed, so the fight cannot go on from it." if sealed else None
    return Copied(log.fight, len(log), len(log) - had, note)


def to_store(original: Original, store: Store) -> Copied:
    """A campaign goes last, so that it never cites a fight that is not there."""
    parts = [*(original.fights or ()), original]
    had = [_already_in(store, one) for one in parts]  # first, so that a refusal leaves nothing behind
    copied = [_add(store, one, records) for one, records in zip(parts, had, strict=True)]
    return copied[-1]._replace(
        records=sum(one.records for one in copied), added=sum(one.added for one in copied)
    )


def _already_in(store: Store, original: Original) -> int:
    """How many records the store has of that log. Raises if the rest cannot follow them."""
    log = original.log
    try:
        had = store.read(log.fight)
    except UnknownFight:
        if original.fights is not None:
            with suppress(UnknownCampaign):
                storage.find_campaign(store, title := _opening(log).title)
                taken = f'There is already a campaign called "{printable(title)}" in {store.name}.'
                raise Conflict(taken) from None
        return 0
    for ours, theirs in zip(log.records, had, strict=False):
        if ours.hash != theirs.hash:
            raise PassadoError(f"The copy in {store.name} went another way at record {ours.seq}.")
        if theirs.hidden and not ours.hidden:
            raise PassadoError(
                f"The copy in {store.name} hides record {ours.seq}, and a stored record never changes. "
                "Copy it to another store."
            )
    return len(had)


def _add(store: Store, original: Original, had: int) -> Copied:
    log, fight = original.log, original.log.fight
    if not had:
        if original.host:  # first, so that no fight is there to be played and not signed for
            store.adopt(original.host)
        store.create(
            fight,
            _opening(log).title,
            original.seed,
            log.records,
            attachments=original.attachments,
            campaign=original.fights is not None,
        )
    else:
        if had > len(log):
            return Copied(fight, had, 0, "The copy is further on than the original, and was left alone.")
        if had < len(log):
            store.append(fight, had, log.records[had:])
        for key, value in original.attachments.items():
            store.put(fight, key, value)
        if _TOKENS in original.attachments and _DEADLINE not in original.attachments:
            store.drop(fight, _DEADLINE)  # a served fight whose deadline has been lifted
    receipts.keep(store, fight, log.records)
    if (label := original.label) and label != store.label(fight):
        store.relabel(fight, new_title=label.new_title, archived=label.archived)
    note = None
    if any(record.hidden for record in log.records):
        note = "It has hidden records, so it can be read but not played."
    elif not (store.seed(fight) or known_seed(log.events)):
        note = "The copy has no seed, so it can be read but not played."
    return Copied(fight, len(log), len(log) - had, note)
