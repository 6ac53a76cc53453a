#include "pa-collect/census/simulator.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "pa-collect/census/set_sample.h"
#include "pa-collect/os/amount.h"

enum { PREDICTOR_BITS = 16, TARGET_BITS = 12, WEAKLY_TAKEN = 2, STRONGLY_TAKEN = 3 };
/* Lines of different processes differ from this bit on. */
enum { SPACE_SHIFT = 48, SPACE_MASK = (1 << 14) - 1 };
/* A shorter log ends at a mark, and may be all that there is of a region. */
enum { BRIEF_LOG_WORDS = 1 << 14, MOST_REQUESTS = 1 << 17 };
/* A repeated instruction may fault long before its count is used up. */
#define LONGEST_REPEAT_BYTES (UINT64_C(1) << 34)

/* A table of two-bit counters by address, one by address and history, and one that picks. */
struct predictor {
    uint8_t alone[1 << PREDICTOR_BITS];
    uint8_t in_context[1 << PREDICTOR_BITS];
    uint8_t trusts_context[1 << PREDICTOR_BITS];
    uint64_t targets[1 << TARGET_BITS];
    uint64_t history;
};

/* Where a block's sums of the present log are. */
struct block_place {
    uint64_t log;
    uint32_t result;
};

/* What L1 asks of the levels behind it. */
struct request {
    uint64_t line;
    uint32_t result; /* NO_INDEX while the log only warms the caches */
    bool writes_back;
};

struct simulator {
    const struct cache_shape *shapes;
    const struct blocks *blocks;
    struct cache *copies[CACHE_COUNT]; /* each is made when a thread first needs it */
    struct predictor **predictors;     /* one beside each copy of the L1I cache */
    struct simulated_block *results;
    size_t result_count;
    struct index_map result_places;
    struct block_place *places;
    size_t place_count;
    uint64_t logs;
    miss_reader *on_miss;
    void *reader;
    struct request requests[MOST_REQUESTS];
    bool samples_sets;
    struct set_sample sample;
};

/* What one thread runs on. */
struct core {
    struct simulator *simulator;
    struct cache *caches[CACHE_COUNT];
    enum cache_kind last;
    struct predictor *predictor;
    unsigned line_shift;
    uint64_t space_bits;
    bool has_brief_log;
    uint64_t *misses; /* of the present block */
    uint32_t result;  /* its place, as in a request */
    size_t request_count;
    uint64_t filled; /* lines of the last level, by this log */
};

struct simulator *simulator_new(const struct cache_shape shapes[CACHE_COUNT],
                                const struct blocks *blocks)
{
    struct simulator *simulator = allocate(1, sizeof *simulator);
    simulator->shapes = shapes;
    simulator->blocks = blocks;
    for (size_t level = 0; level < CACHE_COUNT; level++)
        simulator->copies[level] = allocate(shapes[level].copies, sizeof(struct cache));
    simulator->predictors = allocate(shapes[CACHE_L1I].copies, sizeof(struct predictor *));
    const struct cache_shape *last = &shapes[shapes[CACHE_L3].bytes ? CACHE_L3 : CACHE_L2];
    set_sample_init(&simulator->sample, last->copies * last->bytes / last->line_bytes);
    return simulator;
}

void simulator_sample_sets(struct simulator *simulator)
{
    simulator->samples_sets = true;
    for (const struct cache_shape *shape = &simulator->shapes[CACHE_L2];
         shape < simulator->shapes + CACHE_COUNT && shape->bytes; shape++)
        simulator->samples_sets &=
            shape->bytes / shape->line_bytes / shape->ways % SET_CLASSES == 0;
}

void simulator_tell_misses(struct simulator *simulator, miss_reader *on_miss, void *reader)
{
    simulator->on_miss = on_miss;
    simulator->reader = reader;
}

void simulator_free(struct simulator *simulator)
{
    if (!simulator)
        return;
    for (size_t level = 0; level < CACHE_COUNT; level++) {
        for (size_t i = 0; i < simulator->shapes[level].copies; i++)
            cache_free(&simulator->copies[level][i]);
        free(simulator->copies[level]);
    }
    for (size_t i = 0; i < simulator->shapes[CACHE_L1I].copies; i++)
        free(simulator->predictors[i]);
    free(simulator->predictors);
    free(simulator->results);
    free(simulator->places);
    index_map_free(&simulator->result_places);
    free(simulator);
}

