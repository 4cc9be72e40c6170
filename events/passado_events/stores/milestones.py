"""The few records that say how a fight stands. Stores index these, so a list never reads whole logs."""

from passado_events.records import Record

# Quotes inside a JSON string are escaped, so nobody's text can look like these.
_TYPE, _CLOSE = b'"type":"', b'"kind":"close"'
_ALWAYS = (b'fight_ended"', b'undo_made"', b'seed_revealed"')


def is_milestone(record: Record) -> bool:
    """Whether `summary.standing` needs this record."""
    body = record.body or b""
    kind = body[body.rfind(_TYPE) + len(_TYPE) :]  # keys are sorted, and in these no other "type" follows
    return kind.startswith(_ALWAYS) or (kind.startswith(b'choice_made"') and body.find(_CLOSE) >= 0)
