#include "pa-collect/sample/results.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/counts/counts.h"
#include "core/util/csv_text.h"
#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/code/loop_table.h"
#include "pa-collect/code/tables.h"
#include "pa-collect/os/amount.h"

#define UNKNOWN_BAND "unknown"

enum column {
    COLUMN_SAMPLES,
    COLUMN_SAMPLED_NS,
    COLUMN_ASLEEP,
    COLUMN_ASLEEP_SYNC,
    COLUMN_KERNEL,
    COLUMN_KERNEL_SYNC,
    COLUMN_MEASURING,
    COLUMN_BANDS, /* one for each band before BAND_OTHER */
    COLUMN_COUNT = COLUMN_BANDS + BAND_OTHER,
};

static const char *const column_names[COLUMN_COUNT] = {
    [COLUMN_SAMPLES] = "SAMPLES",
    [COLUMN_SAMPLED_NS] = "SAMPLED_NS",
    [COLUMN_ASLEEP] = "WAIT_ASLEEP_NS",
    [COLUMN_ASLEEP_SYNC] = "WAIT_ASLEEP_SYNC_NS",
    [COLUMN_KERNEL] = "WAIT_KERNEL_NS",
    [COLUMN_KERNEL_SYNC] = "WAIT_KERNEL_SYNC_NS",
    [COLUMN_MEASURING] = "SAMPLED_MEASURING_NS",
    [COLUMN_BANDS + BAND_COMMIT] = "SAMPLED_COMMIT_NS",
    [COLUMN_BANDS + BAND_LOAD] = "SAMPLED_LOAD_NS",
    [COLUMN_BANDS + BAND_STORE] = "SAMPLED_STORE_NS",
    [COLUMN_BANDS + BAND_EXEC_INT] = "SAMPLED_EXEC_INT_NS",
    [COLUMN_BANDS + BAND_EXEC_FP] = "SAMPLED_EXEC_FP_NS",
    [COLUMN_BANDS + BAND_BRANCH] = "SAMPLED_BRANCH_NS",
    [COLUMN_BANDS + BAND_SYNC] = "SAMPLED_SYNC_NS",
};

/* The part of a cell that one instruction is blamed for. */
struct blamed {
    struct code_spot spot;
    uint32_t row; /* of the counts file: a thread's, or one of its regions' */
    uint32_t thread;
    uint32_t cpu;
    uint64_t bucket;
    enum band band;
    double weight_ns;
};

struct blamed_list {
    struct blamed *items;
    size_t count;
};

struct row_total {
    uint64_t samples;
    uint64_t weight_ns;
    uint64_t measuring_ns;
    double band_ns[BAND_COUNT];
    struct thread_waits waits; /* of a region */
};

struct row_totals {
    struct row_total inclusive;
    struct row_total exclusive;
};

static int compare_blamed(const void *left, const void *right)
{
    const struct blamed *a = left;
    const struct blamed *b = right;
    if (a->row != b->row)
        return COMPARE(a->row, b->row);
    if (a->bucket != b->bucket)
        return COMPARE(a->bucket, b->bucket);
    if (a->cpu != b->cpu)
        return COMPARE(a->cpu, b->cpu);
    if (a->spot.object != b->spot.object)
        return strcmp(code_object_path(a->spot.object), code_object_path(b->spot.object));
    return a->spot.address != b->spot.address ? COMPARE(a->spot.address, b->spot.address)
                                              : COMPARE(a->band, b->band);
}

static void sort_and_merge(struct blamed_list *list)
{
    if (list->count == 0)
        return;
    qsort(list->items, list->count, sizeof *list->items, compare_blamed);
    struct blamed *last = list->items;
    for (size_t i = 1; i < list->count; i++) {
        if (compare_blamed(last, &list->items[i]) != 0) {
            *++last = list->items[i];
            continue;
        }
        last->spot.samples += list->items[i].spot.samples;
        last->weight_ns += list->items[i].weight_ns;
    }
    list->count = (size_t)(last - list->items) + 1;
}

