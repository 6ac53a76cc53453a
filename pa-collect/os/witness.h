/* Whether a signal went to our whole process group, or to us alone. The kernel does not say, so two
 * sleeping processes keep what they are sent. One is in our group. The other is outside it, and
 * shows up a sender that picks processes by name, as killall does. */
#ifndef PA_COLLECT_OS_WITNESS_H
#define PA_COLLECT_OS_WITNESS_H

#include <signal.h>
#include <stdbool.h>

/* Call it with the signals blocked, and before any thread starts. They die if the caller does. */
void witnesses_start(void);
/* For a signal that we have just taken; it takes the witnesses' copy too. False where there are no
 * witnesses, as in a child of the process that started them. */
bool witnesses_saw_group_get(const siginfo_t *signal);
void witnesses_stop(void);

#endif
