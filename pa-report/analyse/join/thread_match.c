#include "pa-report/analyse/join/thread_match.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/number_set.h"
#include "core/util/text.h"

/* A thread as the first pass that has it describes it. */
struct sighting {
    const struct recorded_thread *thread;
    uint32_t pass;
    uint32_t index;                     /* in the recording, or among the identities */
    const struct recording *claimed_by; /* the last one in which a thread was found to be this */
};

/* An identity can have two keys. */
enum key_kind { BY_OPENMP_NUMBER, BY_PLACE_UNDER_CREATOR, KEY_KINDS };

struct matcher {
    struct number_set stems; /* the first halves of keys */
    struct number_set keys;
    uint32_t *key_owners;
    struct sighting *first;
    size_t count;
    bool reads_groups; /* the pass at hand has an event of a whole core group */
    bool moved;        /* some thread was in another core group in a later pass */
};

static int by_creation(const void *left, const void *right)
{
    const struct recorded_thread *a = ((const struct sighting *)left)->thread;
    const struct recorded_thread *b = ((const struct sighting *)right)->thread;
    return a->process != b->process ? COMPARE(a->process, b->process) : COMPARE(a->order, b->order);
}

static int by_number(const void *left, const void *right)
{
    const struct sighting *a = left;
    const struct sighting *b = right;
    const uint32_t keys[][2] = {{a->thread->process, b->thread->process},
                                {a->thread->role == ROLE_HELPER, b->thread->role == ROLE_HELPER},
                                {a->thread->omp, b->thread->omp},
                                {a->pass, b->pass},
                                {a->thread->order, b->thread->order}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return COMPARE(keys[i][0], keys[i][1]);
    return 0;
}

/* The identity that owns a key; NO_INDEX, to be filled in, if the key is new. */
static uint32_t *owner_of(struct matcher *matcher, enum key_kind kind, uint32_t process,
                          uint32_t first, uint32_t second)
{
    const uint32_t stem = number_set_add(&matcher->stems, number_pair(process, first));
    uint32_t count = matcher->keys.count;
    const uint32_t index =
        number_set_add(&matcher->keys, number_pair(stem * KEY_KINDS + kind, second));
    if (index == count)
        *APPEND(matcher->key_owners, count) = NO_INDEX;
    return &matcher->key_owners[index];
}

static void matcher_free(struct matcher *matcher)
{
    number_set_free(&matcher->stems);
    number_set_free(&matcher->keys);
    free(matcher->key_owners);
    free(matcher->first);
}

static bool is_free(const struct matcher *matcher, uint32_t identity,
                    const struct recording *recording)
{
    return identity != NO_INDEX && matcher->first[identity].claimed_by != recording;
}

static void claim(struct matcher *matcher, uint32_t identity, const struct recording *recording,
                  const struct recorded_thread *thread)
{
    matcher->first[identity].claimed_by = recording;
    matcher->moved = matcher->moved || (matcher->reads_groups && thread->role == ROLE_WORKER &&
                                        matcher->first[identity].thread->group != thread->group);
}

/* A thread whose place was taken by an OpenMP thread has swapped places with it. */
static uint32_t find_displaced(const struct matcher *matcher, const struct recording *recording,
                               const struct recorded_thread *thread)
{
    for (uint32_t i = 0; i < matcher->count; i++) {
        const struct recorded_thread *known = matcher->first[i].thread;
        if (is_free(matcher, i, recording) && known->process == thread->process &&
            known->omp == thread->omp && same_text(known->name, thread->name))
            return i;
    }
    return NO_INDEX;
}

static uint32_t identify_by_place(struct matcher *matcher, const struct recording *recording,
                                  const struct sighting *seen, uint32_t creator)
{
    const struct recorded_thread *thread = seen->thread;
    uint32_t *owner =
        owner_of(matcher, BY_PLACE_UNDER_CREATOR, thread->process, creator, thread->ordinal);
    uint32_t identity = *owner == NO_INDEX || is_free(matcher, *owner, recording)
                            ? *owner
                            : find_displaced(matcher, recording, thread);
    if (identity == NO_INDEX) {
        identity = (uint32_t)matcher->count;
        *APPEND(matcher->first, matcher->count) =
            (struct sighting){thread, seen->pass, identity, NULL};
        *owner = *owner == NO_INDEX ? identity : *owner;
    }
    claim(matcher, identity, recording, thread);
    return identity;
}

/* An OpenMP number that several teams use tells nothing. Returns whether each thread's is its own.
 */
static bool *find_unique_numbers(const struct sighting *threads, size_t count)
{
    AUTO(matcher_free) struct matcher seen = {0};
    bool *unique = allocate(count, sizeof *unique);
    for (uint32_t i = 0; i < count; i++) {
        if (threads[i].thread->omp == NO_INDEX)
            continue;
        uint32_t *first = owner_of(&seen, BY_OPENMP_NUMBER, threads[i].thread->process,
                                   threads[i].thread->omp, 0);
        *first = *first == NO_INDEX ? i : *first;
        unique[*first] = *first == i;
    }
    return unique;
}

/* The threads that have counts, in order of creation. */
static struct sighting *list_threads(const struct recording *recording, uint32_t pass,
                                     size_t *count)
{
    struct sighting *sorted = allocate(recording->thread_count, sizeof *sorted);
    AUTO_FREE bool *has_counts = allocate(recording->thread_count, sizeof *has_counts);
    for (size_t i = 0; i < recording->row_count; i++)
        if (recording->rows[i].thread != NO_INDEX)
            has_counts[recording->rows[i].thread] = true;
    *count = 0;
    for (uint32_t i = 0; i < recording->thread_count; i++)
        if (has_counts[i])
            sorted[(*count)++] = (struct sighting){&recording->threads[i], pass, i, NULL};
    qsort(sorted, *count, sizeof *sorted, by_creation);
    return sorted;
}

/* By OpenMP number first. Any other thread is its creator's Nth, so creators come before it. */
static void match_recording(struct matcher *matcher, const struct recording *recording,
                            uint32_t pass, uint32_t *identities)
{
    size_t count;
    AUTO_FREE struct sighting *sorted = list_threads(recording, pass, &count);
    AUTO_FREE bool *has_number = find_unique_numbers(sorted, count);
    memset(identities, 0xff, recording->thread_count * sizeof *identities);
    for (size_t i = 0; i < count; i++) {
        const struct recorded_thread *thread = sorted[i].thread;
        const uint32_t identity =
            has_number[i] ? *owner_of(matcher, BY_OPENMP_NUMBER, thread->process, thread->omp, 0)
                          : NO_INDEX;
        if (is_free(matcher, identity, recording)) {
            claim(matcher, identity, recording, thread);
            identities[sorted[i].index] = identity;
        }
    }
    for (size_t i = 0; i < count; i++) {
        const struct recorded_thread *thread = sorted[i].thread;
        if (identities[sorted[i].index] != NO_INDEX)
            continue;
        const struct recorded_thread wanted = {.process = thread->process,
                                               .order = thread->creator};
        const struct sighting *creator =
            bsearch(&(struct sighting){.thread = &wanted}, sorted, i, sizeof *sorted, by_creation);
        /* A creator that left no row is told apart by its order, counted down from NO_INDEX. */
        identities[sorted[i].index] = identify_by_place(matcher, recording, &sorted[i],
                                                        creator ? identities[creator->index]
                                                                : NO_INDEX - (thread->creator + 1));
        if (has_number[i])
            *owner_of(matcher, BY_OPENMP_NUMBER, thread->process, thread->omp, 0) =
                identities[sorted[i].index];
    }
}

static uint32_t find_group(struct joined *joined, struct names *keys,
                           const struct recorded_thread *thread)
{
    AUTO_FREE char *key = thread->group == NO_INDEX
                              ? format_text("process %" PRIu32, thread->process)
                              : format_text("%" PRIu32 " %s", thread->group, thread->node);
    const uint32_t group = names_add(keys, key);
    if (group == joined->group_count)
        *APPEND(joined->groups, joined->group_count) =
            (struct core_group){thread->node, thread->group};
    return group;
}

/* Returns each identity's place in joined->threads. */
static uint32_t *number_threads(struct joined *joined, struct matcher *matcher)
{
    uint32_t *places = allocate(matcher->count, sizeof *places);
    AUTO(names_free) struct names group_keys = {0};
    uint32_t next = 0;
    if (matcher->count)
        qsort(matcher->first, matcher->count, sizeof *matcher->first, by_number);
    for (uint32_t i = 0; i < matcher->count; i++) {
        const struct recorded_thread *thread = matcher->first[i].thread;
        if (i == 0 || thread->process != matcher->first[i - 1].thread->process) {
            joined->process_count++;
            next = 0;
        }
        if (thread->omp != NO_INDEX && thread->omp > next)
            next = thread->omp;
        const uint32_t group = find_group(joined, &group_keys, thread);
        *APPEND(joined->threads, joined->thread_count) = (struct thread){
            thread->process, next++, group, thread->role, thread->name, thread->kind};
        places[matcher->first[i].index] = i;
    }
    return places;
}

static bool reads_groups(const struct model *model, const struct recording *recording)
{
    for (size_t i = 0; i < recording->column_count; i++) {
        const uint32_t event = model_find_event(model, recording->columns[i].event);
        if (event != NO_INDEX && model->events[event].scope == SCOPE_GROUP)
            return true;
    }
    return false;
}

static bool same_thread(const struct recorded_thread *a, const struct recorded_thread *b)
{
    return a->process == b->process && a->order == b->order && a->creator == b->creator &&
           a->ordinal == b->ordinal && a->omp == b->omp && a->group == b->group &&
           a->role == b->role && a->kind == b->kind && same_text(a->name, b->name) &&
           same_text(a->node, b->node);
}

static bool are_twins(const struct recording *a, const struct recording *b)
{
    bool same = a->part == b->part && a->thread_count == b->thread_count &&
                a->row_count == b->row_count && a->regions.count == b->regions.count;
    for (uint32_t i = 0; same && i < a->regions.count; i++)
        same = same_text(a->regions.items[i], b->regions.items[i]);
    for (size_t i = 0; same && i < a->thread_count; i++)
        same = same_thread(&a->threads[i], &b->threads[i]);
    for (size_t i = 0; same && i < a->row_count; i++)
        same = a->rows[i].region == b->rows[i].region && a->rows[i].thread == b->rows[i].thread &&
               a->rows[i].interval_ns == b->rows[i].interval_ns;
    return same;
}

/* A large job's passes mostly have the first one's threads in its order, and then share its map. */
static void match_pass(struct matcher *matcher, struct joined *joined, uint32_t index)
{
    const struct pass *first = &joined->passes[0];
    struct pass *pass = &joined->passes[index];
    pass->thread_maps =
        arena_allocate(&joined->arena, pass->recording_count, sizeof *pass->thread_maps);
    pass->are_twins = arena_allocate(&joined->arena, pass->recording_count, sizeof(bool));
    for (size_t r = 0; r < pass->recording_count; r++) {
        struct recording *recording = pass->recordings[r];
        pass->are_twins[r] =
            index > 0 && r < first->recording_count && are_twins(recording, first->recordings[r]);
        if (pass->are_twins[r]) {
            pass->thread_maps[r] = first->thread_maps[r];
            recording_borrow_threads(recording, first->recordings[r]);
        } else {
            pass->thread_maps[r] =
                arena_allocate(&joined->arena, recording->thread_count, sizeof(uint32_t));
            match_recording(matcher, recording, index, pass->thread_maps[r]);
        }
    }
}

static void renumber(const struct pass *pass, const uint32_t *places)
{
    for (size_t r = 0; r < pass->recording_count; r++)
        for (size_t i = 0; !pass->are_twins[r] && i < pass->recordings[r]->thread_count; i++)
            if (pass->thread_maps[r][i] != NO_INDEX)
                pass->thread_maps[r][i] = places[pass->thread_maps[r][i]];
}

void threads_match(struct joined *joined, struct run *run, const struct model *model)
{
    AUTO(matcher_free) struct matcher matcher = {0};
    for (uint32_t p = 0; p < joined->pass_count; p++) {
        matcher.reads_groups = reads_groups(model, joined->passes[p].recordings[0]);
        match_pass(&matcher, joined, p);
    }
    AUTO_FREE uint32_t *places = number_threads(joined, &matcher);
    for (size_t p = 0; p < joined->pass_count; p++)
        renumber(&joined->passes[p], places);
    if (matcher.moved)
        run_note(run, NOTE_WARNING,
                 "threads ran in different core groups from pass to pass, so figures for a core "
                 "group are unreliable; bind the threads, as with pa-collect --bind");
}