static void blame_cell(const struct results_request *request, const struct tally_cell *cell,
                       uint32_t row, struct blamed_list *list, struct row_total *total)
{
    *total = (struct row_total){.samples = cell->samples, .weight_ns = cell->weight_ns};
    if (request->own_code && starts_with(code_object_path(cell->place.object), request->own_code)) {
        total->measuring_ns = cell->weight_ns;
        return;
    }
    struct blame blames[MAX_BLAMES];
    const size_t count =
        band_judge_blame(request->recorder->judge, cell->place.object, cell->place.address, blames);
    for (const struct blame *blame = blames; blame < blames + count; blame++) {
        const double weight_ns = blame->share * (double)cell->weight_ns;
        total->band_ns[blame->band] += weight_ns;
        *APPEND(list->items, list->count) = (struct blamed){
            .spot = {cell->place.object, blame->address, blame->share * (double)cell->samples},
            .row = row,
            .thread = cell->thread,
            .cpu = cell->cpu,
            .bucket = cell->bucket,
            .band = blame->band,
            .weight_ns = weight_ns,
        };
    }
}

static void add_total(struct row_total *sum, const struct row_total *more)
{
    sum->samples += more->samples;
    sum->weight_ns += more->weight_ns;
    sum->measuring_ns += more->measuring_ns;
    for (enum band band = 0; band < BAND_COUNT; band++)
        sum->band_ns[band] += more->band_ns[band];
    sum->waits.asleep_ns += more->waits.asleep_ns;
    sum->waits.asleep_sync_ns += more->waits.asleep_sync_ns;
    sum->waits.kernel_sync_ns += more->waits.kernel_sync_ns;
}

static size_t count_whole_rows(const struct results_request *request)
{
    return amount_max(request->recorder->threads->thread_count, request->regions->count);
}

/* A thread's samples also stand for the work that it did in bursts. */
static struct tally_cell stretch(const struct results_request *request, struct tally_cell cell)
{
    if (request->gaps)
        cell.weight_ns += (uint64_t)((double)cell.weight_ns * request->gaps[cell.thread].useful_ns /
                                     (double)(request->recorder->sampled_ns[cell.thread] + 1));
    return cell;
}

static void share_out_cell(const struct results_request *request, const struct tally_cell *cell,
                           struct blamed_list *list, struct row_totals *totals)
{
    const struct recorder *recorder = request->recorder;
    struct row_total total = {0};
    table_offset context = cell->context;
    uint32_t innermost = cell->thread;
    for (uint32_t row = cell->thread; row != NO_INDEX;
         row = region_totals_next(request->regions, recorder->regions, &context, cell->thread)) {
        blame_cell(request, cell, row, list, &total);
        add_total(&totals[row].inclusive, &total);
        innermost = innermost == cell->thread ? row : innermost;
    }
    add_total(&totals[innermost].exclusive, &total);
    if (!recorder->intervals->width_ns)
        return;
    const size_t place =
        intervals_place(recorder->intervals, cell->thread, (uint32_t)cell->interval);
    add_total(&totals[count_whole_rows(request) + place].inclusive, &total);
}

static bool is_known(enum band band)
{
    return band == BAND_SYNC || !decoder_obstacle();
}

static void share_out_sleep(const struct recorder *recorder, const struct region_totals *regions,
                            struct row_totals *totals)
{
    for (uint32_t i = 0; i < recorder->region_sleep.keys.count; i++) {
        struct sleep_share share = recorder->region_sleep.shares[i];
        for (uint32_t row; (row = region_totals_next(regions, recorder->regions, &share.context,
                                                     share.thread)) != NO_INDEX;)
            add_total(&totals[row].inclusive, &(struct row_total){.waits = share.waits});
    }
}

/* `whole` is the watch's result for the region's part of the thread, which says what is known. */
static struct thread_waits waits_in_region(struct thread_waits whole,
                                           const struct thread_waits *own)
{
    if (whole.asleep_ns != NOT_COUNTED) {
        whole.asleep_ns = own->asleep_ns;
        whole.asleep_sync_ns = own->asleep_sync_ns;
    }
    if (whole.kernel_sync_ns != NOT_COUNTED)
        whole.kernel_sync_ns = amount_min(whole.kernel_sync_ns, own->kernel_sync_ns);
    return whole;
}

/* What bursts took has no samples of its own, and is added to the collector's part. */
static void put_samples(const struct row_total *total, double taken, uint64_t *values)
{
    const uint64_t taken_ns = (uint64_t)((double)total->weight_ns * taken / (1 - taken));
    values[COLUMN_SAMPLES] = total->samples;
    values[COLUMN_SAMPLED_NS] = total->weight_ns + taken_ns;
    values[COLUMN_MEASURING] = total->measuring_ns + taken_ns;
    /* Rounded down, so that the parts never exceed the whole. */
    for (enum band band = 0; band < BAND_OTHER; band++)
        if (is_known(band))
            values[COLUMN_BANDS + band] = (uint64_t)total->band_ns[band];
}

