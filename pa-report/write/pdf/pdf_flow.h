/* What the files that lay out the two pages share. Lengths are in points. */
#ifndef REPORT_WRITE_PDF_PDF_FLOW_H
#define REPORT_WRITE_PDF_PDF_FLOW_H

#include "pa-report/document/print/printout.h"
#include "pa-report/write/plot/canvas.h"

#define PAGE_WIDTH 595.276
#define PAGE_HEIGHT 841.89
#define PAGE_MARGIN 26.0
#define TEXT_WIDTH (PAGE_WIDTH - 2 * PAGE_MARGIN)
#define TEXT_BOTTOM (PAGE_HEIGHT - 40)
enum { PAGE_COUNT = 2 };

/* How much the pages try to hold. */
struct fit {
    double size; /* of the font */
    double chart_height;
    struct print_budget budget;
};

struct flow {
    struct canvas *canvas;
    struct fit fit;
    size_t page; /* from 0; PAGE_COUNT or more once it has overflowed */
    double y;
    double last_bottom;  /* of the last page, above its notes */
    const char *heading; /* waits for what it heads */
};

/* pdf_flow.c */
bool flow_has_room(const struct flow *flow, double height);
void flow_turn_page(struct flow *flow);
/* Turns the page unless `height` more fits on it. Returns whether it did. */
bool flow_need(struct flow *flow, double height);
/* The next strip of the page. */
struct box flow_take(struct flow *flow, double height);
struct pen flow_pen(const struct flow *flow, uint32_t colour, enum face face);
double flow_row_height(const struct flow *flow);
/* Wrapped to the page, on `fill` unless that is NO_COLOUR. */
void flow_paragraph(struct flow *flow, const char *text, struct pen pen, uint32_t fill);
/* Small print about the table above it. */
void flow_remark(struct flow *flow, const char *format, ...) PRINTF_LIKE(2, 3);
/* Draws a cell's background, and returns the pen for its text. */
struct pen flow_dress(const struct flow *flow, const struct cell *cell, struct box box,
                      struct pen pen);
/* Never shortened, but set as small as it must be: for numbers. */
void flow_text_whole(const struct flow *flow, const char *text, double x, double y, double room,
                     struct pen pen);
/* With its mark. `brief` gives 12.3M for 12,345,678. */
void flow_number(const struct flow *flow, const struct cell *cell, struct box box, struct pen pen,
                 bool brief);

/* pdf_blocks.c */
void pdf_block(struct flow *flow, const struct block *block);

/* pdf_table.c */
void pdf_table(struct flow *flow, const struct table *table);

/* pdf_figures.c */
void pdf_figures(struct flow *flow, const char *title, const struct figures *figures);

#endif
