"""A fight in play: its open questions, and everything that can be said to it."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from passado import limits, receipts, storage
from passado.caller_input import (
    check_words,
    checked,
    choice_command,
    command_for,
    fighter_named,
    luck_command,
    undo_point,
)
from passado.caller_rulings import read_ruling
from passado.journal import Compose, Journal
from passado_core import commands, orders, questions
from passado_core.dice import SealedDice, SeededDice, seed_from
from passado_core.encounter import Encounter, entering, opening
from passado_core.questions import Question
from passado_core.rulebook import Situation
from passado_core.rules.revisions import rulebook
from passado_events import rulings
from passado_events import types as ev
from passado_events.errors import Illegal
from passado_events.records import Receipt
from passado_events.sheet import Orders
from passado_events.stores import Appending, Command, Store
from passado_replay.log import Log

_Kinds = tuple[ev.QuestionKind, ...]


class Fight:
    """Each method that returns a receipt has stored its events durably; one that raises has changed nothing.

    If orders then play on for long, they do so in steps, and an error in one leaves those before it stored.
    A call waits while witnesses cut the dice.
    `by` is "gm" or "player:<fighter id>", and by default whoever runs that fighter. A call repeated with the
    same `command_id` is carried out once. A fighter may be named by id, by name or by a unique prefix.
    """

    def __init__(self, journal: Journal, *, owns_store: bool = False) -> None:
        self._journal, self._owns_store = journal, owns_store

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._owns_store:
            self._journal.store.close()

    @property
    def id(self) -> str:
        return self._journal.fight

    @property
    def receipt(self) -> Receipt:
        return self._journal.receipt

    @property
    def signed_receipt(self) -> str | None:
        """The receipt with the host's signature. None in a copy whose store cannot sign for it."""
        signed = self._journal.signed()
        return str(signed) if signed else None

    @property
    def campaign(self) -> str | None:
        """The id of the campaign that it belongs to."""
        return self._journal.state.opened.campaign_id

    @property
    def ended(self) -> bool:
        return self._journal.state.ended is not None

    @property
    def closed(self) -> bool:
        return self._journal.state.closed

    @property
    def winner(self) -> str | None:
        ended = self._journal.state.ended
        return ended.winner if ended else None

    def refresh(self) -> None:
        """Takes in what other processes have added."""
        self._journal.catch_up()

    def log(self) -> Log:
        """The whole log, secrets included. `seen_by` gives a copy to hand out."""
        store = self._journal.store
        return Log(receipts.signed(store, self.id, store.read(self.id, limit=self._journal.head.seq)))

    def questions(self, by: str | None = None) -> list[Question]:
        """The open questions or, with `by`, those that this sender may answer."""
        check_words(by=by)
        self._journal.await_cuts()
        state = self._journal.state
        return [
            questions.describe(self._journal.now, asked)
            for asked in state.questions.values()
            if by is None or commands.may_speak_for(state, by, state.fighters.get(asked.fighter or ""))
        ]

    def answer(
        self,
        question: str,
        option: str | None = None,
        parameters: Mapping[str, object] | None = None,
        *,
        by: str | None = None,
        command_id: str | None = None,
    ) -> Receipt:
        """With no option, answers as the fighter's orders would. Parameters left out take their defaults."""
        if not limits.are_slight((question, option, by), parameters):
            limits.check_given({"question": question, "option": option, "parameters": parameters})
            check_words(question=question, option=option, by=by)
        compose = partial(choice_command, question or "", option, parameters, by)
        return self._submit(compose, command_id, "answer", question, option, parameters, by)

    def enter_dice(
        self,
        question: str,
        dice: int | Sequence[int],
        *,
        by: str | None = None,
        command_id: str | None = None,
    ) -> Receipt:
        """Answers a request for typed dice with their total, or their faces."""
        limits.check_given({"question": question, "dice": dice})
        check_words(question=question, by=by)
        shown: int | tuple[int, ...] = checked(int | tuple[int, ...], dice, "The dice")  # type: ignore[arg-type]
        total, faces = (shown, None) if isinstance(shown, int) else (sum(shown), shown)

        def compose(now: Situation) -> Iterator[ev.Input]:
            state = now.state
            fighter = commands.open_question(state, question or "").fighter
            sender = by or commands.owner_of(state, fighter)
            yield ev.DiceEntered(
                by=sender, fighter=fighter or "", question=question, total=total, faces=faces
            )

        return self._submit(compose, command_id, "dice", question, shown, by)

    def use_luck(
        self, fighter: str, on: str | None = None, *, by: str | None = None, command_id: str | None = None
    ) -> Receipt:
        """The best of three rolls. `on` is "last", "next", or the next "attack", "defense" or "damage".

        With no `on`, it is for the dice being asked for, a roll just failed, or else the next success roll.
        """
        limits.check_given({"fighter": fighter, "on": on})
        check_words(by=by)

        def compose(now: Situation) -> Iterator[ev.Input]:
            who = fighter_named(now.state, fighter)
            yield luck_command(now.state, who, on, by or commands.owner(who))

        return self._submit(compose, command_id, "luck", fighter, on, by, retry=False)

    def add_phrase(self, phrase: str, *, by: str = "gm", command_id: str | None = None) -> Receipt:
        """Cuts the dice, before the first roll."""
        added = ev.PhraseAdded(by=checked(str, by, "by"), phrase=checked(str, phrase, "The phrase"))
        return self._submit(lambda now: [added], command_id, added)

    def give_orders(
        self,
        fighter: str | Sequence[str],
        orders: Mapping[str, object] | None = None,
        *,
        automatic: bool | Sequence[str] | None = None,
        by: str | None = None,
        command_id: str | None = None,
    ) -> Receipt:
        """Replaces a fighter's orders, and the kinds of question that they answer. None keeps what there is.

        `automatic=True` runs the fighter wholly by orders, and False hands them back. A list of fighters,
        such as a side, all get them in one step.
        """
        limits.check_given({"fighter": fighter, "orders": orders, "automatic": automatic})
        check_words(by=by)

        def compose(now: Situation) -> Iterator[ev.Input]:
            from passado.encounters import parse_orders

            state = now.state
            named = fighter if isinstance(fighter, list | tuple) and fighter else [fighter]
            kinds = ev.CHOICES if automatic is True else automatic or ()
            for who in {one.id: one for one in (fighter_named(state, name) for name in named)}.values():
                yield ev.OrdersGiven(
                    by=by or commands.owner(who),
                    fighter=who.id,
                    orders=(who.orders or Orders()) if orders is None else parse_orders(orders, state.names),
                    automatic=who.automatic if automatic is None else checked(_Kinds, kinds, "automatic"),
                )

        return self._submit(compose, command_id, "orders", fighter, orders, automatic, by)

    def rule(
        self, ruling: Mapping[str, object], reason: str = "", *, by: str = "gm", command_id: str | None = None
    ) -> Receipt:
        """A GM's ruling, such as {"kind": "modifier", "fighter": "brann", "value": -2}."""
        limits.check_given({"ruling": ruling})
        reason, by = checked(str, reason, "The reason"), checked(str, by, "by")

        def compose(now: Situation) -> Iterator[ev.Input]:
            commands.check_may_rule(now.state, by)
            yield ev.RulingMade(by=by, ruling=read_ruling(now, ruling), reason=reason)

        return self._submit(compose, command_id, "ruling", ruling, reason, by)

    def join(
        self,
        fighters: str | Mapping[str, object],
        reason: str = "",
        *,
        by: str = "gm",
        folder: Path | None = None,
        command_id: str | None = None,
    ) -> Receipt:
        """Late arrivals: one fighter's table, or [[fighter]] blocks. Sheets are read from `folder`."""
        reason, by = checked(str, reason, "The reason"), checked(str, by, "by")

        def compose(now: Situation) -> Iterator[ev.Input]:
            from passado.encounters import parse_fighters

            state = now.state
            commands.check_may_rule(state, by)
            entrants, _ = parse_fighters(fighters, taken=state.fighters, sides=state.sides, folder=folder)
            yield ev.RulingMade(by=by, ruling=rulings.Join(len(entrants)), reason=reason)
            yield from entering(entrants, now.rules.revision)

        return self._submit(compose, command_id, "join", fighters, reason, by)

    def undo(
        self, seq: int | None = None, reason: str = "", *, by: str = "gm", command_id: str | None = None
    ) -> Receipt:
        """Takes back the last thing that a person said or, with `seq`, the input that led to that event."""
        reason, by = checked(str, reason, "The reason"), checked(str, by, "by")

        def compose(now: Situation) -> Iterator[ev.Input]:
            state = now.state
            commands.check_may_rule(state, by)
            yield ev.UndoMade(by=by, to_seq=undo_point(state, seq) - 1, reason=reason)

        return self._submit(compose, command_id, "undo", seq, reason, by, retry=False)

    def abandon(self, reason: str = "", *, by: str = "gm", command_id: str | None = None) -> Receipt:
        """Ends the fight with no winner, and closes it."""
        abandoned = ev.FightAbandoned(by=checked(str, by, "by"), reason=checked(str, reason, "The reason"))
        return self._submit(lambda now: [abandoned], command_id, abandoned)

    def _submit(
        self, compose: Compose, command_id: str | None, *asked: object, retry: bool = True
    ) -> Receipt:
        return self._journal.submit(compose, command_for(command_id, asked), retry=retry)


