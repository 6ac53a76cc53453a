/* The run folder's format, which pa-collect writes and pa-report reads: docs/run-folder.md. */
#ifndef CORE_COUNTS_RUN_FOLDER_H
#define CORE_COUNTS_RUN_FOLDER_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "core/util/error.h"
#include "core/util/names.h"

#define RUN_FORMAT_NAME "cyclebook-run"
#define RUN_FORMAT_VERSION 1
#define RUN_INFO_SUFFIX ".info.csv"
#define RUN_COUNTS_SUFFIX ".counts.csv"
#define RUN_SAMPLED_EVENT "SAMPLED_NS"
#define RUN_ERROR_PREFIX "error."
#define RUN_COMMON_ERROR_PREFIX "common_error."
#define RUN_EXCLUSIVE_PREFIX "exclusive."
/* The models' name for the column `calls`, which is a metric's name there. */
#define RUN_CALLS_EVENT "calls_count"

enum thread_role {
    ROLE_WORKER,
    /* These two stay out of the balance and the mean bands. */
    ROLE_STARTER, /* a main thread that only starts and joins the others */
    ROLE_HELPER,  /* a wrapper script's shell, say; numbered last */
};
extern const char *const thread_role_names[];

/* "FOLDER/pass03-rank0" and the suffix. The caller frees it. */
char *run_file_path(const char *folder, uint32_t pass, uint32_t rank, const char *suffix);

/* Another file of the pass whose info file this is. The caller frees it. */
char *run_sibling_path(const char *info_path, const char *suffix);

/* The key,value rows of an info file. Its messages lose their secrets. Starts as {0}. */
struct run_info {
    struct names keys;
    char **values;
    size_t *lines; /* where each was read */
};

void run_info_set(struct run_info *info, const char *key, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* The value, or "" if the key is not there. */
const char *run_info_get(const struct run_info *info, const char *key);
/* Sets each of the keys that `from` has. */
void run_info_copy(struct run_info *info, const struct run_info *from);
void run_info_free(struct run_info *info);

/* Writes the header, the format, every key, and last the number of rows of the counts file. */
void run_info_write(const struct run_info *info, uint64_t row_count, FILE *file);

bool run_info_recognise(const char *text);
/* Refuses a later format and a cut file. The caller frees `info` either way. */
bool run_info_parse(const char *path, const char *text, struct run_info *info, struct error *error);
/* A key that must be there and hold a whole number. */
bool run_info_number(const char *path, const struct run_info *info, const char *key,
                     uint64_t *number, struct error *error);

#endif
