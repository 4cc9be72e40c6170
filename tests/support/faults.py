"""Real faults to put a file through."""

import os
import resource
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

NOBODY = 65534


@contextmanager
def ordinary_user():
    """Gives a folder in which permissions hold. Root ignores them, so it steps down for a while."""
    root = os.geteuid() == 0
    if root:
        os.setresuid(NOBODY, NOBODY, 0)
    try:
        folder = Path(tempfile.mkdtemp(prefix="passado-"))
        try:
            yield folder
        finally:
            folder.chmod(0o700)
            shutil.rmtree(folder)
    finally:
        if root:
            os.setresuid(0, 0, 0)


@contextmanager
def files_no_larger_than(size):
    """Writes fail part of the way through, as on a disk that fills."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