def journal_of(fight: Fight) -> Journal:
    """For Passado's own front ends, which need the engine's state."""
    return fight._journal


def open_fight(
    encounter: Encounter | str | Path,
    *,
    seed: str | None = None,
    phrases: Iterable[str] = (),
    by_orders: bool = False,
    store: storage.StoreLike = None,
) -> Fight:
    """Opens and stores a fight. With `seed` its dice are reproducible; without, they are sealed.

    With `by_orders`, everyone is run by orders with machine dice, and it is fought to its close at once.
    """
    if not isinstance(encounter, Encounter):
        from passado.encounters import load_encounter

        encounter = load_encounter(Path(encounter))
    return storage.handed_to(
        Fight, store, partial(create, encounter=encounter, seed=seed, phrases=phrases, by_orders=by_orders)
    )


def create(
    store: Store,
    encounter: Encounter,
    *,
    seed: str | None = None,
    phrases: Iterable[str] = (),
    by_orders: bool = False,
    attachments: Mapping[str, bytes] | None = None,
    fight: str | None = None,
    command: Command | None = None,
    plays_on: bool = True,
    enter: Callable[[str, ev.Seeded | ev.Sealed], Appending] | None = None,
) -> Journal:
    """`enter` makes a campaign's record of the fight, which is stored in the same transaction."""
    dice, fight, along = new_dice(seed), fight or new_id(), None
    if enter:
        along = enter(fight, dice.scheme())
        encounter = replace(encounter, campaign=str(Receipt.of(along.log, along.records[-1])))
    signed = seed is None and rulebook(encounter.rules_revision, encounter.options).revision.has_witnesses
    if encounter.witnessed == "required" and not (seed is not None if by_orders else signed):
        raise Illegal(
            'This encounter has witnessed = "required", so it must be played with sealed dice, under rules '
            "revision 2 or later, where a witness can join. To try it out by orders, give a seed."
        )
    inputs = opening(
        encounter,
        fight,
        dice.scheme(),
        by_orders=by_orders,
        phrases=phrases,
        host_key=store.host().key if signed else None,
    )
    journal = Journal.create(store, dice.seed, inputs, attachments, command, plays_on=plays_on, along=along)
    if by_orders and seed is None:
        journal.submit(
            lambda now: [orders.answer(now, begin, "gm") for begin in now.state.questions.values()]
        )
    return journal


def new_dice(seed: str | None) -> SeededDice:
    check_words(seed=seed)
    return SealedDice(secrets.token_bytes(32)) if seed is None else SeededDice(seed_from(seed))


def new_id() -> str:
    return secrets.token_hex(8)


def load_fight(fight: str, *, store: storage.StoreLike = None) -> Fight:
    """A stored fight, by its id or a unique prefix, at the questions where it stopped."""
    fight = checked(str, fight, "A fight's id")
    return storage.handed_to(Fight, store, lambda connected: Journal.load(connected, connected.find(fight)))
