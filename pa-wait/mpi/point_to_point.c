/* Blocking sends and receives, probes, and the completion of requests. */
#include "pa-wait/mpi/wrap.h"

/* What arrived, which may be less than the buffer holds. */
static uint64_t bytes_received(const MPI_Status *status)
{
    MPI_Count bytes = 0;
    if (PMPI_Get_elements_x(status, MPI_BYTE, &bytes) != MPI_SUCCESS || bytes < 0)
        return ENGINE_NO_MESSAGE;
    return (uint64_t)bytes;
}

#define NEED_STATUS (MPI_Status own; status = status == MPI_STATUS_IGNORE ? &own : status)

#define SENT (to == MPI_PROC_NULL ? 0 : bytes_of(count, type))
#define SENT_OR_RECEIVED(in_count, in_type)                                                        \
    (to != MPI_PROC_NULL || from == MPI_PROC_NULL ? SENT : bytes_of(in_count, in_type))
#define COMPLETION(name, count, ...)                                                               \
    WRAP_WITH(name, , (const uint64_t bytes = bytes_of_requests(count, requests)), bytes,          \
              __VA_ARGS__)

#define SEND(name, suffix, count_type)                                                             \
    WRAP_SIZED(                                                                                    \
        name, suffix, SENT,                                                                        \
        (const void *data, count_type count, MPI_Datatype type, int to, int tag, MPI_Comm comm),   \
        data, count, type, to, tag, comm)

#define MESSAGES(suffix, count_type, offset_type)                                                  \
    SEND(Send, suffix, count_type)                                                                 \
    SEND(Ssend, suffix, count_type)                                                                \
    SEND(Bsend, suffix, count_type)                                                                \
    SEND(Rsend, suffix, count_type)                                                                \
    WRAP_WITH(Recv, suffix, NEED_STATUS, bytes_received(status),                                   \
              (void *data, count_type count, MPI_Datatype type, int from, int tag, MPI_Comm comm,  \
               MPI_Status *status),                                                                \
              data, count, type, from, tag, comm, status)                                          \
    WRAP_WITH(Mrecv, suffix, NEED_STATUS, bytes_received(status),                                  \
              (void *data, count_type count, MPI_Datatype type, MPI_Message *message,              \
               MPI_Status *status),                                                                \
              data, count, type, message, status)                                                  \
    WRAP_SIZED(Sendrecv, suffix, SENT_OR_RECEIVED(in_count, in_type),                              \
               (const void *data, count_type count, MPI_Datatype type, int to, int tag, void *in,  \
                count_type in_count, MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm,    \
                MPI_Status *status),                                                               \
               data, count, type, to, tag, in, in_count, in_type, from, in_tag, comm, status)      \
    WRAP_SIZED(Sendrecv_replace, suffix, SENT_OR_RECEIVED(count, type),                            \
               (void *data, count_type count, MPI_Datatype type, int to, int tag, int from,        \
                int in_tag, MPI_Comm comm, MPI_Status *status),                                    \
               data, count, type, to, tag, from, in_tag, comm, status)                             \
    WRAP_UNSIZED(Buffer_detach, suffix, (void *buffer, count_type size[]), buffer, size)

FOR_EACH_COUNT_TYPE(MESSAGES)

WRAP(Probe, (int from, int tag, MPI_Comm comm, MPI_Status *status), from, tag, comm, status)
WRAP(Iprobe, (int from, int tag, MPI_Comm comm, int *flag, MPI_Status *status), from, tag, comm,
     flag, status)
WRAP(Mprobe, (int from, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status), from,
     tag, comm, message, status)
WRAP(Improbe,
     (int from, int tag, MPI_Comm comm, int *flag, MPI_Message *message, MPI_Status *status), from,
     tag, comm, flag, message, status)

COMPLETION(Wait, 1, (MPI_Request requests[], MPI_Status *status), requests, status)
COMPLETION(Waitall, count, (int count, MPI_Request *requests, MPI_Status *statuses), count,
           requests, statuses)
WRAP(Waitany, (int count, MPI_Request *requests, int *index, MPI_Status *status), count, requests,
     index, status)
WRAP(Waitsome, (int count, MPI_Request *requests, int *done, int *indices, MPI_Status *statuses),
     count, requests, done, indices, statuses)
WRAP(Test, (MPI_Request requests[], int *flag, MPI_Status *status), requests, flag, status)
WRAP(Testall, (int count, MPI_Request *requests, int *flag, MPI_Status *statuses), count, requests,
     flag, statuses)
WRAP(Testany, (int count, MPI_Request *requests, int *index, int *flag, MPI_Status *status), count,
     requests, index, flag, status)
WRAP(Testsome, (int count, MPI_Request *requests, int *done, int *indices, MPI_Status *statuses),
     count, requests, done, indices, statuses)
WRAP(Request_get_status, (MPI_Request request, int *flag, MPI_Status *status), request, flag,
     status)
