/* What a linker's name says about a function. */
#ifndef PA_COLLECT_CODE_SYMBOL_NAMES_H
#define PA_COLLECT_CODE_SYMBOL_NAMES_H

#include <stdbool.h>

/* The name as its source has it, for the caller to free. A compiler's suffix, such as ._omp_fn.0,
 * stays. Only in Fortran is a trailing underscore the compiler's. */
char *symbol_readable(const char *name, bool is_fortran);
/* The same for a variable, which loses the number that a compiler gives a static one. */
char *symbol_readable_variable(const char *name);
/* Whether an object with this symbol holds code from gfortran. */
bool symbol_is_of_gfortran(const char *name);

/* Whether the function belongs to an OpenMP runtime or to MPI, or waits for another thread. */
bool symbol_is_waiting(const char *name);
/* Whether code in this object is an OpenMP runtime's own. `name` is NULL where there is none. */
bool symbol_is_of_openmp_library(const char *object_path, const char *name);
/* The same for an MPI library and its transports. */
bool symbol_is_of_mpi_library(const char *object_path, const char *name);
/* The same, or linked into the program. */
bool symbol_is_of_openmp(const char *object_path, const char *name);
bool symbol_starts_threads(const char *object_path, const char *name);

#endif