/* Threads are dealt out over the machine's copies of each level, as a scheduler spreads them. */
static struct core core_of(struct simulator *simulator, const struct access_log *log)
{
    const struct cache_shape *shapes = simulator->shapes;
    struct core core = {.simulator = simulator,
                        .has_brief_log = log->count < BRIEF_LOG_WORDS,
                        .last = shapes[CACHE_L3].bytes ? CACHE_L3 : CACHE_L2,
                        .line_shift = (unsigned)__builtin_ctzll(shapes[CACHE_L1D].line_bytes),
                        .space_bits = (uint64_t)(log->space & SPACE_MASK) << SPACE_SHIFT};
    for (size_t level = 0; level <= core.last; level++) {
        core.caches[level] = &simulator->copies[level][log->thread % shapes[level].copies];
        if (!core.caches[level]->lines)
            cache_init(core.caches[level], &shapes[level]);
    }
    struct predictor **predictor = &simulator->predictors[log->thread % shapes[CACHE_L1I].copies];
    if (!*predictor)
        *predictor = allocate(1, sizeof **predictor);
    core.predictor = *predictor;
    return core;
}

/* Whether a line went to memory. */
static bool write_back(struct core *core, enum cache_kind from, uint64_t line)
{
    for (enum cache_kind level = from + 1; line && level <= core->last; level++)
        cache_access(core->caches[level], line, true, &line);
    return line != 0;
}

static void serve(struct core *core, const struct request *request, uint64_t weight)
{
    struct simulator *simulator = core->simulator;
    struct simulated_block unjudged = {0};
    struct simulated_block *result =
        request->result == NO_INDEX ? &unjudged : &simulator->results[request->result];
    if (request->writes_back) {
        result->misses[MISS_WRITE_BACK] += weight * write_back(core, CACHE_L1D, request->line);
        return;
    }
    uint64_t displaced;
    for (enum cache_kind level = CACHE_L2; level <= core->last; level++) {
        if (cache_access(core->caches[level], request->line, false, &displaced))
            return;
        result->misses[MISS_L2] += level == CACHE_L2 ? weight : 0;
        result->misses[MISS_WRITE_BACK] += weight * write_back(core, level, displaced);
    }
    result->misses[MISS_LAST_LEVEL] += weight;
    simulator->sample.classes[request->line % SET_CLASSES].fills++;
    const uint64_t lines = core->caches[core->last]->sets * core->caches[core->last]->ways;
    if (core->filled++ < lines)
        result->cold_misses += 1 - sqrt((double)core->filled / (double)lines);
    if (simulator->on_miss && result != &unjudged)
        simulator->on_miss(simulator->reader, result->block, request->line);
}

static void resume_class(struct simulator *simulator, unsigned number)
{
    for (size_t level = CACHE_L2; level < CACHE_COUNT; level++)
        for (size_t i = 0; i < simulator->shapes[level].copies; i++)
            cache_copy_sets(&simulator->copies[level][i], SET_CLASSES, set_sample_leader(number),
                            number);
}

static void weigh_sets(const struct core *core)
{
    struct simulator *simulator = core->simulator;
    uint32_t counts[SET_CLASSES] = {0};
    for (size_t i = 0; i < core->request_count; i++)
        counts[simulator->requests[i].line % SET_CLASSES]++;
    const uint64_t resumed = set_sample_weigh(&simulator->sample, counts, core->has_brief_log);
    for (unsigned number = 0; number < SET_CLASSES; number++)
        if (resumed >> number & 1)
            resume_class(simulator, number);
}

/* Nothing behind L1 changes what L1 does, so requests can wait until their spread is known. */
static void serve_all(struct core *core)
{
    const struct simulator *simulator = core->simulator;
    if (simulator->samples_sets)
        weigh_sets(core);
    for (const struct request *request = simulator->requests;
         request < simulator->requests + core->request_count; request++) {
        const uint32_t weight = simulator->sample.classes[request->line % SET_CLASSES].weight;
        if (weight)
            serve(core, request, weight);
    }
    core->request_count = 0;
}

static void note_miss(struct core *core, enum cache_kind level, uint64_t line, uint64_t displaced)
{
    struct request *requests = core->simulator->requests + core->request_count;
    core->misses[level == CACHE_L1I ? MISS_L1I : MISS_L1D]++;
    requests[0] = (struct request){line, core->result, false};
    requests[1] = (struct request){displaced, core->result, true};
    core->request_count += 1U + (displaced != 0);
    if (core->request_count + 2 > MOST_REQUESTS)
        serve_all(core);
}

static inline void touch(struct core *core, enum cache_kind level, uint64_t address, uint64_t bytes,
                         bool stores)
{
    const uint64_t last = (address + amount_max(bytes, 1) - 1) >> core->line_shift;
    for (uint64_t number = address >> core->line_shift; number <= last; number++) {
        const uint64_t line = number ^ core->space_bits;
        uint64_t displaced;
        if (!cache_access(core->caches[level], line, stores, &displaced))
            note_miss(core, level, line, displaced);
    }
}

/* A line that is stored past the caches is counted with the store to its start. */
static void bypass(struct core *core, uint64_t address, uint64_t bytes)
{
    if (core->result == NO_INDEX || address % (1U << core->line_shift) >= bytes)
        return;
    core->misses[MISS_WRITE_BACK]++;
    core->simulator->results[core->result].bypasses++;
}

