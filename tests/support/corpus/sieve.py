"""Finds which log first notices each changed figure, in minutes where one change at a time takes hours.

Many changes are made at once. Most logs pass with all of them, and only a log that fails is halved down to
the changes that it notices. Two changes may hide each other, which errs towards calling them unnoticed.
"""

import ast
import builtins
import gc
import signal
import sys
from importlib import import_module
from typing import NamedTuple

from support.mutants import figures, watchable, watching
from support.trials import CORE, PATIENCE, RULES, WATCHER, forget, remember_code

VARIANTS = range(3)  # one more, one less, the other sign
NO_FIGURES = ("_parts", "_choices")  # caches that are slow to fill, and need not be emptied


class Change(NamedTuple):
    place: tuple
    variant: int
    was: float
    now: float

    def __str__(self):
        file, _, (line, column) = self.place
        return f"{file.removeprefix(f'{CORE}/')}:{line}:{column + 1}: {self.was}  ->  {self.now}"


def every_change():
    return [
        Change((str(path), None, (node.lineno, node.col_offset)), variant, node.value, other.value)
        for path in RULES
        for node, _ in watchable(ast.parse(path.read_bytes()))
        for variant, other in enumerate(figures(node))
    ]


def _give_up(*_):
    raise TimeoutError


class Sieve:
    """Takes over the process, whose rules are changed from now on."""

    def __init__(self):
        self.read, self.changed, self.imported_with = set(), {}, None
        remember_code().update({str(path): watching(path, WATCHER) for path in RULES})
        setattr(builtins, WATCHER, self._figure)
        signal.signal(signal.SIGVTALRM, _give_up)
        self._import({})
        self.tables = set(self.read)  # the figures that are read on import

    def _figure(self, place, figure):
        self.read.add(place)
        return self.changed.get(place, figure)

    def _import(self, tables):
        self.imported_with = None
        forget(())
        for path in RULES:
            import_module(
                ".".join(path.relative_to(CORE.parent).with_suffix("").parts).removesuffix(".__init__")
            )
        core = [module for name, module in sys.modules.items() if name.startswith("passado_core")]
        named = (one for module in core for name, one in vars(module).items() if name not in NO_FIGURES)
        self.caches = {one.cache_clear for one in named if hasattr(one, "cache_clear")}
        self.imported_with = tables

    def fails(self, test, changes):
        self.changed = {change.place: change.now for change in changes}
        tables = {place: now for place, now in self.changed.items() if place in self.tables}
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
            if tables != self.imported_with:
                self._import(tables)
            for clear in self.caches:
                clear()
            self.read.clear()
            test.run()
        except Exception:
            return True
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        return False

    def noticed(self, test, changes, *, suspected=False):
        """Those of the changes that each fail the test alone. With `suspected`, one of them probably does."""
        if not changes or not ((suspected and changes[1:]) or self.fails(test, changes)):
            return []
        if not (half := len(changes) // 2):
            return changes
        first = self.noticed(test, changes[:half])
        return first + self.noticed(test, changes[half:], suspected=not first)

    def sift(self, tests, changes, *, staggered=False):
        """By change, the first of the tests that notices it. `staggered` parts the changes to neighbors."""
        gc.freeze()
        found, reads = {}, []
        for test in tests:
            assert not self.fails(test, []), f"{test.arguments['entry'].name} fails with the rules unchanged"
            reads.append(set(self.read))
        shift = {place: n * staggered for n, place in enumerate(dict.fromkeys(one.place for one in changes))}
        group = {
            one: ((one.variant + shift[one.place]) % len(VARIANTS), one.place in self.tables)
            for one in changes
        }
        # Changing a table takes a fresh import, so each group goes through all the tests in its turn.
        for in_tables in (False, True):
            for variant in VARIANTS:
                left = [one for one in changes if group[one] == (variant, in_tables)]
                for test, read in zip(tests, reads, strict=True):
                    some = [one for one in left if in_tables or one.place in read]
                    found |= dict.fromkeys(self.noticed(test, some), test)
                    left = [one for one in left if one not in found]
        return found
