/* A stopped thread's registers, and making them the program's again. */
#include "pa-collect/translate/x86/assembler.h"

#ifdef HAVE_TRANSLATOR

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/util/memory.h"

#define WORD(name) (offsetof(struct user_regs_struct, name) / sizeof(uint64_t))

enum { CODE_SEGMENT_64 = 0x33, SYSCALL_BYTES = 2, SYSCALL_CODE = 0x050f, SAVE_BYTES = 9 };
enum { FLAGS_OF_AH = 0xd5, TRAP_FLAG = 1 << 8, OVERFLOW_FLAG = 1 << 11 };

static const uint8_t gpr_words[GPR_COUNT] = {
    WORD(rax), WORD(rcx), WORD(rdx), WORD(rbx), WORD(rsp), WORD(rbp), WORD(rsi), WORD(rdi),
    WORD(r8),  WORD(r9),  WORD(r10), WORD(r11), WORD(r12), WORD(r13), WORD(r14), WORD(r15)};
static const uint8_t argument_words[] = {WORD(rdi), WORD(rsi), WORD(rdx),
                                         WORD(r10), WORD(r8),  WORD(r9)};

bool registers_read(pid_t tid, struct registers *registers)
{
    return ptrace(PTRACE_GETREGS, tid, NULL, registers->words) == 0 &&
           registers->words[WORD(cs)] == CODE_SEGMENT_64;
}

void registers_write(pid_t tid, const struct registers *registers)
{
    ptrace(PTRACE_SETREGS, tid, NULL, registers->words);
}

uint64_t registers_address(const struct registers *registers)
{
    return registers->words[WORD(rip)];
}

uint64_t registers_stack(const struct registers *registers)
{
    return registers->words[WORD(rsp)];
}

void registers_jump(struct registers *registers, uint64_t address)
{
    registers->words[WORD(rip)] = address;
    registers->words[WORD(orig_rax)] = UINT64_MAX;
}

void registers_set_area(struct registers *registers, uint64_t address)
{
    registers->words[WORD(gs_base)] = address;
}

uint64_t registers_area(const struct registers *registers)
{
    return registers->words[WORD(gs_base)];
}

bool registers_are_stepping(const struct registers *registers)
{
    return registers->words[WORD(eflags)] & TRAP_FLAG;
}

uint64_t registers_mark(const struct registers *registers)
{
    return registers->words[WORD(rax)];
}

static struct system_call call_numbered(const struct registers *registers, size_t word)
{
    struct system_call call = {.number = (int32_t)registers->words[word]};
    for (size_t i = 0; i < COUNT_OF(argument_words); i++)
        call.arguments[i] = registers->words[argument_words[i]];
    return call;
}

struct system_call registers_next_call(const struct registers *registers)
{
    return call_numbered(registers, WORD(rax));
}

struct system_call registers_last_call(const struct registers *registers)
{
    return call_numbered(registers, WORD(orig_rax));
}

int64_t registers_result(const struct registers *registers)
{
    return (int64_t)registers->words[WORD(rax)];
}

void registers_pass_call(struct registers *registers)
{
    registers_jump(registers, registers_address(registers) + SYSCALL_BYTES);
}

void registers_refuse_call(struct registers *registers, int cause)
{
    uint64_t *words = registers->words;
    words[WORD(rax)] = (uint64_t)-cause;
    words[WORD(rcx)] = words[WORD(rip)] += SYSCALL_BYTES;
    words[WORD(r11)] = words[WORD(eflags)];
}

bool machine_has_trapped(const struct code_cache *cache, const struct registers *registers)
{
    return registers_address(registers) == cache->address + cache->trap_code_end &&
           registers->words[WORD(orig_rax)] == SYS_tkill;
}

uint64_t machine_call_place(const struct code_cache *cache)
{
    return cache->address + cache->trap_code_end - SYSCALL_BYTES;
}

bool machine_is_in_trap_code(const struct code_cache *cache, const struct registers *registers)
{
    return registers_address(registers) - cache->address - cache->trap_code <=
           cache->trap_code_end - cache->trap_code;
}

static struct point leave_trap_code(const struct code_cache *cache, const struct thread_area *area,
                                    struct registers *registers)
{
    static const enum gpr saved[] = {TRAP_REGISTERS};
    const uint64_t done = registers_address(registers) - cache->address - cache->trap_code;
    for (size_t i = 0; done >= COUNT_OF(saved) * SAVE_BYTES && i < COUNT_OF(saved); i++)
        registers->words[gpr_words[saved[i]]] = area->trap_spills[i];
    registers->words[WORD(orig_rax)] = UINT64_MAX;
    return cache->traps[area->trap % cache->trap_count].point;
}

