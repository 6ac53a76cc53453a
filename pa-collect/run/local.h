/* The back end that runs the program here. A rank's is the same, but for what its peers need. */
#ifndef PA_COLLECT_RUN_LOCAL_H
#define PA_COLLECT_RUN_LOCAL_H

#include "pa-collect/run/back_end.h"

bool local_check_folder(struct collection *run);
bool local_look_up(struct collection *run, uint32_t pass, struct stored_pass *stored);
void local_judge(struct collection *run, struct turn *turn);
bool local_skip(struct collection *run, struct turn *turn);

/* What a rank does beside. Starts as {0}. */
struct peer_duties {
    bool leaves_out_symbols; /* that rank 0 stores */
    bool shows_failure;      /* even in a pass that the run can do without */
};

bool local_execute_as(struct collection *run, struct turn *turn, struct peer_duties duties);

#endif
