/* The run folder as the collector finds it: making it, and what it holds already. */
#ifndef PA_COLLECT_STORE_FOLDER_H
#define PA_COLLECT_STORE_FOLDER_H

#include "core/counts/counts.h"
#include "core/counts/run_folder.h"

#define ANOTHER_RUN "%s holds another run: %s; give a new folder with -o"
#define NEVER_OVERWRITTEN                                                                          \
    "%s already holds pass %u of this run (%s), and a run is never overwritten; give a new "       \
    "folder with -o, or add --resume to run what is missing"

struct stored_pass {
    bool exists;
    bool is_complete; /* and not skipped */
    bool was_skipped;
    enum pass_status status;
    uint64_t work_count; /* 0 if it has none */
    uint64_t duration_ns;
    uint64_t ranks;
    int exit_status;
};

struct collect_folder {
    char *path;
    bool is_new;
};

/* With no `path`, makes a folder with a fresh name after the program's. */
bool collect_folder_open(struct collect_folder *folder, const char *path, const char *program,
                         struct error *error);
/* Removes the folder if we made it and it is still empty. */
void collect_folder_close(struct collect_folder *folder);

/* An info file, or a claim. The caller frees `info` either way. */
bool collect_folder_read_file(const char *path, struct run_info *info, struct error *error);
bool collect_folder_read_pass(const struct collect_folder *folder, uint32_t pass, uint32_t rank,
                              struct stored_pass *stored, struct error *error);
/* Leaves `info` empty if the pass is not there. The caller frees it either way. */
bool collect_folder_read_info(const struct collect_folder *folder, uint32_t pass, uint32_t rank,
                              struct run_info *info, struct error *error);

#endif
