/* A hidden file, locked while a collector runs a pass, which tells others that share the folder
 * what is coming. The lock ends with its owner, so a killed collector blocks nobody. */
#ifndef PA_COLLECT_STORE_CLAIM_H
#define PA_COLLECT_STORE_CLAIM_H

#include "core/counts/run_folder.h"

#define CLAIM_SUFFIX ".running"

struct claim;

struct claim *claim_take(const char *folder, uint32_t pass, uint32_t rank,
                         const struct run_info *identity, struct error *error);
/* For all the ranks that --launcher starts, which take none of their own. */
struct claim *claim_take_for_job(const char *folder, uint32_t pass, struct error *error);
/* Accepts NULL. */
void claim_release(struct claim *claim);
/* Whether the claim in this file has a living owner. */
bool claim_is_held(const char *path);

#endif
