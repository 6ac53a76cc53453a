/* Stopping a thread for a moment with ptrace, so that it cannot tell. Between stops it is not
 * traced: it may use ptrace itself, run a setuid program, and take signals at full speed. */
#ifndef PA_COLLECT_OS_BRIEF_STOP_H
#define PA_COLLECT_OS_BRIEF_STOP_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum stop_state {
    STOP_AWAITED,
    STOP_REACHED, /* its registers can be read; brief_stop_release() must follow */
    STOP_OVER,
};

struct brief_stop {
    pid_t pid;
    pid_t tid;
    bool is_our_child;    /* so its end is for others to take */
    int status;           /* of its latest stop, as waitid() gives it */
    int signal;           /* one that it was about to get */
    struct cut_call *cut; /* while it finishes the call that the stop cut short */
    bool is_in_call;
    bool is_hurried;
};

/* Whether the thread could be stopped, as far as can be told without trying. */
bool brief_stop_is_permitted(pid_t tid);
/* `stop` has its first three fields set. False, with errno, if the thread cannot be traced. Its
 * stop raises SIGCHLD. */
bool brief_stop_request(struct brief_stop *stop);
enum stop_state brief_stop_poll(struct brief_stop *stop);
/* Polls until there is an answer, or the clock reaches the deadline. It takes in any SIGCHLD. */
enum stop_state brief_stop_await(struct brief_stop *stop, uint64_t deadline_ns);
/* Whether it has stopped only because we asked: for no signal, and not with its job. */
bool brief_stop_is_plain(const struct brief_stop *stop);
/* Unless the answer is STOP_OVER, go on polling. */
enum stop_state brief_stop_release(struct brief_stop *stop);
/* Gives up finishing a call, which may block for ever. Go on polling. */
void brief_stop_hurry(struct brief_stop *stop);

#endif
