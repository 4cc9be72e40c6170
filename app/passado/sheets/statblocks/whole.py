"""From a whole text to its fighters, each with the reading of its share."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from passado.sheets.draft import Draft
from passado.sheets.length import too_long
from passado.sheets.statblocks import blocks, figures
from passado.sheets.statblocks.doubts import note_doubts
from passado.sheets.statblocks.fighter import Reader
from passado.sheets.statblocks.figures import Figure
from passado.sheets.statblocks.page import Page
from passado_core.encounter import MOST_FIGHTERS
from passado_events.errors import BadEncounter

_MOST_THINGS = 12_000


def read_stat_blocks(text: str, file: str, stem: str) -> list[Draft]:
    """`text` is as `within_limits` leaves it. Their readings, one after another, are the whole of it."""
    page = Page(text)
    stated = figures.find(page.text)
    found = blocks.split(page, stated)
    if not found or any(len(block.attributes) < len(figures.ATTRIBUTES) for block in found):
        _check_columns(page, stated, file)
    if not found:
        raise BadEncounter(
            f"{file} {'holds no fighter' if text.strip() else 'is empty'}. Passado reads an encounter, a GCS "
            'sheet, or a stat block: a name, and then a line like "ST 12; DX 11; IQ 9; HT 12".'
        )
    if len(found) > MOST_FIGHTERS:
        raise BadEncounter(f"{file} has {len(found):,} stat blocks: the limit is {MOST_FIGHTERS:,}.")
    starts, drafts, things = [figure.start for figure in stated], [], 0
    for block in found:
        own = stated[bisect_left(starts, block.start) : bisect_left(starts, block.end)]
        reader = Reader(page, block, own, file, stem)
        if (things := things + len(reader.entries)) > _MOST_THINGS:
            raise too_long(file, f"{_MOST_THINGS:,} listed things")
        drafts.append(reader.read())
    ends = [*(block.start for block in found[1:]), len(page.text)]
    for draft, block, end in zip(drafts, found, ends, strict=True):
        draft.reading = page.parts(block.start, end)
        note_doubts(draft, page, block)
    return drafts


def _check_columns(page: Page, stated: Sequence[Figure], file: str) -> None:
    for one, other in pairwise(figure for figure in stated if figure.label in figures.ATTRIBUTES):
        if one.label == other.label == "iq" and "\n" not in page.text[one.end : other.start]:
            raise BadEncounter(
                f"{file}, line {page.line_at(one.start)}: two stat blocks seem to stand side by side. "
                "Put one under the other."
            )
