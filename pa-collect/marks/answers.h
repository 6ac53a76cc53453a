/* The service's answers: a record in the table for each process and thread that asks. */
#ifndef PA_COLLECT_MARKS_ANSWERS_H
#define PA_COLLECT_MARKS_ANSWERS_H

#include "pa-collect/marks/service.h"

void answers_give(struct region_service *service, const struct question *question);
struct served_thread *answers_thread(struct region_service *service, size_t number);

#endif
