/* The binary readers of IBM Z. `make test-cross` runs this in both byte orders, so it needs only
 * core/ and those readers, and builds its records a byte at a time. */
#include "tests/unit/core_checks.h"

#include "core/util/text.h"
#include "pa-report/read/ibm_z/smf_dump.h"
#include "pa-report/read/reader.h"

/* 2000-01-01 00:00:00, on the TOD clock as IBM's Principles of Operation lists it, and since 1970.
 */
#define TOD_2000 UINT64_C(0xb361183f48000000)
#define SECONDS_2000 INT64_C(946684800)
#define TOD_SECOND (UINT64_C(1000000) << 12)
#define CYCLES UINT64_C(0x0000010203040506)

enum { QUARTER = 900, RECORD_SIZE = 240, DATA = 92 };

struct record {
    uint8_t bytes[RECORD_SIZE];
};

static void put(uint8_t *bytes, size_t offset, size_t size, uint64_t value)
{
    for (; size--; value >>= 8)
        bytes[offset + size] = (uint8_t)value;
}

static void put_triplet(struct record *record, size_t at, size_t offset, size_t length,
                        size_t count)
{
    put(record->bytes, at, 8, offset << 32 | length << 16 | count);
}

/* Of the system SYSA, which is two hours ahead of the TOD clock. */
static struct record start_record(uint8_t type, uint16_t subtype, uint64_t end)
{
    struct record record = {{0}};
    put(record.bytes, 0, 2, RECORD_SIZE);
    put(record.bytes, 5, 1, type);
    put(record.bytes, 6, 4, 100 * (7200 + end));
    put(record.bytes, 10, 4, 0x0100001f);
    put(record.bytes, 14, 4, 0xe2e8e2c1);
    put(record.bytes, 22, 2, subtype);
    return record;
}

static struct record start_113(uint16_t subtype, uint64_t end)
{
    struct record record = start_record(113, subtype, end);
    put_triplet(&record, 36, 52, 40, 1);
    put_triplet(&record, 44, DATA, RECORD_SIZE - DATA, 1);
    put(record.bytes, 52 + 24, 8, TOD_2000 + (end - QUARTER) * TOD_SECOND);
    put(record.bytes, 52 + 32, 8, TOD_2000 + end * TOD_SECOND);
    put(record.bytes, DATA, 8, TOD_2000);
    put(record.bytes, DATA + 8, 8, TOD_2000 + end * TOD_SECOND);
    return record;
}

/* The zIIP 0x0102 of a z15, with a basic set of long counters and an extended set of short ones. */
static struct record interval_record(uint64_t end)
{
    struct record record = start_113(1, end);
    put(record.bytes, DATA + 16, 3, 0x010204);
    put(record.bytes, DATA + 20, 4, 5000);
    put(record.bytes, DATA + 24, 4, 0xf8f5f6f1);
    put(record.bytes, DATA + 48, 2, 6);
    put_triplet(&record, DATA + 52, 172, 12, 2);
    put(record.bytes, 172, 2, 1);
    put_triplet(&record, 176, 196, 8, 2);
    put(record.bytes, 184, 2, 4);
    put_triplet(&record, 188, 212, 4, 2);
    put(record.bytes, 196, 8, CYCLES);
    put(record.bytes, 216, 4, 0xa1b2c3d4);
    return record;
}

/* An early release's, which ends before the machine's name and has the CPU in one byte. */
static struct record totals_record(uint64_t end, uint64_t cycles)
{
    struct record record = start_113(2, end);
    put(record.bytes, DATA + 16, 1, 9);
    put(record.bytes, DATA + 22, 2, 1);
    put_triplet(&record, DATA + 24, DATA + 44, 12, 2);
    put_triplet(&record, DATA + 32, 160, 8, 3);
    put(record.bytes, DATA + 40, 4, 4404);
    put(record.bytes, DATA + 44, 4, 0x01000002);
    put(record.bytes, DATA + 56, 4, 0x04000001);
    put(record.bytes, 160, 8, cycles);
    put(record.bytes, 176, 8, cycles / 2);
    return record;
}

