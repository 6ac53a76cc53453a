#include "pa-collect/code/decode.h"

#if defined(HAVE_ZYDIS) && defined(__x86_64__)

#include <Zydis/Zydis.h>
#include <asm/perf_regs.h>
#include <string.h>

#include "core/util/text.h"

enum { FIRST_VECTOR = 16, FIRST_MASK = 48, FLAGS = 56, X87_STACK = 57 };

struct decoded {
    ZydisDecodedInstruction is;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

const char *decoder_obstacle(void)
{
    return NULL;
}

uint64_t decoder_register_mask(void)
{
    return UINT64_C(0xff) << PERF_REG_X86_AX | UINT64_C(0xff) << PERF_REG_X86_R8;
}

static bool decode(const uint8_t *bytes, size_t available, struct decoded *code)
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return available > 0 && ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, bytes, available,
                                                                &code->is, code->operands));
}

size_t decode_text(const uint8_t *bytes, size_t available, uint64_t address, char *text,
                   size_t size)
{
    struct decoded code;
    if (size > 0)
        text[0] = '\0';
    if (!decode(bytes, available, &code))
        return 0;
    ZydisFormatter formatter;
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
                              (ZyanUPointer)ZYDIS_PADDING_DISABLED);
    char whole[256] = "";
    ZydisFormatterFormatInstruction(&formatter, &code.is, code.operands,
                                    code.is.operand_count_visible, whole, sizeof whole, address,
                                    NULL);
    if (size > 0)
        *stpncpy(text, whole, size - 1) = '\0';
    return code.is.length;
}

static uint8_t register_number(ZydisRegister name)
{
    /* perf lists ax bx cx dx si di bp sp; the encoding has ax cx dx bx sp bp si di. */
    static const uint8_t in_sample[] = {0, 2, 3, 1, SAMPLED_STACK_POINTER, 6, 4, 5};
    const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    if (whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_RDI)
        return in_sample[whole - ZYDIS_REGISTER_RAX];
    if (whole >= ZYDIS_REGISTER_R8 && whole <= ZYDIS_REGISTER_R15)
        return (uint8_t)(whole - ZYDIS_REGISTER_RAX);
    if (whole >= ZYDIS_REGISTER_ZMM0 && whole <= ZYDIS_REGISTER_ZMM31)
        return (uint8_t)(FIRST_VECTOR + whole - ZYDIS_REGISTER_ZMM0);
    if (name >= ZYDIS_REGISTER_K1 && name <= ZYDIS_REGISTER_K7)
        return (uint8_t)(FIRST_MASK + name - ZYDIS_REGISTER_K0);
    if (name >= ZYDIS_REGISTER_ST0 && name <= ZYDIS_REGISTER_ST7)
        return X87_STACK;
    return ZydisRegisterGetClass(name) == ZYDIS_REGCLASS_FLAGS ? FLAGS : NO_REGISTER;
}

static bool has_any(const char *name, const char *const *parts)
{
    while (*parts && !strstr(name, *parts))
        parts++;
    return *parts != NULL;
}

/* There are over a thousand of these, but their names are regular. */
static enum operation vector_operation(const char *name)
{
    name += name[0] == 'v';
    if (has_any(name, WORDS("gather", "scatter")))
        return OPERATION_BULK;
    if (has_any(name, WORDS("mov", "broadcast", "lddqu", "zero")))
        return has_any(name, WORDS("msk", "movhl", "movlh")) ? OPERATION_VECTOR : OPERATION_MOVE;
    if (has_any(name, WORDS("pmul", "pmadd", "pclmul", "pdp", "psad", "aes", "sha", "str")))
        return OPERATION_INT_MULTIPLY;
    if (name[0] == 'p')
        return OPERATION_VECTOR;
    if (has_any(name, WORDS("div", "sqrt")))
        return has_any(name, WORDS("rsqrt")) ? OPERATION_FP_MULTIPLY : OPERATION_FP_DIVIDE;
    if (has_any(name, WORDS("mul", "fm", "fnm", "rcp", "dpp", "scale")))
        return OPERATION_FP_MULTIPLY;
    if (has_any(name, WORDS("add", "sub", "min", "max", "cmp", "comi", "cvt", "round", "rnd")))
        return OPERATION_FP_ADD;
    return OPERATION_VECTOR;
}

