"""--help, and the man pages and completion that are made from it; hints for mistyped words."""
import contextlib
import os
import re
import select
import shlex
import subprocess

import pytest
from collecting import PATIENCE_S
from installing import installed_fixture, make_fixture, need, run  # noqa: F401

FOR_ITS_OWN_RANKS = {"--as-rank"}
both_programs = pytest.mark.parametrize("program", ["pa-collect", "pa-report"])


def accepted_options(repo, program):
    """Whether each option that getopt is given takes a value."""
    source = "".join(path.read_text() for path in (repo / program).rglob("*.c"))
    found = re.findall(r'\{"([-a-z0-9]+)", (no|required)_argument', source)
    found += [(name, "required" if re.search("has_value|text|list", rule) else "no")
              for name, rule in re.findall(
                  r'\{"([-a-z]+)", ((?:\S+, )?\.(?:has_value|flag|text|list|code)) =', source)]
    assert len(found) > 20
    return {f"--{name}": kind == "required" for name, kind in found
            if f"--{name}" not in FOR_ITS_OWN_RANKS}


def page_text(page):
    need("mandoc")
    assert not run("mandoc", "-Tlint", "-Wwarning", page).stdout
    return re.sub(".\b", "", run("mandoc", "-Tascii", "-Owidth=1000", page).stdout)


def bash_offers(installed, folder, *lines):
    """What each line is completed with. bash makes words of what stands around a =."""
    script = "for file in $PREFIX/share/bash-completion/completions/*; do . $file; done\n"
    for line in lines:
        words = line.replace("=", " = ").split() + [""] * line.endswith(" ")
        script += (f"COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}\n"
                   f"$(complete -p {words[0]} | sed 's/.*-F //'); echo \"${{COMPREPLY[*]}}\"\n")
    result = run("bash", "-uc", script, cwd=folder, PREFIX=str(installed.prefix),
                 PATH=f"{installed.prefix}/bin:{os.environ['PATH']}")
    assert not result.stderr
    return [set(line.split()) for line in result.stdout.splitlines()]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "run1").mkdir()
    (tmp_path / "run1.xlsx").touch()
    return tmp_path


@both_programs
def test_the_man_page_has_all_of_the_help_and_every_option(installed, repo, program):
    page = page_text(installed.prefix / f"share/man/man1/{program}.1")
    shown = run(installed.prefix / "bin" / program, "--help").stdout
    assert f"\nExamples:\n  {program} " in shown
    flowing = " ".join(page.split())
    for line in re.sub("Usage:|Examples:|Exit status:|:$", "", shown, flags=re.M).splitlines():
        assert " ".join(line.split()) in flowing
    listed = re.findall(r"^ +(?:-\w, )?(--[-\w]+)", page[:page.index("EXIT STATUS")], flags=re.M)
    assert set(listed) == set(accepted_options(repo, program))
    version = run(installed.prefix / "bin" / program, "--version").stdout.split()[-1]
    assert f"Cyclebook {version}" in page


def test_each_region_call_has_a_man_page_with_its_declaration(installed):
    header = (installed.prefix / "include/pa_region.h").read_text()
    calls = re.findall(r"^(void (\w+)\(.*\);)$", header, flags=re.M)
    assert calls
    for declaration, name in calls:
        assert declaration in page_text(installed.prefix / f"share/man/man3/{name}.3")


@both_programs
def test_bash_knows_every_option_and_which_take_a_value(installed, repo, program, folder):
    options = accepted_options(repo, program)
    every, *after = bash_offers(installed, folder, f"{program} --",
                                *(f"{program} {name} --vers" for name in options))
    assert every == set(options)
    assert {name: not offers for name, offers in zip(options, after)} == options


def test_bash_completes_values_programs_and_files(installed, folder):
    expected = {
        "pa-collect -l ": {"single", "brief", "standard", "detail"},
        "pa-collect --exact=": {"auto", "always", "never"},
        "pa-collect --bind --exact=a": {"auto", "always"},
        "pa-collect -o ru": {"run1"},
        "pa-collect --repeat ": set(),
        "pa-collect --level=brief -o out pa-rep": {"pa-report"},
        "pa-collect -- ./solver ru": {"run1", "run1.xlsx"},
        "pa-collect ./solver --vers": set(),
        "pa-report --model a64": {"a64fx"},
        "pa-report --format ": {"text", "csv", "json", "folded"},
        "pa-report --per ": {"interval", "hour", "day"},
        "pa-report --table hot": {"hotspots"},
        "pa-report run1 --vers": {"--version"},
        "pa-report --check ru": {"run1", "run1.xlsx"},
    }
    assert dict(zip(expected, bash_offers(installed, folder, *expected))) == expected


def test_zsh_completes_at_a_terminal(installed, folder):
    need("zsh")
    expected = {
        "pa-collect --no-samp": "pa-collect --no-sampling",
        "pa-collect -l det": "pa-collect -l detail",
        "pa-collect --bind --exact=al": "pa-collect --bind --exact=always",
        "pa-collect -o out pa-rep": "pa-collect -o out pa-report",
        "pa-collect -- pa-rep": "pa-collect -- pa-report",
        "pa-collect pa-report --list-mo": "pa-collect pa-report --list-models",
        "pa-report --model a64": "pa-report --model a64fx",
        "pa-report --check run1.x": "pa-report --check run1.xlsx",
    }
    # Return records the line in place of running it.
    (folder / ".zshrc").write_text(f"""path=({installed.prefix}/bin $path)
        fpath=({installed.prefix}/share/zsh/site-functions $fpath)
        autoload compinit; compinit -u -D
        record() {{ [[ $BUFFER != exit ]] || exit; print -r -- $BUFFER >> lines; BUFFER= }}
        zle -N accept-line record""")
    terminal, shell_side = os.openpty()
    os.write(terminal, "".join(f"{line}\t\n" for line in expected).encode() + b"exit\n")
    with subprocess.Popen(["setsid", "--ctty", "--wait", "zsh", "-di"], cwd=folder,
                          stdin=shell_side, stdout=shell_side, stderr=shell_side,
                          env={**os.environ, "ZDOTDIR": str(folder), "TERM": "dumb"}) as shell:
        os.close(shell_side)
        with contextlib.suppress(OSError):
            while select.select([terminal], [], [], PATIENCE_S)[0] and os.read(terminal, 4096):
                pass
        shell.kill()
    os.close(terminal)
    lines = (folder / "lines").read_text().splitlines()
    assert [line.strip() for line in lines] == list(expected.values())


@pytest.mark.parametrize("command, status, hint", [
    ("pa-collect --reprot x.xlsx true", 125, "--report"),
    ("pa-collect --plan --model a64xf", 125, "a64fx"),
    ("pa-report --tresholds x fixtures/stencil", 2, "--thresholds"),
    ("pa-report --format csv --model a64xf fixtures/stencil", 1, "a64fx"),
    ("pa-report --compare --check --margin mflosp=5 fixtures/stencil fixtures/stencil", 2,
     "mflops")])
def test_a_mistyped_word_gets_a_short_hint(installed, repo, command, status, hint):
    program, *words = command.split()
    message = run(installed.prefix / "bin" / program, *words, cwd=repo, status=status).stderr
    assert re.search(f"did you mean '?{hint}'?\\?", message) and len(message) < 250
    assert ("--list-models" in message) == ("--model" in words)
