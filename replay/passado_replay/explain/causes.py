"""The earlier events behind a modifier. The log gives only its rule and value."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile

from passado_events import rulings
from passado_events import types as ev
from passado_events.conditions import Condition
from passado_events.rolls import Modifier, Rule
from passado_replay.explain.history import History

_CONDITIONS: dict[Rule, tuple[Condition, ...]] = {
    "aim": ("aiming",),
    "blinded": ("blind", "one-eye"),
    "high-ground": ("high-ground",),
    "off-balance": ("off-balance",),
    "posture": ("lying", "kneeling"),
    "rushed": ("rushed", "surveying"),
    "stunned": ("stunned", "surprised", "frozen"),
    "surprise": ("surprised",),
    "tactics-critical": ("tactics-critical",),
}


def _latest(found: Iterable[int]) -> list[int]:
    return list(islice(found, 1))


class Causes:
    """Looks back from the roll at `seq`."""

    def __init__(self, history: History, seq: int) -> None:
        self._history, self._seq, self._event = history, seq, history[seq]
        self._fighter: str | None = getattr(self._event, "fighter", None)
        self._blow = history.blows[seq][-1:]

    def of(self, modifiers: Sequence[Modifier]) -> Iterator[list[int]]:
        """For each modifier in turn, the seqs of its causes, earliest first."""
        ruled = list(self._rulings()) if any(one.rule == "gm" for one in modifiers) else []
        for modifier in modifiers:
            if modifier.rule != "gm":
                yield self._find(modifier)
            elif found := next((one for one in ruled if one[1] == modifier.value), None):
                ruled.remove(found)
                yield [found[0]]
            else:
                yield []

    def _find(self, modifier: Modifier) -> list[int]:
        history, seq, fighter = self._history, self._seq, self._fighter
        attacker = getattr(history[self._blow[0]], "fighter", None) if self._blow else None
        match modifier.rule:
            case rule if rule in _CONDITIONS:
                return _latest(self._held(_CONDITIONS[rule]))
            case "all-out" | "cautious" | "committed" | "bypass" | "location" | "range" | "snap-shot":
                return self._maneuver(fighter)
            case "bypass-plate" | "size":
                return self._arrival(getattr(self._event, "target", None))
            case "committed-foe":
                return self._maneuver(attacker)
            case "retreat":
                choices = history.before(seq, ev.ChoiceMade, fighter)  # a hazard may have come between
                return _latest(at for at, one in choices if one.parameters.retreat)
            case "flail" | "side" | "thrown":
                return list(self._blow)
            case "large-shield" | "shield-size":
                return self._last(ev.ShieldChanged) or self._arrival(fighter)
            case "passive-defense":
                return self._arrival(fighter) + self._last(ev.ShieldChanged)
            case "acrobatic":
                checks = history.before(seq, ev.CheckRolled, fighter)
                return _latest(at for at, one in checks if one.check == "acrobatics")
            case "feint":
                feints = history.before(seq, ev.FeintResolved, attacker)
                return _latest(at for at, one in feints if one.target == fighter and one.penalty)
            case "lull-edge":
                return self._last(ev.EdgeSettled)
            case "dilation":
                began = self._began(ev.SecondBegan, None)[0]
                ruled = history.before(began, ev.RulingMade)
                return _latest(at for at, one in ruled if isinstance(one.ruling, rulings.Dilate)) or [1]
            case "reeling":
                kinds = (ev.InjuryTaken, ev.FatigueSpent, ev.FighterJoined)
                losses = (at for kind in kinds for at, _ in history.before(seq, kind, fighter))
                return sorted(history.reeled.intersection(losses))[-1:]
            case "shock":
                this_turn, last_turn = self._began(ev.TurnBegan, fighter)
                return self._injuries(last_turn, this_turn)
            case "wounded":
                return self._injuries(self._began(ev.SecondBegan, None)[1], seq)
        return self._arrival(fighter)

    def _last(self, kind: type[ev.Event]) -> list[int]:
        return _latest(at for at, _ in self._history.before(self._seq, kind, self._fighter))

    def _arrival(self, fighter: str | None) -> list[int]:
        kinds = (ev.FighterJoined, ev.FighterAppeared)
        return _latest(at for kind in kinds for at, _ in self._history.before(self._seq, kind, fighter))

    def _maneuver(self, fighter: str | None) -> list[int]:
        choices = self._history.before(self._seq, ev.ChoiceMade, fighter)
        return _latest(at for at, choice in choices if choice.kind == "maneuver")

    def _held(self, conditions: Iterable[Condition]) -> Iterator[int]:
        history, seq, fighter = self._history, self._seq, self._fighter
        for condition in conditions:
            gains = history.before(seq, ev.ConditionGained, fighter)
            losses = history.before(seq, ev.ConditionLost, fighter)
            gained = next((at for at, one in gains if one.condition == condition), 0)
            if gained > next((at for at, one in losses if one.condition == condition), 0):
                yield gained

    def _began(self, kind: type[ev.Event], fighter: str | None) -> list[int]:
        """Where this turn or second began, and the one before."""
        return [*(at for at, _ in islice(self._history.before(self._seq, kind, fighter), 2)), 0, 0][:2]

    def _injuries(self, after: int, until: int) -> list[int]:
        wounds = (at for at, _ in self._history.before(self._seq, ev.InjuryTaken, self._fighter))
        return sorted(at for at in takewhile(lambda at: at > after, wounds) if at < until)

    def _rulings(self) -> Iterator[tuple[int, int]]:
        """The seq and value of each ruling on this roll, in the order in which the rules list them."""
        history, seq = self._history, self._seq
        made = [(at, one.ruling) for at, one in history.before(seq, ev.RulingMade)]
        if isinstance(self._event, ev.FreeRolled):
            yield from ((at, one.modifier) for at, one in made if isinstance(one, rulings.FreeRoll))
            return
        cause = getattr(history[self._blow[0]], "cause", None) if self._blow else None
        if cause == "hazard" and self._kind() == "defense":
            hazards = ((at, one.modifier) for at, one in made if isinstance(one, rulings.Hazard))
            yield from islice((one for one in hazards if one[0] < self._blow[0]), 1)
        spent, earlier = set(), seq - 1
        while isinstance(prelude := history[earlier], ev.ModifierSpent):
            spent.add(prelude.ruling)
            earlier -= 1
        lifted = {one.ruling for _, one in made if isinstance(one, rulings.Lift)}
        kinds = ("damage",) if self._kind() == "damage" else (self._kind(), "any")
        for at, one in reversed(made):
            if isinstance(one, rulings.Modify) and one.fighter == self._fighter:
                standing = one.lasting and at not in lifted and one.on in kinds
                if standing or at in spent:
                    yield at, one.value

    def _kind(self) -> rulings.RollKind:
        match self._event:
            case ev.AttackRolled():
                return "attack"
            case ev.DefenseRolled():
                return "defense"
            case ev.DamageRolled():
                return "damage"
        return "attack" if is_feinting(self._history, self._seq) else "other"


def is_feinting(history: History, seq: int) -> bool:
    """Whether this is the feinter's roll, and not his foe's."""
    event = history[seq]
    if not isinstance(event, ev.ContestRolled) or event.contest != "feint":
        return False
    return next(history.before(seq, ev.TurnBegan))[1].fighter == event.fighter
