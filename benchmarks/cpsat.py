"""The CP-SAT peer: it solves the instances of instances.py, and enumerates full grids."""

import threading
import time

from ortools.sat.python import cp_model

from benchmarks.instances import neighbours

# Core-guided search proves bounds quickest but finds no grid until it finishes,
# so it gets the first 60% of the time and CP-SAT's default search gets the rest.
CORE = {
    "optimize_with_core": True,
    "linearization_level": 0,
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
}
PHASES = ((0.6, CORE), (1.0, {}))


def build(instance):
    """x[cell][k] is true when the cell holds k (0 = empty); adjacency is by support clauses."""
    n = instance["n"]
    cells, numbers = range(n * n), range(1, n * n + 1)
    allowed = {int(k): set(v) for k, v in instance["allowed"].items()}
    fits = {k: [j for j in sorted(allowed[k]) if j != k and k in allowed[j]] for k in numbers}
    model = cp_model.CpModel()
    x = [[model.new_bool_var("") for _ in range(n * n + 1)] for _ in cells]
    unused = [model.new_bool_var("") for _ in numbers]
    for c in cells:
        model.add_exactly_one(x[c])
    for k in numbers:
        model.add_exactly_one([x[c][k] for c in cells] + [unused[k - 1]])
    holes = sum(x[c][0] for c in cells)
    model.add(holes == sum(unused))
    for c, around in enumerate(neighbours(n)):
        for d in around:
            for k in numbers:
                model.add_bool_or([~x[c][k], x[d][0]] + [x[d][j] for j in fits[k]])
    row, col, k = instance["given"]
    model.add(x[row * n + col][k] == 1)
    model.minimize(holes)
    return model, x, holes


def run_until(end, solver, model, callback):
    """Solve, but stop when the process's CPU time reaches `end`."""
    done = threading.Event()

    def watch():
        while not done.wait(0.02):
            if time.process_time() > end:
                solver.stop_search()

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        return solver.solve(model, callback)
    finally:
        done.set()
        watcher.join()


def enumerate_grids(neighbors, fit, seconds):
    """How many full grids there are, with one worker; None if the CPU time does not suffice."""
    end, top = time.process_time() + seconds, len(neighbors)
    fits = [[j for j in range(top) if j != k and fit(j + 1, k + 1)] for k in range(top)]
    model = cp_model.CpModel()
    x = [[model.new_bool_var("") for _ in fits] for _ in neighbors]
    for group in (*x, *zip(*x, strict=True)):
        model.add_exactly_one(group)
    for c, around in enumerate(neighbors):
        for d in around:
            for k in range(top):
                model.add_bool_or([~x[c][k]] + [x[d][j] for j in fits[k]])

    class Count(cp_model.CpSolverSolutionCallback):
        total = 0

        def on_solution_callback(self):
            self.total += 1

    solver, counter = cp_model.CpSolver(), Count()
    solver.parameters.num_workers, solver.parameters.enumerate_all_solutions = 1, True
    status = run_until(end, solver, model, counter)
    return counter.total if status in (cp_model.OPTIMAL, cp_model.INFEASIBLE) else None


def equal_sums(n, total, given):
    """The rows of a full grid whose rows and columns all have this sum, with one worker."""
    model = cp_model.CpModel()
    x = [model.new_int_var(given.get(c, 1), given.get(c, n * n), "") for c in range(n * n)]
    model.add_all_different(x)
    for i in range(n):
        model.add(sum(x[i * n : i * n + n]) == total)
        model.add(sum(x[i::n]) == total)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.solve(model)
    return [[solver.value(cell) for cell in x[r * n : r * n + n]] for r in range(n)]


def solve(instance, seconds, workers=1, trace=None):
    """Return (best, bound, CPU seconds, grid); best == bound is a proof.

    The limit is `seconds` of process CPU time per worker, model building included, so
    that a busy machine does not distort it.  `trace` collects (CPU seconds, score)."""
    start = time.process_time()

    def spent():
        return time.process_time() - start

    n, (row, col, k) = instance["n"], instance["given"]
    model, x, holes = build(instance)
    best, bound = 1, n * n
    grid = [[k if (r, c) == (row, col) else 0 for c in range(n)] for r in range(n)]

    class Keep(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self):
            nonlocal best, grid
            if n * n - self.value(holes) > best:
                best = n * n - self.value(holes)
                flat = [next(k for k, v in enumerate(cell) if self.value(v)) for cell in x]
                grid = [flat[r * n : r * n + n] for r in range(n)]
                if trace is not None:
                    trace.append((spent(), best))

    for share, parameters in PHASES if workers == 1 else PHASES[1:]:
        solver = cp_model.CpSolver()
        for name, value in dict(parameters, num_workers=workers).items():
            setattr(solver.parameters, name, value)
        run_until(start + share * seconds * workers, solver, model, Keep())
        bound = min(bound, n * n - round(solver.best_objective_bound))
        if best == bound:
            break
        model.add(holes >= n * n - bound)
    return best, bound, spent(), grid
