"""Which function applies which event."""

from collections.abc import Callable
from typing import Any, TypeVar

from passado_events.types import Event
from passado_projections.state import State

_Event = TypeVar("_Event", bound=Event)

APPLIERS: dict[type[Event], Callable[[State, Any], None]] = {}


def on(kind: type[_Event]) -> Callable[[Callable[[State, _Event], None]], Callable[[State, _Event], None]]:
    def register(applier: Callable[[State, _Event], None]) -> Callable[[State, _Event], None]:
        APPLIERS[kind] = applier
        return applier

    return register
