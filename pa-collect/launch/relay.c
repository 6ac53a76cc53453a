#include "pa-collect/launch/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "pa-collect/os/amount.h"

enum { READ_END, WRITE_END };
enum { LONGEST_WAIT_MS = 64, WIDENING = 4 };

struct input_relay {
    struct relayed_source *source;
    int program[2]; /* the read end stays open here too, to tell how much is unread */
    int staging[2]; /* tee() has no offset, so what was sent already is cut off in this pipe */
    int sink;
    int events;
    int wake_up;
    size_t capacity; /* of the program's pipe, and of the block */
    char *block;
    uint64_t sent;
    bool has_widened;
    atomic_bool is_stopping;
    bool is_running;
    pthread_t thread;
};

static size_t unread_bytes(int descriptor)
{
    int count;
    return ioctl(descriptor, FIONREAD, &count) == 0 ? (size_t)count : 0;
}

static size_t bytes_moved(ssize_t result)
{
    return result > 0 ? (size_t)result : 0;
}

static void close_if_open(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

/* Takes from the source what the program has read of it. */
static void take(struct input_relay *relay, uint64_t read_so_far)
{
    struct input_recording *recording = relay->source->recording;
    for (uint64_t owed; (owed = amount_less(read_so_far, input_recording_size(recording)));) {
        const size_t wanted = amount_min(owed, relay->capacity);
        const size_t ready = amount_min(wanted, unread_bytes(STDIN_FILENO));
        const size_t got = ready ? bytes_moved(read(STDIN_FILENO, relay->block, ready)) : 0;
        if (got == 0) /* another process reads it too */
            input_recording_drop(recording, EBUSY);
        input_recording_add(recording, relay->block, got ? got : wanted);
    }
}

static size_t send_from_socket(struct input_relay *relay, size_t offset)
{
    const size_t seen =
        bytes_moved(recv(STDIN_FILENO, relay->block, relay->capacity, MSG_PEEK | MSG_DONTWAIT));
    return seen > offset
               ? bytes_moved(write(relay->program[WRITE_END], relay->block + offset, seen - offset))
               : 0;
}

static size_t move_staged(const struct input_relay *relay, int target, size_t length)
{
    return bytes_moved(
        splice(relay->staging[READ_END], NULL, target, NULL, length, SPLICE_F_NONBLOCK));
}

static size_t send_from_pipe(struct input_relay *relay, size_t offset)
{
    const int target = relay->program[WRITE_END];
    if (offset == 0)
        return bytes_moved(tee(STDIN_FILENO, target, relay->capacity, SPLICE_F_NONBLOCK));
    const size_t seen = bytes_moved(
        tee(STDIN_FILENO, relay->staging[WRITE_END], relay->capacity, SPLICE_F_NONBLOCK));
    const size_t skipped = move_staged(relay, relay->sink, offset);
    const size_t sent = move_staged(relay, target, seen - skipped);
    move_staged(relay, relay->sink, seen - skipped - sent);
    return sent;
}

static void look_for_end(struct relayed_source *source)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLRDHUP};
    if (source->has_ended || poll(&input, 1, 0) <= 0)
        return;
    source->has_ended = true;
    source->length = input_recording_size(source->recording) + unread_bytes(STDIN_FILENO);
}

/* Returns how many bytes the program's pipe took. */
static size_t send_more(struct input_relay *relay)
{
    struct input_recording *recording = relay->source->recording;
    const uint64_t taken = input_recording_size(recording);
    if (relay->sent < taken)
        return input_recording_send(recording, relay->sent, relay->program[WRITE_END]);
    const size_t offset = relay->sent - taken;
    if (unread_bytes(STDIN_FILENO) <= offset)
        return 0;
    return relay->source->is_socket ? send_from_socket(relay, offset)
                                    : send_from_pipe(relay, offset);
}

static bool has_no_more(const struct input_relay *relay)
{
    const struct relayed_source *source = relay->source;
    if (relay->sent < input_recording_size(source->recording))
        return !input_recording_is_kept(source->recording);
    return source->has_ended && relay->sent >= source->length;
}

/* False if nothing could be sent. */
static bool advance(struct input_relay *relay)
{
    if (has_no_more(relay))
        close_if_open(&relay->program[WRITE_END]);
    const size_t sent = relay->program[WRITE_END] >= 0 ? send_more(relay) : 0;
    relay->sent += sent;
    return sent > 0;
}