struct point machine_leave(const struct code_cache *cache, const struct thread_area *area,
                           struct registers *registers)
{
    const struct point point = machine_is_in_trap_code(cache, registers)
                                   ? leave_trap_code(cache, area, registers)
                                   : *code_cache_point(cache, registers_address(registers));
    uint64_t *words = registers->words;
    const uint64_t rax = words[WORD(rax)];
    uint64_t *flags = &words[WORD(eflags)];
    words[WORD(rip)] = point.borrowed & TARGET_IN_RAX ? rax : point.address;
    if (point.borrowed & FLAGS_IN_AH)
        *flags = (*flags & ~(uint64_t)FLAGS_OF_AH) | (rax >> 8 & FLAGS_OF_AH);
    if (point.borrowed & OVERFLOW_IN_AL)
        *flags = (*flags & ~(uint64_t)OVERFLOW_FLAG) | (rax & 1) * OVERFLOW_FLAG;
    if (point.borrowed & BORROWED_RAX)
        words[WORD(rax)] = area->spills[0];
    if (point.borrowed & BORROWED_RCX)
        words[WORD(rcx)] = area->spills[1];
    if (point.borrowed & BORROWED_SCRATCH)
        words[gpr_words[point.scratch]] = area->spills[2];
    if (point.borrowed & AFTER_CALL)
        words[WORD(rcx)] = point.address;
    return point;
}

static long request(int kind, pid_t tid, uint64_t address, uint64_t data)
{
    return syscall(SYS_ptrace, kind, tid, address, data);
}

/* Before a popf, the kernel takes the trap flag of our step for the program's own, and saves it. A
 * handler starts with its context in rdx, just above its return address. */
void machine_mend_frame(pid_t tid, const struct registers *registers)
{
    const uint64_t context = registers->words[WORD(rdx)];
    const uint64_t place = context + offsetof(ucontext_t, uc_mcontext.gregs[REG_EFL]);
    uint64_t flags;
    if (context == registers_stack(registers) + sizeof(uint64_t) &&
        request(PTRACE_PEEKDATA, tid, place, (uintptr_t)&flags) == 0 && flags & TRAP_FLAG)
        request(PTRACE_POKEDATA, tid, place, flags & ~(uint64_t)TRAP_FLAG);
}

/* The stop is left unreaped, so that the follower still hears if it is the thread's end. With
 * every signal blocked, only a SIGSTOP can come first, or an interrupt of ours. */
static bool run_to_call(pid_t tid, bool *was_stopped)
{
    for (siginfo_t news; request(PTRACE_SYSCALL, tid, 0, 0) == 0;) {
        while (waitid(P_PID, (id_t)tid, &news, WEXITED | WNOWAIT | __WALL) != 0)
            if (errno != EINTR)
                return false;
        if (news.si_code != CLD_TRAPPED || news.si_status >> 8 == PTRACE_EVENT_EXIT)
            return false;
        if (news.si_status == (SIGTRAP | 0x80))
            return true;
        *was_stopped |= (news.si_status & UINT8_MAX) != SIGTRAP;
    }
    return false;
}

int64_t machine_inject_at(pid_t tid, uint64_t place, const struct system_call *call)
{
    struct registers saved;
    uint64_t mask;
    if (!registers_read(tid, &saved) ||
        request(PTRACE_GETSIGMASK, tid, sizeof mask, (uintptr_t)&mask) != 0)
        return -ESRCH;
    struct registers registers = saved;
    registers_jump(&registers, place);
    registers.words[WORD(rax)] = (uint64_t)call->number;
    for (size_t i = 0; i < COUNT_OF(argument_words); i++)
        registers.words[argument_words[i]] = call->arguments[i];
    registers_write(tid, &registers);
    request(PTRACE_SETSIGMASK, tid, sizeof mask, (uintptr_t) & (uint64_t){UINT64_MAX});
    bool was_stopped = false;
    int stops = 0; /* at the call's start, and at its end */
    while (stops < 2 && run_to_call(tid, &was_stopped))
        stops++;
    if (stops < 2 || !registers_read(tid, &registers))
        return -ESRCH;
    request(PTRACE_SETSIGMASK, tid, sizeof mask, (uintptr_t)&mask);
    registers_write(tid, &saved);
    if (was_stopped)
        syscall(SYS_tkill, tid, SIGSTOP);
    return registers_result(&registers);
}

int64_t machine_inject(pid_t tid, const struct system_call *call)
{
    struct registers registers;
    if (!registers_read(tid, &registers))
        return -ESRCH;
    const long last = registers_last_call(&registers).number;
    const uint64_t place = registers_address(&registers);
    if (last != SYS_execve && last != SYS_execveat)
        return machine_inject_at(tid, place - SYSCALL_BYTES, call);
    /* A new program has no `syscall` behind it, so it gets one for a moment. */
    uint64_t code;
    if (request(PTRACE_PEEKTEXT, tid, place, (uintptr_t)&code) != 0 ||
        request(PTRACE_POKETEXT, tid, place, SYSCALL_CODE) != 0)
        return -errno;
    const int64_t result = machine_inject_at(tid, place, call);
    request(PTRACE_POKETEXT, tid, place, code);
    return result;
}

const uint8_t *machine_find_call(const uint8_t *bytes, size_t length)
{
    return memmem(bytes, length, &(uint16_t){SYSCALL_CODE}, SYSCALL_BYTES);
}

#endif
