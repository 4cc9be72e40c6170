import multiprocessing
import os
import signal
import socket
import subprocess
import sys
from functools import partial
from itertools import count, islice

import pexpect
import pytest

from passado import PassadoError
from passado.simulation import running
from passado.simulation.cluster import Cluster
from passado.simulation.running import simulate
from passado.simulation.varying import variants
from passado.simulation.workers import AHEAD, Workers, tapered

FIGHTS = 60


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(running, "_FIGHTERS_A_BATCH", 20)


@pytest.fixture
def compared(examples):
    return variants(examples / "duel.toml", ["rules.defense=margin,classic"])


@pytest.fixture
def alone(compared):
    return simulate(compared, FIGHTS, "same", Workers(1))


def once(action):
    """As a progress report: acts after the first batch."""
    pending = [action]
    return lambda done: pending and pending.pop()()


def test_results_are_the_same_for_three_workers_of_whom_one_is_lost(compared, alone):
    others, started = set(multiprocessing.active_children()), set()

    def look(done):
        if not started:
            next(iter(set(multiprocessing.active_children()) - others)).kill()
        started.update(set(multiprocessing.active_children()) - others)

    with Workers(3) as crew:
        assert simulate(compared, FIGHTS, "same", crew, look) == alone
    assert len(started) > 3
    assert not any(worker.is_alive() for worker in started)


def test_where_no_process_can_be_started_the_work_is_done_anyway(compared, alone, monkeypatch):
    def refuse(*arguments, **keywords):
        raise OSError("no semaphores here")

    monkeypatch.setattr("passado.simulation.workers.ProcessPoolExecutor", refuse)
    with Workers(2) as crew:
        assert simulate(compared, FIGHTS, "same", crew) == alone


_ASKING_A_WORKER = """
import sys, threading
from passado.simulation.workers import Workers
if sys.argv[1:]:
    threading.Thread(target=threading.Event().wait, daemon=True).start()
sys.marked = True
with Workers(2) as crew:
    print(*set(crew.map(eval, ["hasattr(__import__('sys'), 'marked')"] * 4)))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
@pytest.mark.parametrize(("arguments", "is_a_copy"), [([], "True"), (["with a thread"], "False")])
def test_a_worker_is_a_copy_of_this_process_unless_another_thread_might_hold_a_lock(arguments, is_a_copy):
    told = subprocess.check_output([sys.executable, "-c", _ASKING_A_WORKER, *arguments], text=True)
    assert told.strip() == is_a_copy


@pytest.mark.parametrize("workers", [1, 2, 3, 64])
@pytest.mark.parametrize("size", [1, 7, 40])
@pytest.mark.parametrize("fights", [0, 1, 40, 41, 1000])
def test_batches_hold_every_fight_once_and_in_order(fights, size, workers):
    batches = list(tapered(range(fights), size, workers))
    assert [number for batch in batches for number in batch] == list(range(fights))
    assert all(1 <= len(batch) <= size for batch in batches)


@pytest.mark.parametrize("workers", [2, 3, 8])
def test_workers_who_take_batches_in_turn_finish_within_a_few_fights_of_each_other(workers):
    done = [0] * workers
    for batch in tapered(range(1000), 40, workers):
        done[done.index(min(done))] += len(batch)
    assert max(done) - min(done) <= 5


def test_a_job_of_one_batch_is_not_cut_up_since_that_would_start_workers():
    assert list(tapered(range(40), 40, 8)) == [range(40)]


def test_only_a_few_batches_are_out_at_once_however_many_there_are():
    endless = count()
    with Workers(2) as crew:
        assert list(islice(crew.map(abs, endless), 20)) == list(range(20))
    assert next(endless) <= 20 + 2 * AHEAD


_INTERRUPTED_AS_IT_CLOSES = """
import os, signal, time
from passado.simulation.workers import Workers
signal.signal(signal.SIGINT, signal.default_int_handler)
def slowly(number):
    if number:
        time.sleep(0.3)
        os.kill(os.getppid(), signal.SIGINT)
        time.sleep(0.3)
try:
    with Workers(2) as crew:
        next(crew.map(slowly, [0, 1]))
except KeyboardInterrupt:
    import multiprocessing
    print(len(multiprocessing.active_children()))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only a forked worker has the script's function")
def test_a_ctrl_c_while_the_workers_stop_leaves_none_behind():
    assert subprocess.check_output([sys.executable, "-c", _INTERRUPTED_AS_IT_CLOSES], timeout=60) == b"0\n"


def test_an_interrupted_run_is_exactly_a_shorter_one(compared):
    def interrupt(done):
        if done >= 10:
            raise KeyboardInterrupt

    stopped = simulate(compared, 10**12, "same", Workers(1), interrupt)
    assert stopped.interrupted
    assert stopped.variants == simulate(compared, 10, "same", Workers(1)).variants


def test_at_a_terminal_there_is_a_progress_bar_and_ctrl_c_reports_what_is_done(examples):
    arguments = ["-m", "passado", "simulate", str(examples / "duel.toml"), "-n", "50000", "--workers", "2"]
    environment = os.environ | {"TERM": "xterm"}
    hearing = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a job in the background ignores Ctrl-C
    with pexpect.spawn(
        sys.executable, arguments, encoding="utf-8", timeout=90, env=environment, preexec_fn=hearing
    ) as terminal:
        terminal.expect(r"[1-9]00/50000")
        terminal.sendintr()
        told = terminal.read()
    assert terminal.exitstatus == 128 + signal.SIGINT
    assert "Wardens" in told
    assert "00 of 50,000 fights" in told
    assert "Traceback" not in told


def test_a_dask_cluster_gives_the_same_results_even_when_it_loses_a_worker(cli, examples, compared, alone):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address=None,
        worker_dashboard_address="127.0.0.1:0",
    ) as dask:
        run = ("simulate", examples / "duel.toml", "-n", 10, "--seed", "same", "--json")
        assert cli(*run, "--scheduler", dask.scheduler_address).json == cli(*run, "--workers", 1).json

        with Cluster(dask.scheduler_address) as crew:
            assert crew.count == 2
            lose_one = once(lambda: os.kill(dask.workers[0].pid, signal.SIGKILL))
            assert simulate(compared, FIGHTS, "same", crew, lose_one) == alone

        with Cluster(dask.scheduler_address) as crew:
            crew._patience = 1  # only now, since connecting may take longer
            stopped = simulate(compared, 10**9, "same", crew, once(lambda: dask.scale(0)))
        assert "has no workers" in stopped.fault
        assert stopped.variants == simulate(compared, stopped.variants[0].fights, "same", Workers(1)).variants


def test_a_scheduler_that_is_not_there_is_named():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # and never listens
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(PassadoError, match=f"No Dask scheduler answers at {address}"):
            Cluster(address, patience=0.2)


def test_without_dask_it_says_what_to_install(cli, examples, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    ran = cli("simulate", examples / "duel.toml", "--scheduler", "127.0.0.1:8786")
    assert ran.code == 2
    assert "passado[dask]" in ran.err
