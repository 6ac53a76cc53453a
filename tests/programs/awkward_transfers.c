/* Programs that move much data in one call, and do not expect it to come back short. */
#include <signal.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/uio.h>

#include "tests/programs/stories.h"

enum { WORDS = 4 << 20, BYTES = WORDS * sizeof(int), ROUNDS = 6 };

static int ends[2];
static int sent[WORDS];
static int received[WORDS];
static struct iovec parts[] = {
    {sent, 4000}, {sent, 0}, {sent + 1000, BYTES / 2 - 4000}, {sent + WORDS / 2, BYTES / 2}};

static ssize_t by_write(void)
{
    return write(ends[1], sent, BYTES);
}

static ssize_t by_writev(void)
{
    return writev(ends[1], parts, 4);
}

static ssize_t by_send(void)
{
    return send(ends[1], sent, BYTES, MSG_NOSIGNAL);
}

static ssize_t by_sendmsg(void)
{
    return sendmsg(ends[1], &(struct msghdr){.msg_iov = parts, .msg_iovlen = 4}, 0);
}

/* Its SIGCHLD, which does nothing to a program alone, ends a call of one that is traced. */
static void read_in_parts(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        for (ssize_t done = 0, length; done < BYTES; done += length) {
            MUST((length = read(ends[0], (char *)received + done, (size_t)(BYTES - done))) > 0);
            kill(getppid(), SIGCHLD);
        }
        MUST(memcmp(sent, received, BYTES) == 0);
    }
}

static void receive_whole(void)
{
    for (int round = 0; round < ROUNDS; round++)
        MUST(recv(ends[0], received, BYTES, MSG_WAITALL) == BYTES &&
             memcmp(sent, received, BYTES) == 0);
}

static void receive_message(void)
{
    struct iovec halves[] = {{received, BYTES / 2}, {received + WORDS / 2, BYTES / 2}};
    struct msghdr message = {.msg_iov = halves, .msg_iovlen = 2};
    for (int round = 0; round < ROUNDS; round++)
        MUST(recvmsg(ends[0], &message, MSG_WAITALL) == BYTES &&
             memcmp(sent, received, BYTES) == 0);
}

static void transfer(ssize_t (*send_all)(void), void (*receive_all)(void))
{
    for (int i = 0; i < WORDS; i++)
        sent[i] = i;
    const pid_t child = fork();
    close(ends[child ? 0 : 1]);
    if (child == 0) {
        receive_all();
        _exit(0);
    }
    work(NULL);
    for (int round = 0; round < ROUNDS; round++)
        MUST(send_all() == BYTES);
    MUST(next_status(child, 0) == 0);
}

static void through_pipes(void)
{
    MUST(pipe(ends) == 0);
    transfer(by_write, read_in_parts);
    MUST(pipe(ends) == 0);
    transfer(by_writev, read_in_parts);
    puts("whole");
}

static void through_sockets(void)
{
    MUST(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    transfer(by_send, receive_whole);
    MUST(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    transfer(by_sendmsg, receive_message);
    puts("whole");
}

static void from_the_kernel(void)
{
    const int random = open("/dev/urandom", O_RDONLY);
    for (int round = 0; round < 2; round++)
        MUST(read(random, received, BYTES) == BYTES && getrandom(received, BYTES, 0) == BYTES);
    MUST(pread(random, received, BYTES, 0) == BYTES && readv(random, parts, 4) == BYTES);
    puts("whole");
}

static void check_copy(int copy)
{
    MUST(pread(copy, received, BYTES, 0) == BYTES && memcmp(sent, received, BYTES) == 0);
    MUST(lseek(copy, 0, SEEK_END) == BYTES && ftruncate(copy, 0) == 0);
    MUST(lseek(copy, 0, SEEK_SET) == 0);
}

static void between_files(void)
{
    for (int i = 0; i < WORDS; i++)
        sent[i] = i;
    const int original = open("original", O_RDWR | O_CREAT, 0666);
    const int copy = open("copy", O_RDWR | O_CREAT, 0666);
    MUST(unlink("original") == 0 && unlink("copy") == 0 && write(original, sent, BYTES) == BYTES);
    work(NULL);
    for (int round = 0; round < ROUNDS; round++) {
        MUST(sendfile(copy, original, &(off_t){0}, BYTES) == BYTES);
        check_copy(copy);
        MUST(lseek(original, 0, SEEK_SET) == 0);
        MUST(copy_file_range(original, NULL, copy, NULL, (size_t)2 * BYTES, 0) == BYTES);
        check_copy(copy);
    }
    puts("whole");
}

int main(int argc, char **argv)
{
    static const struct story stories[] = {{"pipes", through_pipes},
                                           {"sockets", through_sockets},
                                           {"random", from_the_kernel},
                                           {"files", between_files},
                                           {0}};
    return tell_story(argc, argv, stories);
}