static bool read_bytes(const struct reader *reader, const char *path, const void *bytes,
                       size_t length, struct run *run, struct error *error)
{
    struct byte_stream stream;
    write_file(path, bytes, length);
    assert_true(byte_stream_open(&stream, path, error));
    assert_true(reader->recognise_bytes(&stream));
    const bool read = reader->read_bytes(&stream, run, error);
    byte_stream_close(&stream);
    return read;
}

static const struct recording *read_dump(const void *bytes, size_t length, struct run *run)
{
    struct error error;
    if (!smf_reader.finish(run, read_bytes(&smf_reader, "dump", bytes, length, run, &error),
                           &error))
        fail_msg("%s", error.text);
    return run->recordings[0];
}

/* On the first row, which is the first CPU's for the whole time. */
static uint64_t count_of(const struct recording *recording, const char *event)
{
    for (size_t i = 0; i < recording->column_count; i++)
        if (same_text(recording->columns[i].event, event) && recording->columns[i].counted[0])
            return recording->columns[i].counts[0];
    return UINT64_MAX;
}

TEST(numbers_text_and_times_are_decoded)
{
    const struct bytes bytes = {(const uint8_t *)"\xc9\xd1\xe9\x5b\xf9\x81\x40\x40", 8};
    char text[9];
    bytes_ebcdic(bytes, 0, 8, text);
    assert_string_equal(text, "IJZ$9a");
    assert_int_equal(bytes_number(bytes, 1, 3), 0xd1e95b);
    assert_int_equal(bytes_number(bytes, 7, 2), 0);
    assert_int_equal(tod_microseconds(TOD_2000), SECONDS_2000 * 1000000);
    assert_int_equal(packed_date_seconds(0x0100001f), SECONDS_2000);
    assert_int_equal(packed_date_seconds(0x0124366f), 1735603200);
    assert_true(packed_date_seconds(0x012436af) < 0);
}

TEST(an_interval_record_is_read)
{
    const struct record record = interval_record(QUARTER);
    struct run run = {0};
    const struct recording *recording = read_dump(&record, sizeof record, &run);
    assert_int_equal(count_of(recording, "B0"), CYCLES);
    assert_int_equal(count_of(recording, "E129"), 0xa1b2c3d4);
    assert_int_equal(count_of(recording, "elapsed_ns"), QUARTER * UINT64_C(1000000000));
    assert_int_equal(count_of(recording, "dispatched_ns"), CYCLES / 5);
    assert_int_equal(recording->threads[0].omp, 0x0102);
    assert_int_equal(recording->rows[1].interval_ns, (SECONDS_2000 + 7200 + QUARTER) * 1000000000);
    assert_string_equal(recording->regions.items[1], "zIIP");
    assert_string_equal(run.process_names.items[0], "SYSA");
    assert_contains(run.machine, "counter version: 6\nmachine type: 8561\n");
    run_free(&run);
}

TEST(running_totals_are_subtracted)
{
    const struct record records[] = {totals_record(QUARTER, 0xfffe),
                                     totals_record(QUARTER + QUARTER, 0xfffe + CYCLES)};
    struct run run = {0};
    const struct recording *recording = read_dump(records, sizeof records, &run);
    assert_int_equal(count_of(recording, "B0"), CYCLES);
    assert_int_equal(count_of(recording, "E128"), CYCLES / 2);
    assert_int_equal(recording->threads[0].omp, 9);
    run_free(&run);
}

/* Three segments, each in a block of its own; the second block has a long descriptor. */
TEST(a_record_is_joined_across_blocks)
{
    static const size_t ends[] = {4, 30, 201, RECORD_SIZE};
    static const uint8_t codes[] = {1, 3, 2};
    const struct record record = interval_record(QUARTER);
    uint8_t dump[RECORD_SIZE + 20] = {0};
    for (size_t i = 0, at = 0; i < COUNT_OF(codes); i++) {
        const size_t size = ends[i + 1] - ends[i];
        put(dump, at, 4, i == 1 ? 0x80000000 | (size + 8) : (size + 8) << 16);
        put(dump, at + 4, 3, (size + 4) << 8 | codes[i]);
        memcpy(dump + at + 8, record.bytes + ends[i], size);
        at += size + 8;
    }
    struct run run = {0};
    assert_int_equal(count_of(read_dump(dump, sizeof dump, &run), "B0"), CYCLES);
    run_free(&run);
}

