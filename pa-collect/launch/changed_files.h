/* Notices files that one pass changes and the next would find, such as a checkpoint. It looks at a
 * bounded part of the working folder, and at the files and folders that the arguments name. */
#ifndef PA_COLLECT_LAUNCH_CHANGED_FILES_H
#define PA_COLLECT_LAUNCH_CHANGED_FILES_H

#include <stdint.h>

#include "pa-collect/os/message.h"

struct file_watch;

/* Both arguments must outlive the watch. */
struct file_watch *file_watch_open(char *const *command, const char *run_folder);
void file_watch_before_pass(struct file_watch *watch);
/* Returns how many files the pass changed. */
size_t file_watch_after_pass(struct file_watch *watch);
/* A file that was last changed between these two stamps, and that this pass left alone; or NULL.
 * It lives until the next pass. */
const char *file_watch_find_leftover(const struct file_watch *watch, uint64_t from_ns,
                                     uint64_t to_ns);
/* Warns of the changes that nothing has touched since the pass, but of each file only once.
 * Also says, once, what the watch does not cover. */
void file_watch_warn(struct file_watch *watch, uint32_t pass, struct warnings *warnings);
/* Accepts NULL. */
void file_watch_close(struct file_watch *watch);

#endif
