"""The CI recipe of docs/compare.md, on a program that keeps a checkpoint."""
import re
import subprocess

import pytest

from reporting import has_words

pytest_plugins = ["exactly", "reporting"]

STEPS = 1_000_000


@pytest.fixture
def recipe(exact, report, repo, programs, pa_collect, tmp_path):
    """Collects with the manual's options, once for each number of steps, and runs its gate."""
    manual = (repo / "docs/compare.md").read_text()
    collecting = re.search(r"pa-collect -o baseline (.*) \./solver", manual)[1].split()
    checking = re.search(r"pa-report (.*) baseline change", manual)[1].split()

    def run(file, steps, *options):
        for folder, count in zip(("baseline", "change"), steps):
            (tmp_path / file).unlink(missing_ok=True)
            subprocess.run([pa_collect, "-o", folder, *collecting, *options,
                            programs / "checkpoint", file, str(count)], cwd=tmp_path, check=True)
        return report.run(*checking, "baseline", "change")
    return run


@pytest.mark.parametrize("file, options, factor, status", [
    ("done", ("--before-pass", "rm -f done"), 3, 3),
    ("out.XXXXXX", ("--no-sampling",), 1, 0)])
def test_repeatable_work_is_judged(recipe, report, file, options, factor, status):
    result = recipe(file, (STEPS, factor * STEPS), *options)
    assert result.returncode == status, result.stderr
    operations = report.values("change").row()["fp_ops"]
    assert (operations.number, operations.basis) == (2 * (1 + factor) * STEPS, "exact")


# The collector does not look into a hidden folder, so there only CPU time can tell.
@pytest.mark.alone
@pytest.mark.parametrize("file, steps, options", [
    ("done", STEPS, ("--no-sampling",)), (".state/done", 100 * STEPS, ())])
def test_skipped_work_is_neither_exact_nor_judged(recipe, report, tmp_path, file, steps, options):
    (tmp_path / ".state").mkdir()
    result = recipe(file, (steps, 3 * steps), *options)
    assert result.returncode == 1 and has_words(result.stderr, "cannot check", "other work")
    for folder in "baseline", "change":
        assert report.values(folder).row()["fp_ops"].basis == "estimated"
