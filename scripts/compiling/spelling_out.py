"""Writes out a few things in a module's copy that mypyc needs to see, and that a reader does not.

Every line keeps its number, so a traceback from the compiled build points into the real source."""

import ast
import re

_OFTEN_CALLED = (
    "msgspec.structs",
    "passado_events.rolls",
    "passado_core.rulebook.occasions",
    "passado_core.orders.prospects",
)
# Compiled, these sums take less time than looking up their answers.
_NEEDLESS_CACHE = re.compile(r"^@.*cache.*  # unless compiled$", re.M)
_CONSTANT = re.compile(r"_?[A-Z][A-Z0-9_]+")


def spelled_out(source):
    source = _with_calls_bound(_NEEDLESS_CACHE.sub("", source))
    lines, body = [*source.split("\n"), "", ""], ast.parse(source).body
    for node in body:
        if isinstance(node, ast.Assign | ast.AnnAssign):
            _mark_final(lines, node)
        elif _is_a_plain_record(node):
            after = slice(node.end_lineno, node.end_lineno + 2)
            assert lines[after] == ["", ""], f"two blank lines must follow the class {node.name}"
            lines[node.lineno - 2] = "@dataclass(slots=True, init=False, repr=False)"
            lines[after] = _initializer(node), _copier(node)
    first = next(node for node in body if isinstance(node, ast.Import | ast.ImportFrom))
    lines[first.lineno - 1] = f"from typing import Final; {lines[first.lineno - 1]}"
    return "\n".join(lines)


def _with_calls_bound(source):
    """Gives a final name to what the rules often call from a plain module, to save looking it up."""
    lines, tree = [line.encode() for line in source.split("\n")], ast.parse(source)
    calls = [
        node.func
        for function in ast.walk(tree)
        if isinstance(function, ast.FunctionDef)
        for node in ast.walk(function)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    ]
    bound = set()
    for node in tree.body:
        if isinstance(node, ast.ImportFrom) and node.module in _OFTEN_CALLED:
            names = {one.asname or one.name for one in node.names} & {call.id for call in calls}
            lines[node.end_lineno - 1] += "".join(
                f"; {one}__: Final = {one}" for one in sorted(names)
            ).encode()
            bound |= names
    for row, column in sorted({(call.lineno - 1, call.end_col_offset) for call in calls if call.id in bound})[
        ::-1
    ]:
        lines[row] = lines[row][:column] + b"__" + lines[row][column:]
    return b"\n".join(lines).decode()


def _mark_final(lines, node):
    """Otherwise a constant is looked up by name at every use."""
    name = ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
    if not _CONSTANT.fullmatch(name):
        return
    line = lines[node.lineno - 1]
    if isinstance(node, ast.Assign):
        lines[node.lineno - 1] = f"{name}: Final{line.removeprefix(name)}"
    elif " = " in line and "Final" not in line:
        lines[node.lineno - 1] = f"{name}: Final[{ast.unparse(node.annotation)}] = {line.partition(' = ')[2]}"


def _is_a_plain_record(node):
    return (
        isinstance(node, ast.ClassDef)
        and not (node.bases or node.keywords)
        and [ast.unparse(one) for one in node.decorator_list] == ["dataclass(slots=True)"]
    )


def _initializer(node):
    """The one that `dataclass` would write. Left to `dataclass`, it would not be compiled."""
    parameters, steps = ["self"], []
    for one in node.body:
        if not isinstance(one, ast.AnnAssign):
            continue
        name, kind, default = one.target.id, ast.unparse(one.annotation), one.value
        value = name
        if isinstance(default, ast.Call) and ast.unparse(default.func) == "field":
            (given,) = default.keywords
            default = given.value
            if given.arg == "default_factory":
                value = f"{ast.unparse(default)}() if {name} is None else {name}"
                kind, default = f"{kind} | None", ast.Constant(None)
        parameters.append(f"{name}: {kind}" + (f" = {ast.unparse(default)}" if default else ""))
        steps.append(f"self.{name} = {value}")
    return f"    def __init__({', '.join(parameters)}) -> None: {'; '.join(steps)}"


def _copier(node):
    """For `fork` and `stand_in`."""
    values = (f"self.{one.target.id}" for one in node.body if isinstance(one, ast.AnnAssign))
    return f'    def __copy__(self) -> "{node.name}": return {node.name}({", ".join(values)})'
