"""What the report makes of estimates from bursts, and of their error ranges, on made-up counts."""
import openpyxl
import pytest
from pytest import approx

from bursting import G, TRIAD, thread, write_bursts, write_pass
from reporting import has_words

pytest_plugins = ["reporting"]


@pytest.fixture(name="run")
def run_fixture(tmp_path):
    return lambda *rows, name="run", **more: write_bursts(tmp_path / name, *rows, **more)


@pytest.mark.parametrize("model", ["generic", "zen3", "skylake"])
def test_bursts_fill_the_figures_of_the_exact_pass(report, run, model):
    row = report.values("--model", model, run(thread())).row()
    expected = {"instructions": 5e9, "ipc": .25, "mflops": 800, "simd_rate": 60,
                "share.mix.branch": 20, "share.mix.fp": 20, "l1d_miss_rate": 50,
                "mem_throughput": 12.8, "arithmetic_intensity": 1 / 16, "roofline_ratio": 80}
    assert {name: row[name].number for name in expected} == approx(expected)
    assert (row["mflops"].basis, row["mem_throughput"].basis) == ("estimated", "simulated")


def test_the_common_error_stays_in_a_rate_and_cancels_in_a_ratio(report, run):
    row = report.values(run(thread(own={"L1D_MISSES": .03, "MIX_FMA_SIMD": .03}))).row()
    assert row["mflops"].error == approx(800 * .04)
    assert row["l1d_misses"].error == approx(1.5e9 * .05)
    assert row["l1d_miss_rate"].error == approx(50 * .03)
    assert row["mix.fp"].error == approx(1e9 * .05)
    assert row["simd_rate"].error == row["time"].error == 0
    # No error in the count of vector instructions can change that they are all there are.
    assert (row["simd_fp_rate"].number, row["simd_fp_rate"].error) == (100, 0)


def test_a_small_rest_of_the_mix_does_not_take_on_the_errors_of_all_the_parts(report, run):
    own = {f"MIX_{name}": .3 for name in ("LOAD_SIMD", "FMA_SIMD", "STORE_SIMD", "BRANCH")}
    rest = report.values(run(thread(0, {"INSTRUCTIONS": 5050 * 10**6}, own=own))
                         ).row()["share.mix.other"]
    assert rest.number == approx(100 / 101) and 0 < rest.error < 2


def test_errors_of_threads_are_weighted_by_their_counts(report, run):
    folder = run(thread(0, {"FP_OPS": 3 * G}, common=.02), thread(1, {"FP_OPS": G}, common=.1))
    total = report.values(folder).row()["fp_ops"]
    assert (total.number, total.error) == approx((4e9, 3e9 * .02 + 1e9 * .1))


@pytest.mark.parametrize("seconds, total", [(.5, 8e9 * 1.05), (5, None)])
def test_a_total_is_scaled_over_a_short_thread_with_no_estimate(report, run, seconds, total):
    values = report.values(run(thread(), thread(1, dict.fromkeys(TRIAD, ""), seconds)))
    assert "fp_ops" not in values.row(0, 1)
    assert values.numbers().get("fp_ops") == approx(total)


def test_exact_counts_win(report, run):
    folder = run(thread())
    write_pass(folder, 3, "exact", [{"thread": 0, "EXACT_FP_OPS": 7 * G}])
    row = report.values(folder).row()
    assert (row["fp_ops"].number, row["fp_ops"].basis, row["fp_ops"].error) == (7e9, "exact", 0)
    assert row["l2_misses"].number == 1.5e9


def test_estimates_of_a_part_of_the_run_give_no_rate(report, run):
    assert "mflops" not in report.values(run(thread(), info={"parameter.sampled_whole": 0})).row()


def test_a_wide_range_withholds_the_value_and_names_the_command(report, run):
    folder = run(thread(common=.4, own={"L2_MISSES": .6}))
    row = report.values(folder).row()
    assert not {"mflops", "instructions", "l2_miss_rate"} & set(row)
    assert {"simd_rate", "share.mix.fp", "l1d_misses", "l1d_miss_rate"} <= set(row)
    reasons = report.json(folder)["not_available"]
    assert has_words(reasons["mflops"], "too wide", "--resume --exact always -- ./triad")
    assert has_words(reasons["mem_throughput"], "too wide", "-l detail --exact always")
    assert "mem_peak_gbs" in reasons["mem_busy"]


