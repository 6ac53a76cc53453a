/* Where a count comes from, and how far it can be trusted. */
#ifndef CORE_COUNTS_BASIS_H
#define CORE_COUNTS_BASIS_H

/* Strongest first. */
enum basis { BASIS_EXACT, BASIS_MEASURED, BASIS_SCALED, BASIS_ESTIMATED, BASIS_SIMULATED };
extern const char *const basis_names[];

/* In the order in which they run. */
enum pass_kind { PASS_COUNTING, PASS_SAMPLING, PASS_EXACT };
extern const char *const pass_kind_names[];

enum wait_kind { WAIT_IN_MPI, WAIT_AT_BARRIER, WAIT_FOR_LOCK, WAIT_KIND_COUNT };
extern const char *const wait_kind_names[];

#endif
