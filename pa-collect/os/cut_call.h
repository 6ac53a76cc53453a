/* A system call that a stop by ptrace has cut short. Many programs take it for granted that a
 * write to a pipe, or a read of /dev/zero, does all that was asked unless a handler runs. */
#ifndef PA_COLLECT_OS_CUT_CALL_H
#define PA_COLLECT_OS_CUT_CALL_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Elsewhere the kernel has forgotten the call's arguments by the time that the thread stops. */
bool cut_call_can_be_mended(void);

/* Sets a call that the stop made fail with EINTR to start again, unless a handler runs first. */
void cut_call_restart(pid_t tid);

struct cut_call;

/* If the stopped thread's call moved only part of its data, sets the thread up to move more once it
 * goes on. Else returns NULL. */
struct cut_call *cut_call_continue(pid_t tid);
/* The thread has stopped at the end of that call. True if it is set up for yet another. */
bool cut_call_advance(struct cut_call *call, pid_t tid);

struct cut_call_part {
    long number;
    uint64_t arguments[6]; /* the third is the length, unless it is the last part */
    uint64_t moved;        /* before it */
};

/* The calls that move the rest, if each does all that it is asked. The caller frees them. */
struct cut_call_part *cut_call_list_rest(const struct cut_call *call, pid_t tid, size_t *count);
/* Makes the stopped thread's first call return all that was moved, and frees `call`. */
void cut_call_finish(struct cut_call *call, pid_t tid);

#endif
