"""Copies the rules and what they build on to a folder, and compiles them: python scripts/compiling FOLDER

It compiles nothing if the folder already holds a build of the same source. MYPYC_OPT_LEVEL is the C
compiler's level of optimization: 0 compiles twice as quickly, and is good enough for tests."""

import ast
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from importlib.metadata import version
from itertools import chain
from pathlib import Path

from mypyc.build import mypycify
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from spelling_out import spelled_out

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PACKAGES = ("core/passado_core", "projections/passado_projections", "events/passado_events")
# What a fight spends its time in. Every module with a choice or a maneuver must be among them.
COMPILED = (
    "passado_core/rulebook/*.py",
    "passado_core/rules/**/*.py",
    "passado_core/orders/*.py",
    *(
        f"passado_core/{name}.py"
        for name in ("branching", "commands", "decide", "dice", "legal", "moments", "witnessing")
    ),
    "passado_projections/chronicle.py",
    "passado_projections/state/*.py",
    "passado_projections/evolve/*.py",
    "passado_events/hashing.py",
    "passado_events/hexes.py",
    "passado_events/lines.py",
    "passado_events/sealing.py",
    "passado_events/stores/milestones.py",
    "passado_events/stores/sqlite_adding.py",
    "passado_events/terrain.py",
)
# What each answer passes through on its way to the store. They are compiled just as they are written.
APP = ROOT / "app/passado"
ANSWERING = ("caller_input.py", "journal.py", "limits.py")
PLAIN = (
    "passado_core/rules/revisions.py",  # it finds the rules by looking through their package
    # It looks back through a log until it finds something. Compiled, a generator expression reads it all.
    "passado_core/rulebook/causes.py",
    "passado_core/rulebook/keyless.py",
)
PLANS = re.findall(r"^class (\w+)", (ROOT / PACKAGES[0] / "rulebook/plans.py").read_text("utf-8"), re.M)
UNWANTED = shutil.ignore_patterns("__pycache__")
LEVEL = os.environ.get("MYPYC_OPT_LEVEL", "3")
MYPY = (
    "--config-file=",
    "--ignore-missing-imports",  # a build has none of the libraries that only the plain modules need
    "--follow-imports=silent",
    "--disable-error-code=has-type",  # all the modules are checked as one cycle, so a constant may come early
)
# A warning is no reason to fail, and gcc is slow to look for misleading indentation.
GCC = ("-w", "-Wno-misleading-indentation", "-fno-plt")


def is_fit(path):
    """mypyc drops a class's keywords, so a module that makes one straight from Struct stays plain."""
    body = ast.parse(path.read_bytes()).body
    bases = {ast.unparse(base) for node in body if isinstance(node, ast.ClassDef) for base in node.bases}
    if path.name != "plans.py" and any(base.removeprefix("plans.") in PLANS for base in bases):
        sys.exit(f"{path} makes a kind of plan. Compiled, no two would be equal: move it to plans.py.")
    has_code = any(isinstance(node, ast.FunctionDef | ast.ClassDef) for node in body)
    return has_code and "Struct" not in bases and path.as_posix() not in PLAIN


class OnEveryCore(build_ext):
    """setuptools would compile the files of one library in turn."""

    def build_extensions(self):
        in_turn, self.parallel = self.compiler.compile, os.cpu_count()
        with ThreadPoolExecutor(self.parallel) as pool:

            def at_once(sources, **options):
                return list(chain(*pool.map(lambda one: in_turn([one], **options), sources)))

            self.compiler.compile = at_once
            super().build_extensions()


def check_the_compiler():
    """So that a machine with none, or without Python's headers, is not kept waiting for mypyc."""
    Path("trial.c").write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_trial(void) { return NULL; }\n")
    setup(
        name="trial",
        packages=[],
        ext_modules=[Extension("trial", ["trial.c"])],
        script_args=["-q", "build_ext"],
    )


def fingerprint():
    sources = [one for top in (HERE, *map(ROOT.joinpath, PACKAGES)) for one in sorted(top.rglob("*"))]
    sources += map(APP.joinpath, ANSWERING)
    parts = [(str(one), one.read_bytes()) for one in sources if one.suffix in (".py", ".h")]
    return sha256(repr((sys.version, version("mypy"), LEVEL, parts)).encode()).hexdigest()


def compile_into(folder):
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    check_the_compiler()
    print("Compiling Passado's rules, which takes a few minutes on one core...", file=sys.stderr, flush=True)
    for package in map(ROOT.joinpath, PACKAGES):
        shutil.rmtree(folder / package.name, ignore_errors=True)
        shutil.copytree(package, folder / package.name, ignore=UNWANTED)
    modules = sorted(str(path) for pattern in COMPILED for path in Path().glob(pattern) if is_fit(path))
    for module in map(Path, modules):
        module.write_text(spelled_out(module.read_text("utf-8")), "utf-8")
    # The rest of their package comes afterwards, so that mypy need not read it.
    shutil.rmtree(APP.name, ignore_errors=True)
    Path(APP.name).mkdir()
    Path(APP.name, "__init__.py").write_text("def __getattr__(name): ...\n")
    modules += [shutil.copy(APP / name, APP.name) for name in ANSWERING]
    extensions = mypycify(
        [*MYPY, *modules],
        opt_level=LEVEL,
        debug_level="0",
        multi_file=True,
        group_name="passado_compiled",
    )
    shortcuts = HERE / "shortcuts.h"
    for extension in extensions:
        if extension.name.endswith("__mypyc"):  # the rest only load it
            extension.extra_compile_args = [
                *extension.extra_compile_args,
                *([f"/FI{shortcuts}"] if sys.platform == "win32" else [*GCC, "-include", str(shortcuts)]),
            ]
    setup(
        name="passado",
        packages=[],
        ext_modules=extensions,
        cmdclass={"build_ext": OnEveryCore},
        script_args=["-q", "build_ext", "--inplace", "--force"],
    )
    copy_the_rest(folder)
    # Much that mypyc gets wrong shows as a module is imported.
    trial = "import passado.journal, passado.caller_input, passado_core.rules.revisions as r; r.newest()"
    subprocess.run([sys.executable, "-c", trial], check=True)


def copy_the_rest(folder):
    """What lies between the compiled modules, so that the folder can go first on PYTHONPATH."""
    for package in (APP, ROOT / "replay/passado_replay"):
        shutil.copytree(package, folder / package.name, ignore=UNWANTED, dirs_exist_ok=True)


if __name__ == "__main__":
    stamp, now = Path(sys.argv[1], "made-from").resolve(), fingerprint()
    if stamp.exists() and stamp.read_text() == now:
        copy_the_rest(stamp.parent)
    else:
        stamp.unlink(missing_ok=True)
        compile_into(stamp.parent)
        stamp.write_text(now)
