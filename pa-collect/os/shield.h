/* When one rank dies, a launcher may send SIGKILL to the others' process groups. So a rank's
 * collector works from outside its group, and leaves a stand-in there whose death tells it. */
#ifndef PA_COLLECT_OS_SHIELD_H
#define PA_COLLECT_OS_SHIELD_H

#include <stdbool.h>

/* Forks, after signals_take_over(). True in the stand-in, once the collector has ended with that
 * status; false in the collector. */
bool shield_stand_in(int *exit_status);
/* In a new child of the collector: back into the group that the launcher knows. */
void shield_rejoin_group(void);
/* After the program died of a signal: if the launcher sent it, this waits for our own copy. */
void shield_await_news(int fatal_signal);

#endif