/* What the program's pipe holds still takes up room in the source. So the source needs more, or
 * its writer and the program would take turns. */
static void widen_source(struct input_relay *relay)
{
    const int wanted = WIDENING * (int)relay->capacity;
    if (!relay->source->is_socket && fcntl(STDIN_FILENO, F_GETPIPE_SZ) < wanted)
        fcntl(STDIN_FILENO, F_SETPIPE_SZ, wanted);
    relay->has_widened = true;
}

static void take_what_was_read(struct input_relay *relay)
{
    const uint64_t read_so_far = amount_less(relay->sent, unread_bytes(relay->program[READ_END]));
    if (!relay->has_widened && read_so_far > relay->capacity)
        widen_source(relay);
    take(relay, read_so_far);
}

/* More input wakes the thread, and so does a read from the program's pipe when that is full. Other
 * reads are found by looking again, ever less often. */
static void *run_relay(void *argument)
{
    struct input_relay *relay = argument;
    for (int wait_ms = 1; !atomic_load(&relay->is_stopping);) {
        take_what_was_read(relay);
        look_for_end(relay->source);
        if (advance(relay)) {
            wait_ms = 1;
            continue;
        }
        struct epoll_event event;
        epoll_wait(relay->events, &event, 1, wait_ms);
        wait_ms = wait_ms < LONGEST_WAIT_MS ? 2 * wait_ms : wait_ms;
    }
    take_what_was_read(relay);
    return NULL;
}

static bool watch(const struct input_relay *relay, int descriptor, uint32_t events)
{
    struct epoll_event event = {.events = events | EPOLLET};
    return epoll_ctl(relay->events, EPOLL_CTL_ADD, descriptor, &event) == 0;
}

static bool open_descriptors(struct input_relay *relay)
{
    relay->sink = open("/dev/null", O_WRONLY | O_CLOEXEC);
    relay->events = epoll_create1(EPOLL_CLOEXEC);
    relay->wake_up = eventfd(0, EFD_CLOEXEC);
    return relay->sink >= 0 && relay->events >= 0 && relay->wake_up >= 0 &&
           pipe2(relay->program, O_CLOEXEC) == 0 && pipe2(relay->staging, O_CLOEXEC) == 0 &&
           fcntl(relay->program[WRITE_END], F_SETFL, O_NONBLOCK) == 0 &&
           watch(relay, relay->wake_up, EPOLLIN) &&
           watch(relay, STDIN_FILENO, EPOLLIN | EPOLLRDHUP) &&
           watch(relay, relay->program[WRITE_END], EPOLLOUT);
}

struct input_relay *input_relay_open(struct relayed_source *source, struct error *error)
{
    struct input_relay *relay = allocate(1, sizeof *relay);
    *relay = (struct input_relay){.source = source, .program = {-1, -1}, .staging = {-1, -1}};
    if (open_descriptors(relay)) {
        relay->capacity = (size_t)fcntl(relay->program[WRITE_END], F_GETPIPE_SZ);
        relay->block = allocate(relay->capacity, 1);
        return relay;
    }
    error_set(error, "cannot replay standard input: %s", strerror(errno));
    input_relay_close(relay);
    return NULL;
}

int input_relay_outlet(const struct input_relay *relay)
{
    return relay->program[READ_END];
}

bool input_relay_start(struct input_relay *relay, struct error *error)
{
    const int cause = pthread_create(&relay->thread, NULL, run_relay, relay);
    relay->is_running = cause == 0;
    return relay->is_running || FAIL(error, "cannot replay standard input: %s", strerror(cause));
}

void input_relay_close(struct input_relay *relay)
{
    if (!relay)
        return;
    if (relay->is_running) {
        atomic_store(&relay->is_stopping, true);
        eventfd_write(relay->wake_up, 1);
        pthread_join(relay->thread, NULL);
    }
    for (int end = READ_END; end <= WRITE_END; end++) {
        close_if_open(&relay->program[end]);
        close_if_open(&relay->staging[end]);
    }
    close_if_open(&relay->sink);
    close_if_open(&relay->events);
    close_if_open(&relay->wake_up);
    free(relay->block);
    free(relay);
}
