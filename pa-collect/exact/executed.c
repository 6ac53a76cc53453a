#include "pa-collect/exact/executed.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/util/csv_text.h"
#include "pa-collect/os/index_map.h"

/* A compiler runs a million instructions, and their rows have few different texts. */
struct fields {
    struct index_map places; /* by where the text lies */
    struct arena quoted;
};

static const char *field_of(struct fields *fields, const char *text)
{
    if (!text)
        return "";
    const uint32_t place =
        index_map_add(&fields->places, (uintptr_t)text, fields->quoted.block_count);
    if (place == fields->quoted.block_count) {
        char *quoted;
        size_t length;
        FILE *file = must_exist(open_memstream(&quoted, &length));
        csv_write_text(file, text);
        fclose(file);
        arena_adopt(&fields->quoted, must_exist(quoted));
    }
    return fields->quoted.blocks[place];
}

static void write_row(FILE *file, struct fields *fields, const struct counted_site *site)
{
    struct code_line line;
    struct code_function function;
    fprintf(file, "%s,0x%" PRIx64 ",%" PRIu64 ",", field_of(fields, code_object_path(site->object)),
            site->address, site->executions);
    if (code_object_line(site->object, site->address, &line))
        fprintf(file, "%s,%u,", field_of(fields, line.file), line.line);
    else
        fputs(",,", file);
    if (code_object_function(site->object, site->address, &function))
        fputs(field_of(fields, function.name), file);
    fputc('\n', file);
}

/* The table serves to give hot spots their CPI, so objects without samples are left out. */
void executed_write(const struct census *census, const struct native_run *native,
                    struct pass_output *output)
{
    struct index_map sampled = {0};
    for (size_t i = 0; i < native->sample_count; i++)
        index_map_add(&sampled, (uintptr_t)native->samples[i].object, 0);
    struct fields fields = {0};
    FILE *file = pass_output_add_table(output, "executed");
    fputs("object,address,executions,file,line,function\n", file);
    for (const struct counted_site *site = census->sites; site < census->sites + census->site_count;
         site++)
        if (!site->is_waiting && site->executions &&
            index_map_find(&sampled, (uintptr_t)site->object) != NO_INDEX)
            write_row(file, &fields, site);
    index_map_free(&fields.places);
    arena_free(&fields.quoted);
    index_map_free(&sampled);
}
