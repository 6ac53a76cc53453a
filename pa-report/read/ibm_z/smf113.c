#include <sys/param.h>

#include "pa-report/read/ibm_z/smf_types.h"

enum { IDENTIFICATION_TRIPLET = 36, DATA_TRIPLET = 44, TRIPLET = 8 };
enum { RUN_START = 0, READ_AT = 8, INTERVAL_START = 24, INTERVAL_END = 32 };
enum { OLD_CPU = 16, TOTALS_TRIPLET = 32, MACHINE_MODEL_SIZE = 16 };

/* Offsets in the data section. */
struct layout {
    size_t cpu, cpu_class, speed, machine, version, flags, sets;
    uint64_t lost_flag;
};
static const struct layout INTERVAL = {16, 18, 20, 24, 48, 50, 52, 0x8000};
static const struct layout TOTALS = {64, 17, 40, 44, 22, 18, 24, 0x0800};

/* By set type. Type 5 holds z/OS's own counters, which have no numbers. */
static const struct {
    size_t first;
    size_t room;
} SETS[] = {[1] = {0, 32},
            [2] = {32, 32},
            [3] = {64, 64},
            [4] = {CPUMF_EXTENDED, CPUMF_MT_DIAGNOSTIC - CPUMF_EXTENDED},
            [6] = {CPUMF_MT_DIAGNOSTIC, CPUMF_COUNTERS - CPUMF_MT_DIAGNOSTIC}};

/* Takes `count` of the values, from number `first` on. */
static bool take_set(struct cpumf_counters *counters, uint64_t type,
                     const struct smf_sections *values, size_t first, size_t count)
{
    if (type >= COUNT_OF(SETS) || !SETS[type].room || !count)
        return true;
    if ((values->length != 4 && values->length != 8) || first + count > values->count)
        return false;
    for (size_t i = 0; i < MIN(count, SETS[type].room); i++) {
        cpumf_set_count(counters, SETS[type].first + i,
                        bytes_number(values->all, (first + i) * values->length, values->length));
    }
    return true;
}

static bool take_interval_sets(struct bytes record, const struct smf_sections *sets,
                               struct cpumf_counters *counters)
{
    for (size_t i = 0; i < sets->count; i++) {
        const struct bytes set = smf_section(sets, i);
        struct smf_sections values;
        if (!smf_find_sections(record, bytes_part(set, 4, TRIPLET), &values) ||
            !take_set(counters, bytes_number(set, 0, 2), &values, 0, values.count))
            return false;
    }
    return true;
}

static bool take_total_sets(struct bytes record, struct bytes data, const struct smf_sections *sets,
                            struct cpumf_counters *counters)
{
    struct smf_sections values;
    if (!smf_find_sections(record, bytes_part(data, TOTALS_TRIPLET, TRIPLET), &values))
        return false;
    for (size_t i = 0, first = 0; i < sets->count; i++) {
        const struct bytes set = smf_section(sets, i);
        const size_t count = bytes_number(set, 2, 2);
        if (!take_set(counters, bytes_number(set, 0, 1), &values, first, count))
            return false;
        first += count;
    }
    return true;
}

static enum cpu_class class_of(uint64_t code)
{
    return code == 0 ? CLASS_CP : code == 2 ? CLASS_ZAAP : code == 4 ? CLASS_ZIIP : CLASS_OTHER;
}

static void describe(struct cpumf *cpumf, struct bytes record, struct bytes data,
                     const struct layout *layout, struct cpumf_record *counts)
{
    char system[SMF_SYSTEM_SIZE];
    char type[5];
    char model[MACHINE_MODEL_SIZE + 1];
    smf_system(record, system);
    bytes_ebcdic(data, layout->machine, sizeof type - 1, type);
    bytes_ebcdic(data, layout->machine + sizeof type - 1, MACHINE_MODEL_SIZE, model);
    counts->system = cpumf_system(cpumf, system);
    counts->version = (uint32_t)bytes_number(data, layout->version, 2);
    counts->cpu = (uint32_t)(data.length >= layout->cpu + 2 ? bytes_number(data, layout->cpu, 2)
                                                            : bytes_number(data, OLD_CPU, 1));
    counts->cpu_class = class_of(bytes_number(data, layout->cpu_class, 1));
    counts->mhz = (uint32_t)bytes_number(data, layout->speed, 4);
    counts->is_lost = bytes_number(data, layout->flags, 2) & layout->lost_flag;
    counts->end_us = tod_microseconds(bytes_number(data, READ_AT, 8));
    counts->zone_us = zone_offset_us(smf_local_time_us(record), counts->end_us);
    counts->slack_us = SMF_SLACK_US;
    cpumf_describe_machine(cpumf, counts, type, model);
}

static bool find_interval(struct bytes record, struct cpumf_record *counts)
{
    struct smf_sections identification;
    smf_find_sections(record, bytes_part(record, IDENTIFICATION_TRIPLET, TRIPLET), &identification);
    const struct bytes section = smf_section(&identification, 0);
    counts->start_us = tod_microseconds(bytes_number(section, INTERVAL_START, 8));
    counts->end_us = tod_microseconds(bytes_number(section, INTERVAL_END, 8));
    return counts->start_us && counts->end_us >= counts->start_us;
}

/* The fixed fields end where the set descriptors begin; older releases have fewer. */
static struct bytes fixed_fields(struct bytes record, const struct layout *layout)
{
    const size_t start = bytes_number(record, DATA_TRIPLET, 4);
    const size_t sets = bytes_number(record, start + layout->sets, 4);
    return bytes_part(record, start,
                      sets > start ? sets - start : bytes_number(record, DATA_TRIPLET + 4, 2));
}

bool smf113_read(struct cpumf *cpumf, struct bytes record)
{
    const bool is_interval = smf_subtype(record) == 1;
    const struct layout *layout = is_interval ? &INTERVAL : &TOTALS;
    const struct bytes data = fixed_fields(record, layout);
    struct cpumf_record counts = {0};
    struct smf_sections sets;
    if (smf_local_time_us(record) < 0 || !tod_microseconds(bytes_number(data, READ_AT, 8)) ||
        !smf_find_sections(record, bytes_part(data, layout->sets, TRIPLET), &sets) || !sets.count ||
        !(is_interval ? take_interval_sets(record, &sets, &counts.counters)
                      : take_total_sets(record, data, &sets, &counts.counters)))
        return false;
    describe(cpumf, record, data, layout, &counts);
    if (!is_interval)
        cpumf_add_totals(cpumf, &counts, bytes_number(data, RUN_START, 8));
    else if (find_interval(record, &counts))
        cpumf_add_interval(cpumf, &counts);
    else
        return false;
    return true;
}
