/* Which object each process has at each address, kept up to date as the program runs. */
#ifndef PA_COLLECT_SAMPLE_MAPS_H
#define PA_COLLECT_SAMPLE_MAPS_H

#include <stdbool.h>
#include <sys/types.h>

#include "pa-collect/code/object.h"
#include "pa-collect/sample/tally.h"

struct process_maps;

/* `objects` must outlive the maps. */
struct process_maps *process_maps_new(struct code_objects *objects);
void process_maps_free(struct process_maps *maps);

/* For executable memory. Replaces whatever was in that range. */
void process_maps_add(struct process_maps *maps, const struct code_mapping *range,
                      uint64_t file_offset);
void process_maps_fork(struct process_maps *maps, pid_t parent, pid_t child);
void process_maps_clear(struct process_maps *maps, pid_t pid);
/* Takes all of a process's ranges from /proc, through a thread. False if that has ended. */
bool process_maps_read(struct process_maps *maps, pid_t pid, pid_t tid);
/* For a source with no news of mappings: reads /proc if the range at `address` may have changed. */
void process_maps_verify(struct process_maps *maps, pid_t pid, pid_t tid, uint64_t address);

/* The object and link-time address; outside any file, the address itself. */
struct code_place process_maps_find(struct process_maps *maps, pid_t pid, uint64_t address);
/* The same for an address in any segment of a program or library. */
bool process_maps_find_data(struct process_maps *maps, pid_t pid, uint64_t address,
                            struct code_place *place);
/* Where a variable is, in an object whose path starts so; 0 if the process has none. */
uint64_t process_maps_find_variable(struct process_maps *maps, pid_t pid, const char *path_start,
                                    const char *name);

#endif
