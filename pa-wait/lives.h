/* Tells pa-collect of a thread's start and end, so that it need not stop the thread. */
#ifndef PA_WAIT_LIVES_H
#define PA_WAIT_LIVES_H

#include <stdint.h>

struct birth {
    int creator_tid;
    uint64_t time_ns;
};

/* In the creator. */
struct birth lives_prepare(void);
/* In the new thread, before the program's code. Its end is then told without a further call. */
void lives_begin(struct birth birth);

#endif