static enum operation x87_operation(const char *name)
{
    if (has_any(name, WORDS("div", "sqrt", "sin", "cos", "tan", "2x", "prem", "scale")))
        return OPERATION_FP_DIVIDE;
    if (has_any(name, WORDS("fld", "fst", "fxch")))
        return OPERATION_MOVE;
    return has_any(name, WORDS("mul")) ? OPERATION_FP_MULTIPLY : OPERATION_FP_ADD;
}

static enum operation scalar_operation(const ZydisDecodedInstruction *is)
{
    switch (is->mnemonic) {
    case ZYDIS_MNEMONIC_DIV:
    case ZYDIS_MNEMONIC_IDIV:
        return OPERATION_INT_DIVIDE;
    case ZYDIS_MNEMONIC_MUL:
    case ZYDIS_MNEMONIC_MULX:
    case ZYDIS_MNEMONIC_IMUL:
    case ZYDIS_MNEMONIC_CRC32:
    case ZYDIS_MNEMONIC_PDEP:
    case ZYDIS_MNEMONIC_PEXT:
    case ZYDIS_MNEMONIC_BSF:
    case ZYDIS_MNEMONIC_BSR:
        return OPERATION_INT_MULTIPLY;
    case ZYDIS_MNEMONIC_LDMXCSR:
    case ZYDIS_MNEMONIC_STMXCSR:
    case ZYDIS_MNEMONIC_VLDMXCSR:
    case ZYDIS_MNEMONIC_VSTMXCSR:
        return OPERATION_FP_DIVIDE;
    case ZYDIS_MNEMONIC_PAUSE:
    case ZYDIS_MNEMONIC_TPAUSE:
    case ZYDIS_MNEMONIC_UMWAIT:
    case ZYDIS_MNEMONIC_MWAITX:
        return OPERATION_PAUSE;
    case ZYDIS_MNEMONIC_MFENCE:
    case ZYDIS_MNEMONIC_SFENCE:
        return OPERATION_SYNC;
    case ZYDIS_MNEMONIC_LFENCE:
    case ZYDIS_MNEMONIC_CPUID:
        return OPERATION_SYSTEM;
    default:
        break;
    }
    switch (is->meta.category) {
    case ZYDIS_CATEGORY_STRINGOP:
        return OPERATION_BULK;
    case ZYDIS_CATEGORY_SYSCALL:
    case ZYDIS_CATEGORY_SYSTEM:
    case ZYDIS_CATEGORY_INTERRUPT:
    case ZYDIS_CATEGORY_RDRAND:
    case ZYDIS_CATEGORY_RDSEED:
    case ZYDIS_CATEGORY_XSAVE:
    case ZYDIS_CATEGORY_XSAVEOPT:
        return OPERATION_SYSTEM;
    case ZYDIS_CATEGORY_DATAXFER:
    case ZYDIS_CATEGORY_NOP:
    case ZYDIS_CATEGORY_WIDENOP:
    case ZYDIS_CATEGORY_CET:
    case ZYDIS_CATEGORY_PREFETCH:
    case ZYDIS_CATEGORY_PUSH:
    case ZYDIS_CATEGORY_POP:
        return OPERATION_MOVE;
    default:
        return OPERATION_INT;
    }
}

static enum operation operation_of(const ZydisDecodedInstruction *is,
                                   const struct instruction *instruction)
{
    const uint64_t vectors = register_bit(FLAGS) - register_bit(FIRST_VECTOR);
    const uint64_t used = instruction->reads | instruction->writes;
    if (is->attributes & ZYDIS_ATTRIB_HAS_LOCK ||
        (is->mnemonic == ZYDIS_MNEMONIC_XCHG && instruction->stores))
        return OPERATION_SYNC;
    if (used & register_bit(X87_STACK))
        return x87_operation(ZydisMnemonicGetString(is->mnemonic));
    if (used & vectors)
        return vector_operation(ZydisMnemonicGetString(is->mnemonic));
    return scalar_operation(is);
}

static enum flow flow_of(const struct decoded *code)
{
    const bool direct = code->operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
    switch (code->is.meta.category) {
    case ZYDIS_CATEGORY_COND_BR:
        return direct ? FLOW_CONDITIONAL : FLOW_NEXT;
    case ZYDIS_CATEGORY_UNCOND_BR:
        return direct ? FLOW_JUMP : FLOW_INDIRECT_JUMP;
    case ZYDIS_CATEGORY_CALL:
        return direct ? FLOW_CALL : FLOW_INDIRECT_CALL;
    case ZYDIS_CATEGORY_RET:
        return FLOW_RETURN;
    default:
        return code->is.mnemonic == ZYDIS_MNEMONIC_UD2 || code->is.mnemonic == ZYDIS_MNEMONIC_HLT ||
                       code->is.mnemonic == ZYDIS_MNEMONIC_INT3
                   ? FLOW_TRAP
                   : FLOW_NEXT;
    }
}

