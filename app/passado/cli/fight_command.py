"""`passado fight`"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from passado import terminal
from passado.cli.arguments import (
    AsJson,
    CampaignName,
    EncounterFile,
    LeftOut,
    LogFile,
    SeedText,
    StoreName,
    check_left_out,
)
from passado_events.errors import Conflict, PassadoError

if TYPE_CHECKING:
    from passado_core.campaign.party import CampaignState
    from passado_core.encounter import Encounter
    from passado_replay.log import Log


def command(
    encounter: EncounterFile,
    seed: SeedText = None,
    log: LogFile = None,
    campaign: CampaignName = None,
    without: LeftOut = None,
    store: StoreName = None,
    as_json: AsJson = False,
) -> None:
    """Run a whole fight by orders, store it and tell its story."""
    from passado.encounters import load_encounter

    check_left_out(campaign, without)
    state = None
    if campaign is not None:
        fought, state = _fight_in(campaign, encounter, without or (), seed, log, store)
    else:
        setting = load_encounter(encounter)
        for note in setting.notes:
            terminal.warn(f"note: {note}")
        fought = _fight(setting, seed, log, store)

    from passado import limits  # only now, so that a bad file is refused the sooner
    from passado.terminal import map_layout, story_layout

    if len(fought) >= limits.MOST_RECORDS:
        terminal.warn(f"note: a log holds about {limits.MOST_RECORDS:,} records, so the fight ends there.")
    if as_json:
        terminal.say_json(
            {
                "fight": fought.fight,
                "winner": fought.board().winner,
                "receipt": str(fought.receipt),
                "signed_receipt": fought.signed_receipt,
            }
        )
        return
    story = fought.story()
    story_layout.show_story(story)
    terminal.say()
    story_layout.show_board(story.board)
    if story.board.map:
        terminal.say()
        map_layout.show(map_layout.of_board(story.board, most=map_layout.room()))
    terminal.say(f"\nReceipt: {fought.receipt}")
    if state:
        from passado.terminal import campaign_layout

        terminal.say()
        campaign_layout.show(state, ())


def _fight_in(
    name: str, encounter: Path, without: Sequence[str], seed: str | None, path: Path | None, store: str | None
) -> tuple["Log", "CampaignState"]:
    from passado.campaigns import load_campaign
    from passado_events import logfile

    if path:
        logfile.check_writable(path, None)
    with load_campaign(name, store=store) as campaign:
        log = campaign.open_fight(encounter, without=without, seed=seed, by_orders=True).log()
        state = campaign.state()
    for note in campaign.notes:
        terminal.warn(f"note: {note}")
    if path:
        logfile.write_log(path, log.records)
    return log, state


def _fight(encounter: "Encounter", seed: str | None, path: Path | None, store: str | None) -> "Log":
    from passado import fights, storage
    from passado_events import logfile

    with storage.using(store) as connected:
        if path and seed is not None and (same := _already_fought(encounter, seed, path)):
            terminal.warn(f"note: {path} already holds this very fight, and is left as it is.")
            with suppress(Conflict):  # this store has it already
                connected.create(same.fight, encounter.title, None, same.records)
            return same
        if path:
            logfile.check_writable(path, None)
        log = fights.open_fight(encounter, seed=seed, by_orders=True, store=connected).log()
    if path:
        logfile.write_log(path, log.records)
    return log


def _already_fought(encounter: "Encounter", seed: str, path: Path) -> "Log | None":
    """Running a seeded command twice is no mistake: the log differs only in its times and id."""
    from msgspec.structs import replace

    from passado import fights, storage
    from passado_events.stores import open_store

    if not path.is_file():
        return None
    try:
        earlier = storage.read_intact_log(path)
        with open_store(":memory:") as scratch:
            again = fights.create(scratch, encounter, seed=seed, by_orders=True, fight=earlier.fight)
        same = [event and replace(event, at="") for event in earlier.events] == again.state.log.events
    except PassadoError:
        return None
    return earlier if same else None
