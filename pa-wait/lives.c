/* System calls are made directly: a sanitizer may have let go of a thread that is ending. */
#include "pa-wait/lives.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "pa-region/reading.h"
#include "pa-wait/timing.h"

/* For a shorter life, asking /proc would be a large part of it. */
#define LONG_LIFE_NS UINT64_C(1000000)

static pthread_key_t ending;
static bool has_key;
static _Atomic uint32_t live_threads;
static _Atomic int counted_pid;
static PER_THREAD struct {
    struct birth birth;
    uint64_t held_ns;
} own;

static struct table_lives *lives(void)
{
    return pa_engine_active() && pa_link.settings.lives ? record_at(pa_link.settings.lives) : NULL;
}

static void tell(enum table_request_kind kind)
{
    struct link_answer answer;
    pa_link_ask(kind, (int)syscall(SYS_gettid), &answer);
}

static uint64_t ns_of(struct timeval time)
{
    return (uint64_t)time.tv_sec * UINT64_C(1000000000) + (uint64_t)time.tv_usec * 1000;
}

static void describe(struct table_last_words *words)
{
    struct rusage usage = {0};
    syscall(SYS_getrusage, RUSAGE_THREAD, &usage);
    *words = (struct table_last_words){
        .pid = pa_link.pid,
        .tid = (int32_t)syscall(SYS_gettid),
        .creator_tid = own.birth.creator_tid,
        .cpu = (uint32_t)sched_getcpu(),
        .start_ns = own.birth.time_ns,
        .held_ns = own.held_ns,
        .run_queue_ns = TABLE_UNKNOWN,
        .user_ns = ns_of(usage.ru_utime),
        .kernel_ns = ns_of(usage.ru_stime),
        .faults = (uint64_t)(usage.ru_minflt + usage.ru_majflt),
        .switches = (uint64_t)(usage.ru_nvcsw + usage.ru_nivcsw),
        .has_slept = usage.ru_nvcsw > 0,
    };
    cpu_set_t allowed = {0};
    syscall(SYS_sched_getaffinity, 0, sizeof allowed, &allowed);
    words->allowed_cpus = (uint32_t)CPU_COUNT(&allowed);
    syscall(SYS_prctl, PR_GET_NAME, words->name);
    if (words->has_slept || time_now() - words->start_ns > LONG_LIFE_NS)
        words->run_queue_ns = pa_reading_run_queue(words->tid);
    words->cpu_ns = pa_reading_cpu_clock(0);
    words->end_ns = time_now();
}

static void leave_last_words(void *unused)
{
    (void)unused;
    live_threads--;
    struct table_lives *list = lives();
    const table_offset offset =
        list ? table_take(pa_link.table, pa_link.settings.bytes, sizeof(struct table_last_words))
             : 0;
    if (!offset)
        return;
    const int saved_errno = errno;
    struct table_last_words *words = record_at(offset);
    describe(words);
    words->earlier = atomic_load(&list->last_words);
    while (!atomic_compare_exchange_weak(&list->last_words, &words->earlier, offset))
        continue;
    errno = saved_errno;
}

static void make_key(void)
{
    has_key = pthread_key_create(&ending, leave_last_words) == 0;
}

struct birth lives_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_key);
    if (!lives())
        return (struct birth){0};
    if (atomic_exchange(&counted_pid, pa_link.pid) != pa_link.pid) /* a fork has none of them */
        live_threads = 0;
    return (struct birth){(int)syscall(SYS_gettid), time_now()};
}

void lives_begin(struct birth birth)
{
    const struct table_lives *list = birth.creator_tid && has_key ? lives() : NULL;
    if (!list || pthread_setspecific(ending, &ending) != 0)
        return;
    live_threads++;
    own.birth = birth;
    if (!list->greets)
        return;
    const uint64_t start_ns = time_now();
    tell(REQUEST_NOTICE);
    own.held_ns = time_now() - start_ns;
    errno = 0;
}

/* Threads that are still there, as a pool's are, will have no last words. */
__attribute__((destructor)) static void leave_process(void)
{
    if (live_threads > 0 && !pa_engine_idle() && counted_pid == getpid() && lives())
        tell(REQUEST_LAST_LOOK);
}
