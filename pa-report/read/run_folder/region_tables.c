/* The tables of where regions are marked and how they nest. */
#include "pa-report/read/run_folder/profile_table.h"

enum { MARKED_REGION, MARKED_FILE, MARKED_LINE, MARKED_PROBLEM };
enum { NESTED_REGION, NESTED_PARENT, NESTED_TIME };

static bool read_marked_region(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    struct run *run = file->reader->run;
    const char *region = profile_text(file, row, MARKED_REGION);
    if (*profile_text(file, row, MARKED_FILE) && !*run_info_get(&run->region_places, region))
        run_info_set(&run->region_places, region, "%s:%s", profile_text(file, row, MARKED_FILE),
                     profile_text(file, row, MARKED_LINE));
    if (*profile_text(file, row, MARKED_PROBLEM))
        run_note(run, NOTE_PARTIAL, "region '%s': %s", region,
                 profile_text(file, row, MARKED_PROBLEM));
    return true;
}

const struct profile_table stored_regions = {.name = "regions",
                                             .headings = {"region", "file", "line", "problem"},
                                             .read_row = read_marked_region};

static bool read_nesting(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    uint64_t nanoseconds = 0;
    if (!profile_count(file, row, NESTED_TIME, &nanoseconds))
        return false;
    region_nesting_add(&file->reader->run->nesting, profile_text(file, row, NESTED_REGION),
                       profile_text(file, row, NESTED_PARENT), (double)nanoseconds);
    return true;
}

const struct profile_table stored_nesting = {
    .name = "nesting", .headings = {"region", "parent", "elapsed_ns"}, .read_row = read_nesting};
