#include "pa-collect/translate/excursion.h"

#ifdef HAVE_TRANSLATOR

#include <signal.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

/* The trap code starts with a system call. Under this request it stops there, and is not made. */
enum { RESUME_TO_SKIPPED_CALL = 31, AT_CALL = SIGTRAP | 0x80 };

/* The instruction is not done, so it raises the same from the program's own code. */
static bool will_fault_again(const struct brief_stop *stop)
{
    siginfo_t news;
    if (ptrace(PTRACE_GETSIGINFO, stop->tid, NULL, &news) != 0 || news.si_code <= 0)
        return false;
    return stop->signal == SIGSEGV || stop->signal == SIGFPE || stop->signal == SIGILL ||
           stop->signal == SIGSYS || (stop->signal == SIGBUS && news.si_code != BUS_MCEERR_AO);
}

/* Makes the registers the program's own. Returns the trap that it stopped for, or NULL. */
static const struct trap *come_out(struct excursion *excursion)
{
    const struct code_cache *cache = guest_cache(excursion->guest);
    const struct thread_area *area = guest_area(excursion->guest);
    struct brief_stop *stop = excursion->stop;
    const bool is_trap = stop->status == AT_CALL;
    if (is_trap || (stop->signal && will_fault_again(stop)))
        stop->signal = 0;
    if (code_cache_holds(cache, registers_address(&excursion->registers)))
        machine_leave(cache, area, &excursion->registers);
    registers_set_area(&excursion->registers, 0);
    return is_trap ? &cache->traps[area->trap % cache->trap_count] : NULL;
}

/* Takes the time that it ran off `left_ns`. */
static bool run_leg(struct excursion *excursion, uint64_t *left_ns)
{
    struct brief_stop *stop = excursion->stop;
    registers_write(stop->tid, &excursion->registers);
    const uint64_t start_ns = clock_now_ns();
    syscall(SYS_ptrace, RESUME_TO_SKIPPED_CALL, stop->tid, 0, 0);
    excursion->legs++;
    enum stop_state state = STOP_AWAITED;
    while (excursion->may_work_ahead && clock_now_ns() < start_ns + *left_ns &&
           guest_work_ahead(excursion->guest, stop->tid) &&
           (state = brief_stop_poll(stop)) == STOP_AWAITED)
        continue;
    if (state == STOP_AWAITED)
        state = brief_stop_await(stop, start_ns + *left_ns);
    if (state == STOP_AWAITED) {
        ptrace(PTRACE_INTERRUPT, stop->tid, NULL, NULL);
        state = brief_stop_await(stop, FOREVER_NS);
    }
    *left_ns = amount_less(*left_ns, clock_now_ns() - start_ns);
    return state == STOP_REACHED && registers_read(stop->tid, &excursion->registers);
}

bool excursion_make(struct excursion *excursion)
{
    const pid_t tid = excursion->stop->tid;
    const uint64_t end_ns = clock_now_ns() + excursion->longest_ns;
    struct destination destination = {.address = registers_address(&excursion->registers),
                                      .flavour = excursion->flavour};
    for (uint64_t left_ns = excursion->length_ns;
         guest_enter(excursion->guest, tid, destination, &excursion->registers);) {
        if (!run_leg(excursion, &left_ns))
            return false;
        const struct trap *trap = come_out(excursion);
        if (trap && trap->reason == TRAP_STALE)
            guest_distrust(excursion->guest);
        if (!trap || (trap->reason != TRAP_EXIT && trap->reason != TRAP_LOOKUP) || left_ns == 0 ||
            clock_now_ns() > end_ns)
            break;
        destination.address = registers_address(&excursion->registers);
        destination.is_looked_up = trap->reason == TRAP_LOOKUP;
    }
    registers_write(tid, &excursion->registers);
    return true;
}

#endif
