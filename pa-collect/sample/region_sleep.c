#include "pa-collect/sample/region_sleep.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "pa-collect/os/amount.h"

static uint64_t take_growth(uint64_t *taken, uint64_t now)
{
    const uint64_t growth = amount_less(amount_or_zero(now), *taken);
    *taken += growth;
    return growth;
}

static struct sleep_share *share_of(struct region_sleep *sleep, size_t thread, uint32_t context)
{
    char key[32];
    snprintf(key, sizeof key, "%zu %u", thread, context);
    const uint32_t count = sleep->keys.count;
    const uint32_t index = names_add(&sleep->keys, key);
    if (index == count) {
        sleep->shares = make_room(sleep->shares, count, sizeof *sleep->shares);
        sleep->shares[index] = (struct sleep_share){.thread = (uint32_t)thread, .context = context};
    }
    return &sleep->shares[index];
}

void region_sleep_take(struct region_sleep *sleep, struct sleep_watch *watch, size_t thread,
                       uint32_t context)
{
    /* The kernel time that bounds the result is known only at the end. */
    const struct followed_thread unbounded = {.number = thread, .kernel_ns = INT64_MAX};
    const struct thread_waits now = sleep_watch_result(watch, &unbounded);
    while (sleep->thread_count <= thread)
        APPEND(sleep->taken, sleep->thread_count)->asleep_ns = 0;
    struct thread_waits *taken = &sleep->taken[thread];
    const uint64_t asleep_ns = take_growth(&taken->asleep_ns, now.asleep_ns);
    const uint64_t asleep_sync_ns = take_growth(&taken->asleep_sync_ns, now.asleep_sync_ns);
    const uint64_t kernel_sync_ns = take_growth(&taken->kernel_sync_ns, now.kernel_sync_ns);
    if (!context || asleep_ns + asleep_sync_ns + kernel_sync_ns == 0)
        return;
    struct thread_waits *waits = &share_of(sleep, thread, context)->waits;
    waits->asleep_ns += asleep_ns;
    waits->asleep_sync_ns += asleep_sync_ns;
    waits->kernel_sync_ns += kernel_sync_ns;
}

void region_sleep_free(struct region_sleep *sleep)
{
    names_free(&sleep->keys);
    free(sleep->shares);
    free(sleep->taken);
    *sleep = (struct region_sleep){0};
}
