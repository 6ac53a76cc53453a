"""What a rank's collector makes of its launcher's variables, which are mocked here."""
import os
import pathlib
import shlex

import pytest

from collecting import collect_fixture  # noqa: F401

pytest_plugins = ["reporting"]

BATCH = {"SLURM_JOB_ID": "7", "SLURM_PROCID": "0", "SLURM_NTASKS": "4", "SLURM_LOCALID": "0"}
STEP = {**BATCH, "SLURM_STEP_ID": "0", "SLURM_STEP_NUM_TASKS": "3"}
# A launcher of two ranks, one after the other.
MOCK = "sh -c 'for r in 0 1; do PMI_RANK=$r PMI_SIZE=2 \"$@\" || exit; done' mock"


def among(variables):
    return {**os.environ, **variables}


def rank_of_two(rank):
    return among({"PMI_RANK": str(rank), "PMI_SIZE": "2"})


@pytest.mark.parametrize("variables, rank, ranks", [
    ({"OMPI_COMM_WORLD_RANK": "2", "OMPI_COMM_WORLD_SIZE": "5", "PMIX_RANK": "2", **STEP}, 2, 5),
    ({"PMI_RANK": "1", "PMI_SIZE": "6", **STEP}, 1, 6),
    ({**STEP, "SLURM_PROCID": "2"}, 2, 3),
    ({**STEP, "PMIX_RANK": "0"}, 0, 3),
    ({"PMIX_RANK": "3", "PJM_MPI_PROC": "8", "PLE_RANK_ON_NODE": "3"}, 3, 8),
    ({"OMPI_MCA_orte_ess_vpid": "1", "OMPI_MCA_orte_ess_num_procs": "2"}, 1, 2),
    ({"PMIX_RANK": "4"}, 4, 5),
])
def test_rank_and_size(collect, variables, rank, ranks):
    collect("true", env=among(variables))
    assert collect.info(rank=rank)["ranks"] == str(ranks)
    assert collect.rows(rank=rank)[0]["process"] == str(rank)


@pytest.mark.parametrize("variables", [
    BATCH, {**BATCH, "SLURM_STEP_ID": "4294967290"}, {**STEP, "SLURM_STEP_NUM_TASKS": "1"},
    {"PJM_JOBID": "7", "PJM_MPI_PROC": "4"}])
def test_a_serial_run_in_an_allocation_has_all_its_passes(collect, variables):
    collect("--repeat", "2", "true", env=among(variables))
    assert collect.info(2)["ranks"] == "1"


@pytest.mark.parametrize("name", ["mpirun", "/opt/bin/mpiexec.hydra", "srun"])
def test_a_launcher_is_not_measured(collect, name):
    advice = collect(name, "-n", "4", "true", "an argument", status=125).stderr
    words = shlex.split(advice.partition("run: ")[2])
    assert words[:5] == ["pa-collect", "--launcher", f"{name} -n 4", "-o", "run"]
    assert words[-2:] == ["true", "an argument"]


def test_resuming_with_fewer_ranks_names_them(collect):
    collect("true", env=rank_of_two(0))
    assert "its 'ranks' is '2'" in collect("--resume", "true", status=125).stderr


def test_a_launcher_inside_a_script_is_warned_of(collect):
    launcher = collect.cwd / "mpirun"
    launcher.write_bytes(pathlib.Path("/bin/true").read_bytes())
    launcher.chmod(0o755)
    assert "--launcher 'mpirun ...'" in collect("sh", "-c", "./mpirun; true").stderr


def test_several_passes_in_one_srun_are_refused(collect):
    advice = collect("--repeat", "2", "touch", "ran", env=among(STEP), status=125).stderr
    assert "pa-collect --launcher 'srun -n 3'" in advice
    assert "srun -n 3 pa-collect --pass N" in advice
    assert not list(collect.cwd.iterdir())


def test_only_the_first_rank_tells_of_progress(collect):
    assert "will run" in collect("true", env=rank_of_two(0)).stderr
    assert collect("true", env=rank_of_two(1)).stderr == ""


def test_a_missing_rank_is_named_and_resume_runs_every_rank_again(collect, report):
    collect("echo", "ran", env=rank_of_two(0))
    assert "rank 1" in report.warnings("run")
    for rank in (0, 1):
        assert collect("--resume", "echo", "ran", env=rank_of_two(rank)).stdout == "ran\n"
    assert collect("--resume", "echo", "ran", env=rank_of_two(0)).stdout == ""


@pytest.mark.alone
def test_ranks_agree_on_the_exact_pass_though_their_work_differs(collect, programs):
    collect.passes = ("--no-sampling", "--exact-budget", "0.5")
    command = ("sh", "-c", f"echo ran; exec {programs}/team burn:$((PMI_RANK * 400))")
    for number, output in (("1", "ran\n"), ("2", "")):
        for rank in (0, 1):
            assert collect("--pass", number, *command, env=rank_of_two(rank)).stdout == output
    assert collect.info(2, 0)["skipped"] == collect.info(2, 1)["skipped"]


def test_a_skipped_exact_pass_runs_neither_the_program_nor_before_pass(collect):
    collect.passes = ("--no-sampling", "--exact-budget", "0")
    result = collect("--launcher", MOCK, "--before-pass", "echo reset", "echo", "ran")
    assert result.stdout == "ran\n" * 2
    assert result.stderr.count("reset\n") == result.stderr.count("exact pass is skipped") == 1
    assert "--launcher" in collect.info(2, 1)["skipped"]


def test_a_finished_job_is_neither_overwritten_nor_mixed_with_another(collect):
    collect("--launcher", MOCK, "true")
    before = collect.contents()
    assert "never overwritten" in collect("--launcher", MOCK, "true", status=125).stderr
    assert "another run" in collect("--launcher", MOCK, "--resume", "false", status=125).stderr
    assert "nothing is left" in collect("--launcher", MOCK, "--resume", "true").stderr
    assert collect.contents() == before


def test_a_launcher_that_starts_no_rank_is_a_failure(collect):
    assert "no rank saved" in collect("--launcher", "true", "true", status=125).stderr
