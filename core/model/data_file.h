/* Model, threshold and template files: finding them, their format version, and `extends`. */
#ifndef CORE_MODEL_DATA_FILE_H
#define CORE_MODEL_DATA_FILE_H

#include "core/util/yaml_tree.h"

enum data_kind { DATA_MODEL, DATA_THRESHOLDS, DATA_TEMPLATE };

#define DATA_FORMAT_VERSION 1
#define DATA_MAX_LAYERS 16

/* Everything in it belongs to the arena that it was loaded with. */
struct data_file {
    const char *name;                           /* without folder and ending */
    const struct node *root;                    /* all layers merged */
    const struct node *layers[DATA_MAX_LAYERS]; /* the file, what it extends, and so on */
    size_t layer_count;
    bool is_stored; /* it was read from a run folder */
};

bool data_file_load(struct arena *arena, enum data_kind kind, const char *name_or_path,
                    struct data_file *file, struct error *error);

/* Loads copies kept in a run folder, where copy N extends a built-in file or copy N + 1. */
bool data_file_load_stored(struct arena *arena, enum data_kind kind, const char *folder,
                           struct data_file *file, struct error *error);
/* The name or path of the file that a scalar of another file refers to; NULL if there is none. A
 * copy in a run folder may refer to built-in files only. */
const char *data_file_locate(struct arena *arena, enum data_kind kind, const struct node *reference,
                             bool from_run_folder, struct error *error);

/* The caller frees it. */
char *data_file_stored_path(enum data_kind kind, const char *folder, size_t layer);

#endif
