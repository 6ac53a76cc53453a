#include "pa-collect/census/spin.h"

#include "pa-collect/code/classify.h"
#include "pa-collect/code/decode.h"

enum { LONGEST_WALK = 24, PAUSE_BYTES = 2 };

bool spin_is_pause(const uint8_t *bytes, size_t length)
{
    struct instruction instruction;
    return length == PAUSE_BYTES && decode_instruction(bytes, length, 0, &instruction) &&
           instruction.operation == OPERATION_PAUSE;
}

bool spin_includes(struct code_object *object, uint64_t start)
{
    uint64_t address = start;
    bool has_paused = false;
    for (unsigned count = 0; count < LONGEST_WALK; count++) {
        const uint8_t *bytes = NULL;
        const size_t available = code_object_bytes(object, address, &bytes);
        struct instruction_class kind;
        struct instruction instruction;
        if (!classify_instruction(bytes, available, &kind) || kind.fp_ops > 0 ||
            !decode_instruction(bytes, available, address, &instruction))
            return false;
        const bool is_conditional = instruction.flow == FLOW_CONDITIONAL;
        const bool is_taken =
            instruction.flow == FLOW_JUMP || (is_conditional && instruction.target <= address);
        if (!is_taken && !is_conditional && instruction.flow != FLOW_NEXT)
            return false;
        has_paused |= instruction.operation == OPERATION_PAUSE;
        address = is_taken ? instruction.target : address + instruction.length;
        if (has_paused && address == start)
            return true;
    }
    return false;
}
