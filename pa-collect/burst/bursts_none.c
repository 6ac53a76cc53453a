/* A build with no translator makes no bursts. */
#include "pa-collect/burst/bursts.h"
#include "pa-collect/os/clock.h"

#ifndef HAVE_TRANSLATOR

struct bursts *bursts_new(const struct bursts_request *request)
{
    (void)request;
    return NULL;
}

void bursts_free(struct bursts *bursts)
{
    (void)bursts;
}

bool bursts_hold_address(struct bursts *bursts, const struct followed_thread *thread,
                         uint64_t address)
{
    (void)bursts, (void)thread, (void)address;
    return false;
}

bool bursts_claim_sample(struct bursts *bursts, const struct followed_thread *thread,
                         uint64_t address, uint64_t weight_ns)
{
    (void)bursts, (void)thread, (void)address, (void)weight_ns;
    return false;
}

uint64_t bursts_poll(struct bursts *bursts, bool may_begin)
{
    (void)bursts, (void)may_begin;
    return FOREVER_NS;
}

void bursts_stop(struct bursts *bursts)
{
    (void)bursts;
}

struct burst_summary bursts_summary(const struct bursts *bursts)
{
    (void)bursts;
    return (struct burst_summary){0};
}

#endif
