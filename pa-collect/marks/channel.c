#include "pa-collect/marks/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "pa-collect/os/clock.h"

union descriptor_space {
    struct cmsghdr aligned;
    char bytes[CMSG_SPACE(TABLE_MOST_VALUES * sizeof(int))];
};

bool channel_open(struct channel *channel)
{
    uint64_t number;
    if (getrandom(&number, sizeof number, GRND_NONBLOCK) != sizeof number)
        number = clock_now_ns() * (uint64_t)getpid();
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const int length = snprintf(address.sun_path + 1, sizeof address.sun_path - 1,
                                "cyclebook-%016" PRIx64, number);
    snprintf(channel->setting, sizeof channel->setting, TABLE_SETTING "=%.32s",
             address.sun_path + 1);
    const size_t address_bytes = offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length;
    channel->socket = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (channel->socket >= 0 &&
        bind(channel->socket, (const struct sockaddr *)&address, (socklen_t)address_bytes) == 0 &&
        fcntl(channel->socket, F_SETOWN, getpid()) == 0 &&
        fcntl(channel->socket, F_SETSIG, SIGCHLD) == 0 &&
        fcntl(channel->socket, F_SETFL, O_ASYNC | O_NONBLOCK) == 0)
        return true;
    const int cause = errno;
    channel_close(channel);
    errno = cause;
    return false;
}

void channel_close(struct channel *channel)
{
    if (channel->socket >= 0)
        close(channel->socket);
    channel->socket = -1;
}

/* With room for just one descriptor, the kernel closes any more. */
static bool receive_one(const struct channel *channel, struct question *question)
{
    *question = (struct question){.reply_socket = -1};
    union descriptor_space space = {0};
    struct iovec part = {&question->request, sizeof question->request};
    struct msghdr message = {.msg_iov = &part,
                             .msg_iovlen = 1,
                             .msg_control = &space,
                             .msg_controllen = CMSG_LEN(sizeof(int))};
    if (recvmsg(channel->socket, &message, MSG_CMSG_CLOEXEC) < 0)
        return false;
    if (message.msg_controllen > 0 && space.aligned.cmsg_type == SCM_RIGHTS &&
        space.aligned.cmsg_len == CMSG_LEN(sizeof(int)))
        memcpy(&question->reply_socket, CMSG_DATA(&space.aligned), sizeof(int));
    return true;
}

bool channel_receive(const struct channel *channel, struct question *question)
{
    if (channel->socket < 0 || !receive_one(channel, question))
        return false;
    struct ucred sender;
    socklen_t bytes = sizeof sender;
    if (question->request.magic == TABLE_MAGIC &&
        getsockopt(question->reply_socket, SOL_SOCKET, SO_PEERCRED, &sender, &bytes) == 0)
        question->sender = sender.pid;
    return true;
}

void channel_answer(const struct question *question, struct table_reply reply,
                    const int *descriptors, size_t count)
{
    if (question->reply_socket < 0)
        return;
    union descriptor_space space = {0};
    struct iovec part = {&reply, sizeof reply};
    struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1};
    if (count > 0) {
        message.msg_control = &space;
        message.msg_controllen = CMSG_SPACE(count * sizeof(int));
        space.aligned.cmsg_len = CMSG_LEN(count * sizeof(int));
        space.aligned.cmsg_level = SOL_SOCKET;
        space.aligned.cmsg_type = SCM_RIGHTS;
        memcpy(CMSG_DATA(&space.aligned), descriptors, count * sizeof(int));
    }
    if (sendmsg(question->reply_socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL) < 0 && count > 0) {
        /* There is a limit on descriptors in flight. The thread still has its clocks. */
        reply.counting = COUNTING_LOST;
        send(question->reply_socket, &reply, sizeof reply, MSG_DONTWAIT | MSG_NOSIGNAL);
    }
    close(question->reply_socket);
}