@pytest.mark.parametrize("rows, is_given", [
    ([thread()], False), ([thread(common=.4)], True),
    ([thread(0, dict.fromkeys(TRIAD, ""))], True)])
def test_a_second_run_is_advised_only_if_figures_are_missing(report, run, rows, is_given):
    assert ("run it once more" in report.done("--format", "text", run(*rows)).stderr) == is_given


@pytest.mark.parametrize("own, flag", [(.1, "high"), (.3, "")])
def test_a_breach_must_be_beyond_the_range(report, run, own, flag):
    """6% of the branches miss, against a limit of 5%."""
    folder = run(thread(0, {"BRANCH_MISSES": 6 * G // 100}, own={"BRANCH_MISSES": own},
                        bands={"COMMIT": .8, "BRANCH": .2}))
    assert report.values(folder).row()["branch_miss_rate"].flag == flag


def test_simulated_branch_misses_are_no_breach_if_no_time_goes_to_them(report, run):
    folder = run(thread(0, {"BRANCH_MISSES": G // 5}))
    assert report.values(folder).row()["branch_miss_rate"].flag == ""


@pytest.mark.parametrize("counts, flag", [
    ({}, ""), ({"L1D_MISSES": 3 * G, "L2_MISSES": 3 * G}, "high"),
    ({"SIMD_LOAD_STORES": 0}, "high")])
def test_missing_once_a_line_is_no_breach(report, run, counts, flag):
    """Every second access of 32 bytes starts a line. Of 8 bytes, only every eighth does."""
    row = report.values(run(thread(0, counts))).row()
    assert row["l1d_miss_rate"].flag == row["l2_miss_rate"].flag == flag


def test_a_users_limit_has_no_built_in_excuse(report, run, tmp_path):
    rules = tmp_path / "rules.yaml"
    rules.write_text("format: cyclebook-thresholds 1\nextends: default\n"
                     "rules: {l1d_miss_rate: {above: 20}}\n")
    assert report.values("--thresholds", rules, run(thread())).row()["l1d_miss_rate"].flag == "high"


@pytest.mark.parametrize("own, is_found", [(.02, True), (.28, False)])
def test_a_finding_must_be_beyond_the_range(report, run, tmp_path, own, is_found):
    rules = tmp_path / "rules.yaml"
    rules.write_text("format: cyclebook-thresholds 1\nextends: default\nfindings:\n"
                     "  mine: {title: Mine, when: mflops < 900 and time > 1, stake: time,\n"
                     "         evidence: [mflops], cause: Slow., try: Hurry.}\n")
    found = report.json("--thresholds", rules, run(thread(own={"FP_OPS": own})))["findings"]
    assert ("mine" in {each["id"] for each in found}) == is_found


@pytest.mark.parametrize("after, status, words", [(5.2, 0, "in doubt"), (5.4, 3, "regression")])
def test_a_change_within_the_ranges_passes_the_gate(report, run, after, status, words):
    """Two ranges of 4% make one of 5.8%."""
    runs = run(thread(), name="a"), run(thread(0, {"INSTRUCTIONS": int(after * G)}), name="b")
    result = report.run("--compare", "--check", "--margin", "instructions=1", *runs)
    assert result.returncode == status and words in result.stdout + result.stderr
    assert "within error" in report.done("--compare", "--format", "text", *runs).stdout


def test_each_output_has_the_range(report, run, tmp_path):
    folder = run(thread())
    job = next(row for row in report.json(folder)["rows"] if row["process"] == "all")
    assert job["values"]["mflops"]["error"] == approx(32)
    assert "~800 ±4%" in report.done("--format", "text", folder).stdout
    report.done("-o", "r.html", folder)
    assert "~800 ±4%" in (tmp_path / "r.html").read_text()
    report.done("-o", "r.xlsx", folder)
    sheet = openpyxl.load_workbook(tmp_path / "r.xlsx")["Performance"]
    assert any(cell.value == 800 and '" ±4%"' in cell.number_format
               for row in sheet.iter_rows() for cell in row)


def test_an_error_that_is_no_number_is_refused(report, run):
    message = report.refusal(run({**thread(), "error.BURST_FP_OPS": "wide"}))
    assert "pass02-rank0.counts.csv:2" in message and "wide" in message
