/* awkward_limits STORY: programs that mind their descriptors, limits and privileges. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "tests/programs/stories.h"

static void limit(int resource, rlim_t most)
{
    MUST(setrlimit(resource, &(struct rlimit){most, most}) == 0);
}

static void close_all(void)
{
    use_threads();
    closefrom(STDERR_FILENO + 1);
    use_threads();
    printf("descriptor %d\n", open("/dev/null", O_RDONLY));
}

/* Whatever is sent to a descriptor that used to be another's lands in the file. */
static void reuse_descriptors(void)
{
    use_threads();
    const int file = open("data", O_RDWR | O_CREAT, 0666);
    for (int descriptor = file + 1; dup2(file, descriptor) >= 0;)
        descriptor++;
    use_threads();
    struct stat status;
    MUST(fstat(file, &status) == 0);
    printf("%ld bytes\n", (long)status.st_size);
}

static void use_every_descriptor(void)
{
    use_threads();
    int opened = 0;
    while (open("/dev/null", O_RDONLY) >= 0)
        opened++;
    use_threads();
    printf("%d opened\n", opened);
}

static void show_closed(void)
{
    use_threads();
    for (int descriptor = STDIN_FILENO; descriptor <= STDOUT_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            fprintf(stderr, "%d is closed\n", descriptor);
}

static void limit_address_space(void)
{
    limit(RLIMIT_AS, 200 << 20);
    use_threads();
    void *block = malloc(50 << 20);
    puts(block ? "allocated" : "refused");
    free(block);
}

static void forbid_files(void)
{
    limit(RLIMIT_FSIZE, 0);
    limit(RLIMIT_NOFILE, 0);
    use_threads();
    puts("done");
}

static void use_small_stack(void)
{
    pthread_attr_t small;
    pthread_t thread;
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, (size_t)sysconf(_SC_THREAD_STACK_MIN));
    pthread_mutex_lock(&lock);
    MUST(pthread_create(&thread, &small, lock_and_unlock, &lock) == 0);
    work(NULL);
    pthread_mutex_unlock(&lock);
    pthread_join(thread, NULL);
    puts("done");
}

static void forbid_dumps(void)
{
    MUST(prctl(PR_SET_DUMPABLE, 0) == 0);
    use_threads();
    puts("done");
}

static void forbid_sockets(unsigned verdict)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, verdict),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    MUST(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    MUST(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
    use_threads();
    puts("done");
}

static void refuse_sockets(void)
{
    forbid_sockets(SECCOMP_RET_ERRNO | EPERM);
}

static void die_of_sockets(void)
{
    forbid_sockets(SECCOMP_RET_KILL_PROCESS);
}

static void show_user(void)
{
    work(NULL);
    puts(geteuid() == getuid() ? "own user" : "another user");
}

static void ask_password(void)
{
    const char *password = getpass("password:");
    printf("%zu letters, %s\n", strlen(password), isatty(STDIN_FILENO) ? "terminal" : "none");
}

int main(int argc, char **argv)
{
    static const struct story stories[] = {
        {"close-all", close_all},
        {"reuse-descriptors", reuse_descriptors},
        {"every-descriptor", use_every_descriptor},
        {"closed", show_closed},
        {"address-space", limit_address_space},
        {"no-files", forbid_files},
        {"small-stack", use_small_stack},
        {"no-dumps", forbid_dumps},
        {"sandbox-refuses", refuse_sockets},
        {"sandbox-kills", die_of_sockets},
        {"user", show_user},
        {"password", ask_password},
        {0},
    };
    return tell_story(argc, argv, stories);
}
