"""The few records that say how a fight stands. Stores index these, so a list never reads whole logs."""

from passado_events.records import Record


def is_milestone(record: Record) -> bool:
    """Whether `summary.standing` needs this record."""
    # Keys are sorted, so "type" comes last in three of these. Quotes in anyone's text are escaped.
    body = record.body or b""
    if body.endswith(b'"type":"choice_made"}'):
        return b'"kind":"close"' in body
    return (
        body.endswith(b'"type":"undo_made"}')  # noqa: PIE810  (compiled, a tuple is slower)
        or body.endswith(b'"type":"seed_revealed"}')
        or b'"type":"fight_ended"' in body
    )
