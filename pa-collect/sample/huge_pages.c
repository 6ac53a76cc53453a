#include "pa-collect/sample/huge_pages.h"

#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/kernel_file.h"

#define REST_NS (200 * MILLISECOND_NS)

uint64_t huge_pages_bytes_in(const char *meminfo)
{
    const uint64_t reserved = amount_less(kernel_file_field_number(meminfo, "HugePages_Total"),
                                          kernel_file_field_number(meminfo, "HugePages_Free"));
    return 1024 * (kernel_file_field_number(meminfo, "AnonHugePages") +
                   kernel_file_field_number(meminfo, "ShmemHugePages") +
                   reserved * kernel_file_field_number(meminfo, "Hugepagesize"));
}

static uint64_t bytes_now(void)
{
    char text[4096];
    return kernel_file_read(text, sizeof text, "/proc/meminfo") ? huge_pages_bytes_in(text) : 0;
}

struct huge_pages huge_pages_start(bool is_running)
{
    return (struct huge_pages){.bytes_before = is_running ? 0 : bytes_now()};
}

uint64_t huge_pages_poll(struct huge_pages *pages)
{
    const uint64_t now_ns = clock_now_ns();
    if (now_ns >= pages->due_ns) {
        const uint64_t bytes = bytes_now();
        pages->bytes_before = amount_min(pages->bytes_before, bytes);
        pages->most_bytes = amount_max(pages->most_bytes, bytes - pages->bytes_before);
        pages->due_ns = now_ns + REST_NS;
    }
    return pages->due_ns - now_ns;
}
