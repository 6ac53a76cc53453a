/* Symbols and source lines are stored once: a rank leaves out the rows that rank 0 has saved. */
#ifndef PA_COLLECT_RUN_SHARED_SYMBOLS_H
#define PA_COLLECT_RUN_SHARED_SYMBOLS_H

#include "pa-collect/store/folder.h"
#include "pa-collect/store/pass_output.h"

/* Ask before the program runs: files of an earlier attempt are about to be replaced. */
bool shared_symbols_are_coming(const struct collect_folder *folder, uint32_t pass, uint32_t rank);
/* Waits a little for rank 0's files. Without them, every row is kept. */
void shared_symbols_leave_out(const struct collect_folder *folder, uint32_t pass,
                              struct pass_output *output);

#endif
