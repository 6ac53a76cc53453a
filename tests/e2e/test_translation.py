"""A translated program does what it does alone. If it cannot be counted, it goes on unharmed."""
import os
import shutil
import subprocess

import pytest

from exactly import need_cpu_flags
from translating import translated_fixture  # noqa: F401

FAULTS = """\
SEGV at +0, address 8, rax 7
SEGV at +0, address 8, rax 7
SEGV at +0, address own, rax 7
FPE at +0, address own, rax 7
ILL at +0, address own, rax 7
ILL at +0, address own, rax 7
TRAP at +1, address other, rax 7
"""

COUNTED = {
    "translated_stories longjmp": "50 jumps\n",
    "translated_stories faults": FAULTS,
    "translated_stories-static faults": FAULTS,
    "translated_stories blocked-trap": "1, then 2\n",
    "translated_stories interrupted": "read 1, woken 1, blocked 1\n",
    "translated_stories jit": f"{sum(range(51))}\n" * 4,
    "translated_stories rewrites-itself": "50\n",
    "translated_stories mended": "9\n",
    "translated_stories alignment": "3\n",
    "translated_stories constructor": "1 thread\n",
    "translated_stories long-double": "0xa.aaaaaaaaaaaaaabp-5\n",
    "translated_stories exit-while-starting": "done\n",
    "translated_stories continued": "5 stops, 5 continued\n",
    "translated_stories loose-limit": "mapped\n",
    "translated_stories namesake": "written\n",
    "translated_stories diverging": "1, then 3\n",
    "awkward_lives coroutine": "back\n",
    "awkward_lives fork-among-threads": "status 0\n",
    "awkward_lives vfork": "child\nstatus 0\n",
    "awkward_lives spawn": "child\nstatus 0\n",
    "awkward_lives exec-from-thread": "replaced\n",
    "awkward_lives main-ends-first": "outlived\n",
    "awkward_lives-static cancel": "cancelled\n",
    "awkward_transfers pipes": "whole\n",
    "awkward_signals epoll": "timed out\n",
    "awkward_signals write-barrier": "2000 caught\n",
}

RELEASED = {
    "translated_stories gs": ("42\n", "gs register"),
    "translated_stories steps": ("6 steps\n", "steps through its own instructions"),
    "translated_stories long-write": ("whole\n", "gs register"),
    "translated_stories long-writev": ("whole\n", "gs register"),
    "translated_stories mappings": ("0 mappings\n", "gs register"),
    "translated_stories blocked-continue": ("0, then 1\n", "SIGCONT"),
    "translated_stories patched": ("1, then 2\n", "/proc/PID/mem"),
    "awkward_lives traceme": ("traced\n", "ptrace"),
    "awkward_limits sandbox-kills": ("done\n", "filters its own system calls"),
    "awkward_limits address-space": ("allocated\n", "ulimit -v"),
}


def story(translated, line):
    program, name = line.split()
    return [translated.programs / program, name]


@pytest.mark.parametrize("line", COUNTED)
def test_program_cannot_tell(translated, line):
    assert translated.run(story(translated, line)) == COUNTED[line]
    assert translated.total("EXACT_INSTRUCTIONS") > 0


@pytest.mark.parametrize("name", ["faults", "jit", "alignment", "interrupted"])
def test_program_cannot_tell_that_its_accesses_are_logged(translated, name):
    line = f"translated_stories {name}"
    assert translated.run(story(translated, line), "-l", "detail") == COUNTED[line]
    assert translated.total("EXACT_INSTRUCTIONS") > 0


def test_code_that_moves_is_counted_as_what_it_was(translated):
    translated.run(story(translated, "translated_stories moved"))
    assert translated.total("EXACT_FP_OPS") == 2


def test_lanes_that_a_mask_switches_off_are_counted(translated):
    need_cpu_flags("avx512f")
    assert translated.run(story(translated, "translated_stories masked")) == "4090000000000000 0\n"
    assert translated.total("EXACT_FP_IDLE_OPS") == 1024 * 5
    assert translated.total("EXACT_FP_OPS") == 1024 * 3


