"""Machines for pa-collect-simulated: see tests/simulated/simulated.h."""
import os
import platform
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pytest

from collecting import Collector

PMUS = "sys/bus/event_source/devices"
INTEL = "vendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: {}\nmodel name\t: Simulated\n"
AMD = "vendor_id\t: AuthenticAMD\ncpu family\t: {}\nmodel\t\t: {}\nmodel name\t: Simulated\n"
ARM = "CPU implementer\t: {:#x}\nCPU architecture: 8\nCPU part\t: {:#x}\n"


@dataclass(frozen=True)
class Cpu:
    cpuinfo: str
    kind: str
    small_kind: str = ""


CPUS = {
    "skylake-sp": Cpu(INTEL.format(85) + "stepping\t: 4\n", "skylake 4"),
    "icelake-sp": Cpu(INTEL.format(106), "icelake 8"),
    "sapphire-rapids": Cpu(INTEL.format(143), "golden-cove 8"),
    "alder-lake": Cpu(INTEL.format(151), "golden-cove 8", "gracemont 6"),
    "zen2": Cpu(AMD.format(23, 49), "zen 6"),
    "zen4": Cpu(AMD.format(25, 17), "zen 6"),
    "haswell": Cpu(INTEL.format(63), "haswell 4"),
}


def planned_passes(text: str) -> list[list[str]]:
    """The cores' events of each pass that --plan prints."""
    return [line.split() for line in re.findall(r"(?m)^pass \d+: ([^;\n]*)", text)]


class Machine(Collector):
    """With SMT, without the watchdog, and as an ordinary user, until `put` says otherwise."""

    def __init__(self, programs: Path, cwd: Path, cpu: Cpu) -> None:
        super().__init__(programs / "pa-collect-simulated", programs, cwd)
        self.root = cwd / "root"
        self.cpus = sorted(os.sched_getaffinity(0))
        self.put("proc/cpuinfo", "processor\t: 0\n" + cpu.cpuinfo)
        self.put("proc/sys/kernel/nmi_watchdog", 0)
        self.put("proc/sys/kernel/perf_event_paranoid", 2)
        self.put("sys/devices/system/cpu/smt/active", 1)
        if not cpu.small_kind:
            self.add_pmu("cpu", type=4, kind=cpu.kind)
        elif len(self.cpus) < 2:
            pytest.skip("a simulated hybrid CPU needs two real ones")
        else:
            self.add_pmu("cpu_core", type=4, kind=cpu.kind, cpus=self.cpus[0])
            self.add_pmu("cpu_atom", type=10, kind=cpu.small_kind, cpus=self.cpus[1])

    def put(self, path: str, value: object) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(f"{value}\n")

    def add_pmu(self, name: str, **files: object) -> None:
        for file, value in files.items():
            self.put(f"{PMUS}/{name}/{file}", value)

    def on_known_cpus(self) -> None:
        """For subprocess's preexec_fn: any further CPU would be of neither type."""
        os.sched_setaffinity(0, self.cpus[:2])

    def plan(self, *words: str) -> tuple[str, list[list[str]]]:
        text = self("--plan", *words).stdout
        return text, planned_passes(text)


@pytest.fixture(name="simulate")
def simulate_fixture(programs: Path, tmp_path: Path,
                     monkeypatch: pytest.MonkeyPatch) -> Callable[[str | Cpu], Machine]:
    if platform.machine() != "x86_64":
        pytest.skip("the simulated PMUs are those of x86")

    def make(cpu: str | Cpu) -> Machine:
        monkeypatch.setenv("SIMULATED_ROOT", str(tmp_path / "root"))
        return Machine(programs, tmp_path, CPUS[cpu] if isinstance(cpu, str) else cpu)
    return make


@pytest.fixture(name="perf_is_allowed", scope="module", autouse=True)
def perf_is_allowed_fixture(pa_collect: Path, programs: Path,
                            tmp_path_factory: pytest.TempPathFactory) -> None:
    Collector(pa_collect, programs, tmp_path_factory.mktemp("perf")).need_perf()
