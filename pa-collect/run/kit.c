#include "pa-collect/run/kit.h"

#include <stdlib.h>

#include "pa-collect/bind/placement.h"
#include "pa-collect/count/counting.h"
#include "pa-collect/count/siblings.h"
#include "pa-collect/exact/exact.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/region/regions.h"
#include "pa-collect/run/exact_command.h"
#include "pa-collect/sample/sampler.h"
#include "pa-collect/wait/preload.h"
#include "pa-collect/wait/waits.h"

static void add(struct kit *kit, struct instrument *instrument, uint32_t first_pass,
                uint32_t pass_count)
{
    const char *obstacle =
        instrument->type->obstacle ? instrument->type->obstacle(instrument) : NULL;
    kit->items[kit->count++] = (struct kit_item){instrument, first_pass, pass_count, obstacle};
}

static void add_counting(struct kit *kit, const struct setup *setup,
                         const struct planned_execution *planned)
{
    struct socket_events *sockets =
        arena_allocate(&kit->texts, planned->group_count, sizeof *sockets);
    for (uint32_t i = 0; i < planned->group_count; i++) {
        const struct socket_pass pass = setup_socket_events(setup, planned->first_pass + i);
        sockets[i] = (struct socket_events){pass.events, pass.count};
    }
    const struct counting_request request = {planned->group_count, sockets, setup->plan.work_event,
                                             setup->is_one_run};
    add(kit, counting_new(&request), planned->first_pass, planned->group_count);
    add(kit, regions_new(planned->first_pass == 1), planned->first_pass, planned->group_count);
}

static void add_sampler(struct kit *kit, const struct kit_request *request)
{
    const struct setup *setup = request->setup;
    struct sampler_request sampler = setup_sampler(setup);
    sampler.own_code = arena_format(&kit->texts, "%s/", preload_folder(&kit->texts));
    add(kit, sampler_new(&sampler), request->planned->last_pass, 1);
}

static void add_exact(struct kit *kit, const struct kit_request *request)
{
    const struct setup *setup = request->setup;
    const struct exact_request exact = {
        .obstacle = setup_exact_obstacle(setup),
        .command = setup->options->command,
        .folder = request->folder,
        .pass = request->planned->first_pass,
        .rank = request->rank,
        .budget_ns = request->budget_ns,
        .simulates_all = setup->options->level == LEVEL_DETAIL,
        .how_to_get = arena_adopt(&kit->texts, exact_command_of(setup->options, request->folder)),
    };
    add(kit, exact_new(&exact), exact.pass, 1);
}

struct kit *kit_new(const struct kit_request *request)
{
    const struct setup *setup = request->setup;
    const struct planned_execution *planned = request->planned;
    struct kit *kit = allocate(1, sizeof *kit);
    const struct sampler_request sampler = setup_sampler(setup);
    if (setup->cores)
        add(kit, placement_new(setup->cores, !planned->is_exact), 0, 0);
    if (planned->group_count > 0)
        add_counting(kit, setup, planned);
    if (planned->times_waits)
        add(kit,
            waits_new(planned->first_pass == 1,
                      planned->samples && sampler_reads_block_logs(&sampler)),
            planned->first_pass, planned->group_count > 0);
    if (setup->machine.has_smt && planned->group_count > 0 && planned->first_pass == 1)
        add(kit, siblings_new(), 1, 1);
    if (planned->samples)
        add_sampler(kit, request);
    if (planned->is_exact)
        add_exact(kit, request);
    return kit;
}

const char *kit_obstacle(const struct kit *kit)
{
    const char *obstacle = NULL;
    for (const struct kit_item *item = kit->items; item < kit->items + kit->count; item++) {
        if (item->pass_count > 0 && !item->obstacle)
            return NULL;
        obstacle = obstacle ? obstacle : item->obstacle;
    }
    return obstacle;
}

uint64_t kit_expected_ns(const struct kit *kit)
{
    uint64_t longest_ns = 0;
    for (const struct kit_item *item = kit->items; item < kit->items + kit->count; item++)
        if (item->instrument->type->expected_ns)
            longest_ns =
                amount_max(longest_ns, item->instrument->type->expected_ns(item->instrument));
    return longest_ns;
}

void kit_free(struct kit *kit)
{
    if (!kit)
        return;
    for (size_t i = 0; i < kit->count; i++)
        kit->items[i].instrument->type->free(kit->items[i].instrument);
    arena_free(&kit->texts);
    free(kit);
}