def test_stripped_cxx_unwinds_and_reloads_libraries(translated, repo):
    if not shutil.which("c++"):
        pytest.skip("there is no C++ compiler")
    translated.build("c++", "-s", "-pthread", repo / "tests/programs/translated/unwinding.cpp",
                     "-ldl")
    for answer in "12":
        (translated.cwd / "answer.c").write_text(f"int answer(void) {{ return {answer}; }}\n")
        translated.build("cc", "-shared", "-fPIC", "-o", f"{answer}.so", "answer.c")
    assert translated.run(["./a.out", "./1.so", "./2.so"]) == (
        "thrown through 10\ncancelled through 1\n1\n2 at the same address\n")
    assert translated.loss() == ""


@pytest.mark.parametrize("line", RELEASED)
def test_program_goes_on_natively(translated, line):
    output, cause = RELEASED[line]
    assert translated.run(story(translated, line)) == output
    assert cause in translated.loss()


def test_low_limit_on_address_space_is_left_to_the_program(translated):
    script = "ulimit -v 700000; dd if=/dev/zero bs=400M count=0 && echo allocated"
    assert translated.run(["sh", "-c", script]) == "allocated\n"
    assert "ulimit -v" in translated.loss()


def test_leak_sanitizer_still_works(translated, repo, monkeypatch):
    monkeypatch.setenv("ASAN_OPTIONS", "symbolize=0")
    build = ["cc", "-D_GNU_SOURCE", f"-I{repo}", "-pthread", "-fsanitize=address",
             repo / "tests/programs/awkward_bugs.c"]
    if any(subprocess.run(line, cwd=translated.cwd).returncode
           for line in (build, ["./a.out", "none"])):
        pytest.skip("AddressSanitizer does not work here")
    assert translated.run(["sh", "-c", "./a.out leak 2>&1 | grep -c '100 byte.* leaked'"]) == "1\n"
    assert "LeakSanitizer" in translated.loss()


def test_setuid_child_keeps_its_privilege(translated):
    if os.geteuid() != 0 or os.statvfs(translated.cwd).f_flag & os.ST_NOSUID:
        pytest.skip("it takes root, and a file system that allows it, to make a setuid program")
    copy = shutil.copy(shutil.which("id"), translated.cwd / "setuid")
    os.chown(copy, 65533, 65533)
    os.chmod(copy, 0o4755)
    assert translated.run(["sh", "-c", "./setuid -u; exit"]) == "65533\n"
    assert "setuid" in translated.loss()


def test_program_that_hides_its_memory_goes_on_natively(translated):
    if os.geteuid() == 0:  # root may read it anyway
        if not shutil.which("setpriv"):
            pytest.skip("there is no setpriv")
        command = translated.collect.command
        translated.collect.command = lambda *words: ["setpriv", "--bounding-set=-sys_ptrace",
                                                     *command(*words)]
    assert translated.run(story(translated, "awkward_limits no-dumps")) == "done\n"
    assert "from being read" in translated.loss()


@pytest.mark.alone
def test_program_over_its_budget_ends_natively(translated):
    """It is slow only the second time, so that the pass is not refused beforehand."""
    script = 'if [ -e seen ]; then sleep 1.2; fi; : > seen; echo done'
    result = translated.collect("--no-sampling", "--exact", "auto", "--exact-budget", "0.8",
                                "sh", "-c", script)
    assert result.stdout == "done\n" * 2
    assert "had not ended within the budget" in translated.loss()


def test_daemon_lives_on(translated):
    script = "if [ -e seen ]; then (read word < go; echo $word > answer) >&- 2>&- & fi; : > seen"
    for name in ("go", "answer"):
        os.mkfifo(translated.cwd / name)
    translated.collect("--no-sampling", "--exact", "always", "sh", "-c", script)
    assert "outlived" in translated.loss()
    answer = subprocess.run(["sh", "-c", "echo alive > go; cat answer"], cwd=translated.cwd,
                            capture_output=True, text=True, timeout=60)
    assert answer.stdout == "alive\n"


@pytest.mark.parametrize("level", ["single", "detail"])
@pytest.mark.parametrize("weather, count", [("calm", 150), ("storm", 5)])
def test_random_code_gives_the_same_results_and_exact_counts(translated, weather, count, level):
    """A storm has 3,000 signals, which fall anywhere in the inserted code."""
    seed = os.environ.get("CYCLEBOOK_SEED", "1")
    output = translated.run([translated.programs / "translated_random", weather, seed, str(count)],
                            "-l", level)
    assert len(set(output.split())) == 4 * count
    additions = int((translated.cwd / "additions").read_text())
    assert translated.total("EXACT_FP_OPS") == additions > 4 * count
