/* System calls are made directly, because libc's wrappers let a thread be cancelled in them. */
#include "pa-region/link.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include "pa-region/lock.h"

enum link_state { LINK_UNTRIED, LINK_READY, LINK_ABSENT, LINK_UNREACHABLE };

atomic_bool pa_engine_absent;
struct engine_link pa_link;
_Thread_local table_offset pa_link_self;

static struct {
    _Atomic uint32_t state;
    _Atomic uint32_t lock;
    struct sockaddr_un address;
    size_t address_bytes;
    uint32_t timed_waits; /* what a forked child takes over */
    table_offset wait_obstacles[ENGINE_WAIT_KINDS];
} own;

union descriptor_space {
    struct cmsghdr aligned;
    char bytes[CMSG_SPACE(TABLE_MOST_VALUES * sizeof(int))];
};

void pa_link_close(int descriptor)
{
    syscall(SYS_close, descriptor);
}

void pa_link_close_all(const struct link_answer *answer)
{
    for (size_t i = 0; i < answer->descriptor_count; i++)
        pa_link_close(answer->descriptors[i]);
}

static bool send_request(struct table_request *request, int reply_end)
{
    union descriptor_space space = {0};
    struct iovec part = {request, sizeof *request};
    const struct msghdr message = {.msg_name = &own.address,
                                   .msg_namelen = (socklen_t)own.address_bytes,
                                   .msg_iov = &part,
                                   .msg_iovlen = 1,
                                   .msg_control = &space,
                                   .msg_controllen = CMSG_SPACE(sizeof reply_end)};
    space.aligned.cmsg_len = CMSG_LEN(sizeof reply_end);
    space.aligned.cmsg_level = SOL_SOCKET;
    space.aligned.cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(&space.aligned), &reply_end, sizeof reply_end);
    const int sender = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (sender < 0)
        return false;
    long sent;
    do
        sent = syscall(SYS_sendmsg, sender, &message, MSG_NOSIGNAL);
    while (sent < 0 && errno == EINTR);
    pa_link_close(sender);
    return sent > 0;
}

/* If the collector ends first, the other end closes with it. */
static bool receive_reply(int end, struct link_answer *answer)
{
    union descriptor_space space = {0};
    struct iovec part = {&answer->reply, sizeof answer->reply};
    struct msghdr message = {
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = &space, .msg_controllen = sizeof space};
    long received;
    do
        received = syscall(SYS_recvmsg, end, &message, MSG_CMSG_CLOEXEC);
    while (received < 0 && errno == EINTR);
    if (received > 0 && message.msg_controllen > 0 && space.aligned.cmsg_type == SCM_RIGHTS) {
        const size_t bytes = space.aligned.cmsg_len - CMSG_LEN(0);
        answer->descriptor_count = bytes / sizeof(int);
        memcpy(answer->descriptors, CMSG_DATA(&space.aligned), bytes);
    }
    return received == sizeof answer->reply && answer->reply.record;
}

static bool ask(enum table_request_kind kind, int pid, int tid, struct link_answer *answer)
{
    struct table_request request = {TABLE_MAGIC, TABLE_VERSION, kind, pid, tid, pa_link.image};
    answer->descriptor_count = 0;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    const bool sent = send_request(&request, ends[1]);
    pa_link_close(ends[1]);
    const bool answered = sent && receive_reply(ends[0], answer);
    pa_link_close(ends[0]);
    return answered;
}

bool pa_link_ask(enum table_request_kind kind, int tid, struct link_answer *answer)
{
    return ask(kind, pa_link.pid, tid, answer);
}

static void note_before_fork(void)
{
    if (atomic_load(&own.state) != LINK_READY)
        return;
    own.timed_waits = own_process()->timed_waits;
    for (size_t kind = 0; kind < ENGINE_WAIT_KINDS; kind++)
        own.wait_obstacles[kind] = own_process()->wait_obstacles[kind];
}

/* The child keeps the mapping, and gets records of its own at its first call. */
static void forget_in_child(void)
{
    atomic_store(&own.lock, 0);
    if (atomic_load(&own.state) == LINK_READY)
        atomic_store(&own.state, LINK_UNTRIED);
    pa_link_self = 0;
}

static bool map_table(const struct link_answer *answer)
{
    const size_t bytes = (size_t)answer->reply.settings.bytes + TABLE_TAIL_BYTES;
    void *table = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE,
                       answer->descriptors[0], 0);
    if (table == MAP_FAILED)
        return false;
    madvise(table, bytes, MADV_DONTDUMP);
    pa_link.table = table;
    pa_link.settings = answer->reply.settings;
    return pthread_atfork(note_before_fork, NULL, forget_in_child) == 0;
}

static bool find_collector(void)
{
    const char *name = secure_getenv(TABLE_SETTING);
    if (!name || !name[0] || strlen(name) >= sizeof own.address.sun_path)
        return false;
    own.address.sun_family = AF_UNIX;
    memcpy(own.address.sun_path + 1, name, strlen(name));
    own.address_bytes = offsetof(struct sockaddr_un, sun_path) + 1 + strlen(name);
    /* Each exec gets new random bytes. They seed the stack guard, so only a blend leaves. */
    uint64_t random[2] = {0};
    if (getauxval(AT_RANDOM))
        memcpy(random, (const void *)getauxval(AT_RANDOM), sizeof random); // NOLINT
    pa_link.image = random[0] ^ random[1];
    return true;
}

void pa_link_introduce(void)
{
    struct link_answer answer;
    if (own.address_bytes || find_collector())
        ask(REQUEST_INTRODUCTION, getpid(), 0, &answer);
}

static enum link_state connect_process(void)
{
    if (!own.address_bytes && !find_collector())
        return LINK_ABSENT;
    pa_link.pid = getpid();
    struct link_answer answer;
    const bool mapped = pa_link_ask(REQUEST_PROCESS, 0, &answer) && answer.descriptor_count == 1 &&
                        (pa_link.table || map_table(&answer));
    pa_link_close_all(&answer);
    if (!mapped)
        return LINK_UNREACHABLE;
    pa_link.process = answer.reply.record;
    struct table_process *process = own_process();
    pa_link.claim = UINT32_C(1) << atomic_fetch_add(&process->copies, 1) % 32;
    process->timed_waits |= own.timed_waits;
    for (size_t kind = 0; kind < ENGINE_WAIT_KINDS; kind++)
        if (own.wait_obstacles[kind])
            process->wait_obstacles[kind] = own.wait_obstacles[kind];
    return LINK_READY;
}

bool pa_link_ready(void)
{
    if (atomic_load(&own.state) == LINK_UNTRIED) {
        pa_lock_take(&own.lock);
        if (atomic_load(&own.state) == LINK_UNTRIED)
            atomic_store(&own.state, connect_process());
        atomic_store(&pa_engine_absent, atomic_load(&own.state) == LINK_ABSENT);
        pa_lock_release(&own.lock);
    }
    return atomic_load(&own.state) == LINK_READY && pa_link.table->magic == TABLE_MAGIC;
}

void pa_link_explain(void)
{
    static const char text[] =
        "libparegion: this process's regions are not measured, because it cannot reach pa-collect "
        "or map its table; see \"Limits\" in the manual's regions.md\n";
    uint32_t expected = LINK_UNREACHABLE;
    if (!atomic_compare_exchange_strong(&own.state, &expected, LINK_ABSENT))
        return;
    atomic_store(&pa_engine_absent, true);
    syscall(SYS_write, STDERR_FILENO, text, sizeof text - 1);
}
