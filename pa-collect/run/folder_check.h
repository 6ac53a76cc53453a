/* Keeps the passes of two runs out of one folder. */
#ifndef PA_COLLECT_RUN_FOLDER_CHECK_H
#define PA_COLLECT_RUN_FOLDER_CHECK_H

#include "pa-collect/store/folder.h"

/* Fails, with what differs, if the folder holds or is getting passes of another run. */
bool folder_check_run(const struct collect_folder *folder, const struct run_info *identity,
                      uint32_t rank, struct error *error);

#endif
