/* What bursts keep in one process: a small cache, and one area for whichever thread is in it.
 *
 * Between bursts nobody watches the process, so each burst first checks that its code is still what
 * was translated. */
#ifndef PA_COLLECT_TRANSLATE_GUEST_H
#define PA_COLLECT_TRANSLATE_GUEST_H

#include "pa-collect/threads/threads.h"
#include "pa-collect/translate/space.h"
#include "pa-collect/translate/tally.h"

enum { GUEST_LOG_BYTES = 16 << 20 };

struct guest;

/* For a stopped thread that is in no system call. Returns NULL and sets `obstacle` on failure. */
struct guest *guest_open(struct code_objects *objects, struct blocks *blocks,
                         const struct followed_thread *thread, const char **obstacle);
/* The process keeps its mapping, which nothing uses any more. Accepts NULL. */
void guest_close(struct guest *guest);

/* Forgets what has gone stale. False if the process no longer has our memory, as after an exec. */
bool guest_check(struct guest *guest, const struct followed_thread *thread);
/* Sends a stopped thread to the translation of its next instruction. False if there can be none. */
bool guest_enter(struct guest *guest, pid_t tid, struct destination destination,
                 struct registers *registers);
/* While that thread runs: translates a little that it may need. False if nothing is left. */
bool guest_work_ahead(struct guest *guest, pid_t tid);
/* Some of its code has been replaced. */
void guest_distrust(struct guest *guest);

const struct code_cache *guest_cache(const struct guest *guest);
struct thread_area *guest_area(const struct guest *guest);
/* How many of so many page faults in the latest excursion were probably of our own memory. */
uint64_t guest_claim_faults(struct guest *guest, uint64_t faults);
/* Gives and clears each counter that has moved. Returns the sum of their steps. */
uint64_t guest_take_counts(struct guest *guest, void (*take)(void *context, struct execution_count),
                           void *context);
/* Has the kernel find pages for a log, so that no thread waits for that later. */
void guest_prepare_log(struct guest *guest, uint32_t bytes);
/* A logging thread traps once it has written this much. */
void guest_start_log(struct guest *guest, uint32_t bytes);
const uint64_t *guest_log(const struct guest *guest, size_t *count);

#endif