static void train(uint8_t *counter, bool up)
{
    static const uint8_t next[2][STRONGLY_TAKEN + 1] = {{0, 0, 1, 2}, {1, 2, 3, 3}};
    *counter = next[up][*counter];
}

static size_t slot_of(uint64_t address, uint64_t history, unsigned bits)
{
    return (address ^ history << 20) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits);
}

/* Whether the branch that ends the block was foreseen. Returns always are. */
static bool predict(struct predictor *predictor, const struct block *block, uint64_t next)
{
    const uint64_t end = block->address + block->length;
    const uint64_t history = predictor->history & ((1U << PREDICTOR_BITS) - 1);
    if (block->end == END_INDIRECT) {
        uint64_t *target = &predictor->targets[slot_of(end, history & UINT8_MAX, TARGET_BITS)];
        const bool was_foreseen = *target == next;
        *target = next;
        predictor->history = history << 2 | slot_of(next, 0, 2);
        return was_foreseen;
    }
    const bool is_taken = next != end;
    uint8_t *alone = &predictor->alone[slot_of(end, 0, PREDICTOR_BITS)];
    uint8_t *in_context = &predictor->in_context[slot_of(end, history, PREDICTOR_BITS)];
    uint8_t *trust = &predictor->trusts_context[slot_of(end, 0, PREDICTOR_BITS)];
    const bool is_right_alone = (*alone >= WEAKLY_TAKEN) == is_taken;
    const bool is_right_in_context = (*in_context >= WEAKLY_TAKEN) == is_taken;
    const bool was_foreseen = *trust >= WEAKLY_TAKEN ? is_right_in_context : is_right_alone;
    if (is_right_alone != is_right_in_context)
        train(trust, is_right_in_context);
    train(alone, is_taken);
    train(in_context, is_taken);
    predictor->history = history << 1 | is_taken;
    return was_foreseen;
}

static struct simulated_block *result_of(struct simulator *simulator, uint32_t group,
                                         uint32_t block)
{
    struct block_place *place = &simulator->places[block];
    if (place->log != simulator->logs) {
        place->log = simulator->logs;
        place->result = index_map_add(&simulator->result_places, (uint64_t)group << 32 | block,
                                      simulator->result_count);
        if (place->result == simulator->result_count)
            *APPEND(simulator->results, simulator->result_count) =
                (struct simulated_block){.group = group, .block = block};
    }
    return &simulator->results[place->result];
}

static bool starts_block(const struct simulator *simulator, uint64_t word)
{
    return ~word < simulator->place_count;
}

/* A signal can take a thread out of a block before all of its accesses. Returns the next word. */
static const uint64_t *run_accesses(const struct simulator *simulator, struct core *core,
                                    const struct block *block, const uint64_t *word,
                                    const uint64_t *end)
{
    const struct logged_access *access = simulator->blocks->accesses + block->first_access;
    for (size_t left = block->access_count;
         left > 0 && word + access->repeats < end && !starts_block(simulator, *word); left--) {
        const uint64_t count = access->repeats ? amount_min(*word++, LONGEST_REPEAT_BYTES) : 1;
        if (access->bypasses)
            bypass(core, *word, access->bytes);
        else if (count > 0)
            touch(core, CACHE_L1D, *word, count * access->bytes, access->stores);
        word++;
        access++;
    }
    return word;
}

void simulator_run(struct simulator *simulator, const struct access_log *log)
{
    while (simulator->place_count < simulator->blocks->count)
        (void)APPEND(simulator->places, simulator->place_count);
    simulator->logs++;
    struct core core = core_of(simulator, log);
    struct simulated_block unjudged = {0};
    uint32_t previous = NO_INDEX;
    const uint64_t *end = log->words + log->count;
    for (const uint64_t *word = log->words; word < end;) {
        if (!starts_block(simulator, *word++))
            continue;
        const uint32_t number = (uint32_t)~word[-1];
        const struct block *block = &simulator->blocks->items[number];
        struct simulated_block *result = (size_t)(word - log->words) > log->warming
                                             ? result_of(simulator, log->group, number)
                                             : &unjudged;
        result->runs++;
        core.misses = result->misses;
        core.result = result == &unjudged ? NO_INDEX : simulator->places[number].result;
        if (number != previous)
            touch(&core, CACHE_L1I, block->address, block->length, false);
        previous = number;
        word = run_accesses(simulator, &core, block, word, end);
        if (block->end != END_PLAIN && block->end != END_RETURN && word < end &&
            starts_block(simulator, *word))
            result->misses[MISS_BRANCH] +=
                !predict(core.predictor, block, simulator->blocks->items[~*word].address);
    }
    serve_all(&core);
}

const struct simulated_block *simulator_results(const struct simulator *simulator, size_t *count)
{
    *count = simulator->result_count;
    return simulator->results;
}
