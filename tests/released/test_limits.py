import resource
import subprocess
import sys

import pytest

from support.excess import EXCESSES

CAP = 400 << 20


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize("excess", EXCESSES)
def test_a_file_past_a_limit_is_refused_under_a_memory_cap(excess, tmp_path):
    command, name, content, cause = EXCESSES[excess]
    (tmp_path / name).write_bytes(content())
    ran = subprocess.run(
        [sys.executable, "-m", "passado", command, name],
        cwd=tmp_path,
        preexec_fn=cap_memory,
        capture_output=True,
        text=True,
    )
    (tmp_path / name).unlink()
    assert (ran.returncode, ran.stdout) == (2, ""), ran.stderr[-500:]
    assert cause in ran.stderr
    assert len(ran.stderr) < 2000
