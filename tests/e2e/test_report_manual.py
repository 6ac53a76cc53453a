"""The manual agrees with the programs: its examples, options, links and numbers of passes."""
import os
import re
import subprocess

import pytest

from made_up import write_text

PAGES = ["report", "inputs", "models", "customising", "tuning", "cpus", "safety"]


@pytest.mark.parametrize("page", PAGES)
def test_every_example_runs(repo, pa_report, tmp_path, page):
    text = (repo / f"docs/{page}.md").read_text()
    (tmp_path / "fixtures").symlink_to(repo / "fixtures")
    for content, name in re.findall(r"```yaml\n(# (\S+)\n.*?)```", text, re.S):
        write_text(tmp_path / name, content)
    commands = re.findall(r"^    (.*pa-report .*)", text, re.M)
    assert commands
    for command in commands:
        result = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=tmp_path, text=True,
                                capture_output=True,
                                env={**os.environ, "PATH": f"{pa_report.parent}:{os.defpath}"})
        assert result.returncode == 0, (command, result.stderr)
        # Those samples lack events or a CPU's name on purpose, and are warned of.
        assert "fixtures/imported/" in command or "warning" not in result.stderr, result.stderr


def test_the_tutorial_can_be_followed(repo, pa_report, tmp_path):
    text = (repo / "docs/tutorial.md").read_text()
    (tmp_path / "examples").symlink_to(repo / "examples")
    (tmp_path / "build").symlink_to(pa_report.parents[1])
    commands = re.findall(r"^    ((?:export|cc|pa-collect|pa-report) .*)", text, re.M)
    result = subprocess.run(["bash", "-ec", "\n".join(commands)], cwd=tmp_path, text=True,
                            capture_output=True, env={**os.environ, "OMP_WAIT_POLICY": "passive"})
    assert result.returncode == 0, result.stderr
    assert {"slow.xlsx", "slow.html", "slow-vs-fixed.xlsx"} <= set(os.listdir(tmp_path))
    quoted = "".join(re.findall(r"```c\n(.*?)```", text, re.S)).splitlines()
    source = (repo / "examples/matrix.c").read_text()
    assert quoted and [line for line in quoted if line.strip() not in source] == []


def test_the_manual_names_every_option(repo, pa_report):
    options = set(re.findall(r"--[a-z-]+", subprocess.check_output([pa_report, "-h"], text=True)))
    text = (repo / "docs/report.md").read_text()
    assert {option for option in options if f"`{option}" not in text} <= {"--help", "--version"}


def anchors(page):
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", page.read_text(), re.M)}


def test_every_link_leads_somewhere_and_every_page_has_one(repo):
    pages = sorted(repo.glob("docs/*.md"))
    reached, broken = set(), []
    for page in [repo / "README.md", repo / "CHANGELOG.md", repo / "fixtures/README.md", *pages]:
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = (page.parent / path if path else page).resolve()
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))
            if path:
                reached.add(target)
    assert broken == []
    assert [page.name for page in pages if page.resolve() not in reached] == []


def test_every_page_that_the_code_names_is_there(repo):
    named = {(path.name, page)
             for folder in ("core", "pa-collect", "pa-region", "pa-report", "pa-wait", "bench",
                            "models", "thresholds", "templates", "install")
             for path in (repo / folder).rglob("*") if path.is_file() and path.suffix != ".pyc"
             for page in re.findall(r"docs/[\w-]+\.md", path.read_text(errors="replace"))}
    assert len(named) > 50
    assert [(name, page) for name, page in named if not (repo / page).exists()] == []


def planned(pa_collect, mode, model, level):
    plan = subprocess.check_output(
        [pa_collect, "--plan", mode, "--model", model, "-l", level], text=True)
    return int(re.search(r"Level: \w+, (\d+) ", plan)[1])


# At the levels brief, standard and detail: the groups that take turns, and the passes of --rerun.
PLANS = {
    "a64fx": ((5, 12, 19), (5, 11, 17)),
    "monaka": ((5, 12, 17), ()),
    "neoverse-n1": ((2, 4, 4), ()),
    "neoverse-v2": ((3, 5, 6), (3, 5, 5)),
    "thunderx2": ((2, 3, 4), ()),
    "skylake": ((5, 13, 15), (5, 11, 13)),
    "skylake-sp": ((6, 13, 16), (6, 11, 14)),
    "icelake": ((3, 7, 10), (3, 6, 8)),
    "icelake-sp": ((3, 7, 10), (3, 7, 9)),
    "sapphire-rapids": ((3, 6, 8), (3, 5, 7)),
    "granite-rapids": ((3, 6, 8), (3, 5, 7)),
    "alder-lake": ((2, 5, 7), (2, 5, 5)),
    "meteor-lake": ((2, 5, 7), (2, 5, 6)),
    "zen2": ((3, 6, 8), (3, 6, 6)),
    "zen3": ((2, 6, 7), (2, 6, 6)),
    "zen4": ((4, 8, 11), (4, 8, 10)),
    "zen5": ((4, 8, 13), (4, 8, 12)),
    "power8": ((10, 18, 22), (10, 15, 19)),
    "power9": ((6, 12, 16), (6, 9, 15)),
    "power10": ((5, 11, 15), (5, 8, 15)),
    "generic": ((3, 5, 6), ()),
}


@pytest.mark.parametrize("model", PLANS)
def test_the_numbers_of_groups_and_passes(pa_collect, model):
    groups, passes = PLANS[model]
    for level, count in zip(("brief", "standard", "detail"), groups):
        assert planned(pa_collect, "--one-run", model, level) == count, level
    if passes:
        for level, count in zip(("single", "brief", "standard", "detail"), (1, *passes)):
            assert planned(pa_collect, "--rerun", model, level) == count, level


def test_the_table_of_groups_and_passes(repo):
    rows = re.findall(r"^\| `([\w-]+)` " + r"\| (\d+) " * 6 + r"\|$",
                      (repo / "docs/counters.md").read_text(), re.M)
    assert len(rows) >= 5
    for model, *counts in rows:
        assert tuple(map(int, counts)) == sum(PLANS[model], ()), model
