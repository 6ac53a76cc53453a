#include "pa-report/write/data/csv_fields.h"
#include "pa-report/write/data/data_formats.h"

static void write_heading(struct csv *csv)
{
    csv_add_literal(csv, "run,region,process,thread,kind,routine,bytes,status");
    for (size_t i = 0; i < WAIT_FIGURE_COUNT; i++)
        csv_add_text(csv, wait_figure_names[i]);
    csv_end_row(csv);
}

void csv_write_waits(const struct analysis *analysis, const struct waits *waits, bool with_heading,
                     struct csv *csv)
{
    const struct joined *joined = &analysis->joined;
    if (with_heading)
        write_heading(csv);
    for (size_t i = 0; i < waits->count; i++) {
        const struct wait_line *line = &waits->lines[i];
        csv_write_key(csv, analysis, &joined->rows[line->row]);
        csv_add_text(csv, wait_kind_names[line->kind]);
        csv_add_text(csv, *line->routine ? line->routine : "all");
        csv_add_number(csv, line->bytes);
        csv_add_text(csv, line->measured ? "measured" : "not measured");
        for (size_t f = 0; f < WAIT_FIGURE_COUNT; f++)
            csv_add_number(csv, line->figures[f]);
        csv_end_row(csv);
    }
}