TEST(parked_time_is_read)
{
    struct record records[] = {interval_record(QUARTER), start_record(70, 1, QUARTER)};
    put_triplet(&records[1], 28, 84, 76, 1);
    put_triplet(&records[1], 44, 160, 40, 1);
    put(records[1].bytes, 84 + 10, 8, UINT64_C(0x0020000f0100001f));
    put(records[1].bytes, 84 + 18, 4, 0x1500000f);
    put(records[1].bytes, 84 + 60, 8, 7200 * TOD_SECOND);
    put(records[1].bytes, 160 + 8, 3, 0x010201);
    put(records[1].bytes, 160 + 32, 8, 300 * TOD_SECOND);
    struct run run = {0};
    const struct recording *recording = read_dump(records, sizeof records, &run);
    assert_int_equal(count_of(recording, "parked_ns"), UINT64_C(300000000000));
    assert_int_equal(count_of(recording, "watched_ns"), UINT64_C(900000000000));
    run_free(&run);
}

TEST(samples_are_read)
{
    uint8_t block[4096] = {0};
    for (size_t at = 0; at < 96; at += 32) {
        put(block, at, 8, UINT64_C(0x000100000000012a) | (uint64_t)(at ? 0 : 0x10) << 32);
        put(block, at + 8, 8, UINT64_C(0x0102030405060708));
    }
    const struct record record = interval_record(QUARTER);
    struct run run = {0};
    struct error error;
    assert_true(read_bytes(&his_samples_reader, "a.SMP.0102", block, sizeof block, &run, &error));
    const struct sample *sample = read_dump(&record, sizeof record, &run)->profile.samples;
    assert_int_equal((uint64_t)sample->count, 2);
    assert_int_equal(run.code.sites[sample->site].address, UINT64_C(0x0102030405060708));
    assert_string_equal(run.code.texts.items[run.code.sites[sample->site].object], "[ASID 012A]");
    run_free(&run);
}

TEST(many_intervals_are_merged_and_lose_nothing)
{
    enum { CPUS = 250, QUARTERS = 84 };
    struct record *records = allocate((size_t)CPUS * QUARTERS, sizeof *records);
    for (size_t i = 0; i < (size_t)CPUS * QUARTERS; i++) {
        records[i] = interval_record(QUARTER * (i / CPUS + 1));
        put(records[i].bytes, DATA + 16, 2, i % CPUS);
    }
    struct run run = {0};
    const struct recording *recording = read_dump(records, sizeof *records * CPUS * QUARTERS, &run);
    assert_int_equal(count_of(recording, "B0"), QUARTERS * CYCLES);
    assert_int_equal(recording->row_count, 2 * CPUS * (1 + QUARTERS / 4));
    assert_contains(run.notes[0].text, "by the hour");
    run_free(&run);
    free(records);
}

/* The sanitizers are the judge of what a wrong offset or length makes the reader touch. */
TEST(a_wrong_byte_gives_counts_or_a_message)
{
    for (size_t at = 0; at < RECORD_SIZE; at++) {
        struct record records[] = {totals_record(QUARTER, 1), interval_record(QUARTER),
                                   totals_record(QUARTER + QUARTER, 9)};
        records[1].bytes[at] ^= 0xff;
        records[2].bytes[at] ^= 0x81;
        struct run run = {0};
        struct error error = {""};
        const bool read = read_bytes(&smf_reader, "dump", records, sizeof records, &run, &error);
        if (smf_reader.finish(&run, read, &error))
            assert_true(run.recordings[0]->row_count > 0);
        else
            assert_contains(error.text, "dump: ");
        run_free(&run);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_text_and_times_are_decoded),
        test_in_empty_folder(an_interval_record_is_read),
        test_in_empty_folder(running_totals_are_subtracted),
        test_in_empty_folder(a_record_is_joined_across_blocks),
        test_in_empty_folder(parked_time_is_read),
        test_in_empty_folder(samples_are_read),
        test_in_empty_folder(many_intervals_are_merged_and_lose_nothing),
        test_in_empty_folder(a_wrong_byte_gives_counts_or_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
