"""Small changes to a module's syntax tree. mutmut would pass over the module-level tables, where most of
the game's figures are."""

import ast
from functools import partial
from typing import NamedTuple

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


def figures(node):
    """A number, one more, one less, and with the other sign."""
    match node:
        case ast.Constant(int(value) | float(value)) if not isinstance(value, bool):
            return [
                ast.Constant(other)
                for other in dict.fromkeys((value + 1, value - 1, -value))
                if other != value
            ]
    return []


def places(parent, start=None):
    """Each node, how to replace it, and the line on which its statement starts."""
    for field, value in ast.iter_fields(parent):
        if field in ("annotation", "returns", "decorator_list"):
            continue
        for n, node in enumerate(value if isinstance(value, list) else [value]):
            match node:
                case ast.JoinedStr() | ast.Expr(ast.Constant()) | ast.Subscript(ast.Name("Literal")):
                    pass
                case ast.AST():
                    listed = isinstance(value, list)
                    put = partial(value.__setitem__, n) if listed else partial(setattr, parent, field)
                    here = node.lineno if isinstance(node, ast.stmt) else start
                    yield node, put, here
                    yield from places(node, here)


def watchable(tree):
    """Each figure, and how to replace it. One in a `case` must stay a literal."""
    patterns = {part for node in ast.walk(tree) if isinstance(node, ast.pattern) for part in ast.walk(node)}
    return [(node, put) for node, put, _ in places(tree) if figures(node) and node not in patterns]


def watching(path, watcher):
    """The file's code, but passing each figure that it evaluates through the builtin `watcher`.

    That tells `count or 1` apart from its line, which runs even if the 1 never does.
    """
    tree = ast.parse(path.read_bytes())
    for node, put in watchable(tree):
        place = ast.Constant((str(path), None, (node.lineno, node.col_offset)))
        call = ast.Call(ast.Name(watcher, ast.Load()), [place, node], [])
        put(ast.copy_location(call, node))
    return compile(ast.fix_missing_locations(tree), str(path), "exec")


class Mutant(NamedTuple):
    file: str
    places: list  # lines, or a figure's line and column: a test that runs none of them cannot notice it
    tree: ast.Module
    told: str


def mutants(path, changes):
    """A mutant's tree holds its change only until the next is asked for."""
    tree = ast.parse(path.read_bytes())
    watched = {node for node, _ in watchable(tree)}
    for node, put, start in list(places(tree)):
        for variant in changes(node):
            was, now = (ast.unparse(one).strip().splitlines()[0] for one in (node, variant))
            line, column = getattr(node, "lineno", start), getattr(node, "col_offset", 0) + 1
            put(variant)
            where = [(line, node.col_offset)] if node in watched else range(start, line + 1)
            yield Mutant(str(path), where, tree, f"{line}:{column}: {was}  ->  {now}")
            put(node)
