"""--check, on thresholds and on regressions."""
import pytest

from compared import BANDS, WORK, thread, write
from made_up import write_pass, write_text
from reporting import has_words

pytest_plugins = ["reporting"]


def check(report, *arguments):
    """The status, and the lines of standard error by their first words."""
    result = report.run("--check", "--format", "csv", *arguments)
    lines = {}
    for line in result.stderr.splitlines():
        kind, _, rest = line.removeprefix("pa-report: ").partition(": ")
        lines.setdefault(kind, []).append(rest)
    assert result.stdout.startswith("run,") == (result.returncode != 2)
    return result.returncode, lines


def limits(tmp_path, rules):
    return write_text(tmp_path / "limits.yaml", f"format: cyclebook-thresholds 1\nrules: {rules}\n")


def test_a_breach_gets_one_line_for_each_rule_and_region(report, tmp_path):
    write(tmp_path / "run", [thread(2, load=1), thread(2, number=1, load=1.5),
                             thread(1, "fine"), thread(1, "fine", number=1)])
    status, lines = check(report, "run")
    assert status == 3
    assert lines["breach"] == [
        "region 'solve': share.cycle.load is 75% on thread 1, above the limit of 25%"]
    status, lines = check(report, "--region", "fine", "run")
    assert status == 0 and "l1_busy" in lines["not checked, for want of a value"][0]


def test_a_users_limit_without_a_value_does_not_pass(report, tmp_path):
    write(tmp_path / "run", [thread(1)])
    rules = limits(tmp_path, "{ipc: {below: 9, when: time > 5, why: x},"
                             " l1_busy: {above: 50, why: x}}")
    status, lines = check(report, "--thresholds", rules, "run")
    assert status == 1 and has_words(lines["cannot check"][0], "l1_busy", "no value")
    assert has_words(lines["not checked"][0], "ipc in 1 of 1 regions", "condition")


def test_by_default_time_may_rise_by_five_percent(report, tmp_path):
    write(tmp_path / "base", [thread(2, load=1.5), thread(1e-5, "tiny"), thread(1, "old")])
    write(tmp_path / "edge", [thread(2.1, load=1.5), thread(3e-5, "tiny")])
    write(tmp_path / "over", [thread(2.12)])
    status, lines = check(report, "--compare", "base", "edge")
    assert status == 0 and "breach" not in lines
    assert lines["not checked"] == ["region 'old' is not in edge",
                                    "time in 1 region of under a millisecond"]
    status, lines = check(report, "--compare", "base", "edge", "over")
    assert status == 3
    line, = lines["regression"]
    assert line.startswith("region 'solve': time rose by 6%, from 2 s in base to 2.12 s in over")
    assert check(report, "--compare", "--region", "tiny", "base", "edge")[0] == 3


def test_margins_replace_the_default_and_have_a_direction(report, tmp_path):
    write(tmp_path / "base", [thread(1)])
    write(tmp_path / "new", [thread(2, instructions=1_020_000_000)])
    assert check(report, "--compare", "--margin", "instructions=2.5%", "--margin", "ipc=+0",
                 "base", "new")[0] == 0
    status, lines = check(report, "--compare", "--margin", "instructions=1", "--margin", "ipc=-10",
                          "base", "new")
    assert status == 3
    assert [line.split(",")[0] for line in lines["regression"]] == [
        "region 'solve': instructions rose by 2%", "region 'solve': ipc fell by 49%"]


@pytest.mark.parametrize("margin, words", [
    ("ipc=5", ["ipc=+5", "ipc=-5"]), ("tme=5", ["did you mean 'time'"]),
    ("time", ["METRIC=PERCENT"]), ("time=+-5", ["METRIC=PERCENT"])])
def test_a_bad_margin_is_a_usage_error(report, tmp_path, margin, words):
    write(tmp_path / "run", [thread(1)])
    assert has_words(report.refusal("--compare", "--check", "--margin", margin, "run", "run",
                                    status=2), *words)


def test_a_margin_needs_its_gate(report):
    assert "--check" in report.refusal("--compare", "--margin", "time=1", "a", "b", status=2)


@pytest.mark.parametrize("rows, options, words", [
    ([thread(1)], {"events": BANDS}, ["instructions has no value in new"]),
    ([thread(1, "renamed")], {}, ["share no"]),
    ([thread(.1)], {"info": {"status": "failed", "exit_status": 139}}, ["new is partial"])])
