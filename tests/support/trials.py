"""Runs tests against mutants. Each mutant lives in the memory of a forked process, so no file is touched.

Rules are gathered across modules as they are imported, so the process imports the core, and all that
rests on it, afresh.
"""

import ast
import builtins
import gc
import io
import os
import pickle
import signal
import sys
import traceback
from collections import Counter, defaultdict
from contextlib import suppress
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import coverage

from support.mutants import watching

CORE = Path(find_spec("passado_core").origin).parent
PROJECTIONS = Path(find_spec("passado_projections").origin).parent
RULES = [
    path
    for some in ("rules/**/*.py", "campaign/*.py", "legal.py", "decide.py")
    for path in sorted(CORE.glob(some))
]
PINNED = {*RULES, *PROJECTIONS.glob("evolve/**/*.py"), PROJECTIONS / "campaign/roster.py"}

RESTS_ON_THE_CORE = ("passado_core", "passado_replay", "passado", "support")
KEPT = ("support", "support.corpus", "support.corpus.archive")  # whose objects the tests are given
WATCHER = "figure_was_read"
PATIENCE = 3  # seconds of processor time, after which a test is taken to hang


class Test(NamedTuple):
    """Named, not held, so that it can be looked up again after the fresh import."""

    module: str
    function: str
    arguments: dict
    slow: bool = False

    def run(self):
        getattr(import_module(self.module), self.function)(**self.arguments)


def corpus_tests(entries, folder):
    """The shortest first."""
    entries = sorted(entries, key=lambda entry: len(entry.bodies))
    logs = [{"entry": entry, "path": entry.unpack(folder)} for entry in entries]
    positions = [{**log, "position": position} for log in logs for position in log["entry"].positions]
    return [
        *(Test("support.corpus.checks", "verifies", log) for log in logs),
        *(Test("support.corpus.checks", "lists_and_refuses", position, slow=True) for position in positions),
    ]


def forked(work):
    """What `work` returns in a process of its own."""
    read, write = os.pipe()
    if not (child := os.fork()):
        try:
            with open(write, "wb") as pipe:
                pickle.dump(work(), pipe)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(0)
    os.close(write)
    with open(read, "rb") as pipe:
        data = pipe.read()
    os.waitpid(child, 0)
    assert data, "it failed with the rules unchanged"
    return pickle.loads(data)


class Tracer:
    def __init__(self):
        self.measure = coverage.Coverage(
            None, branch=True, config_file=False, include=[f"{CORE}/*", *map(str, PINNED)]
        )
        self.measure.set_option("run:disable_warnings", ["no-data-collected"])
        self.figures = set()
        setattr(builtins, WATCHER, lambda place, figure: self.figures.add(place) or figure)

    def run(self, work):
        """Each step from line to line that it takes, as (file, from, to), and each figure that it reads."""
        with self.measure.collect():
            work()
        data = self.measure.get_data()
        found = self.figures | {(file, *arc) for file in data.measured_files() for arc in data.arcs(file)}
        self.figures.clear()
        data.erase()
        return found


def remember_code():
    """From now on each source file is compiled once. Returns the code by path, for a mutant to replace."""
    compiled, get_code = {}, SourceFileLoader.get_code

    def remembered(loader, name):
        if loader.path not in compiled:
            compiled[loader.path] = get_code(loader, name)
        return compiled[loader.path]

    SourceFileLoader.get_code = remembered
    return compiled


def forget(tests):
    """Unloads those tests and all else that rests on the core. Returns the modules' names."""
    packages = {*RESTS_ON_THE_CORE, *(test.module.split(".")[0] for test in tests)}
    names = [name for name in sys.modules if name.split(".")[0] in packages and name not in KEPT]
    for name in names:
        parent, _, last = name.rpartition(".")
        if parent in sys.modules:  # or `from parent import last` would find the old one
            vars(sys.modules[parent]).pop(last, None)
        del sys.modules[name]
    return names


class Trials:
    def __init__(self, tests):
        self.tests, self.compiled = tests, remember_code()
        self.kills, self.last_kill, self.reaching = 0, Counter(), defaultdict(list)
        # One of each kind loads whatever it imports late, third parties above all.
        for test in {(test.module, test.function): test for test in tests}.values():
            test.run()
        self.loaded = forget(tests)
        tracer = Tracer()
        self.compiled.update({str(path): watching(path, WATCHER) for path in CORE.glob("**/*.py")})
        on_import = tracer.run(lambda: [import_module(name) for name in self.loaded])
        gc.freeze()
        # A process each, or only the first test would seem to reach what is cached.
        self.arcs = [forked(lambda test=test: tracer.run(test.run)) for test in tests]
        for number, arcs in enumerate(self.arcs):
            for place in {(file, line) for file, _, line in arcs}:
                self.reaching[place].append(number)
        for file, _, line in on_import:
            self.reaching[file, line] = range(len(tests))
        self.compiled.update(
            {str(path): compile(path.read_bytes(), path, "exec") for path in CORE.glob("**/*.py")}
        )
        forget(tests)

    def import_all_but(self, path):
        """Whatever does not rest on that file, so that its mutants have less to import."""
        self.compiled[str(path)] = compile("raise ImportError", str(path), "exec")
        for name in self.loaded:
            with suppress(ImportError):
                import_module(name)
        gc.freeze()

    def reached_by(self, mutant):
        return {number for place in mutant.places for number in self.reaching[mutant.file, place]}

    def killer(self, mutant, numbers):
        """The first of those tests that the mutant fails or hangs, or None. Recent killers go first."""
        numbers = sorted(
            numbers, key=lambda number: (self.tests[number].slow, -self.last_kill[number], number)
        )
        read, write = os.pipe()
        if not (child := os.fork()):
            try:
                sys.stderr = io.StringIO()
                tree = ast.fix_missing_locations(mutant.tree)
                self.compiled[mutant.file] = compile(tree, mutant.file, "exec")
                for number in numbers:
                    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
                    os.write(write, b".")
                    self.tests[number].run()
                os._exit(0)
            finally:
                os._exit(1)
        os.close(write)
        with open(read, "rb") as begun:
            count = len(begun.read())
        if not os.waitpid(child, 0)[1]:
            return None
        self.kills += 1
        self.last_kill[numbers[count - 1]] = self.kills
        return numbers[count - 1]
