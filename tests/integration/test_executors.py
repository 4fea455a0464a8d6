"""Threads, processes and a Dask cluster give the results that one process gives."""

import multiprocessing
import random
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from random import choice

import pytest

from quetwidgets.alterations.game import Alterations
from quetwidgets.core.work import finish
from quetwidgets.errors import InputError
from quetwidgets.laboratory.starts import winners
from quetwidgets.laboratory.surveys import survey
from quetwidgets.laboratory.tuning import tune
from quetwidgets.players.computer import Computer
from quetwidgets.players.tournaments import tournament
from quetwidgets.rules.executors import mapping
from quetwidgets.rules.guard.guard import guard
from quetwidgets.rules.rule import Rule
from tests.support.rule_warnings import warns

STEP = 2


@pytest.fixture(
    scope="module", params=["threads", "processes", pytest.param("dask", marks=pytest.mark.slow)]
)
def executor(request):
    if request.param == "threads":
        with ThreadPoolExecutor(3) as pool:
            yield pool
    elif request.param == "processes":
        with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
            yield pool
    else:
        from distributed import Client, LocalCluster

        loopback = {"host": "127.0.0.1", "dashboard_address": None}
        quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
        with (
            LocalCluster(
                n_workers=1, threads_per_worker=2, scheduler_kwargs=quiet, **loopback
            ) as cluster,
            Client(cluster) as client,
        ):
            yield client.get_executor()


def test_lambda_rules_and_bots_give_the_same_results(executor):
    rows = [lambda m: m + STEP, lambda m, at: m + len(at.row), lambda m: {m - 1, m + 1}]
    game = Alterations(rows, [lambda m, at: at.row_rule(m + 1)] * 3)
    players = {
        "module": lambda g: random.choice(g.moves()),
        "imported": lambda g: choice(g.moves()),
        "careless": lambda g: g.moves()[1],
        "computer": Computer("hard", nodes=100),
    }
    if type(executor).__module__.startswith("distributed"):  # Its threads draw from `random` too.
        del players["module"], players["imported"]
    assert tournament(players, game, 3, executor=executor) == tournament(players, game, 3)
    sent = survey(game, deals=12, executor=executor)
    assert sent == survey(game, deals=12) and sent.records[-1].replay().outcome
    small = Alterations(rows[::2], rows[:2])
    assert winners(small, executor=executor) == winners(small)


@pytest.mark.slow
def test_tuning_gives_the_same_changes(executor):
    with warns("multiples of 3"):
        dull = Alterations.preset("tiny", rows={"B": lambda m: 3 * m})
    pool = [lambda m: m + 1, lambda m: m + STEP]
    changes = tune(dull, pool, deals=40, executor=executor)
    assert changes and changes == tune(dull, pool, deals=40)


def test_the_guard_works_in_the_workers(executor):
    def ask(m):
        answer = Rule(lambda k: k**k**k).alter(m, brief=True)
        return answer.value, answer.problem[:11], guard.isolate

    expected = [((16,), "", True), (None, "was stopped", True)]
    assert finish(mapping(ask, [2, 9], executor)) == expected


def test_results_keep_their_order_and_errors_come_back(executor):
    assert finish(mapping(lambda k: -k, range(20), executor)) == [-k for k in range(20)]
    with pytest.raises(ZeroDivisionError):
        finish(mapping(lambda k: 1 / k, [1, 0], executor))


def test_items_may_be_work_themselves(executor):
    def nested(k):
        return mapping(abs, range(-k, 0))

    expected = [[1], [2, 1]]
    assert finish(mapping(nested, [1, 2], executor)) == finish(mapping(nested, [1, 2])) == expected


def test_closing_cancels_what_has_not_begun():
    futures, gate = [], threading.Event()

    class Pool(ThreadPoolExecutor):
        def submit(self, *arguments):
            futures.append(super().submit(*arguments))
            return futures[-1]

    with Pool(1) as pool:
        pool.submit(gate.wait)
        work = mapping(abs, range(5), pool)
        for _ in range(7):
            next(work)
        work.close()
        gate.set()
    assert [future.cancelled() for future in futures] == [False] + [True] * 5


def test_work_that_cannot_be_sent_says_so():
    lock = threading.Lock()
    with ThreadPoolExecutor(1) as pool, pytest.raises(InputError, match="leave the executor out"):
        finish(mapping(lambda k: lock.locked(), [1], pool))
