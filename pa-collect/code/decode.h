/* Machine code, described without reference to any architecture. x86-64 is decoded by Zydis. */
#ifndef PA_COLLECT_CODE_DECODE_H
#define PA_COLLECT_CODE_DECODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A set of registers has a bit for each. The general ones come first, as a sample lists them. */
enum { SAMPLED_REGISTERS = 16, REGISTER_COUNT = 64, NO_REGISTER = REGISTER_COUNT };
enum { RESULT_REGISTER = 0, SAMPLED_FRAME_POINTER = 6, SAMPLED_STACK_POINTER = 7 };

/* What an instruction does, apart from reading and writing memory. */
enum operation {
    OPERATION_MOVE, /* also one that does nothing */
    OPERATION_INT,  /* done in one cycle */
    OPERATION_INT_MULTIPLY,
    OPERATION_INT_DIVIDE,
    OPERATION_VECTOR, /* logic, shuffles and integer sums in vector registers */
    OPERATION_FP_ADD, /* also comparisons and conversions */
    OPERATION_FP_MULTIPLY,
    OPERATION_FP_DIVIDE, /* also roots, transcendentals and the status register */
    OPERATION_BULK,      /* many accesses in one: a block copy, a gather, a scatter */
    OPERATION_SYNC,      /* atomic, or a fence */
    OPERATION_PAUSE,     /* the hint in a spin loop */
    OPERATION_SYSTEM,    /* a system call, a clock reading and the like */
    OPERATION_COUNT,
};

enum flow {
    FLOW_NEXT,
    FLOW_JUMP,
    FLOW_CONDITIONAL,
    FLOW_INDIRECT_JUMP,
    FLOW_CALL,
    FLOW_INDIRECT_CALL,
    FLOW_RETURN,
    FLOW_TRAP,
};

/* base + index * scale + offset */
struct memory_operand {
    uint8_t base; /* or NO_REGISTER */
    uint8_t index;
    uint8_t scale;
    bool on_stack;
    uint16_t bytes;
    int64_t offset;
};

enum { LOADED_VALUE = NO_REGISTER + 1 };

/* An integer result that is a constant plus multiples of two sources, or else their product. */
struct linear_form {
    bool is_known;
    bool is_product;
    uint8_t sources[2]; /* registers, LOADED_VALUE or NO_REGISTER */
    int64_t factors[2];
    int64_t constant;
};

struct instruction {
    uint64_t address;
    uint64_t target;        /* of a direct jump or call */
    uint64_t reads;         /* the registers that it computes with */
    uint64_t address_reads; /* those that say where in memory */
    uint64_t writes;
    int64_t step;    /* the constant that it adds to register `stepped` */
    uint8_t stepped; /* or NO_REGISTER */
    uint8_t addend;  /* of a fused multiply-add; or NO_REGISTER */
    uint8_t divisor; /* a register or LOADED_VALUE; NO_REGISTER if it is no division */
    uint8_t length;
    bool loads;
    bool stores;
    bool moves_stack; /* as a push does; `writes` leaves that out */
    bool fuses;       /* with a conditional branch after it, into one operation */
    enum operation operation;
    enum flow flow;
    struct memory_operand memory; /* if it loads or stores */
    struct linear_form linear;
};

/* NULL if this machine's code can be decoded, else why not. */
const char *decoder_obstacle(void);
/* perf's sample_regs_user for the SAMPLED_REGISTERS; 0 if there is no decoder. */
uint64_t decoder_register_mask(void);

/* Both return the instruction's length, or 0 if the bytes are not one. */
size_t decode_text(const uint8_t *bytes, size_t available, uint64_t address, char *text,
                   size_t size);
size_t decode_instruction(const uint8_t *bytes, size_t available, uint64_t address,
                          struct instruction *instruction);

static inline uint64_t register_bit(unsigned number)
{
    return number < REGISTER_COUNT ? UINT64_C(1) << number : 0;
}

#endif
