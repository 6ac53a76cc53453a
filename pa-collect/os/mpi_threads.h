/* Tells an MPI library's own threads by the function that they were started in, with nothing
 * loaded into the program. */
#ifndef PA_COLLECT_OS_MPI_THREADS_H
#define PA_COLLECT_OS_MPI_THREADS_H

#include <stdbool.h>
#include <sys/types.h>

/* Looking costs time at each thread's end, so only a rank's collector turns it on. */
void mpi_threads_watch(void);
/* For a thread that has run, and still exists. */
bool mpi_threads_include(pid_t pid, pid_t tid);

#endif
