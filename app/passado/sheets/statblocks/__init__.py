"""Stat blocks as they are typed in books and on forums, several to a text."""

from passado.sheets.statblocks.fighter import read_stat_blocks

__all__ = ["read_stat_blocks"]
