/* Records from perf events that the program's threads inherit, read in order of time.
 *
 * The kernel gives an inherited event a ring only if it is tied to one CPU. So a feed has a ring
 * for each CPU, and each of its events is opened once for each. Where that makes threads too dear
 * to create, it has a ring for each of the threads that are named instead. */
#ifndef PA_COLLECT_PERF_STREAM_H
#define PA_COLLECT_PERF_STREAM_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "pa-collect/os/proc_task.h"
#include "pa-collect/perf/record_queue.h"

struct perf_stream;
struct perf_feed;

/* For the processes' threads, and all that they start. `collectors` share the node's memory; 0
 * stands for as many as their CPUs leave room for. The list's ids must outlive the stream. */
struct perf_stream *perf_stream_new(const struct id_list *processes, uint32_t collectors);
/* Closes its feeds too. Accepts NULL. */
void perf_stream_free(struct perf_stream *stream);
/* Hands on what happened up to a moment that is past. */
void perf_stream_drain(struct perf_stream *stream, uint64_t until_ns);
/* For a CPU that a thread was seen on. True if it had no rings, so that records were lost. */
bool perf_stream_cover(struct perf_stream *stream, uint32_t cpu);
/* The CPU time that inheriting its events adds to the creation of a thread, found by trial. */
uint64_t perf_stream_creation_cost_ns(const struct perf_stream *stream);
/* Takes its events from every thread. From then on, only those that are added have them. The feed
 * `paused` gives no records meanwhile, not even those that wait. */
void perf_stream_stop_inheriting(struct perf_stream *stream, struct perf_feed *paused);
/* For these threads, and all that they start. If it fails, stop inheriting again. */
bool perf_stream_inherit_again(struct perf_stream *stream, const struct id_list *threads);
bool perf_stream_is_inherited(const struct perf_stream *stream);
/* False, with errno, on failure. */
bool perf_stream_add_thread(struct perf_stream *stream, pid_t tid);
void perf_stream_drop_thread(struct perf_stream *stream, pid_t tid);

/* Its rings are at most `ring_bytes` each. Returns NULL and sets errno on failure. */
struct perf_feed *perf_feed_open(struct perf_stream *stream, struct perf_event_attr event,
                                 size_t ring_bytes, record_reader *reader, void *context);
/* A second event into the same rings, number 1. False, with errno, on failure. */
bool perf_feed_add_event(struct perf_feed *feed, struct perf_event_attr event);
/* Takes the second event away from every thread. */
void perf_feed_drop_event(struct perf_feed *feed);
void perf_feed_switch(struct perf_feed *feed, size_t event, bool on);
/* Whether the first event's wake-ups raise SIGCHLD, which ends signals_wait(). */
void perf_feed_signal(const struct perf_feed *feed, bool on);
/* From now on it is no failure if a thread cannot have this feed. */
void perf_feed_make_optional(struct perf_feed *feed);
/* What a feed's rings would get on the program's own CPUs, unless locked memory is short. */
size_t perf_stream_ring_room(const struct perf_stream *stream, size_t wanted);
/* Whether one more feed with such rings leaves other collectors the locked memory that they need.
 */
bool perf_stream_can_spare(const struct perf_stream *stream, size_t ring_bytes);
/* The least room in a ring on the program's own CPUs. */
size_t perf_feed_ring_bytes(const struct perf_feed *feed);
/* Records that found their ring full. */
uint64_t perf_feed_lost(const struct perf_feed *feed);
/* The errno of a feed's failure in words, with the remedy. */
const char *perf_feed_explain(int cause);

#endif
