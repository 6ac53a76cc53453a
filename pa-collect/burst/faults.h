/* A burst's page faults take kernel time that nobody measures, and which is taken off its time at a
 * guessed cost. But a process's faults are counted exactly. The cost is corrected until the bursts'
 * rates, weighed by the samples, give that count. */
#ifndef PA_COLLECT_BURST_FAULTS_H
#define PA_COLLECT_BURST_FAULTS_H

#include "pa-collect/burst/evidence.h"

struct fault_correction {
    double more_ns[FOLDS + 1]; /* than was taken off for each fault */
    double doubt_ns;
};

/* One for each process, for the caller to free. */
struct fault_correction *faults_correct(const struct evidence *evidence);
/* What that multiplies the rates of code by, if it seemed to fault this often. */
double faults_factor(double more_ns, double faults_per_ns);

#endif
