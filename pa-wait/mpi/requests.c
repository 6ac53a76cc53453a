/* Non-blocking sends and receives are not timed. Their sizes are kept for the wait that ends them.
 */
#include <stdatomic.h>

#include "pa-wait/mpi/wrap.h"

enum { SLOT_BITS = 14, TAG_BITS = 22, SIZE_BITS = 40 };

/* One word, so that threads can share the table with no lock. */
struct slot {
    uint64_t bytes : SIZE_BITS;
    uint64_t tag : TAG_BITS; /* more of the request's hash */
    uint64_t is_taken : 1;
    uint64_t is_persistent : 1;
};

/* A later request may take a slot, and then the earlier one's wait has no size. */
static _Atomic struct slot slots[1 << SLOT_BITS];

static uint64_t hash_of(MPI_Request request)
{
    return (uint64_t)(uintptr_t)request * UINT64_C(0x9e3779b97f4a7c15) >>
           (64 - SLOT_BITS - TAG_BITS);
}

static void store(MPI_Request request, uint64_t bytes, bool is_persistent)
{
    const uint64_t hash = hash_of(request);
    const struct slot slot = {bytes & ((UINT64_C(1) << SIZE_BITS) - 1),
                              hash & ((1U << TAG_BITS) - 1), bytes >> SIZE_BITS == 0,
                              is_persistent};
    atomic_store_explicit(&slots[hash >> TAG_BITS], slot, memory_order_relaxed);
}

static struct slot find(MPI_Request request)
{
    const uint64_t hash = hash_of(request);
    const struct slot slot = atomic_load_explicit(&slots[hash >> TAG_BITS], memory_order_relaxed);
    return slot.tag == (hash & ((1U << TAG_BITS) - 1)) ? slot : (struct slot){0};
}

uint64_t bytes_of_requests(int count, const MPI_Request *requests)
{
    uint64_t sum = 0;
    bool is_known = requests != NULL;
    for (int i = 0; requests && i < count; i++) {
        const struct slot slot = find(requests[i]);
        is_known = is_known && (slot.is_taken || requests[i] == MPI_REQUEST_NULL);
        sum += slot.is_taken ? slot.bytes : 0;
    }
    /* MPI reuses a handle, perhaps for a call that is not seen here. */
    for (int i = 0; requests && i < count; i++) {
        const struct slot slot = find(requests[i]);
        if (slot.is_taken && !slot.is_persistent)
            store(requests[i], ENGINE_NO_MESSAGE, false);
    }
    return is_known ? sum : ENGINE_NO_MESSAGE;
}

#define START(name, suffix, buffer_type, count_type, is_persistent)                                \
    static int noted_##name##suffix(buffer_type data, count_type count, MPI_Datatype type,         \
                                    int partner, int tag, MPI_Comm comm, MPI_Request *request)     \
    {                                                                                              \
        const int result = PMPI_##name##suffix(data, count, type, partner, tag, comm, request);    \
        if (result == MPI_SUCCESS)                                                                 \
            store(*request, partner == MPI_PROC_NULL ? 0 : bytes_of(count, type), is_persistent);  \
        return result;                                                                             \
    }                                                                                              \
    __attribute__((constructor(101))) static void add_##name##suffix(void)                         \
    {                                                                                              \
        wrap_add("PMPI_" #name #suffix, (any_function)noted_##name##suffix);                       \
    }

#define STARTS(suffix, count_type, offset_type)                                                    \
    START(Isend, suffix, const void *, count_type, false)                                          \
    START(Issend, suffix, const void *, count_type, false)                                         \
    START(Irsend, suffix, const void *, count_type, false)                                         \
    START(Irecv, suffix, void *, count_type, false)                                                \
    START(Send_init, suffix, const void *, count_type, true)                                       \
    START(Recv_init, suffix, void *, count_type, true)

FOR_EACH_COUNT_TYPE(STARTS)
