/* The instruments of one execution, and the passes that each writes. */
#ifndef PA_COLLECT_RUN_KIT_H
#define PA_COLLECT_RUN_KIT_H

#include "pa-collect/instrument/instrument.h"
#include "pa-collect/plan/setup.h"

enum { MOST_INSTRUMENTS = 8 };

struct kit_item {
    struct instrument *instrument;
    uint32_t first_pass;
    uint32_t pass_count;
    const char *obstacle; /* it then takes no part, and its passes are skipped */
};

struct kit {
    struct kit_item items[MOST_INSTRUMENTS];
    size_t count;
    struct arena texts;
};

struct kit_request {
    const struct setup *setup;
    const struct planned_execution *planned;
    const char *folder;
    uint32_t rank;
    uint64_t budget_ns;
};

/* The setup and the folder must outlive it. */
struct kit *kit_new(const struct kit_request *request);
/* Why none of its passes can be had, or NULL. */
const char *kit_obstacle(const struct kit *kit);
uint64_t kit_expected_ns(const struct kit *kit);
/* Accepts NULL. */
void kit_free(struct kit *kit);

#endif
