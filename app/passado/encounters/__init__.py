"""The encounter file: from what a person typed to fighters the engine can play."""

from passado.encounters.document import read_document
from passado.encounters.loading import (
    encounter_schema,
    load_any,
    load_encounter,
    parse_any,
    parse_encounter,
    parse_fighters,
    parse_orders,
)

__all__ = [
    "encounter_schema",
    "load_any",
    "load_encounter",
    "parse_any",
    "parse_encounter",
    "parse_fighters",
    "parse_orders",
    "read_document",
]
