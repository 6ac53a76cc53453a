#include "pa-report/read/run_folder/profile_table.h"

#include <float.h>
#include <math.h>

#include "core/util/number.h"

bool profile_site_at(const struct profile_file *file, const struct csv_record *row,
                     const char *text, uint32_t *site)
{
    uint64_t address;
    if (!parse_unsigned(text, &address))
        return CSV_FAIL(row, file->error,
                        "'%.60s' is not an address such as 0x11c0; restore the original file",
                        text);
    *site = code_map_site(file->code, profile_text(file, row, OBJECT), address);
    return true;
}

bool profile_site(const struct profile_file *file, const struct csv_record *row, uint32_t *site)
{
    return profile_site_at(file, row, profile_text(file, row, ADDRESS), site);
}

bool profile_owner(const struct profile_file *file, const struct csv_record *row, uint32_t *region,
                   uint32_t *thread)
{
    const struct recording *recording = file->reader->recording;
    uint32_t order;
    if (!field_read_index(row, file->places[THREAD], "thread", true, &order, file->error))
        return false;
    *thread = number_set_find(&file->reader->thread_keys, number_pair(recording->part, order));
    *region = names_find(&recording->regions, profile_text(file, row, REGION));
    if (*thread == NO_INDEX || *region == NO_INDEX)
        return CSV_FAIL(row, file->error,
                        "%s lacks this thread or region; copy the run folder again",
                        recording->path);
    return true;
}

bool profile_count(const struct profile_file *file, const struct csv_record *row, size_t place,
                   uint64_t *count)
{
    bool counted;
    return field_read_count(file->reader->run, row, file->places[place], file->headings[place],
                            count, &counted, file->error);
}

bool profile_figure(const struct profile_file *file, const struct csv_record *row, size_t place,
                    float *figure)
{
    const char *field = csv_field(row, file->places[place]);
    double number = NAN;
    if (!field_is_blank(field) && !(parse_saved_real(field, &number) && fabs(number) <= FLT_MAX))
        return CSV_FAIL(row, file->error, "%s is '%.60s', not a number; restore the original file",
                        file->headings[place], field);
    *figure = (float)number;
    return true;
}
