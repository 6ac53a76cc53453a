/* Feeds one run through a pipe: first the recording, then what waits in our own standard input, a
 * pipe or a stream socket. That is only peeked at, and is taken and recorded once the program has
 * read it. So what the program leaves is still there for the next command. */
#ifndef PA_COLLECT_LAUNCH_RELAY_H
#define PA_COLLECT_LAUNCH_RELAY_H

#include "pa-collect/launch/recording.h"

/* What outlasts a run. The relay's thread owns it from input_relay_start() to the close. */
struct relayed_source {
    struct input_recording *recording;
    bool is_socket;
    bool has_ended;  /* a FIFO may get another writer, but every run must meet the same end */
    uint64_t length; /* once it has ended */
};

struct input_relay;

struct input_relay *input_relay_open(struct relayed_source *source, struct error *error);
/* The descriptor that the program reads. */
int input_relay_outlet(const struct input_relay *relay);
bool input_relay_start(struct input_relay *relay, struct error *error);
/* Takes the last of what the program read. Accepts NULL. */
void input_relay_close(struct input_relay *relay);

#endif
