"""The build backend: hatchling's, and a wheel's rules are compiled with mypyc where there is a C compiler.

PASSADO_COMPILE=0 never compiles them. PASSADO_COMPILE=1 fails if they cannot be compiled."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

from hatchling import build
from hatchling.build import *  # noqa: F403
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# What mypyc makes of a program changes between its versions, so this is the one that is tested.
TOOLS = ["mypy~=2.5.0", "setuptools>=77", "msgspec>=0.22"]
SETTING = os.environ.get("PASSADO_COMPILE", "")


def is_worth_trying():
    if SETTING:
        return SETTING != "0"
    if sys.platform == "win32":  # only setuptools can find Microsoft's compiler
        return True
    command = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")
    return bool(shutil.which(command[0])) and sys.implementation.name == "cpython"


def get_requires_for_build_wheel(config_settings=None):
    """An editable install has a hook of its own, and so never waits for the tools."""
    return build.get_requires_for_build_wheel(config_settings) + (TOOLS if is_worth_trying() else [])


class Compiling(BuildHookInterface):
    _scratch = None

    def initialize(self, version, build_data):
        if version == "editable" or not is_worth_trying():
            return
        self._scratch = TemporaryDirectory()
        folder = Path(self._scratch.name)
        if subprocess.call([sys.executable, Path(self.root, "scripts", "compiling"), folder]):
            if SETTING:
                raise RuntimeError("Passado's rules could not be compiled. The cause is above.")
            self.app.display_warning("Passado's rules could not be compiled, so they stay plain Python.")
            return
        suffix = sysconfig.get_config_var("EXT_SUFFIX")
        made = (*folder.glob(f"*{suffix}"), *folder.glob(f"passado*/**/*{suffix}"))
        build_data["force_include"] |= {str(one): one.relative_to(folder).as_posix() for one in made}
        build_data |= {"pure_python": False, "infer_tag": True}

    def finalize(self, version, build_data, artifact_path):
        if self._scratch:
            self._scratch.cleanup()
