// Finding: false_sharing. Array: progress.
// Two workers publish their progress in neighbouring words. The cure gives each its own lines.
#include <atomic>
#include <thread>
#include <vector>

#include "proof.h"

struct Progress {
#ifdef CURED
    alignas(128)
#endif
        std::atomic<long> done;
};

alignas(128) static Progress progress[2];

static uint64_t fingerprint(uint64_t key)
{
    key *= 0x9e3779b97f4a7c15;
    return key ^ key >> 29;
}

static void search(int worker, int blocks, long *found)
{
    long hits = 0;
    for (long key = 0; key < blocks * 100000L; key++) { // cause
        hits += fingerprint(2 * key + worker) % 1024 == 0;
        progress[worker].done.fetch_add(1, std::memory_order_relaxed); // cause
    }
    *found = hits;
}

int main(int argc, char **argv)
{
    const int blocks = rounds(argc, argv, 1500);
    long found[2];
    std::vector<std::thread> workers;
    for (int worker = 0; worker < 2; worker++)
        workers.emplace_back(search, worker, blocks, &found[worker]);
    for (std::thread &worker : workers)
        worker.join();
    printf("%ld\n", found[0] + found[1] + progress[0].done);
}
