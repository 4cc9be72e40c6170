"""Makes one small change at a time to the rules, and lists the changes that no test in tests/rules notices.

Each mutant lives in the memory of a forked process, so no file is touched. mutmut would pass over the
module-level tables, where most of the game's figures are.
"""

import ast
import gc
import importlib
import os
import signal
import sys
from collections import Counter, defaultdict
from functools import cache, partial
from pathlib import Path

import pytest

from support import table

ROOT = Path(__file__).resolve().parents[2]
CORE = ROOT / "core" / "passado_core"
LEGAL = CORE / "legal.py"

SWAPS = {
    ast.Eq: [ast.NotEq], ast.NotEq: [ast.Eq], ast.Is: [ast.IsNot], ast.IsNot: [ast.Is],
    ast.Lt: [ast.LtE], ast.LtE: [ast.Lt], ast.Gt: [ast.GtE], ast.GtE: [ast.Gt],
    ast.In: [ast.NotIn], ast.NotIn: [ast.In], ast.Add: [ast.Sub], ast.Sub: [ast.Add],
    ast.Mult: [ast.FloorDiv], ast.FloorDiv: [ast.Mult], ast.Div: [ast.Mult],
}  # fmt: skip
OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}


def changed(node, **fields):
    return type(node)(**{**vars(node), **fields})


def without_each(node, field):
    parts = getattr(node, field)
    return [changed(node, **{field: parts[:n] + parts[n + 1 :]}) for n in range(len(parts))]


def variants(node):
    match node:
        case ast.Constant(bool(value)):
            return [ast.Constant(not value)]
        case ast.Constant(int(value) | float(value)):
            return [ast.Constant(value + 1), ast.Constant(value - 1)]
        case ast.Constant(str(value)) if value and " " not in value:  # sentences are only wording
            return [ast.Constant(f"not-{value}")]
        case ast.Name(name) if name in OPPOSITES:
            return [changed(node, id=OPPOSITES[name])]
        case ast.UnaryOp():
            return [node.operand]
        case ast.BinOp() | ast.AugAssign():
            return [changed(node, op=op()) for op in SWAPS.get(type(node.op), ())]
        case ast.Compare(ops=ops):
            swaps = [(n, op) for n, old in enumerate(ops) for op in SWAPS[type(old)]]
            return [changed(node, ops=[*ops[:n], op(), *ops[n + 1 :]]) for n, op in swaps]
        case ast.BoolOp():
            return [one if one.values[1:] else one.values[0] for one in without_each(node, "values")]
        case ast.IfExp():
            return [node.body, node.orelse]
        case ast.If():
            return [changed(node, test=ast.Constant(value)) for value in (True, False)]
        case ast.comprehension():
            return without_each(node, "ifs")
        case ast.Call():
            return without_each(node, "keywords")
        case ast.Expr() | ast.Continue() | ast.Break() | ast.Return(None):
            return [ast.Pass()]
    return []


def places(parent, line=None, in_function=False):
    """Each node, how to replace it, and the line that a test must reach (None for a module's tables)."""
    for field, value in ast.iter_fields(parent):
        if field in ("annotation", "returns", "decorator_list"):
            continue
        inside = in_function or (isinstance(parent, ast.FunctionDef) and field == "body")
        for n, node in enumerate(value if isinstance(value, list) else [value]):
            match node:
                case ast.JoinedStr() | ast.Expr(ast.Constant()) | ast.Subscript(ast.Name("Literal")):
                    pass
                case ast.AST():
                    listed = isinstance(value, list)
                    put = partial(value.__setitem__, n) if listed else partial(setattr, parent, field)
                    here = node.lineno if inside and isinstance(node, ast.stmt) else line
                    yield node, put, here
                    yield from places(node, here, inside)


def install(path, tree):
    """Runs the tree as that module, and follows each `from module import name` to the new object."""
    name = ".".join(path.relative_to(CORE.parent).with_suffix("").parts)
    names = vars(importlib.import_module(name))
    before = dict(names)
    exec(compile(ast.fix_missing_locations(tree), path, "exec"), names)
    renewed = [key for key in before if names[key] is not before[key]]
    for other, module in list(sys.modules.items()):
        if other.startswith(("passado", "support", "tests", "rules")):
            for key in renewed:
                if key in vars(module) and vars(module)[key] is before[key]:
                    setattr(module, key, names[key])


