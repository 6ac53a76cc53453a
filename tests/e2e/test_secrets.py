"""Secrets of the command line reach neither the run folder nor a report."""
import os
import shutil
import subprocess

import pytest

from collecting import Collector, wait_until
from compared import thread, write
from leaking import everything, markers
from made_up import write_text
from reporting import has_words

pytest_plugins = ["collecting", "reporting"]

SECRET_WORDS = ["env", "A=MARKENV", "sh", "-c", 'B=MARKSCRIPT true; echo "$A"', "--password=MARKA",
                "--token", "MARKB", "-Ddb.secret=MARKC", "db://me:MARKURL@h/?key=MARKQUERY",
                "Authorization: Bearer MARKHEADER", "--size=12"]
PERF = """ Performance counter stats for '{}':

          1,000.00 msec task-clock
     {},000,000      instructions

       1.000000000 seconds time elapsed
"""


def stored(collect):
    return b"".join(collect.contents().values()).decode()


def fnv(pairs):
    digest = 0xcbf29ce484222325
    for byte in "".join(f"{key}\0{value}\0" for key, value in pairs).encode():
        digest = (digest ^ byte) * 0x100000001b3 % 2**64
    return f"{digest:016x}"


def identity(info):
    keys = list(info)
    return [(key, info[key]) for key in keys[keys.index("command"):keys.index("run_id")]]


def test_the_program_gets_its_secrets_and_nothing_else_does(pa_collect, programs, report, tmp_path):
    collect = Collector(pa_collect, programs, tmp_path, passes=())
    result = collect("--before-pass", "C=MARKHOOK true; cat run/.*.running >> claims",
                     "--exact-budget", "0", *SECRET_WORDS)
    assert markers(result.stdout) == {"MARKENV"}
    assert "--size=12" in collect.info()["command"]
    claims = (tmp_path / "claims").read_text()
    assert "--password=HIDDEN" in claims
    assert not markers(result.stderr + stored(collect) + claims + everything(report, "run"))


def test_an_attached_process_keeps_its_secrets(pa_collect, programs, tmp_path):
    collect = Collector(pa_collect, programs, tmp_path, passes=())
    Collector(pa_collect, programs, tmp_path).need_perf()
    script = ": > started; while :; do :; done"
    with subprocess.Popen(["sh", "-c", script, "--key=MARKA"], cwd=tmp_path) as process:
        try:
            wait_until((tmp_path / "started").exists)
            subprocess.run([pa_collect, "-o", "run", "--attach", str(process.pid),
                            "--duration", "0.1"], cwd=tmp_path, check=True)
        finally:
            process.kill()
    assert "--key=HIDDEN" in stored(collect) and not markers(stored(collect))


@pytest.mark.parametrize("launcher", [(), ("--launcher", "env")])
def test_another_hidden_value_is_another_run(collect, launcher):
    words = [*launcher, "--repeat", "2", "--resume", "env"]
    collect("--pass", "1", *words, "N=1", "true")
    for other in "N=2", "N=HIDDEN":
        assert has_words(collect(*words, other, "true", status=125).stderr, "another run", "HIDDEN")
    collect(*words, "N=1", "true")
    assert collect.statuses() == {1: "complete", 2: "complete"}


def test_no_stored_digest_follows_from_the_secret_alone(collect, report, tmp_path):
    def second_pass(value, state):
        shutil.rmtree(collect.folder, ignore_errors=True)
        collect("--repeat", "2", "env", f"N={value}", "true",
                env={**os.environ, "XDG_STATE_HOME": str(tmp_path / state)})
        shutil.copytree(collect.folder, tmp_path / f"{state}{value}")
        return collect.info(2)

    infos = [second_pass(1, "mine"), second_pass(2, "mine"), second_pass(1, "theirs")]
    assert {info["run_id"] for info in infos} == {fnv(identity(infos[0]))}
    assert len({info["hidden_digest"].partition("-")[2] for info in infos}) == 3
    assert (tmp_path / "mine/cyclebook/key").stat().st_mode & 0o077 == 0
    first = "mine1/pass01-rank0.info.csv"
    assert "hidden value" in report.refusal(first, "mine2/pass02-rank0.info.csv")
    assert "cannot be compared" in report.warnings(first, "theirs1/pass02-rank0.info.csv")
    assert "hidden" not in report.warnings("mine1")


def test_a_command_without_secrets_needs_no_key(collect, tmp_path):
    collect("true", "--keyint", "25", env={**os.environ, "XDG_STATE_HOME": str(tmp_path / "state")})
    info = collect.info()
    assert (info["command"], info["run_id"]) == ("true --keyint 25", fnv(identity(info)))
    assert "hidden_digest" not in info and not (tmp_path / "state").exists()


def test_a_folder_that_holds_its_secret_still_resumes(collect, report):
    collect("--repeat", "2", "--pass", "1", "env", "N=MARKA", "true")
    info = {**collect.info(), "command": "env N=MARKA true"}
    info["run_id"] = fnv(identity(info))
    del info["hidden_digest"]
    write_text(collect.folder / "pass01-rank0.info.csv",
               "key,value\n" + "".join(f'{key},"{value}"\n' for key, value in info.items()))
    words = ["--repeat", "2", "--resume", "env"]
    assert not markers(collect(*words, "N=2", "true", status=125).stderr)
    collect(*words, "N=MARKA", "true")
    assert len(report.json("run")["passes"]) == 2


def test_an_older_folder_is_reported_without_its_secrets(report, tmp_path):
    write(tmp_path / "run", [thread(1)], info={
        "command": "env 'A=MARKA MARKB' ./solver --password MARKC",
        "warning.1": "it's late; run: pa-collect --before-pass 'B=MARKD x' env A=MARKA ./solver"})
    text = everything(report, "run")
    assert "env A=HIDDEN ./solver --password HIDDEN" in text and not markers(text)


def test_perfs_heading_is_reported_without_its_secrets(report, tmp_path):
    write_text(tmp_path / "a.txt", PERF.format("env A=MARKA ./p --password MARKB MARKC", 1))
    write_text(tmp_path / "b.txt", PERF.format("env A=MARKD ./p --password MARKB MARKC", 2)
               .replace("instructions", "cycles"))
    text = everything(report, "a.txt", "b.txt")
    assert "env A=HIDDEN ./p" in text and "differ in a hidden value" in text and not markers(text)
