#include "pa-collect/launch/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "pa-collect/launch/relay.h"
#include "pa-collect/launch/streams.h"
#include "pa-collect/os/message.h"

enum input_kind { INPUT_DIRECT, INPUT_REWOUND, INPUT_RECORDED };

struct replayed_input {
    enum input_kind kind;
    size_t runs_begun;
    off_t first_offset;
    off_t final_offset; /* after the first run, since a later one may be cut short */
    struct relayed_source source;
    struct input_relay *relay; /* while a run lasts */
};

static bool socket_option_is(int name, int wanted)
{
    int value;
    socklen_t size = sizeof value;
    return getsockopt(STDIN_FILENO, SOL_SOCKET, name, &value, &size) == 0 && value == wanted;
}

static bool is_pipe(void)
{
    struct stat status;
    return fstat(STDIN_FILENO, &status) == 0 && S_ISFIFO(status.st_mode);
}

static bool prepare_replay(struct replayed_input *input, const char *folder, struct error *error)
{
    if (isatty(STDIN_FILENO)) {
        message_print(MESSAGE_PROGRESS,
                      "every run reads the terminal itself: what you type is not replayed");
        return true;
    }
    if ((fcntl(STDIN_FILENO, F_GETFL) & O_ACCMODE) == O_WRONLY)
        return true;
    input->first_offset = lseek(STDIN_FILENO, 0, SEEK_CUR);
    if (input->first_offset >= 0) {
        input->kind = INPUT_REWOUND;
        return true;
    }
    input->source.is_socket =
        socket_option_is(SO_TYPE, SOCK_STREAM) && socket_option_is(SO_ACCEPTCONN, 0);
    if (!input->source.is_socket && !is_pipe())
        return FAIL(error, "standard input cannot be replayed, since it is no file, pipe or stream "
                           "socket; give it from a file or /dev/null, or measure a single run");
    input->kind = INPUT_RECORDED;
    input->source.recording = input_recording_open(folder, error);
    return input->source.recording != NULL;
}

struct replayed_input *replayed_input_open(const struct input_request *request, struct error *error)
{
    struct replayed_input *input = allocate(1, sizeof *input);
    if (request->runs <= 1 ||
        (streams_check_arguments(request->command, request->has_before_pass, error) &&
         prepare_replay(input, request->folder, error)))
        return input;
    free(input);
    return NULL;
}

bool replayed_input_check(const struct replayed_input *input, struct error *error)
{
    return input->kind != INPUT_RECORDED || input_recording_check(input->source.recording, error);
}

static bool rewind_file(struct replayed_input *input, struct error *error)
{
    if (++input->runs_begun == 2)
        input->final_offset = lseek(STDIN_FILENO, 0, SEEK_CUR);
    return lseek(STDIN_FILENO, input->first_offset, SEEK_SET) >= 0 ||
           FAIL(error, "cannot rewind standard input: %s", strerror(errno));
}

bool replayed_input_rewind(struct replayed_input *input, int *descriptor, struct error *error)
{
    *descriptor = STDIN_FILENO;
    if (input->kind != INPUT_RECORDED)
        return input->kind == INPUT_DIRECT || rewind_file(input, error);
    replayed_input_stop(input);
    if (!replayed_input_check(input, error) ||
        !(input->relay = input_relay_open(&input->source, error)))
        return false;
    *descriptor = input_relay_outlet(input->relay);
    return true;
}

bool replayed_input_start(struct replayed_input *input, struct error *error)
{
    return !input->relay || input_relay_start(input->relay, error);
}

void replayed_input_stop(struct replayed_input *input)
{
    input_relay_close(input->relay);
    input->relay = NULL;
}

void replayed_input_close(struct replayed_input *input)
{
    if (!input)
        return;
    replayed_input_stop(input);
    if (input->runs_begun > 1)
        lseek(STDIN_FILENO, input->final_offset, SEEK_SET);
    input_recording_close(input->source.recording);
    free(input);
}
