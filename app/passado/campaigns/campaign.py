"""A campaign in play: its roster, and everything that can be said to it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from msgspec.structs import replace

from passado import limits, storage, tokens
from passado.caller_input import checked, command_for
from passado.campaign_journal import CampaignJournal, Compose
from passado.campaigns import changes, founding, recruits
from passado.campaigns.asking import (
    TypedDice,
    best_healer,
    member_named,
    minutes_in,
    patients_named,
    typed_dice,
)
from passado.campaigns.kept import keep_orders
from passado.campaigns.next_fight import begin_fight, entrants, mustered
from passado.fights import Fight
from passado_core.campaign import recovery
from passado_core.campaign.decide import check_at_peace
from passado_core.campaign.party import CampaignState, Standing, party, state_of
from passado_core.encounter import Encounter
from passado_events import campaign as cv
from passado_events import types as ev
from passado_events.errors import Illegal
from passado_events.records import Receipt
from passado_events.sheet import Amount, Sheet
from passado_events.stores import Store
from passado_events.text import find, listed, slug
from passado_projections.campaign.roster import Member, Roster
from passado_projections.campaign.story import Annal, Annalist, CampaignFight
from passado_replay.campaign.log import CampaignLog, OwnLog, annals_of


class Campaign:
    """Each method first takes in what has happened elsewhere, such as a fight that has closed.

    One that writes has stored its events durably when it returns them, as lines of the story. One that
    raises has changed nothing. A call repeated with the same `command_id` is carried out once.
    `dice` are totals thrown at the table, by fighter and in order. With `ask`, a fighter whose dice are
    "table" raises `DiceWanted` when theirs run out. Without, the machine rolls the rest."""

    def __init__(self, journal: CampaignJournal, *, owns_store: bool = False) -> None:
        self._journal, self._owns_store = journal, owns_store
        self.notes: tuple[str, ...] = ()  # what the last reading of a file converted, assumed or left out

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._owns_store:
            self._journal.store.close()

    @property
    def id(self) -> str:
        return self._journal.id

    @property
    def name(self) -> str:
        return self._journal.roster.opened.title

    @property
    def receipt(self) -> Receipt:
        return self._journal.receipt

    @property
    def signed_receipt(self) -> str | None:
        signed = self._journal.signed()
        return str(signed) if signed else None

    def state(self) -> CampaignState:
        """The roster, the rules, and any fights that are open."""
        return state_of(self._now(), str(self.receipt), self.signed_receipt)

    def fighters(self) -> list[Standing]:
        return party(self._now())

    def fights(self) -> list[CampaignFight]:
        """In order."""
        self._now()
        return list(self._annals().fights.values())

    def story(self) -> list[Annal]:
        self._now()
        return self._annals().lines

    def log(self) -> CampaignLog:
        """With all its fights, secrets included. `seen_by` gives a copy to hand out."""
        self._now()
        return storage.stored_campaign(self._journal.store, self.id)

    def open_fight(
        self,
        encounter: Encounter | str | Path,
        *,
        without: Iterable[str] = (),
        seed: str | None = None,
        phrases: Iterable[str] = (),
        by_orders: bool = False,
    ) -> Fight:
        """As `passado.open_fight`, with the roster's living fighters, but for any that it is `without`."""
        if not isinstance(encounter, Encounter):
            from passado.encounters import load_beside

            encounter = load_beside(entrants(self._journal), encounter)
        left_out = [without] if isinstance(without, str) else list(without)
        self._now()
        self.notes = mustered(self._journal, encounter, left_out).notes
        journal = begin_fight(
            self._journal, encounter, left_out, seed=seed, phrases=tuple(phrases), by_orders=by_orders
        )
        self._now()
        return Fight(journal)

    def rest(
        self,
        time: str | int,
        *,
        physician: bool = False,
        dice: TypedDice | None = None,
        ask: bool = False,
        command_id: str | None = None,
    ) -> list[Annal]:
        """For a time such as "30m", "8h" or "3d", or a number of minutes."""
        minutes, tended = minutes_in(time), checked(bool, physician, "physician")

        def compose(roster: Roster) -> Iterator[ev.Input]:
            yield cv.RestTaken(by="gm", minutes=minutes, physician=tended, typed=typed_dice(roster, dice))

        return self._submit(compose, command_id, "rest", minutes, tended, dice, ask=ask)

    def first_aid(
        self,
        patients: str | Sequence[str] = (),
        *,
        healer: str | None = None,
        skill: int | None = None,
        bandage: bool = False,
        dice: TypedDice | None = None,
        ask: bool = False,
        command_id: str | None = None,
    ) -> list[Annal]:
        """One patient after another: by default all who need it, the worst first, by the best healer.

        `skill` is that of a healer who is not on the roster. To `bandage` takes no roll."""
        named = [patients] if isinstance(patients, str) else patients
        level: int | None = checked(cv.SkillLevel | None, skill, "The skill")  # type: ignore[arg-type]
        if (healer is not None) + (level is not None) + bandage > 1:
            raise Illegal("Choose one of a healer from the roster, a stranger's skill, and bandaging.")

        def compose(roster: Roster) -> Iterator[ev.Input]:
            check_at_peace(roster, "give first aid")
            needy = patients_named(roster, named)
            by = None if bandage or level else member_named(roster, healer) if healer else best_healer(roster)
            first = cv.FirstAidGiven(
                by="gm",
                patient=needy[0].id,
                healer=by.id if by else None,
                skill=level,
                typed=typed_dice(roster, dice),
            )
            yield first
            for patient in needy[1:]:  # the time that it takes may have changed who can give it, or needs it
                if patient.needs_aid and (by is None or recovery.can_work(by)):
                    yield replace(first, patient=patient.id, typed=(), continues=True)

        return self._submit(compose, command_id, "aid", named, healer, level, bandage, dice, ask=ask)

    def cast(
        self,
        caster: str,
        spell: str,
        patient: str,
        *,
        energy: int | None = None,
        hp: int = 0,
        dice: TypedDice | None = None,
        ask: bool = False,
        command_id: str | None = None,
    ) -> list[Annal]:
        """A healing spell, by default with the least `energy` that would heal all, or else the most.

        `hp` is how much of its cost is paid in hit points."""
        limits.check_given(spell, "spell")
        asked, blood = checked(Amount, energy or 0, "The energy"), checked(Amount, hp, "hp")

        def compose(roster: Roster) -> Iterator[ev.Input]:
            who, whom = member_named(roster, caster), member_named(roster, patient)
            known = {slug(one.name) or one.name: one for one in who.sheet.spells if one.healing}
            if not known:
                raise Illegal(f"{who.name} has no healing spell.")
            names = {id: one.name for id, one in known.items()}
            one = known[find(checked(str, spell, "The spell"), names, "healing spell")]
            enough = one.energy * min(max(-(-whom.injury // one.healing), 1), one.points)
            yield cv.HealingCast(
                by="gm",
                caster=who.id,
                spell=one.name,
                patient=whom.id,
                energy=enough if energy is None else asked,
                hp=blood,
                typed=typed_dice(roster, dice),
            )

        return self._submit(compose, command_id, "cast", caster, spell, patient, energy, hp, dice, ask=ask)

    def change(
        self,
        fighter: str,
        reason: str,
        *,
        sheet: recruits.Source | None = None,
        command_id: str | None = None,
        **change: Any,
    ) -> list[Annal]:
        """Anything that the rules do not account for. A fresh `sheet` keeps the fighter's wounds.

        The others are hp, fatigue, gain, lose, skills, weapons, drop, wield, shield, restock, side, run_by
        and dice."""
        limits.check_given(change)
        asked, reason = changes.read_change(change), checked(str, reason, "The reason")
        fresh = None if sheet is None else self._fresh(member_named(self._now(), fighter), sheet)

        def compose(roster: Roster) -> Iterator[ev.Input]:
            yield changes.logged(member_named(roster, fighter), asked, reason, fresh)

        return self._submit(compose, command_id, "change", fighter, reason, asked, fresh)

    def give_orders(self, fighter: str, orders: Mapping[str, object]) -> None:
        """For the start of each fight. They are a secret, and so not in the campaign's log."""
        from passado.encounters import parse_orders

        keep_orders(
            self._journal.store, self.id, {member_named(self._now(), fighter).id: parse_orders(orders)}
        )

    def enlist(
        self,
        source: recruits.Source,
        fighters: str | Sequence[str] = (),
        *,
        side: str | None = None,
        reason: str = "",
        command_id: str | None = None,
    ) -> list[Annal]:
        """Those fighters, or else all who are new, of a file or of one of this campaign's finished fights."""
        limits.check_given({"fighters": fighters, "side": side, "reason": reason})
        offer, reason = self._offer(source), checked(str, reason, "The reason")
        if offer.log and offer.log.fight not in {one.fight for one in self.fights() if one.receipt}:
            raise Illegal("Only a survivor of one of this campaign's own fights can join it now.")
        offered = {one.enlisted.fighter: one for one in offer.recruits}
        names = {id: one.enlisted.sheet.name for id, one in offered.items()}
        named = [fighters] if isinstance(fighters, str) else fighters

        def compose(roster: Roster) -> Iterator[ev.Input]:
            ids = [find(one, names, "survivor" if offer.log else "fighter") for one in named]
            if not (ids := list(dict.fromkeys(ids)) or [id for id in offered if id not in roster.members]):
                raise Illegal("There is nobody there who is not on the roster already.")
            party_side = next((one.side for one in roster.living()), recruits.PARTY)
            new = {id: offered[id].orders for id in ids if id not in roster.members}
            # Kept first, since orders for someone who never joins do no harm.
            keep_orders(self._journal.store, self.id, new)
            for place, id in enumerate(ids):
                enlisted = recruits.in_the_party(offered[id], party_side).enlisted
                yield replace(
                    enlisted, side=(side or "").strip() or enlisted.side, reason=reason, continues=place > 0
                )

        return self._submit(compose, command_id, "enlist", offer.recruits, named, side, reason)

    def retire(self, fighter: str, reason: str, *, command_id: str | None = None) -> list[Annal]:
        """Takes a fighter off the roster, living or dead. Their player's link stops working."""
        reason = checked(str, reason, "The reason")

        def compose(roster: Roster) -> Iterator[ev.Input]:
            yield cv.FighterRetired(by="gm", fighter=member_named(roster, fighter).id, reason=reason)

        lines = self._submit(compose, command_id, "retire", fighter, reason)
        tokens.revoke_absent(self._journal.store, self.id, self._journal.roster.members)
        return lines

    def rule_on_wounds(
        self, count: bool, reason: str = "", *, fight: str | None = None, command_id: str | None = None
    ) -> list[Annal]:
        """Whether an abandoned fight's wounds count. Name the `fight` only if several are waiting."""
        counted, reason = checked(bool, count, "count"), checked(str, reason, "The reason")

        def compose(roster: Roster) -> Iterator[ev.Input]:
            waiting = [id for id, one in roster.open.items() if one.abandoned and id.startswith(fight or "")]
            if len(waiting) != 1:
                raise Illegal(
                    f"Say which abandoned fight: {listed(waiting, 'or')}."
                    if waiting
                    else "No such abandoned fight is waiting for the GM's word."
                )
            yield cv.WoundsRuled(by="gm", fight=waiting[0], count=counted, reason=reason)

        return self._submit(compose, command_id, "wounds", counted, reason, fight)

    def set_rules(
        self,
        reason: str,
        rules: founding.Rules | None = None,
        *,
        tech_level: int | None = None,
        command_id: str | None = None,
    ) -> list[Annal]:
        """`rules` is a [rules] table, or a file that holds one, and replaces them all from now on."""
        reason = checked(str, reason, "The reason")
        options = None if rules is None else founding.options_in(rules, entrants(self._journal))
        level = None if tech_level is None else checked(cv.TechLevel, tech_level, "The tech level")

        def compose(roster: Roster) -> Iterator[ev.Input]:
            now = options or roster.options, level or roster.tech_level
            if now == (roster.options, roster.tech_level):
                raise Illegal("Those are the campaign's rules already.")
            yield cv.RulesChanged(by="gm", options=now[0], tech_level=now[1], reason=reason)

        return self._submit(compose, command_id, "rules", options, level, reason)

    def _now(self) -> Roster:
        self._journal.refresh()
        return self._journal.roster

    def _annals(self) -> Annalist:
        journal = self._journal
        return annals_of(OwnLog(journal.store.read(self.id, limit=journal.head.seq)).events)

    def _offer(self, source: recruits.Source) -> recruits.Offer:
        offer = recruits.offered_by(source, self._journal.store)
        self.notes = offer.notes
        return offer

    def _fresh(self, member: Member, source: recruits.Source) -> Sheet:
        offered = {one.enlisted.fighter: one.enlisted.sheet for one in self._offer(source).recruits}
        if member.id not in offered and len(offered) != 1:
            raise Illegal(f"{member.name} is not among the fighters there: {listed(offered) or 'nobody'}.")
        return offered.get(member.id) or next(iter(offered.values()))

    def _submit(
        self, compose: Compose, command_id: str | None, *asked: object, ask: bool = False
    ) -> list[Annal]:
        last = self._journal.submit(compose, command_for(command_id, asked), asks=ask)
        return _of_the_last_command(OwnLog(self._journal.store.read(self.id, limit=last)).events)


def _of_the_last_command(events: Sequence[ev.Event]) -> list[Annal]:
    """Read back from the log, so that a repeated command is told as it was the first time."""
    first = next(seq for seq in range(len(events), 0, -1) if cv.begins_a_command(events[seq - 1]))
    return [line for line in annals_of(events).lines if line.seq >= first]


def journal_of(campaign: Campaign) -> CampaignJournal:
    """For Passado's own front ends."""
    return campaign._journal


def open_campaign(
    name: str,
    *sources: recruits.Source,
    rules: founding.Rules | None = None,
    tech_level: int = founding.TECH_LEVEL,
    seed: str | None = None,
    store: storage.StoreLike = None,
) -> Campaign:
    """A roster of the player-run fighters of encounters, sheets or a finished fight, or of all if none is.

    With no `rules` it takes the first that a source has. With `seed` its own dice are reproducible."""
    notes: list[str] = []

    def found(connected: Store) -> CampaignJournal:
        offers = [recruits.offered_by(one, connected) for one in sources]
        return founding.found(connected, name, offers, notes, rules=rules, tech_level=tech_level, seed=seed)

    campaign = storage.handed_to(Campaign, store, found)
    campaign.notes = tuple(dict.fromkeys(notes))
    return campaign


def load_campaign(name: str, *, store: storage.StoreLike = None) -> Campaign:
    """A stored campaign, by its name or id."""
    name = checked(str, name, "A campaign's name")
    return storage.handed_to(
        Campaign,
        store,
        lambda connected: CampaignJournal.load(connected, storage.find_campaign(connected, name)),
    )
