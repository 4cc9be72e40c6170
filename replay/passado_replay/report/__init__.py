"""The report on a fight, from one reader's copy of its log: a self-contained page, or a forum post."""

from passado_replay.report.page import html
from passado_replay.report.post import markdown

__all__ = ["html", "markdown"]
