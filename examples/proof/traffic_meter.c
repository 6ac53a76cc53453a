/* Finding: false_sharing. Array: meters.
 * Two threads count packets in neighbouring records. The cure gives each record its own lines. */
#include "proof.h"

enum { QUEUES = 2, PACKETS = 4096 };

struct meter {
#ifdef CURED
    _Alignas(128)
#endif
        uint32_t bytes_of_class[8];
};

static _Alignas(128) struct meter meters[QUEUES];
static uint16_t headers[QUEUES][PACKETS];

SEPARATE static void meter_burst(struct meter *meter, const uint16_t *burst)
{
    for (int i = 0; i < PACKETS; i++)                          /* cause */
        meter->bytes_of_class[burst[i] & 7] += burst[i] >> 3U; /* cause */
}

static void receive(int queue)
{
    for (int i = 0; i < PACKETS; i++)
        headers[queue][i] = (uint16_t)(random_below(1500) << 3 | (i & 7));
}

int main(int argc, char **argv)
{
    const int bursts = rounds(argc, argv, 150000);
    for (int queue = 0; queue < QUEUES; queue++)
        receive(queue);
#pragma omp parallel for num_threads(QUEUES)
    for (int queue = 0; queue < QUEUES; queue++)
        for (int burst = 0; burst < bursts; burst++)
            meter_burst(&meters[queue], headers[queue]);
    printf("%u\n", meters[0].bytes_of_class[1] ^ meters[1].bytes_of_class[2]);
}
