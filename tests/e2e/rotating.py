"""Made-up programs with phases, and the run folder of groups that take turns to count them."""
import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from made_up import EVENTS, MHZ, Row, write_pass

TURN_NS = 4_000_000
MS = 1_000_000
USUAL = {"CPU_CYCLES": 1.0, **{name: rate for name, (_, rate) in EVENTS.items()}}
WORK = "EFFECTIVE_INST_SPEC"
Plan = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Phase:
    """`rates` are counts for each tick of the clock. In the kernel nothing counts."""
    ns: int
    rates: Mapping[str, float] = field(default_factory=lambda: USUAL)
    in_kernel: bool = False


@dataclass
class Thread:
    phases: Sequence[Phase]
    region: str = "all"
    start_ns: int = 0  # within the round of turns
    late_ns: int = 0  # until it gets counters
    cells: Mapping[str, object] = field(default_factory=dict)

    def truth(self, event: str) -> float:
        return sum(phase.ns * phase.rates[event] for phase in self.phases
                   if not phase.in_kernel) * MHZ / 1000


def _take_turns(thread: Thread, plan: Plan) -> list[Counter[str]]:
    seen: list[Counter[str]] = [Counter() for _ in plan]
    now = 0
    for phase in thread.phases:
        end = now + phase.ns
        now = min(end, max(now, thread.late_ns))
        while now < end:
            turn, used = divmod(now + thread.start_ns, TURN_NS)
            ns = min(end - now, TURN_NS - used)
            group = turn % len(plan)
            seen[group]["running_ns"] += ns
            for event in [] if phase.in_kernel else ["CPU_CYCLES", *plan[group]]:
                seen[group][event] += round(ns * phase.rates[event] * MHZ / 1000)
            now += ns
    return seen


def write_rotation(folder: Path, threads: Sequence[Thread], plan: Plan,
                   info: Mapping[str, object] = {}) -> Path:
    """Threads are numbered within their region and interval."""
    numbers: Counter[tuple[str, object]] = Counter()
    passes: list[list[Row]] = [[] for _ in plan]
    for thread in threads:
        ns = sum(phase.ns for phase in thread.phases)
        kernel_ns = sum(phase.ns for phase in thread.phases if phase.in_kernel)
        scope = thread.region, thread.cells.get("interval_ns", "")
        for rows, events, seen in zip(passes, plan, _take_turns(thread, plan)):
            counts = {name: seen[name] for name in ["CPU_CYCLES", *events]}
            cells: dict[str, object] = {"running_ns": seen["running_ns"], "kernel_ns": kernel_ns,
                                        "interval_ns": "", **thread.cells}
            if thread.late_ns >= ns:
                cells.update(dict.fromkeys([*counts, "enabled_ns", "running_ns"], ""))
            rows.append(Row(thread.region, 0, numbers[scope], 0,
                            {**counts, "calls": 1, "elapsed_ns": ns, "cpu_ns": ns}, cells=cells))
        numbers[scope] += 1
    for number, rows in enumerate(passes, 1):
        write_pass(folder, number, rows, plan, {"one_run": 1, "turn_ns": TURN_NS, **info})
    return folder


def kind_of_work(chance: random.Random, same_ipc: bool = False) -> dict[str, float]:
    """Its IPC is from half to twice the usual, and its other events from a third to thrice."""
    rates = {name: rate * 3 ** chance.uniform(-1, 1) for name, rate in USUAL.items()}
    return {**rates, "CPU_CYCLES": 1,
            WORK: USUAL[WORK] * (1 if same_ipc else 2 ** chance.uniform(-1, 1))}


def _repeat(step: Callable[[], Sequence[Phase]], ns: int) -> list[Phase]:
    phases: list[Phase] = []
    while ns > 0:
        for phase in step():
            phases.append(Phase(max(0, min(ns, phase.ns)), phase.rates, phase.in_kernel))
            ns -= phase.ns
    return phases


def program(shape: str, ns: int, groups: int, chance: random.Random) -> list[Phase]:
    kinds = [kind_of_work(chance, shape == "same IPC") for _ in range(3)]
    if shape in ("random", "same IPC", "kernel"):
        mean = 10 ** chance.uniform(0, 2) * MS
        return _repeat(lambda: [Phase(int(chance.expovariate(1 / mean)), chance.choice(kinds),
                                      shape == "kernel" and chance.random() < .3)], ns)
    step = {"stages": ns, "time steps": 10 ** chance.uniform(.3, 2.3) * MS,
            "in step with the turns": groups * TURN_NS}[shape]
    parts = [chance.uniform(.1, 1) for _ in kinds]
    return _repeat(lambda: [Phase(round(step * part / sum(parts)), kind)
                            for part, kind in zip(parts, kinds)], ns)


SHAPES = ["stages", "time steps", "in step with the turns", "random", "same IPC", "kernel"]
