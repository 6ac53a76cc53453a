/* The copy of what the program has read from standard input: a file with no name. It is given up,
 * and its space freed, before it fills the disk that the passes and the program write to. */
#ifndef PA_COLLECT_LAUNCH_RECORDING_H
#define PA_COLLECT_LAUNCH_RECORDING_H

#include <stddef.h>
#include <stdint.h>

#include "core/util/error.h"

struct input_recording;

struct input_recording *input_recording_open(const char *folder, struct error *error);
/* The bytes added so far, whether or not they are kept. */
uint64_t input_recording_size(const struct input_recording *recording);
void input_recording_add(struct input_recording *recording, const char *bytes, size_t length);
/* Sends a pipe that does not block as much as it has room for, and returns how much that was. */
size_t input_recording_send(struct input_recording *recording, uint64_t offset, int pipe);
/* Gives the copy up. The first cause, an errno, is the one that is told. */
void input_recording_drop(struct input_recording *recording, int cause);
bool input_recording_is_kept(const struct input_recording *recording);
/* Fails once the copy is lost. */
bool input_recording_check(const struct input_recording *recording, struct error *error);
/* Accepts NULL. */
void input_recording_close(struct input_recording *recording);

#endif
