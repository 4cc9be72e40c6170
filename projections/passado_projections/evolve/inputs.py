"""What inputs do to the state: arrivals, orders, answers and rulings."""

from typing import get_args

from passado_events import rulings
from passado_events import types as ev
from passado_projections.evolve.registry import on
from passado_projections.state import Arms, Body, Fighter, Place, State


@on(ev.FighterJoined)
def _joined(state: State, event: ev.FighterJoined) -> None:
    sheet = event.sheet
    if event.side not in state.sides:
        state.sides += (event.side,)
    state.fighters[event.fighter] = Fighter(
        id=event.fighter,
        side=event.side,
        side_number=state.sides.index(event.side),
        run_by=event.run_by,
        dice=event.dice,
        screened=state.opened.view == "screened" and event.run_by != "player",
        sheet=sheet,
        st=sheet.st,
        skills={skill.name: skill.level for skill in sheet.skills},
        body=Body(hp=sheet.hp - sheet.injury, fatigue=sheet.st - event.wear.fatigue),
        arms=Arms(
            weapons={weapon.name: weapon for weapon in sheet.weapons + sheet.stunts},
            armor={piece.part: piece for piece in sheet.armor},
            shield=sheet.shield,
            shield_hits=event.wear.shield_hits,
        ),
        place=Place(event.rank),
        luck=int(sheet.luck),
    )
    state.lucky = state.lucky or sheet.luck
    if sheet.spells:
        state.casters += (event.fighter,)
    state.standing[event.side] = state.standing.get(event.side, 0) + 1
    state.newcomers.append(event.fighter)


@on(ev.OrdersGiven)
def _orders(state: State, event: ev.OrdersGiven) -> None:
    fighter = state.fighters[event.fighter]
    if fighter.orders is None:
        state.awaited -= 1
    fighter.orders, fighter.automatic = event.orders, event.automatic
    state.steered = state.steered or not fighter.is_by_orders


@on(ev.PhraseAdded)
def _phrase(state: State, event: ev.PhraseAdded) -> None:
    state.log.phrases += (event.phrase,)
    state.log.floor = state.seq


@on(ev.ChoiceMade)
def _chose(state: State, event: ev.ChoiceMade) -> None:
    question, kind = state.questions.pop(event.question), event.kind
    if event.fighter is None:
        if kind == "begin":
            state.opening.begun = True
            state.log.floor = state.seq
        else:
            state.closed = True
        return
    fighter = state.fighters[event.fighter]
    if kind == "maneuver" and state.turn:
        state.turn.choice = event
        fighter.turn.maneuver, fighter.turn.guard = event.option, event.parameters.guard
        if state.map is None:
            fighter.place.circling = event.option == "wait"
        elif event.option == "wait":
            state.map.waiting.append(fighter.id)
    elif kind == "defense":
        state.blows[-1].choice = event
    elif kind == "dice":
        state.entered = "machine"
    elif kind == "pick" and state.opening.picking:
        state.opening.picking.remove(fighter.id)
        fighter.place.quarry = event.parameters.target
    elif kind in ("press", "edge") and fighter.place.bout is not None:
        bout = state.bouts[fighter.place.bout]
        if kind == "press":
            bout.answers[fighter.id] = event.option == "press"
        elif bout.edge:
            bout.edge.use, state.edge_offered = event.option, question.purpose
            state.edge_second = state.second


@on(ev.DiceEntered)
def _entered(state: State, event: ev.DiceEntered) -> None:
    del state.questions[event.question]
    state.entered = event


def _witnessed(state: State, event: ev.Event) -> None:
    state.witnesses.note(state.seq, event)


for _kind in (*get_args(ev.Witnessing), ev.FightAbandoned):
    on(_kind)(_witnessed)


@on(ev.UndoMade)
def _undone(state: State, event: ev.UndoMade) -> None:
    state.questions.clear()


@on(ev.RulingMade)
def _ruled(state: State, event: ev.RulingMade) -> None:
    for ruling in rulings.parts(event.ruling):
        _let_stand(state, ruling)


def _let_stand(state: State, ruling: rulings.Ruling) -> None:
    """Only rulings that leave something standing. Events follow the others, to say what they did."""
    if rolled := rulings.with_dice(ruling):
        state.ruled_rolls.append(rolled)
    match ruling:
        case rulings.Modify() as modifier:
            state.fighters[modifier.fighter].rulings[state.seq] = modifier
        case rulings.Lift(ruling=seq):
            for fighter in state.fighters.values():
                fighter.rulings.pop(seq, None)
        case rulings.SetArc(fighter=attacker, target=target, arc=arc):
            if arc:
                state.fighters[target].place.arcs[attacker] = arc
            else:
                state.fighters[target].place.arcs.pop(attacker, None)
        case rulings.Hazard() as hazard:
            state.hazard = hazard
        case rulings.GrantLuck(fighter=name):
            state.fighters[name].luck += 1
            state.lucky = True
        case rulings.Join(count=count):
            state.awaited += count
        case rulings.Dilate(seconds=seconds):
            state.rounds.dilation = seconds
