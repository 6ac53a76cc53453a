"""The manual agrees with the programs: its examples, options, links and numbers of passes."""
import os
import re
import subprocess

import pytest

from made_up import write_text

PAGES = ["report", "inputs", "models", "thresholds", "findings", "templates", "views", "likwid",
         "sparc64", "sharing"]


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
        assert result.returncode == 0 and "warning" not in result.stderr, (command, result.stderr)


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
    for page in [repo / "README.md", repo / "fixtures/README.md", *pages]:
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = (page.parent / path if path else page).resolve()
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))
            if path:
                reached.add(target)
    assert broken == []
    assert [page.name for page in pages if page.resolve() not in reached] == []


@pytest.mark.parametrize("page", ["planning", "power"])
def test_the_tables_of_passes(repo, pa_collect, page):
    def planned(model, level):
        plan = subprocess.check_output(
            [pa_collect, "--plan", "--rerun", "--model", model, "-l", level], text=True)
        return re.search(r"Level: \w+, (\d+)", plan)[1]
    rows = re.findall(r"^\| `([\w-]+)`[^|]*" + r"\| (\d+)[^|]*" * 4 + r"\|$",
                      (repo / f"docs/{page}.md").read_text(), re.M)
    assert len(rows) >= 3
    assert rows == [(model, *(planned(model, level)
                              for level in ("single", "brief", "standard", "detail")))
                    for model, *_ in rows]


def test_the_table_of_groups_that_take_turns(repo, pa_collect):
    rows = re.findall(r"^\| ([^|]*`) \| (\d+) \| (\d+) \| (\d+) \|$",
                      (repo / "docs/planning.md").read_text(), re.M)
    assert len(rows) >= 10
    for models, *counts in rows:
        model = models.split("`")[1]
        for level, count in zip(("brief", "standard", "detail"), counts):
            said = subprocess.run([pa_collect, "--plan", "--one-run", "--model", model,
                                   "-l", level], text=True, capture_output=True)
            assert re.search(rf"Level: \w+, {count} ", said.stdout), model
