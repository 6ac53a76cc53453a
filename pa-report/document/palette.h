/* A template's `colours` and `letters`, and the order in which a tree's nodes stack. */
#ifndef REPORT_DOCUMENT_PALETTE_H
#define REPORT_DOCUMENT_PALETTE_H

#include "core/util/yaml_tree.h"
#include "pa-report/document/template.h"

/* Fills the template's `colours`, `letters` and `order` from its file's `root`. */
bool palette_read(struct template *template, const struct model *model, const struct node *root,
                  struct error *error);

/* `part` of the way from one colour to another. */
uint32_t colour_mix(uint32_t from, uint32_t to, double part);
/* Whether white text reads better on it than black. */
bool colour_is_dark(uint32_t colour);

#endif
