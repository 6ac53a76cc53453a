/* Code that finishes a transfer which was cut short, for a thread that is traced no longer. */
#include "pa-collect/translate/x86/assembler.h"

#ifdef HAVE_TRANSLATOR

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <unistd.h>

#include "core/util/memory.h"

enum { MOST_PART_BYTES = 128, OVERFLOW_BIT = 11 };

static void emit_arguments(struct assembler *code, const uint64_t arguments[6])
{
    static const enum gpr places[] = {RDI, RSI, RDX, R10, R8, R9};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        emit_constant(code, places[i], arguments[i]);
}

/* With the result in rax. All else becomes what the program's own call left. */
static void emit_return(struct assembler *code, const struct registers *registers)
{
    const uint64_t flags =
        registers->words[offsetof(struct user_regs_struct, eflags) / sizeof(uint64_t)];
    emit_arguments(code, registers_last_call(registers).arguments);
    EMIT(code, 0x48, 0x91); /* xchg rax, rcx */
    emit_constant(code, RAX, (flags & UINT8_MAX) << 8 | (flags >> OVERFLOW_BIT & 1));
    EMIT(code, 0x04, 0x7f, 0x9e, 0x48, 0x91); /* add al, 127; sahf; xchg rax, rcx */
    emit_constant(code, R11, flags);
    emit_constant(code, RCX, registers_address(registers));
    EMIT(code, 0xff, 0xe1); /* jmp rcx */
}

/* A part that fails or is short ends the transfer, as it would have ended the program's call. */
static void emit_part(struct assembler *code, const struct cut_call_part *part)
{
    emit_constant(code, RAX, (uint64_t)part->number);
    emit_arguments(code, part->arguments);
    EMIT(code, 0x0f, 0x05, 0x31, 0xc9);                   /* syscall; xor ecx, ecx */
    EMIT(code, 0x48, 0x85, 0xc0, 0x48, 0x0f, 0x48, 0xc1); /* test rax, rax; cmovs rax, rcx */
    EMIT(code, 0x48, 0x39, 0xd0, 0x48, 0x8d, 0x80);       /* cmp rax, rdx; lea rax, [rax + ] */
    emit_32(code, part->moved);
    emit_jump(code, NOT_EQUAL, 0);
}

static bool copy_to_process(pid_t tid, uint64_t address, const uint64_t *words, size_t bytes)
{
    for (size_t i = 0; i * sizeof *words < bytes; i++)
        if (syscall(SYS_ptrace, PTRACE_POKETEXT, tid, address + i * sizeof *words, words[i]) != 0)
            return false;
    return true;
}

void machine_finish_alone(pid_t tid, uint64_t place, const struct cut_call_part *parts,
                          size_t count, struct registers *registers)
{
    uint64_t *words = allocate(count + 2, MOST_PART_BYTES);
    struct code_cache buffer = {.code = (uint8_t *)words};
    struct assembler code = {.cache = &buffer, .zone = &buffer.zones[ZONE_HOT]};
    emit_return(&code, registers);
    const uint32_t start = here(&code);
    for (size_t i = 0; i < count; i++)
        emit_part(&code, &parts[i]);
    emit_jump(&code, ALWAYS, 0);
    const int64_t address =
        machine_inject_at(tid, place,
                          &(struct system_call){SYS_mmap,
                                                {0, here(&code), PROT_READ | PROT_EXEC,
                                                 MAP_PRIVATE | MAP_ANONYMOUS, UINT64_MAX}});
    if (address > 0 && copy_to_process(tid, (uint64_t)address, words, here(&code)))
        registers_jump(registers, (uint64_t)address + start);
    free(words);
}

#endif
