/* The collector takes its signals synchronously, and passes them on to the child that it runs,
 * unless they went to a process group that the child is in. */
#ifndef PA_COLLECT_OS_SIGNALS_H
#define PA_COLLECT_OS_SIGNALS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Call once, before any child or thread starts. */
void signals_take_over(void);
/* As fork(), for a collector that leaves the process group. The parent tells it of the signals that
 * the group gets, and from whom. */
pid_t signals_fork_shielded(void);
/* For a new child, before it calls signals_restore(): gives it a signal that has ended the run. */
void signals_adopt(pid_t child);
/* In a new child: back to the mask and dispositions that pa-collect was started with. */
void signals_restore(void);

/* What the program itself sends, as by `kill 0`, is not meant for us. `knows` tells of a process
 * that is no longer our descendant, or has ended; NULL takes it back. */
void signals_set_family(bool (*knows)(void *context, pid_t pid), void *context);

/* Sleeps until a child has news, a signal comes or the time is up. */
void signals_wait(pid_t child, uint64_t timeout_ns);
/* After Ctrl-Z the collector stops only once the child has, so that the child's handler can run
 * first. Call this while the child is stopped; true if the job was suspended and has continued. */
bool signals_suspend_if_asked(void);

/* The signal that asked the run to end, or 0. */
int signals_interruption(void);
/* For a Ctrl-C that has done its job: what follows is not cut short. */
void signals_forget_ctrl_c(void);
/* True once after SIGURG, which asks how the collection stands. The program does not get it. */
bool signals_take_question(void);
/* When to save what there is, because SIGKILL may follow; FOREVER_NS while nothing says so. */
uint64_t signals_deadline_ns(void);

#endif
