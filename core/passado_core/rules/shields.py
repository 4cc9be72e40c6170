"""Damage to shields (B120)."""

from passado_core.rules import damage, defense, fighters
from passado_core.table import Table
from passado_events import types as ev
from passado_projections.state import Blow, State

SHIELD_DR = 3


def takes_the_blow(state: State, blow: Blow) -> bool:
    """Whether a blow that was defended falls on a shield that can be damaged."""
    shield = defense.covering_shield(state.fighters[blow.target], blow)
    if not state.options.shield_damage or shield is None or shield.hits is None or not blow.defenses:
        return False
    saving = blow.defenses[-1]
    if state.options.defense == "margin":
        return saving.defense == "block"
    without_it = (saving.roll.target or 0) - shield.pd
    return defense.judge(saving.roll.total, without_it, 0, glancing=False) != "defended"


def strike(table: Table, blow: Blow) -> int:
    """Returns the damage that goes through to the torso."""
    fighter = table.state.fighters[blow.target]
    shield = fighter.shield
    assert shield is not None and shield.hits is not None
    rolled = damage.roll(table, blow, on_shield=True)
    struck = rolled // (2 if blow.result == "glancing" else 1) // (2 if damage.is_spent(blow) else 1)
    hits = max(struck - SHIELD_DR, 0)
    pierced = shield.pierced_by is not None and hits >= shield.pierced_by
    impaling = damage.mode_of(blow).type == "imp"
    through = hits - (shield.pierced_by or 0) if pierced and impaling else 0
    table.emit(ev.ShieldStruck(fighter=fighter.id, damage=struck, hits=hits, through=through))
    if fighter.shield_hits > shield.hits or (pierced and not impaling):
        table.emit(ev.ShieldChanged(fighter=fighter.id, shield=None))
        fighters.lose(table, fighter, "shield-unready")
    return through
