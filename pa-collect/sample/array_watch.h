/* Looks up the data that sampled instructions touch, while it is still there. It keeps a bounded,
 * even selection of such sightings. */
#ifndef PA_COLLECT_SAMPLE_ARRAY_WATCH_H
#define PA_COLLECT_SAMPLE_ARRAY_WATCH_H

#include "pa-collect/code/access_views.h"
#include "pa-collect/sample/heap_watch.h"
#include "pa-collect/sample/stack_bounds.h"

enum sighted_kind { SIGHTED_UNKNOWN, SIGHTED_GLOBAL, SIGHTED_STACK, SIGHTED_BLOCK, SIGHTED_AMID };

struct array_sighting {
    struct code_place sampled;
    uint64_t instruction; /* in the same object */
    uint64_t address;
    uint64_t time_ns;
    union {
        struct code_place global;
        struct {
            uint64_t stack_pointer;
            uint64_t frame_pointer;
        } frame;
        uint32_t origins[NEIGHBOURS];
    };
    uint32_t serial; /* of its sample */
    uint32_t process;
    uint32_t thread;
    uint32_t cpu;
    uint32_t context;
    uint16_t bytes;
    uint8_t kind; /* enum sighted_kind */
    bool stores : 1;
    bool is_past : 1; /* these two as in struct access_view */
    bool is_exact : 1;
};

struct array_sample {
    const struct followed_thread *thread;
    uint32_t cpu;
    uint32_t context;
    uint64_t time_ns;
    struct code_place place;
    uint64_t bias;
    const uint64_t *registers;
};

struct place_views;

struct array_watch {
    struct process_maps *maps;
    struct heap_watch *heap; /* NULL if allocations are not logged */
    struct block_origins origins;
    struct stack_bounds stacks;
    struct number_set objects;
    struct number_set places;
    struct place_views *views; /* for each place */
    struct array_sighting *sightings;
    size_t count;
    uint32_t serial;
    unsigned halvings; /* one sample in 2 to this power is kept */
};

/* `own_code` is the folder of the library that logs allocations, or NULL. */
struct array_watch *array_watch_new(struct process_maps *maps, const char *own_code);
/* Both accept NULL. */
void array_watch_free(struct array_watch *watch);
void array_watch_take(struct array_watch *watch, const struct array_sample *sample);

#endif
