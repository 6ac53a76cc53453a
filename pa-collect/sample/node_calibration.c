#include "pa-collect/sample/node_calibration.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/version.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/signals.h"

#define SETTLING_NS (100 * MILLISECOND_NS) /* for the other collectors to start up */
#define LOOK_EVERY_NS (50 * MILLISECOND_NS)
#define PATIENCE_NS (20 * SECOND_NS)

static struct calibration measure(const struct sampling_choice *choice)
{
    struct calibration calibration = {0};
    if (choice->source == SOURCE_TIMER) {
        calibration_measure(&calibration, NULL);
    } else {
        const struct perf_event_attr event = sampling_attributes(choice);
        calibration_measure(&calibration, &event);
    }
    return calibration;
}

static bool await_file(const char *path, struct calibration *calibration)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const uint64_t end_ns = clock_now_ns() + PATIENCE_NS;
    bool is_whole;
    while (!(is_whole = pread(file, calibration, sizeof *calibration, 0) == sizeof *calibration) &&
           clock_now_ns() < end_ns && !signals_interruption())
        signals_wait(0, LOOK_EVERY_NS);
    close(file);
    return is_whole;
}

static void measure_into(const char *path, const struct sampling_choice *choice,
                         struct calibration *calibration)
{
    signals_wait(0, SETTLING_NS);
    *calibration = measure(choice);
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return;
    if (write(file, calibration, sizeof *calibration) != sizeof *calibration)
        unlink(path);
    close(file);
}

struct calibration node_calibration_get(const struct calibration_place *place,
                                        const struct sampling_choice *choice)
{
    if (!place->folder)
        return measure(choice);
    char *path = format_text("%s/.calibration-" CYCLEBOOK_VERSION "-%s-%s", place->folder,
                             sample_source_names[choice->source], place->node);
    const int created = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (created >= 0)
        close(created);
    struct calibration calibration;
    if (created >= 0 || !await_file(path, &calibration))
        measure_into(path, choice, &calibration);
    free(path);
    return calibration;
}

void node_calibration_prepare(const struct calibration_place *place,
                              const struct sampling_choice *choice)
{
    if (place->folder)
        node_calibration_get(place, choice);
}