def test_a_gate_that_cannot_tell_does_not_pass(report, tmp_path, rows, options, words):
    write(tmp_path / "base", [thread(1)])
    write(tmp_path / "new", rows, **options)
    status, lines = check(report, "--compare", "--margin", "instructions=1", "base", "new")
    assert status == 1 and has_words(lines["cannot check"][0], *words)


def test_limits_that_need_a_missing_time_do_not_pass(report, tmp_path):
    write_text(tmp_path / "perf.csv", "".join(
        f"{count},,{event},1000000000,100.00,,\n" for event, count in
        [("instructions", 10**9), ("branches", 10**8), ("branch-misses", 5 * 10**7)]))
    status, lines = check(report, "perf.csv")
    assert status == 1 and "no elapsed time" in lines["cannot check"][0]


def test_what_the_baseline_lacks_is_said_once(report, tmp_path):
    write(tmp_path / "base", [thread(1)])
    for name in "a", "b":
        write(tmp_path / name, [thread(1), thread(1, "added")])
    status, lines = check(report, "--compare", "base", "a", "b")
    assert (status, lines["not checked"]) == (0, ["region 'added' is not in base"])


FAILED = {"status": "failed", "exit_status": 139}
TWO_RANKS = [thread(1, load=0.9), thread(1, process=1)]


def fail_second_pass(folder):
    write_pass(folder, 2, TWO_RANKS, [WORK + BANDS] * 2, FAILED)


def stop_one_rank(folder):
    write_pass(folder, 2, TWO_RANKS[1:], [WORK + BANDS] * 2, {"status": "partial"})


def fail_when_sampled(folder):
    write_pass(folder, 3, TWO_RANKS, [[]] * 3, {
        "kind": "sampling", "exit_status": 1, "skipped": "it failed when it was run again"})


def lose(pattern):
    return lambda folder: [path.unlink() for path in folder.glob(pattern)]


@pytest.mark.parametrize("others", [(), ("--compare", "base")])
@pytest.mark.parametrize("damage, words", [
    (fail_second_pass, "failed in pass 2"), (stop_one_rank, "stopped in pass 2 of rank 1"),
    (fail_when_sampled, "run again"), (lose("pass02-rank1*"), "1 of its 2 ranks"),
    (lose("*rank1*"), "no pass has rank 1")])
def test_not_even_a_breach_stands_in_a_partial_run(report, tmp_path, damage, words, others):
    write(tmp_path / "base", [thread(0.5)])
    write(tmp_path / "run", TWO_RANKS, TWO_RANKS)
    assert check(report, *others, "run")[0] == 3
    damage(tmp_path / "run")
    status, lines = check(report, *others, "run")
    assert status == 1 and has_words(lines["cannot check"][0], "run is partial", words)


def test_a_missing_pass_stops_only_the_gate_that_needs_it(report, tmp_path):
    write(tmp_path / "run", [thread(1)], [thread(1)])
    lose("pass02*")(tmp_path / "run")
    status, lines = check(report, "run")
    assert status == 1 and "1 of its 2 passes" in lines["cannot check"][0]
    assert check(report, "--compare", "run", "run")[0] == 0


def test_a_gate_that_judged_nothing_does_not_pass(report, tmp_path):
    write(tmp_path / "run", [thread(1e-5, instructions=100)], events=WORK)
    status, lines = check(report, "run")
    assert status == 1 and "no limit applies" in lines["cannot check"][0]


@pytest.mark.parametrize("second, words", [
    (thread(0.1, "all"), "0.1 s of CPU time against 1 s"),
    (thread(1, "all", instructions=3 * 10**9), "3 times the instructions")])
def test_a_counting_pass_that_did_other_work_is_not_judged(report, tmp_path, second, words):
    plan = [WORK, ["EFFECTIVE_INST_SPEC", *BANDS]]
    for number, row in enumerate((thread(1, "all"), second), 1):
        write_pass(tmp_path / "run", number, [row], plan)
    assert check(report, "--compare", "run", "run")[0] == 0
    for arguments in ["run"], ["--compare", "--margin", "cycle.load=5", "run", "run"]:
        status, lines = check(report, *arguments)
        assert status == 1 and has_words(lines["cannot check"][0], "pass 2", "other work", words)
