"""Regions on a real PMU driver. marked.c says how many million instructions each one runs."""
import pytest
from test_real_pmu import COUNT, MILLION, passes, succeed

USER_ACCESS = "/proc/sys/kernel/perf_user_access"
EVENT = "INST_RETIRED"
# The markers' own instructions, most of them in finding threads and reading /proc.
MOST_OVERHEAD = 100_000
INCLUSIVE = {("outer", "marked"): 8, ("inner", "marked"): 6, ("team", "marked"): 0,
             ("outer", "brief"): 4, ("team", "brief"): 4,
             ("outer", "lasting"): 13, ("team", "lasting"): 13, ("own", "lasting"): 7}
EXCLUSIVE = {("outer", "marked"): 2, ("inner", "marked"): 6, ("outer", "brief"): 0,
             ("team", "brief"): 4, ("team", "lasting"): 6, ("own", "lasting"): 7,
             ("all", "lasting"): 8}


def measure(guest, options=""):
    reply = succeed(guest, f"{COUNT} -o run -l single -e {EVENT} {options} marked")
    rows = next(rows for rows in passes(reply) if EVENT in rows[0])
    return {(row["region"], row["name"]): row for row in rows}


def assert_loops(rows):
    for column, expected in ((EVENT, INCLUSIVE), (f"exclusive.{EVENT}", EXCLUSIVE)):
        counts = {key: int(rows[key][column]) for key in expected}
        assert {key: count // MILLION for key, count in counts.items()} == expected
        assert all(count % MILLION < MOST_OVERHEAD for count in counts.values()), counts


@pytest.mark.parametrize("options", ["", "--no-ptrace"])
def test_each_region_has_its_own_instructions(a64fx, options):
    assert_loops(measure(a64fx, options))


def test_an_empty_region_counts_few_instructions(a64fx):
    row = measure(a64fx)["empty", "marked"]
    assert row["calls"] == "1000"
    assert 0 < int(row[EVENT]) / 1000 < 2000
    assert row["enabled_ns"] == row["running_ns"]


def test_counters_are_read_in_user_space_where_that_is_allowed(a64fx):
    def cost_of_a_call():
        row = measure(a64fx)["empty", "marked"]
        assert 0 < int(row[EVENT]) / 1000 < 2000
        assert int(row["cpu_ns"]) == pytest.approx(int(row["elapsed_ns"]), rel=0.2)
        return int(row["duration_min_ns"])

    by_system_call = cost_of_a_call()
    assert a64fx.run(f"echo 1 >{USER_ACCESS}", "root").status == 0
    try:
        # The guest's clock counts instructions, the kernel's included, so this is no timing.
        assert cost_of_a_call() < by_system_call / 2
        rows = measure(a64fx)
    finally:
        a64fx.run(f"echo 0 >{USER_ACCESS}", "root")
    assert_loops(rows)