static void add_memory(const ZydisDecodedOperand *operand, struct instruction *instruction)
{
    const uint8_t base = register_number(operand->mem.base);
    const uint8_t index = register_number(operand->mem.index);
    if (operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN) {
        instruction->reads |= register_bit(base) | register_bit(index);
        return;
    }
    const bool first = !instruction->loads && !instruction->stores;
    instruction->address_reads |= register_bit(base) | register_bit(index);
    instruction->loads |= (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0;
    instruction->stores |= (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
    if (!first)
        return;
    instruction->memory = (struct memory_operand){
        .base = base,
        .index = index,
        .scale = operand->mem.scale,
        .on_stack = base == SAMPLED_STACK_POINTER && index == NO_REGISTER,
        .bytes = operand->size / 8,
        .offset = operand->mem.disp.value,
    };
    if (operand->mem.base == ZYDIS_REGISTER_RIP)
        instruction->memory.offset += (int64_t)(instruction->address + instruction->length);
}

static void add_register(const ZydisDecodedOperand *operand, struct instruction *instruction)
{
    const uint8_t number = register_number(operand->reg.value);
    /* The front end keeps track of pushes and pops, so nothing waits for them. */
    if (number == SAMPLED_STACK_POINTER && operand->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN) {
        instruction->moves_stack = true;
        return;
    }
    if (operand->actions & (ZYDIS_OPERAND_ACTION_MASK_READ | ZYDIS_OPERAND_ACTION_CONDWRITE))
        instruction->reads |= register_bit(number);
    if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
        instruction->writes |= register_bit(number);
}

/* xor eax, eax and its like depend on nothing. */
static bool clears_register(const struct decoded *code)
{
    const size_t count = code->is.operand_count_visible;
    if (count < 2)
        return false;
    const ZydisDecodedOperand *last = &code->operands[count - 1];
    return last[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
           last[-1].type == ZYDIS_OPERAND_TYPE_REGISTER &&
           last[0].reg.value == last[-1].reg.value &&
           has_any(ZydisMnemonicGetString(code->is.mnemonic), WORDS("xor", "psub", "pcmpeq"));
}

static int64_t step_of(const struct decoded *code)
{
    const ZydisDecodedOperand *source = &code->operands[1];
    const int64_t constant = source->type == ZYDIS_OPERAND_TYPE_IMMEDIATE ? source->imm.value.s : 0;
    switch (code->is.mnemonic) {
    case ZYDIS_MNEMONIC_INC:
        return 1;
    case ZYDIS_MNEMONIC_DEC:
        return -1;
    case ZYDIS_MNEMONIC_ADD:
        return constant;
    case ZYDIS_MNEMONIC_SUB:
        return -constant;
    case ZYDIS_MNEMONIC_LEA:
        return source->mem.index == ZYDIS_REGISTER_NONE &&
                       register_number(source->mem.base) ==
                           register_number(code->operands[0].reg.value)
                   ? source->mem.disp.value
                   : 0;
    default:
        return 0;
    }
}

/* Adds an operand to the form, as its source number `place`. */
static void add_source(struct linear_form *form, size_t place, const ZydisDecodedOperand *operand,
                       int64_t factor)
{
    if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
        form->constant = (int64_t)(operand->imm.value.u * (uint64_t)factor);
        return;
    }
    form->sources[place] = operand->type == ZYDIS_OPERAND_TYPE_MEMORY
                               ? LOADED_VALUE
                               : register_number(operand->reg.value);
    form->factors[place] = factor;
}

/* Widths are ignored, since addresses and indices seldom wrap. */
static struct linear_form linear_form_of(const struct decoded *code)
{
    const ZydisDecodedOperand *operands = code->operands;
    const size_t count = code->is.operand_count_visible;
    struct linear_form form = {.is_known = true, .sources = {NO_REGISTER, NO_REGISTER}};
    switch (code->is.mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVSXD:
    case ZYDIS_MNEMONIC_CDQE:
        add_source(&form, 0, &operands[1], 1);
        break;
    case ZYDIS_MNEMONIC_ADD:
    case ZYDIS_MNEMONIC_SUB:
        add_source(&form, 0, &operands[0], 1);
        add_source(&form, 1, &operands[1], code->is.mnemonic == ZYDIS_MNEMONIC_ADD ? 1 : -1);
        break;
    case ZYDIS_MNEMONIC_INC:
    case ZYDIS_MNEMONIC_DEC:
        add_source(&form, 0, &operands[0], 1);
        form.constant = step_of(code);
        break;
    case ZYDIS_MNEMONIC_SHL:
        form.is_known = operands[1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
        add_source(&form, 0, &operands[0],
                   form.is_known ? (int64_t)(UINT64_C(1) << operands[1].imm.value.u % 64) : 0);
        break;
    case ZYDIS_MNEMONIC_IMUL:
        form.is_known = count > 1;
        form.is_product = count == 2;
        add_source(&form, 0, &operands[1], count == 3 ? operands[2].imm.value.s : 1);
        if (form.is_product)
            add_source(&form, 1, &operands[0], 1);
        break;
    case ZYDIS_MNEMONIC_LEA:
        form.is_known = operands[1].mem.base != ZYDIS_REGISTER_RIP;
        form.sources[0] = register_number(operands[1].mem.base);
        form.sources[1] = register_number(operands[1].mem.index);
        form.factors[0] = 1;
        form.factors[1] = operands[1].mem.scale;
        form.constant = operands[1].mem.disp.value;
        break;
    default:
        form.is_known = false;
    }
    return form;
}

/* The last digit of the name says which operand is added. */
static uint8_t addend_of(const struct decoded *code)
{
    const char *name = ZydisMnemonicGetString(code->is.mnemonic);
    const size_t count = code->is.operand_count_visible;
    if (!starts_with(name, "vf") || count < 3 || !has_any(name, WORDS("231", "132", "213")))
        return NO_REGISTER;
    const ZydisDecodedOperand *addend =
        &code->operands[strstr(name, "231") ? 0 : count - (strstr(name, "132") ? 2 : 1)];
    return addend->type == ZYDIS_OPERAND_TYPE_REGISTER ? register_number(addend->reg.value)
                                                       : NO_REGISTER;
}

/* It is the last operand, except on the x87's stack. */
static uint8_t divisor_of(const struct decoded *code)
{
    const char *name = ZydisMnemonicGetString(code->is.mnemonic);
    if (!strstr(name, "div") || name[0] == 'f')
        return NO_REGISTER;
    const ZydisDecodedOperand *last = &code->operands[code->is.operand_count_visible - 1];
    return last->type == ZYDIS_OPERAND_TYPE_MEMORY ? LOADED_VALUE
                                                   : register_number(last->reg.value);
}

static void add_operands(const struct decoded *code, struct instruction *instruction)
{
    for (size_t i = 0; i < code->is.operand_count; i++) {
        const ZydisDecodedOperand *operand = &code->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
            add_memory(operand, instruction);
        else if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
            add_register(operand, instruction);
        else if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && operand->imm.is_relative)
            instruction->target = instruction->address + code->is.length + operand->imm.value.u;
    }
    if (code->operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
        (instruction->step = step_of(code)))
        instruction->stepped = register_number(code->operands[0].reg.value);
}

size_t decode_instruction(const uint8_t *bytes, size_t available, uint64_t address,
                          struct instruction *instruction)
{
    struct decoded code;
    *instruction = (struct instruction){
        .address = address,
        .stepped = NO_REGISTER,
        .addend = NO_REGISTER,
        .divisor = NO_REGISTER,
        .memory = {.base = NO_REGISTER, .index = NO_REGISTER},
    };
    if (!decode(bytes, available, &code))
        return 0;
    instruction->length = code.is.length;
    if (code.is.meta.category == ZYDIS_CATEGORY_WIDENOP)
        return code.is.length;
    add_operands(&code, instruction);
    instruction->operation = operation_of(&code.is, instruction);
    instruction->flow = flow_of(&code);
    instruction->linear = linear_form_of(&code);
    instruction->addend = addend_of(&code);
    instruction->divisor = divisor_of(&code);
    instruction->fuses =
        code.is.mnemonic == ZYDIS_MNEMONIC_CMP || code.is.mnemonic == ZYDIS_MNEMONIC_TEST;
    if (clears_register(&code)) {
        instruction->reads = 0;
        instruction->operation = OPERATION_MOVE;
    }
    return code.is.length;
}

#endif
