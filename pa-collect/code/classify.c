#include "pa-collect/code/classify.h"

#if defined(HAVE_ZYDIS) && defined(__x86_64__)

#include <string.h>

#include <Zydis/Zydis.h>

#include "core/util/text.h"

enum { XMM_BITS = 128, WORD_BITS = 64 };

struct decoded {
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    const char *name;     /* without the v of its AVX form */
    unsigned vector_bits; /* of its widest vector register; 0 if it has none */
    unsigned memory_bits;
};

static unsigned vector_register_bits(ZydisRegister reg)
{
    const ZydisRegisterClass class = ZydisRegisterGetClass(reg);
    const bool is_vector = class == ZYDIS_REGCLASS_MMX || class == ZYDIS_REGCLASS_XMM ||
                           class == ZYDIS_REGCLASS_YMM || class == ZYDIS_REGCLASS_ZMM;
    return is_vector ? ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, reg) : 0;
}

static void read_operands(struct decoded *decoded, struct instruction_class *kind)
{
    for (size_t i = 0; i < decoded->instruction.operand_count; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
            vector_register_bits(operand->reg.value) > decoded->vector_bits)
            decoded->vector_bits = vector_register_bits(operand->reg.value);
        if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY ||
            operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN)
            continue;
        kind->loads |= (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0;
        kind->stores |= (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
        decoded->memory_bits = operand->size;
    }
}

