/* Gives every run the same standard input, and leaves it as one run would. A file is rewound. What
 * the program reads from a pipe or socket is recorded and replayed. A terminal is the program's own
 * in every run. With one run to make, the program gets the descriptor itself. */
#ifndef PA_COLLECT_LAUNCH_INPUT_H
#define PA_COLLECT_LAUNCH_INPUT_H

#include <stddef.h>

#include "core/util/error.h"

struct replayed_input;

struct input_request {
    size_t runs; /* of the program, at most */
    char *const *command;
    bool has_before_pass; /* which may feed a FIFO anew */
    const char *folder;   /* a recording, if one is needed, is a file with no name in it */
};

/* Fails if standard input, or a stream that the arguments name, cannot be had more than once. */
struct replayed_input *replayed_input_open(const struct input_request *request,
                                           struct error *error);
/* Fails if the next run cannot have what the earlier ones read. Call it before --before-pass, which
 * may remove their results. */
bool replayed_input_check(const struct replayed_input *input, struct error *error);
/* Gives the descriptor that the next pass reads. */
bool replayed_input_rewind(struct replayed_input *input, int *descriptor, struct error *error);
/* Call once the child is forked: this may start a thread. */
bool replayed_input_start(struct replayed_input *input, struct error *error);
void replayed_input_stop(struct replayed_input *input);
/* Accepts NULL. */
void replayed_input_close(struct replayed_input *input);

#endif
