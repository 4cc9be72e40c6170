"""`decide(state, command, dice) -> events`: the way into the rules. Orders, which test their own
answers, go straight to `follow`."""

from msgspec.structs import replace

from passado_core import commands
from passado_core.dice import Dice
from passado_core.rules import blows, bouts, checks, engagement, maneuvers, rulings, turns, weapons
from passado_core.table import Table, Waiting
from passado_events import types as ev
from passado_projections.state import State


def decide(state: State, command: ev.Input, dice: Dice) -> list[ev.Event]:
    """The command, and all that follows from it until someone must answer.

    `state` is evolved by exactly the events returned. A refused command raises `Illegal` and changes nothing.
    """
    commands.check(state, command)
    before = state.seq
    follow(Table(state, dice), replace(command, at="", second=0))
    return state.log.events[before:]


def follow(table: Table, command: ev.Input) -> None:
    """Records a newly made command that is known to be legal, and plays on."""
    table.emit(command)
    _carry_out(table, command)
    try:  # noqa: SIM105  (`suppress` is measurably slower, and every command comes this way)
        _advance(table)
    except Waiting:
        pass


def _carry_out(table: Table, command: ev.Input) -> None:
    everyone = table.state.fighters
    if type(command) is ev.ChoiceMade:
        if command.kind == "maneuver" and command.fighter:
            maneuvers.take(table, everyone[command.fighter], command.option, command.parameters)
        elif command.kind == "pick" and command.fighter and command.parameters.target:
            bouts.engage(table, everyone[command.fighter], everyone[command.parameters.target])
            engagement.rush(table, everyone[command.fighter])
        elif command.kind == "close":
            turns.close(table)
    elif type(command) is ev.FighterJoined:
        fighter = everyone[command.fighter]
        if fighter.screened:
            name = fighter.sheet.name
            table.emit(
                ev.FighterAppeared(fighter=fighter.id, name=name, side=fighter.side, run_by=fighter.run_by)
            )
        weapons.arm(table, fighter)
    elif type(command) is ev.RulingMade:
        rulings.apply(table, command.ruling)
    elif type(command) is ev.FightAbandoned:
        turns.end_fight(table, None, "abandoned")


def _advance(table: Table) -> None:
    """Plays on. What comes next is always read from the state, most urgent first."""
    state = table.state
    while not (state.closed or state.awaited):
        if state.free_roll:
            rulings.free_roll(table, state.free_roll)
        elif state.owed:
            checks.settle_next(table)
        elif state.blows:
            blows.step(table)
        elif state.ended:
            table.ask("close", None)
        elif not state.begun:
            table.ask("begin", None)
        elif len(state.standing) < 2 and not _is_opening_under_way(state):
            turns.end_fight(table, next(iter(state.standing), None), "fought")
        elif state.fallen:
            bouts.leave(table, state.fighters[state.fallen[0]])
        elif state.newcomers and state.order:
            engagement.admit_newcomers(table)
        elif state.second:
            turns.step(table)
        elif not engagement.step(table):
            turns.begin_second(table)


def _is_opening_under_way(state: State) -> bool:
    """Everyone rolls Tactics at once, so a side that routs has not lost until the others have rolled."""
    return bool(state.order) and state.picking is None