def forget():
    """Empties the caches, or only the first test would seem to reach a cached function."""
    for name, module in list(sys.modules.items()):
        if name.startswith("passado_core"):
            for value in vars(module).values():
                getattr(value, "cache_clear", lambda: None)()


def as_function(item):
    """These tests take no fixtures, and a plain call costs far less than pytest's."""
    return partial(item.obj, **item.callspec.params) if hasattr(item, "callspec") else item.obj


def lines_reached(test):
    reached = set()

    def trace(frame, *_):
        reached.add((frame.f_code.co_filename, frame.f_lineno))
        return trace

    forget()
    core = str(CORE)
    sys.settrace(lambda frame, *_: trace if frame.f_code.co_filename.startswith(core) else None)
    test()
    sys.settrace(None)
    return reached


def first_to_fail(path, tree, tests):
    """The test that the tree fails or hangs, or None."""
    read, write = os.pipe()
    if not (child := os.fork()):
        try:
            install(path, tree)
            if path != LEGAL:  # its tables are built from those of the rules
                install(LEGAL, ast.parse(LEGAL.read_bytes()))
            for test in tests:
                signal.setitimer(signal.ITIMER_VIRTUAL, 1)
                os.write(write, b".")
                test()
            os._exit(0)
        finally:
            os._exit(1)
    os.close(write)
    with open(read, "rb") as begun:
        count = len(begun.read())
    return tests[max(count - 1, 0)] if os.waitpid(child, 0)[1] else None


def mutants(path, tree):
    """Leaves each change in the tree while it is yielded."""
    for node, put, line in list(places(tree)):
        for variant in variants(node):
            was, now = (ast.unparse(one).strip().splitlines()[0] for one in (node, variant))
            where = f"{getattr(node, 'lineno', line)}:{getattr(node, 'col_offset', 0) + 1}"
            put(variant)
            yield line, f"{path.relative_to(ROOT)}:{where}: {was}  ->  {now}"
            put(node)


class Mutator:
    def __init__(self, paths):
        self.paths = paths

    def pytest_runtestloop(self, session):
        assert not session.testsfailed, "the tests could not be collected"
        assert Path(sys.modules["passado_core"].__file__).parent == CORE, "another checkout was imported"
        tests = [as_function(item) for item in session.items]
        table.parse_encounter = cache(table.parse_encounter)  # two thirds of a test's time
        reaching, score, last_kill = defaultdict(list), Counter(), Counter()
        for test in tests:
            for place in lines_reached(test):
                reaching[place].append(test)
        forget()
        gc.freeze()
        for path in self.paths:
            tree = ast.parse(path.read_bytes())
            own = {test for (file, _), some in reaching.items() if file == str(path) for test in some}
            assert not first_to_fail(path, tree, list(own)), f"{path.name} fails unchanged"
            for line, change in mutants(path, tree):
                likeliest = sorted(reaching[str(path), line] if line else tests, key=last_kill.__getitem__)
                killer = likeliest and first_to_fail(path, tree, likeliest)
                score[bool(killer)] += 1
                if killer:
                    last_kill[killer] = -score[True]
                else:
                    print(change, flush=True)
            print(f"# {path.name} done: {score[True]} of {score.total()} killed so far", flush=True)
        return True


if __name__ == "__main__":
    every = [*sorted(CORE.glob("rules/[a-z]*.py")), LEGAL, CORE / "decide.py"]
    chosen = [Path(name).resolve() for name in sys.argv[1:]] or every
    if unknown := [str(path) for path in chosen if not (path.is_file() and path.is_relative_to(CORE))]:
        sys.exit(f"Not a file in core/passado_core: {', '.join(unknown)}")
    sys.exit(pytest.main(["-qq", "-s", "--noconftest", str(ROOT / "tests" / "rules")], [Mutator(chosen)]))
