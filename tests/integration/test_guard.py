"""The guard, in this process and in a real kernel."""

import functools
import json
import multiprocessing
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from jupyter_client.manager import start_new_kernel

import quetwidgets as qw
from quetwidgets.rules.guard import process
from tests.support.games import match
from tests.support.rule_warnings import warns

RUNAWAYS = {
    "loop": "def rule(m):\n    while True: pass",
    "loop that catches everything": (
        "def rule(m):\n    while True:\n        try:\n            while True: pass\n"
        "        except BaseException: pass"
    ),
    "tower of powers": "rule = lambda m: m**m**m",
    "long C call": "rule = lambda m: sum(range(10**12))",
    "factorial": "import math\nrule = lambda m: math.factorial(10**8)",
    "backtracking": "import re\nrule = lambda m: len(re.findall('(a+)+$', 'a' * 60 + 'b'))",
    "one huge list": "rule = lambda m: len([m] * 10**9)",
    "growing list": "def rule(m):\n    heap = []\n    while True: heap.append(b'x' * 10**7)",
    "sleep": "import time\nrule = lambda m: time.sleep(1000)",
    "deadlock": "import threading\nrule = lambda m: threading.Event().wait()",
    "silent generator": "rule = lambda m: (k for k in iter(int, 1) if k)",
    "recursion": "def rule(m): return rule(m + 1)",
    "crash": "import os\nrule = lambda m: os._exit(3)",
    "flood of output": "def rule(m):\n    while True: print('x' * 1000)",
}


@pytest.fixture(scope="module")
def kernel():
    manager, client = start_new_kernel()

    def run(code):
        printed = []
        reply = client.execute_interactive(
            code,
            timeout=120,
            output_hook=lambda m: (
                m["content"].get("name") == "stdout" and printed.append(m["content"]["text"])
            ),
        )
        assert reply["content"]["status"] == "ok", reply["content"]
        return "".join(printed)

    run("import json, quetwidgets as qw\nqw.guard.seconds, qw.guard.megabytes = 0.4, 300")
    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.sampled(7)
@pytest.mark.parametrize("code", RUNAWAYS.values(), ids=RUNAWAYS)
def test_a_real_kernel_survives(kernel, code):
    printed = kernel(f"""
{code}
g = qw.Alterations([qw.alter.plus(1)] * 4, [qw.alter.times(4)] * 4, [("A1", 1), ("B2", 9)])
g.play("A3")
g.rows["B"] = rule
print(json.dumps([g.phase, g.outcome, g.options().row.reason, len(g.history), g.grid[0][0]]))
""")
    phase, outcome, reason, steps, written = json.loads(printed)
    assert (phase, outcome, steps, written) == ("undecided", None, 2, 2)
    assert reason.startswith("For 9, row B ")


def test_globals_helpers_imports_and_caches_work_and_a_redefined_helper_takes_effect(kernel):
    kernel("""
import functools, math
qw.guard.seconds = 5
OFFSET = 100
@functools.cache
def fib(k): return k if k < 2 else fib(k - 1) + fib(k - 2)
def helper(m): return fib(m) + math.isqrt(OFFSET)
rule = qw.Rule(lambda m: helper(m) + __import__("os").getpid() * 1000)
g = qw.Alterations([abs] * 2, [abs] * 2, [("A1", 10), ("B2", 1)])
""")
    ask = 'g.rows["A"] = rule\npid, value = divmod(g.options().row.values[0], 1000)\n'
    ask += 'print(value, pid != __import__("os").getpid())'
    assert kernel(ask) == "65 True\n"
    kernel("def helper(m): return 7")
    assert kernel(ask) == "7 True\n"
    assert kernel('print(g.rows["A"].label[:22])') == "lambda m: helper(m) + \n"


@pytest.fixture
def hasty():
    qw.guard.seconds = 0.3
    yield
    qw.guard.seconds, qw.guard.isolate = 2, True


def forever(m):
    while True:
        pass


@pytest.fixture
def stops(monkeypatch):
    """Counts the calls that the guard had to stop."""
    made, real = [], process.Stopped.for_time
    monkeypatch.setattr(process.Stopped, "for_time", lambda s: made.append(s) or real(s))
    return made


@warns("was stopped after")
def test_a_failure_is_remembered_and_not_paid_for_again(hasty, stops):
    a = qw.Arrangement.sample()
    a.rules[3] = forever
    verdict = a.check()
    assert (verdict.undecided, verdict.forfeit, len(verdict.faults)) == (True, False, 4)
    assert "4 (A2) may touch 3 (B2) is not known: rule 3 was stopped" in verdict.faults[0]
    assert stops.count(0.3) == 1
    paid = len(stops)
    a.check(), a.rules[3].report(), a.puzzle().check(a.grid)
    assert len(stops) == paid


@pytest.mark.slow
@warns("was stopped after")
def test_a_rule_that_hangs_for_one_input_still_answers_for_the_others(hasty):
    qw.guard.seconds = 1
    a = qw.Arrangement.sample()
    a.rules[3] = lambda k: forever(k) if k == 4 else k % 2 == 0
    assert [fault.number for fault in a.check().faults] == [4]


@pytest.mark.slow
@warns("was stopped after")
def test_a_runaway_decides_no_match(hasty):
    m = match("ruling")
    m.rules.update({**qw.Arrangement.sample().rules, 3: forever})
    assert (m.phase, m.turn) == ("ruling", 1)
    m.rules[3] = lambda k: forever(k) if k == 16 else k % 2 == 0
    m.give("A1", 1), m.give("D1", 3)
    m.puzzles[1].place("C1", 16)
    m.submit(1), m.submit(2)
    assert (m.phase, m.outcome) == ("over", None)
    m.rules[3] = qw.classes.even
    assert m.outcome.winner == 1


