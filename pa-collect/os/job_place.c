#include "pa-collect/os/job_place.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/number.h"

enum { MOST_SIZE_NAMES = 4 };

struct variables {
    const char *launcher;
    const char *rank;
    const char *sizes[MOST_SIZE_NAMES]; /* the first that is set counts */
    const char *local_rank;
    const char *local_size;
};

/* An MPI's own launcher comes first, since it may use srun to reach the nodes. */
static const struct variables mpi_variables[] = {
    {"mpirun",
     "OMPI_COMM_WORLD_RANK",
     {"OMPI_COMM_WORLD_SIZE"},
     "OMPI_COMM_WORLD_LOCAL_RANK",
     "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"mpiexec", "PMI_RANK", {"PMI_SIZE"}, "MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
    {"mpiexec",
     "MV2_COMM_WORLD_RANK",
     {"MV2_COMM_WORLD_SIZE"},
     "MV2_COMM_WORLD_LOCAL_RANK",
     "MV2_COMM_WORLD_LOCAL_SIZE"},
    {"mpiexec",
     "PMIX_RANK",
     {"OMPI_MCA_orte_ess_num_procs", "SLURM_STEP_NUM_TASKS", "PJM_MPI_PROC"},
     "PLE_RANK_ON_NODE",
     "PJM_PROC_BY_NODE"},
    {"mpiexec",
     "OMPI_MCA_orte_ess_vpid",
     {"OMPI_MCA_orte_ess_num_procs", "PJM_MPI_PROC"},
     "OMPI_PLE_RANK_ON_NODE",
     "PJM_PROC_BY_NODE"},
};

static const struct variables slurm_variables = {
    "srun", "SLURM_PROCID", {"SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"}, "SLURM_LOCALID", NULL};

static bool read_variable(const char *name, uint32_t *number, struct error *error)
{
    const char *text = name ? getenv(name) : NULL;
    uint64_t value;
    if (!text)
        return true;
    if (!parse_unsigned(text, &value) || value > INT32_MAX)
        return FAIL(error, "%s is '%s', which is not a whole number; correct or unset it", name,
                    text);
    *number = (uint32_t)value;
    return true;
}

static bool read_variables(const struct variables *names, struct job_place *place,
                           struct error *error)
{
    const char *size = NULL;
    for (size_t i = MOST_SIZE_NAMES; i-- > 0;)
        if (names->sizes[i] && getenv(names->sizes[i]))
            size = names->sizes[i];
    *place = (struct job_place){.launcher = names->launcher,
                                .knows_node = getenv(names->local_rank) != NULL};
    if (!read_variable(names->rank, &place->rank, error) ||
        !read_variable(size, &place->ranks, error) ||
        !read_variable(names->local_rank, &place->local_rank, error) ||
        !read_variable(names->local_size, &place->local_ranks, error))
        return false;
    if (place->rank >= place->ranks) /* that size was an outer launcher's */
        place->ranks = 0;
    return true;
}

/* A batch script has a task's variables too, but no step; salloc's shell has a reserved one. */
static bool is_slurm_task(void)
{
    const char *task = getenv(slurm_variables.rank);
    const char *step = getenv("SLURM_STEP_ID");
    uint64_t number;
    return task && (strcmp(task, "0") != 0 ||
                    (step && parse_unsigned(step, &number) && number <= INT32_MAX));
}

/* As in `srun --pty bash`. What another launcher starts from there has pipes. */
static bool is_in_interactive_shell(void)
{
    return getenv("SLURM_PTY_PORT") && (isatty(STDIN_FILENO) || isatty(STDERR_FILENO));
}

/* Slurm lists each node's tasks, as in "4(x2),3", the fullest node first by default. */
static void add_slurm_node(struct job_place *place, uint32_t local_rank)
{
    const char *tasks = getenv("SLURM_STEP_TASKS_PER_NODE");
    place->launcher = slurm_variables.launcher;
    place->local_rank = local_rank;
    place->knows_node = getenv(slurm_variables.local_rank) != NULL;
    place->local_ranks = tasks ? (uint32_t)strtoul(tasks, NULL, 10) : 0;
}

bool job_place_find(struct job_place *place, struct error *error)
{
    *place = (struct job_place){.ranks = 1};
    if (is_in_interactive_shell())
        return true;
    if (is_slurm_task()) {
        if (!read_variables(&slurm_variables, place, error))
            return false;
        add_slurm_node(place, place->local_rank);
        place->is_rank = job_place_has_peers(place);
    }
    const struct job_place task = *place;
    for (size_t i = 0; i < COUNT_OF(mpi_variables); i++) {
        if (!getenv(mpi_variables[i].rank))
            continue;
        if (!read_variables(&mpi_variables[i], place, error))
            return false;
        if (task.launcher && !getenv(mpi_variables[i].local_rank))
            add_slurm_node(place, task.local_rank);
        place->is_rank = true;
        break;
    }
    return true;
}

bool job_place_has_peers(const struct job_place *place)
{
    return place->ranks != 1;
}
