"""The band rule on each CPU's recorded evidence, held to the kernels' own labels."""
import importlib
import subprocess
import sys
from pathlib import Path

import pytest

from exactly import need_exact_pass

sys.path.append(str(Path(__file__).resolve().parents[2] / "bench"))
replay = importlib.import_module("replay")
sys.path.pop()


@pytest.fixture(name="recording", scope="module", params=sorted(replay.FIXTURES.glob("*.txt.xz")),
                ids=lambda path: path.name)
def recording_fixture(request, pa_collect):
    need_exact_pass(pa_collect)
    return request.param, replay.replay(replay.evidence_in(request.param))


def test_the_top_band_is_the_expected_one(recording):
    right, count = replay.right_binaries(recording[1])
    assert right >= 0.95 * count


def test_predicted_branches_and_calls_are_no_misses(recording):
    assert [result for result in recording[1]
            if result.expected == "commit" and result.percents["branch"] > 10] == []


def test_one_binary_gives_the_same_bands(recording):
    spreads = replay.spreads(recording[1])
    assert ("rotating_calls", "gcc-scalar") in spreads
    assert {binary: points for binary, points in spreads.items() if points > 10} == {}


def test_no_band_moves_unnoticed(recording):
    path, results = recording
    moved = {result.kernel for result, points in zip(results, replay.moves(path, results))
             if points > 3}
    assert not moved, "if the rule is now better, run bench/replay.py --accept"


def test_a_run_records_its_evidence_and_keeps_an_older_file(pa_collect, tmp_path, monkeypatch):
    need_exact_pass(pa_collect)
    evidence = tmp_path / "evidence"
    monkeypatch.setenv("CYCLEBOOK_BAND_EVIDENCE", str(evidence))

    def collect(name):
        return subprocess.run([pa_collect, "-o", tmp_path / name, "awk",
                               "BEGIN { for (i = 0; i < 3e6; i++) sum += i }"],
                              check=True, capture_output=True, text=True).stderr

    collect("first")
    recorded = evidence.read_text()
    result, = replay.replay("# awk any commit\n" + recorded)
    assert result.percents["other"] < 100
    assert "File exists" in collect("second")
    assert evidence.read_text() == recorded