def test_memory_is_named_as_the_cause():
    qw.guard.megabytes, qw.guard.seconds = 150, 20
    try:
        assert "150 MB" in qw.Rule(lambda m: len([m] * 10**8) + forever(m)).alter(1).problem
    finally:
        qw.guard.megabytes, qw.guard.seconds = 1024, 2


def test_it_works_from_many_threads_at_once(hasty):
    rules = [qw.Rule(forever if k == 2 else lambda m, k=k: pow(m, 1) + k) for k in range(6)]
    with ThreadPoolExecutor(6) as pool:
        values = list(pool.map(lambda rule: rule.alter(10).value, rules))
    assert values == [(10,), (11,), None, (13,), (14,), (15,)]


@warns("was stopped after|can't be copied")
def test_a_rule_that_cannot_be_sent_runs_here_under_a_deadline(hasty):
    lock = threading.Lock()
    rule = qw.Rule(lambda m: forever(m) if m == 2 else m + lock.locked())
    crossing = qw.Rule(lambda m, at: at.column_rule(m) + 1)
    assert [rule.alter(m).kind for m in (1, 2)] == ["value", "unknown"]
    g = qw.Alterations([crossing] * 2, [rule] * 2, [("A1", 4), ("B2", 1)])
    assert g.options().row.values == (5,)


def test_with_no_processes_a_loop_is_still_stopped(hasty, monkeypatch):
    qw.guard.close()
    monkeypatch.setattr(subprocess, "Popen", functools.partial(open, "/no/processes/here"))
    rule = qw.Rule(forever)
    assert rule.alter(1).problem == "was stopped after 0.3 s"
    assert qw.guard.isolate and "runs in the kernel" in rule.report().warnings[0]


@pytest.mark.slow
def test_raising_a_limit_undoes_the_stops_made_under_the_old_one(hasty):
    slow = qw.Rule(lambda m: time.sleep(0.15) or m)
    assert [slow.alter(m, brief=True).kind for m in (1, 2, 3)] == ["unknown"] * 3
    qw.guard.seconds, qw.guard.megabytes = 30, 100
    assert [slow.alter(m, brief=True).value for m in (1, 3)] == [(1,), (3,)]
    large = qw.Rule(lambda m: len(held := b"x" * 150_000_000) + (time.sleep(1) or 0 * len(held)))
    assert "100 MB" in large.alter(1).problem
    qw.guard.megabytes = 1024
    assert large.alter(1).value == (150_000_000,)


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux is known to tell waiting from sleeping")
def test_time_in_which_the_machine_keeps_a_rule_waiting_is_not_held_against_it(hasty):
    rule = qw.Rule(lambda m: pow(m, 2))
    rule.alter(1)
    worker = psutil.Process(qw.guard._worker._process.pid)
    worker.suspend()
    threading.Timer(1, worker.resume).start()
    assert rule.alter(3).value == (9,)


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux is known to tell waiting from sleeping")
def test_a_stop_by_a_busy_machine_is_not_remembered(hasty, monkeypatch):
    monkeypatch.setattr(process, "_BUSY_SECONDS", 0.1)
    rule = qw.Rule(lambda m: pow(m, 2))
    rule.alter(1)
    psutil.Process(qw.guard._worker._process.pid).suspend()
    assert "too busy" in rule.alter(3).problem
    monkeypatch.undo()
    assert rule.alter(3).value == (9,)
    qw.guard.close()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fork_during_a_call_or_inside_one_mixes_up_no_answers(tmp_path):
    begun, go = tmp_path / "begun", tmp_path / "go"

    def waiting(m):
        begun.touch()
        while not go.exists():
            time.sleep(0.01)
        return m

    qw.guard.seconds = 60
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(qw.Rule(waiting).alter, 5)
        while not begun.exists() and not answer.done():
            time.sleep(0.01)
        child = multiprocessing.get_context("fork").Process(
            target=lambda: os._exit(qw.Rule(lambda m: pow(m, 2)).alter(3).value[0]), daemon=True
        )
        child.start()
        child.join(60)
        go.touch()
        assert (child.exitcode, answer.result().value) == (9, (5,))
    forking = qw.Rule(lambda m: os.fork() * 0 + m)
    assert [forking.alter(m).value for m in range(4)] == [(0,), (1,), (2,), (3,)]
    qw.guard.seconds = 2


def test_named_rules_start_no_worker():
    qw.guard.close()
    qw.Arrangement.sample().check(), qw.Alterations.sample(seed=1).moves()
    assert qw.guard._worker is None


def test_a_rules_print_reaches_the_cell(capsys):
    assert qw.Rule(lambda m: print("m is", m) or m).alter(3).value == (3,)
    assert capsys.readouterr().out == "m is 3\n"


@pytest.mark.sampled(2)
@pytest.mark.parametrize(
    "ending",
    ["pass", "threading.Timer(0.3, os._exit, [1]).start(); qw.Rule(lambda m: 9**9**m).alter(9)"],
    ids=["normal exit", "killed during a long C call"],
)
def test_no_process_is_left_behind(ending):
    program = f"""
import os, threading, quetwidgets as qw
qw.guard.seconds = 1
qw.Rule(lambda m: 2**m).alter(1)
print(qw.guard._worker._process.pid, flush=True)
{ending}
"""
    pid = int(subprocess.run([sys.executable, "-c", program], capture_output=True).stdout)
    for _ in range(300):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        threading.Event().wait(0.1)
    pytest.fail("the worker lives on")


@pytest.mark.parametrize("limits", [{"seconds": 0}, {"seconds": "2"}, {"megabytes": 5}])
def test_bad_limits_are_refused(limits):
    with pytest.raises(qw.InputError):
        setattr(qw.guard, *next(iter(limits.items())))
