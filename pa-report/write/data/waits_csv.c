#include "pa-report/write/data/csv_fields.h"
#include "pa-report/write/data/data_formats.h"

static void write_heading(FILE *file)
{
    fputs("run,region,process,thread,kind,routine,bytes,status", file);
    for (size_t i = 0; i < WAIT_FIGURE_COUNT; i++)
        csv_add_text(file, wait_figure_names[i]);
    fputc('\n', file);
}

void csv_write_waits(const struct analysis *analysis, const struct waits *waits, bool with_heading,
                     FILE *file)
{
    const struct joined *joined = &analysis->joined;
    if (with_heading)
        write_heading(file);
    for (size_t i = 0; i < waits->count; i++) {
        const struct wait_line *line = &waits->lines[i];
        csv_write_key(file, analysis, &joined->rows[line->row]);
        csv_add_text(file, wait_kind_names[line->kind]);
        csv_add_text(file, *line->routine ? line->routine : "all");
        csv_add_number(file, line->bytes);
        csv_add_text(file, line->measured ? "measured" : "not measured");
        for (size_t f = 0; f < WAIT_FIGURE_COUNT; f++)
            csv_add_number(file, line->figures[f]);
        fputc('\n', file);
    }
}
