/* A thread that ptrace has stopped. */
#ifndef PA_COLLECT_OS_STOPPED_THREAD_H
#define PA_COLLECT_OS_STOPPED_THREAD_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum { MOST_REGISTERS = 32 };

struct stopped_thread {
    uint64_t address;
    uint64_t stack_pointer;
    bool is_in_call;
    bool has_registers;
    uint64_t registers[MOST_REGISTERS]; /* those of the mask, in perf's order */
};

bool stopped_thread_read(pid_t tid, uint64_t register_mask, struct stopped_thread *thread);
/* The same with no registers, of any thread that is off its CPU: traced or not. False if it runs.
 */
bool stopped_thread_locate(pid_t pid, pid_t tid, struct stopped_thread *thread);

#endif
