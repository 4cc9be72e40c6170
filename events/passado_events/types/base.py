"""What all events share."""

from msgspec import Struct

from passado_events.rolls import Roll


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="type", gc=False):
    """Something that happened. Fields at their default are left out of the log."""

    at: str = ""  # UTC, stamped as the event is recorded; the rules never read it
    second: int = 0  # 0 before the first second


class Rolled(Event, frozen=True, kw_only=True):
    """An event that holds a roll."""

    roll: Roll


def type_of(event: Event) -> str:
    """As the log spells it, such as "turn_began"."""
    return str(event.__struct_config__.tag)
