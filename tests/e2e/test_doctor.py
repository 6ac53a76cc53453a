"""--doctor, also under a seccomp filter on the test's own child. What it promises must come."""
import os
import re
from pathlib import Path

import pytest

from collecting import Collector, assert_burnt
from exactly import need_exact_pass


@pytest.fixture(name="collect")
def collect_fixture(pa_collect, programs, tmp_path):
    return Collector(pa_collect, programs, tmp_path, passes=("--exact", "never"))


def line(text, label):
    return re.search(rf"^  {re.escape(label)}  *(.*)$", text, re.MULTILINE).group(1)


def remedies(text):
    return text.partition("To get more")[2]


def test_it_quotes_this_machine_and_writes_nothing(collect):
    text = collect("--doctor").stdout
    assert os.uname().release in line(text, "System")
    paranoid = Path("/proc/sys/kernel/perf_event_paranoid")
    if paranoid.exists():
        assert line(text, "perf_event_open").endswith(f"is {paranoid.read_text().strip()}")
    assert not list(collect.cwd.iterdir())


def test_without_ptrace_it_says_that_exact_counts_are_lost(collect, pa_collect):
    need_exact_pass(pa_collect)
    collect.need_no_pmu()
    assert line(collect("--doctor").stdout, "Instructions, FP").startswith("estimated")
    text = collect("--doctor", deny="ptrace").stdout
    for label in ("Instructions, FP", "Cache misses"):
        assert line(text, label) == "none: bursts and the exact pass need ptrace"
    assert "ptrace" in remedies(text)


@pytest.mark.alone
@pytest.mark.parametrize("deny", ["perf", "ptrace", "perf,ptrace"])
def test_a_seccomp_filter(collect, programs, deny):
    text = collect("--doctor", deny=deny).stdout
    assert "seccomp filter" in line(text, "System")
    for call, label, capability in [("perf", "perf_event_open", "PERFMON"),
                                    ("ptrace", "ptrace", "SYS_PTRACE")]:
        is_denied = line(text, label).startswith("no")
        assert is_denied or call not in deny
        assert (capability in remedies(text)) == is_denied

    collect(programs / "openmp", "200", deny=deny, env={**os.environ, "OMP_NUM_THREADS": "2",
                                                        "OMP_WAIT_POLICY": "passive"})
    assert_burnt(collect.rows()[0], 200)
    assert int(collect.rows()[1]["cpu_ns"]) > int(collect.rows()[0]["cpu_ns"])
    sampled = collect.info(2)
    if "skipped" in sampled:
        assert line(text, "Hot spots").startswith("none")
    else:
        assert f"from {sampled['sampling.source']} samples" in line(text, "Hot spots")
