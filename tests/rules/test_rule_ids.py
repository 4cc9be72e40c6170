"""Every id that the log can give a modifier is tested and documented."""

import ast
import re
from pathlib import Path
from typing import get_args

import pytest

from passado_events.rolls import Rule
from support.table import duel, logs

HERE = Path(__file__).parent
RULES = set(get_args(Rule))


def test_every_rule_id_has_a_scripted_test_that_logs_it():
    marks = [
        mark
        for path in HERE.glob("test_*.py")
        for test in ast.parse(path.read_text(encoding="utf-8")).body
        if isinstance(test, ast.FunctionDef) and test.name.startswith("test_")
        for mark in test.decorator_list
        if isinstance(mark, ast.Call) and getattr(mark.func, "id", None) == "logs"
    ]
    assert {rule.value for mark in marks for rule in mark.args} == RULES


def test_a_marked_test_fails_if_it_does_not_log_its_rule():
    with pytest.raises(AssertionError, match="never logged"):
        logs("shock")(lambda: duel().attack("brann", 16))()


def test_every_rule_id_has_a_row_on_the_rules_page():
    page = (HERE.parent.parent / "docs" / "rules.md").read_text(encoding="utf-8")
    table = page.partition("## Rule ids")[2].partition("\n## ")[0]
    assert sorted(re.findall(r"^\| `([a-z-]+)` \|", table, re.MULTILINE)) == sorted(RULES)
