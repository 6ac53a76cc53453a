/* The system calls that can change the program's code or its course, or upset the translator. */
#ifndef PA_COLLECT_TRANSLATE_CALLS_H
#define PA_COLLECT_TRANSLATE_CALLS_H

#include "pa-collect/translate/space.h"

enum verdict {
    VERDICT_PASS,    /* it is made from the cache, unseen */
    VERDICT_WATCH,   /* it is made from the program's own code, and we see its end */
    VERDICT_REFUSE,  /* with ENOSYS, as by an older kernel */
    VERDICT_GIVE_UP, /* the error says why */
};

void calls_list_reviewed(struct shared_tables *tables);
enum verdict calls_review(struct space *space, pid_t tid, const struct system_call *call,
                          struct error *error);
/* After one that was watched. */
void calls_conclude(struct space *space, const struct system_call *call, int64_t result);
/* Whether a process would have other code after it, or more threads, or less room for ours. */
bool calls_need_own_space(const struct space *space, pid_t tid, const struct system_call *call);
/* Whether it makes a process with a copy of the memory. */
bool calls_fork(pid_t tid, const struct system_call *call);
/* For the first stop of a thread that this call made. */
bool calls_share_memory(pid_t tid, const struct system_call *call);

#endif