static void put_waits(struct thread_waits waits, uint64_t *values)
{
    values[COLUMN_ASLEEP] = waits.asleep_ns;
    values[COLUMN_ASLEEP_SYNC] = waits.asleep_sync_ns;
    values[COLUMN_KERNEL] = waits.kernel_ns;
    values[COLUMN_KERNEL_SYNC] = waits.kernel_sync_ns;
}

static void write_counts(const struct results_request *request, const struct row_totals *totals,
                         struct pass_output *output)
{
    const uint32_t first = output->columns.count;
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        pass_output_add_column(output, column_names[i]);
    const bool has_regions = request->regions->catalogue.names.count > 0;
    for (size_t i = 0; has_regions && i < COLUMN_COUNT; i++)
        pass_output_add_named_column(output, RUN_EXCLUSIVE_PREFIX, column_names[i]);
    for (size_t i = 0; i < output->row_count; i++) {
        const struct output_row *row = &output->rows[i];
        uint64_t *values = row->values + first;
        const double taken = request->gaps ? request->gaps[row->who.thread].taken : 0;
        put_samples(&totals[i].inclusive, taken, values);
        if (row->interval_ns)
            continue;
        const struct thread_waits waits =
            sleep_watch_result(request->recorder->waits, row->followed);
        put_waits(row->region ? waits_in_region(waits, &totals[i].inclusive.waits) : waits, values);
        if (has_regions)
            put_samples(&totals[i].exclusive, taken, values + COLUMN_COUNT);
    }
}

static void write_samples(const struct blamed_list *list, const struct output_row *rows,
                          uint64_t first_ns, uint64_t bucket_ns, FILE *file)
{
    fputs("region,thread,cpu,time_ns,object,address,samples,weight_ns,band\n", file);
    for (size_t i = 0; i < list->count; i++) {
        const struct blamed *row = &list->items[i];
        csv_write_text(file, rows[row->row].region ? rows[row->row].region : WHOLE_PROGRAM);
        fprintf(file, ",%u,%u,%" PRIu64 ",", row->thread, row->cpu,
                first_ns + row->bucket * bucket_ns);
        csv_write_text(file, code_object_path(row->spot.object));
        fprintf(file, ",0x%" PRIx64 ",%.9g,%.1f,%s\n", row->spot.address, row->spot.samples,
                row->weight_ns, is_known(row->band) ? band_names[row->band] : UNKNOWN_BAND);
    }
}

static void write_code(const struct blamed_list *list, const struct results_request *request,
                       struct pass_output *output, struct warnings *warnings)
{
    struct code_spot *spots = allocate(list->count, sizeof *spots);
    size_t count = 0; /* the whole program's rows come first, and hold every sample */
    for (; count < list->count && list->items[count].row == list->items[count].thread; count++)
        spots[count] = list->items[count].spot;
    FILE *code = pass_output_add_table(output, "code");
    FILE *source = request->with_source ? pass_output_add_table(output, "source") : NULL;
    const struct code_listing *listing = band_judge_listing(request->recorder->judge);
    code_tables_write(spots, count, listing, code, source, request->source_moves, warnings);
    loop_table_write(listing, pass_output_add_table(output, "loops"));
    free(spots);
}

void sampling_results_write(const struct results_request *request, struct pass_output *output,
                            struct warnings *warnings)
{
    const struct tally *tally = &request->recorder->tally;
    struct row_totals *totals = allocate(output->row_count, sizeof *totals);
    struct blamed_list list = {0};
    for (size_t i = 0; i < tally->capacity; i++) {
        if (!tally->cells[i].samples)
            continue;
        const struct tally_cell cell = stretch(request, tally->cells[i]);
        share_out_cell(request, &cell, &list, totals);
    }
    share_out_sleep(request->recorder, request->regions, totals);
    sort_and_merge(&list);
    write_counts(request, totals, output);
    write_samples(&list, output->rows, request->first_ns, tally->bucket_ns,
                  pass_output_add_table(output, "samples"));
    write_code(&list, request, output, warnings);
    free(list.items);
    free(totals);
}
