// Exceptions and a cancelled thread unwind the stack, and a library takes another's place.
#include <cstdio>
#include <dlfcn.h>
#include <pthread.h>
#include <stdexcept>
#include <unistd.h>

static int destroyed;

struct Guard {
    ~Guard()
    {
        destroyed++;
    }
};

static void descend(int depth)
{
    const Guard guard;
    if (depth == 0)
        throw std::runtime_error("thrown");
    descend(depth - 1);
}

static void *wait_for_ever(void *)
{
    const Guard guard;
    for (;;)
        pause();
}

int main(int argc, char **argv)
{
    try {
        descend(9);
    } catch (const std::exception &error) {
        std::printf("%s through %d\n", error.what(), destroyed);
    }
    pthread_t thread;
    pthread_create(&thread, nullptr, wait_for_ever, nullptr);
    usleep(20000);
    pthread_cancel(thread);
    pthread_join(thread, nullptr);
    std::printf("cancelled through %d\n", destroyed - 10);

    void *last = nullptr;
    for (int i = 1; i < argc; i++) {
        void *library = dlopen(argv[i], RTLD_NOW);
        void *answer = dlsym(library, "answer");
        std::printf("%d%s\n", reinterpret_cast<int (*)()>(answer)(),
                    answer == last ? " at the same address" : "");
        last = answer;
        dlclose(library);
    }
}
