/* Classifies many instructions faster: a million have only some thousands of different starts. */
#ifndef PA_COLLECT_CODE_CLASS_MEMO_H
#define PA_COLLECT_CODE_CLASS_MEMO_H

#include "pa-collect/code/classify.h"
#include "pa-collect/os/index_map.h"

/* Starts as {0}. */
struct class_memo {
    struct index_map places;
    struct known_class *items;
    size_t count;
};

/* As classify_instruction(). */
size_t class_memo_classify(struct class_memo *memo, const uint8_t *bytes, size_t available,
                           struct instruction_class *kind);
void class_memo_free(struct class_memo *memo);

#endif