/* xor or sub of a register with itself only sets it to zero. */
static bool is_zeroing(const struct decoded *decoded)
{
    const size_t count = decoded->instruction.operand_count_visible;
    if (count < 2 || !(word_index(decoded->name, WORDS("xor", "sub", "xorps", "xorpd")) >= 0 ||
                       starts_with(decoded->name, "pxor")))
        return false;
    const ZydisDecodedOperand *last = &decoded->operands[count - 1];
    return last[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
           last[-1].type == ZYDIS_OPERAND_TYPE_REGISTER && last[0].reg.value == last[-1].reg.value;
}

static enum mix transfer_mix(const struct decoded *decoded, const struct instruction_class *kind)
{
    const bool is_fp = decoded->vector_bits || decoded->name[0] == 'f';
    const bool is_whole = decoded->vector_bits && decoded->memory_bits >= XMM_BITS;
    if (kind->stores)
        return is_whole ? MIX_STORE_SIMD : is_fp ? MIX_STORE_FP : MIX_STORE_INT;
    if (kind->loads)
        return is_whole ? MIX_LOAD_SIMD : is_fp ? MIX_LOAD_FP : MIX_LOAD_INT;
    return MIX_MOVE;
}

/* Names end in p or s, for packed or scalar, and in d, s or h for the precision. */
static enum mix fp_mix(const struct decoded *decoded, struct instruction_class *kind)
{
    const char *name = decoded->name;
    const char *suffix = name + strlen(name) - 2;
    if (word_index(suffix, WORDS("pd", "ps", "ph", "sd", "ss", "sh")) < 0)
        return MIX_OTHER;
    const bool is_packed = suffix[0] == 'p';
    if (starts_with_any(name, WORDS("cmp", "comi", "ucomi", "round", "rndscale")))
        return is_packed ? MIX_FP_SIMD : MIX_FP_SCALAR;
    const bool is_fused = starts_with_any(name, WORDS("fmadd", "fmsub", "fnmadd", "fnmsub", "dp"));
    if (!is_fused && !starts_with_any(name, WORDS("add", "sub", "mul", "div", "sqrt", "min", "max",
                                                  "rcp", "rsqrt", "hadd", "hsub")))
        return MIX_OTHER;
    const unsigned lane_bits = suffix[1] == 'd' ? 64 : suffix[1] == 's' ? 32 : 16;
    kind->precision = lane_bits == 64   ? PRECISION_DOUBLE
                      : lane_bits == 32 ? PRECISION_SINGLE
                                        : PRECISION_OTHER;
    kind->fp_ops = (uint8_t)((is_packed ? decoded->vector_bits / lane_bits : 1) * (1U + is_fused));
    const bool is_masked = decoded->instruction.encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX &&
                           decoded->instruction.raw.evex.aaa != 0;
    const bool is_complex = lane_bits == 16 && suffix[-1] == 'c'; /* a bit is for two halves */
    if (is_masked)
        kind->masked_lanes = is_packed ? (uint8_t)(kind->fp_ops >> is_fused >> is_complex) : 1;
    if (name[0] == 'f')
        return is_packed ? MIX_FMA_SIMD : MIX_FMA_SCALAR;
    return is_packed ? MIX_FP_SIMD : MIX_FP_SCALAR;
}

/* The last letter of the name says how wide the results are; plain logic counts 64-bit words. */
static unsigned integer_lane_bits(const char *name)
{
    if (starts_with_any(name, WORDS("pand", "por", "pxor", "ptest", "pternlog")))
        return WORD_BITS;
    if (starts_with(name, "psad"))
        return 8;
    const char *const widths = "bwdq";
    const char *letter = strchr(widths, name[strlen(name) - 1]);
    return letter ? 8U << (letter - widths) : WORD_BITS;
}

static enum mix vector_mix(const struct decoded *decoded, struct instruction_class *kind)
{
    const char *name = decoded->name;
    const bool is_in_memory = kind->loads || kind->stores;
    if (strstr(name, "gather"))
        return MIX_LOAD_GATHER;
    if (strstr(name, "scatter"))
        return MIX_STORE_SCATTER;
    if (strstr(name, "broadcast") || same_text(name, "movddup"))
        return kind->loads ? MIX_LOAD_BROADCAST : MIX_PERMUTE;
    if (starts_with(name, "cvt"))
        return MIX_CONVERT;
    if (starts_with_any(name, WORDS("pmovsx", "pmovzx")))
        return kind->loads ? MIX_LOAD_SIMD : MIX_CONVERT;
    if (starts_with_any(name, WORDS("insert", "extract", "pinsr", "pextr", "movhlps", "movlhps",
                                    "movshdup", "movsldup")))
        return is_in_memory ? transfer_mix(decoded, kind) : MIX_PERMUTE;
    if (starts_with_any(name, WORDS("mov", "pmov", "lddqu", "maskmov", "pmaskmov")))
        return transfer_mix(decoded, kind);
    if (starts_with_any(name, WORDS("shuf", "pshuf", "perm", "unpck", "punpck", "pack", "blend",
                                    "pblend", "palignr", "align", "pslldq", "psrldq", "compress",
                                    "pcompress", "expand", "pexpand")))
        return MIX_PERMUTE;
    if (name[0] != 'p' && !same_text(name, "mpsadbw"))
        return fp_mix(decoded, kind);
    kind->int_ops = (uint8_t)(decoded->vector_bits / integer_lane_bits(name));
    return MIX_INT_SIMD;
}

static enum mix x87_mix(const struct decoded *decoded, struct instruction_class *kind)
{
    const char *name = decoded->name;
    if (starts_with_any(name, WORDS("fadd", "fiadd", "fsub", "fisub", "fmul", "fimul", "fdiv",
                                    "fidiv", "fsqrt", "fsin", "fcos", "fptan", "fpatan", "fyl2x",
                                    "f2xm1", "fprem", "fscale"))) {
        kind->fp_ops = 1;
        return MIX_FP_SCALAR;
    }
    if (starts_with_any(name, WORDS("fcom", "fucom", "ficom", "ftst", "frndint")))
        return MIX_FP_SCALAR;
    if (starts_with_any(name, WORDS("fild", "fist")))
        return MIX_CONVERT;
    if (word_index(name, WORDS("fld", "fst", "fstp", "fxch", "fldz", "fld1")) >= 0)
        return transfer_mix(decoded, kind);
    return MIX_OTHER;
}

static enum mix general_mix(const struct decoded *decoded, struct instruction_class *kind)
{
    switch (decoded->instruction.meta.category) {
    case ZYDIS_CATEGORY_CALL:
    case ZYDIS_CATEGORY_RET:
    case ZYDIS_CATEGORY_COND_BR:
    case ZYDIS_CATEGORY_UNCOND_BR:
        return MIX_BRANCH;
    case ZYDIS_CATEGORY_DATAXFER:
    case ZYDIS_CATEGORY_PUSH:
    case ZYDIS_CATEGORY_POP:
    case ZYDIS_CATEGORY_CMOV:
    case ZYDIS_CATEGORY_FCMOV:
    case ZYDIS_CATEGORY_STRINGOP:
        return transfer_mix(decoded, kind);
    case ZYDIS_CATEGORY_CONVERT:
        return MIX_CONVERT;
    case ZYDIS_CATEGORY_X87_ALU:
        return x87_mix(decoded, kind);
    case ZYDIS_CATEGORY_BINARY:
    case ZYDIS_CATEGORY_LOGICAL:
    case ZYDIS_CATEGORY_SHIFT:
    case ZYDIS_CATEGORY_ROTATE:
    case ZYDIS_CATEGORY_BITBYTE:
    case ZYDIS_CATEGORY_BMI1:
    case ZYDIS_CATEGORY_BMI2:
    case ZYDIS_CATEGORY_LZCNT:
    case ZYDIS_CATEGORY_ADOX_ADCX:
    case ZYDIS_CATEGORY_SETCC:
    case ZYDIS_CATEGORY_SEMAPHORE:
        break;
    default:
        if (starts_with(decoded->name, "fisttp"))
            return MIX_CONVERT;
        if (word_index(decoded->name, WORDS("lea", "popcnt", "crc32")) < 0)
            return starts_with(decoded->name, "movnti") ? MIX_STORE_INT : MIX_OTHER;
    }
    kind->int_ops = 1;
    return MIX_INT_SCALAR;
}

static enum mix find_mix(const struct decoded *decoded, struct instruction_class *kind)
{
    const bool is_prefetch = starts_with(decoded->name, "prefetch");
    if (is_prefetch || same_text(decoded->name, "nop")) {
        kind->loads = kind->stores = false; /* their operand is only an address */
        return is_prefetch ? MIX_PREFETCH : MIX_OTHER;
    }
    if (is_zeroing(decoded))
        return MIX_MOVE;
    if (decoded->vector_bits || starts_with(decoded->name, "cvt"))
        return vector_mix(decoded, kind);
    return general_mix(decoded, kind);
}

static bool is_simd(const struct decoded *decoded, enum mix mix)
{
    switch (mix) {
    case MIX_LOAD_SIMD:
    case MIX_LOAD_GATHER:
    case MIX_LOAD_BROADCAST:
    case MIX_STORE_SIMD:
    case MIX_STORE_SCATTER:
    case MIX_FMA_SIMD:
    case MIX_FP_SIMD:
    case MIX_INT_SIMD:
    case MIX_PERMUTE:
        return true;
    case MIX_CONVERT:
        return decoded->vector_bits && !strstr(decoded->name, "ss") && !strstr(decoded->name, "sd");
    default: /* scalar code too copies, clears and negates whole 128-bit registers */
        return decoded->vector_bits > XMM_BITS;
    }
}

/* Those before its constants. 3DNow! has its opcode last. */
static uint8_t count_telling_bytes(const ZydisDecodedInstruction *instruction)
{
    if (instruction->encoding == ZYDIS_INSTRUCTION_ENCODING_3DNOW)
        return instruction->length;
    if (instruction->raw.disp.size)
        return instruction->raw.disp.offset;
    return instruction->raw.imm[0].size ? instruction->raw.imm[0].offset : instruction->length;
}

size_t classify_instruction(const uint8_t *bytes, size_t available, struct instruction_class *kind)
{
    ZydisDecoder decoder;
    struct decoded decoded = {0};
    const ZydisDecodedInstruction *instruction = &decoded.instruction;
    *kind = (struct instruction_class){.mix = MIX_OTHER};
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (available == 0 || !ZYAN_SUCCESS(ZydisDecoderDecodeFull(
                              &decoder, bytes, available, &decoded.instruction, decoded.operands)))
        return 0;
    decoded.name = ZydisMnemonicGetString(instruction->mnemonic);
    decoded.name += decoded.name[0] == 'v';
    read_operands(&decoded, kind);
    kind->mix = find_mix(&decoded, kind);
    kind->is_simd = is_simd(&decoded, kind->mix);
    const bool is_scattered = kind->mix == MIX_LOAD_GATHER || kind->mix == MIX_STORE_SCATTER;
    kind->vector_bits = kind->is_simd ? (uint16_t)decoded.vector_bits : 0;
    kind->access_bytes = (uint16_t)((is_scattered ? decoded.vector_bits : decoded.memory_bits) / 8);
    kind->repeats = (instruction->attributes &
                     (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE)) != 0;
    kind->telling_bytes = count_telling_bytes(instruction);
    return instruction->length;
}

#else

size_t classify_instruction(const uint8_t *bytes, size_t available, struct instruction_class *kind)
{
    (void)bytes;
    (void)available;
    *kind = (struct instruction_class){.mix = MIX_OTHER};
    return 0;
}

#endif
