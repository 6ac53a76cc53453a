/* Decodes what is emitted for instructions that few CPUs can run. The bytes are what GNU as makes
 * of the text beside them. */
#include "tests/unit/core_checks.h"

#include "pa-collect/translate/cache/machine.h"

#ifdef HAVE_TRANSLATOR

#include <Zydis/Zydis.h>
#include <sys/mman.h>

#define CACHE UINT64_C(0x7f0000000000)
#define NEAR (CACHE - 0x100000)
#define FAR UINT64_C(0x555500000000)

enum { MOST_LINES = 16, DISPLACEMENT = 0x40, RET = 0xc3 };

struct example {
    uint8_t bytes[ZYDIS_MAX_INSTRUCTION_LENGTH + 1];
    size_t length;
    const char *before; /* its text, around the memory operand */
    const char *after;
    const char *base; /* a register that it does not use */
};

struct listing {
    struct code_cache cache;
    struct blocks blocks;
    char lines[MOST_LINES][96];
};

/* Translates the instruction and a `ret`. */
static void translate(const struct example *example, uint64_t address, struct listing *listing)
{
    struct example copy = *example;
    copy.bytes[copy.length] = RET;
    uint8_t *shared = mmap(NULL, TABLES_BYTES + CODE_BYTES, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(shared != MAP_FAILED);
    *listing = (struct listing){.cache = {(void *)shared, shared + TABLES_BYTES, CACHE, CODE_BYTES,
                                          .blocks = &listing->blocks}};
    struct code_cache *cache = &listing->cache;
    code_cache_init(cache);
    machine_prepare(cache);
    const uint32_t fragment = code_cache_fragment(cache, address, FLAVOUR_COUNTING);
    machine_translate(cache, fragment,
                      &(struct source){address, copy.bytes, .length = copy.length + 1}, false,
                      &(struct successors){0});
    uint32_t offset = cache->fragments[fragment].body;
    for (size_t i = 0; i < MOST_LINES; i++) {
        ZydisDisassembledInstruction line;
        assert_true(ZYAN_SUCCESS(ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, CACHE + offset,
                                                       cache->code + offset,
                                                       ZYDIS_MAX_INSTRUCTION_LENGTH, &line)));
        memcpy(listing->lines[i], line.text, sizeof listing->lines[i]);
        offset += line.info.length;
    }
}

static void discard(struct listing *listing)
{
    munmap(listing->cache.tables, TABLES_BYTES + CODE_BYTES);
    code_cache_free(&listing->cache);
    blocks_free(&listing->blocks);
}

#define assert_line(listing, number, ...)                                                          \
    assert_copy_equal(format_text(__VA_ARGS__), (listing).lines[number])

static const struct example relative[] = {
    {{0x62, 0xf1, 0xf5, 0x48, 0x58, 0x05, 0x40}, 10, "vaddpd zmm0, zmm1, ", "", "rdi"},
    {{0x62, 0xf1, 0xf5, 0x58, 0x59, 0x05, 0x40}, 10, "vmulpd zmm0, zmm1, ", " {1to8}", "rdi"},
    {{0x62, 0xf3, 0x75, 0x48, 0x25, 0x05, 0x40, 0, 0, 0, 0x96},
     11,
     "vpternlogd zmm0, zmm1, ",
     ", 0x96",
     "rdi"},
    /* The same vaddpd with the bit that extends a base, which rip ignores. */
    {{0x62, 0xd1, 0xf5, 0x48, 0x58, 0x05, 0x40}, 10, "vaddpd zmm0, zmm1, ", "", "r15"},
    {{0xc5, 0xf5, 0x58, 0x05, 0x40}, 8, "vaddpd ymm0, ymm1, ", "", "rdi"},
    {{0xc4, 0xe2, 0xc8, 0xf2, 0x3d, 0x40}, 9, "andn rdi, rsi, ", "", "rbx"},
    {{0xc4, 0xe2, 0x78, 0x49, 0x05, 0x40}, 9, "ldtilecfg ", "", "rdi"},
    {{0xc4, 0xe2, 0x79, 0x49, 0x05, 0x40}, 9, "sttilecfg ", "", "rdi"},
};

static void assert_operand(const char *line, const struct example *example, char *operand)
{
    assert_memory_equal(line, example->before, strlen(example->before));
    assert_non_null(strchr(line, '['));
    assert_copy_equal(format_text("[%s]%s", operand, example->after), strchr(line, '['));
    free(operand);
}

TEST(near_operand_keeps_its_address)
{
    for (const struct example *each = relative; each < relative + COUNT_OF(relative); each++) {
        struct listing listing;
        translate(each, NEAR, &listing);
        assert_operand(listing.lines[0], each,
                       format_text("0x%016lX", NEAR + each->length + DISPLACEMENT));
        discard(&listing);
    }
}

TEST(far_operand_goes_through_a_borrowed_register)
{
    for (const struct example *each = relative; each < relative + COUNT_OF(relative); each++) {
        struct listing listing;
        translate(each, FAR, &listing);
        const size_t slot = offsetof(struct thread_area, spills[2]);
        size_t first = 0; /* a counter may come before it */
        while (strncmp(listing.lines[first], "inc", 3) == 0)
            first++;
        assert_line(listing, first, "mov gs:[0x%016zX], %s", slot, each->base);
        assert_line(listing, first + 1, "mov %s, 0x%lX", each->base,
                    FAR + each->length + DISPLACEMENT);
        assert_operand(listing.lines[first + 2], each, format_text("%s", each->base));
        assert_line(listing, first + 3, "mov %s, gs:[0x%016zX]", each->base, slot);
        discard(&listing);
    }
}

TEST(idle_lanes_of_a_mask_are_added_up)
{
    static const struct {
        struct example example;
        const char *mask;
        size_t table;
        uint8_t idle; /* under the mask 0x0105 */
    } masked[] = {
        {{{0x62, 0xf1, 0xf5, 0x09, 0x58, 0xc2}, 6, .before = "vaddpd xmm0 {k1}"}, "k1", 1, 1},
        {{{0x62, 0xf1, 0xf5, 0x2a, 0x58, 0xc2}, 6, .before = "vaddpd ymm0 {k2}"}, "k2", 2, 2},
        {{{0x62, 0xf2, 0xf5, 0x4b, 0xb8, 0xc2}, 6, .before = "vfmadd231pd zmm0 {k3}"}, "k3", 3, 6},
        {{{0x62, 0xf1, 0x74, 0xcf, 0x59, 0xc2}, 6, .before = "vmulps zmm0 {k7} {z}"}, "k7", 4, 13},
        {{{0x62, 0xf1, 0xf7, 0x09, 0x58, 0xc2}, 6, .before = "vaddsd xmm0 {k1}"}, "k1", 0, 0},
        {{{0x62, 0xf5, 0x74, 0x09, 0x58, 0xc2}, 6, .before = "vaddph xmm0 {k1}"}, "k1", 3, 6},
    };
    for (size_t i = 0; i < COUNT_OF(masked); i++) {
        struct listing listing;
        translate(&masked[i].example, NEAR, &listing);
        const uint8_t *table = listing.cache.tables->idle_lanes[masked[i].table];
        const size_t counter = offsetof(struct thread_area, counters);
        assert_line(listing, 0, "mov gs:[0x%016X], rax", 0U);
        assert_line(listing, 1, "mov gs:[0x%016X], rcx", 8U);
        assert_line(listing, 2, "kmovw ecx, %s", masked[i].mask);
        assert_line(listing, 3, "movzx ecx, byte ptr [rcx+0x%lX]",
                    TABLES_ADDRESS + (uintptr_t)table - (uintptr_t)listing.cache.tables);
        assert_line(listing, 4, "mov rax, gs:[0x%016zX]", counter);
        assert_string_equal(listing.lines[5], "lea rax, [rax+rcx*1]");
        assert_line(listing, 6, "mov gs:[0x%016zX], rax", counter);
        assert_line(listing, 7, "mov rax, gs:[0x%016X]", 0U);
        assert_line(listing, 8, "mov rcx, gs:[0x%016X]", 8U);
        assert_contains(listing.lines[9], masked[i].example.before);
        assert_int_equal(table[0x0105], masked[i].idle);
        assert_int_equal(table[0], 1 << masked[i].table);
        assert_int_equal(listing.cache.counters[0].runs, 0);
        discard(&listing);
    }
}

TEST(a_mask_of_32_lanes_is_looked_up_in_halves)
{
    struct listing listing;
    translate(&(struct example){{0x62, 0xf5, 0x74, 0x4a, 0x58, 0xc2}, .length = 6}, NEAR, &listing);
    assert_string_equal(listing.lines[2], "kmovw ecx, k2");
    assert_line(listing, 3, "movzx ecx, byte ptr [rcx+0x%lX]",
                TABLES_ADDRESS + offsetof(struct shared_tables, idle_lanes[4]));
    assert_string_equal(listing.lines[6], "kmovd ecx, k2");
    assert_string_equal(listing.lines[7], "bswap ecx");
    assert_string_equal(listing.lines[8], "movzx ecx, cx");
    assert_string_equal(listing.lines[9], listing.lines[3]);
    assert_string_equal(listing.lines[10], "lea rax, [rax+rcx*1]");
    assert_line(listing, 11, "mov gs:[0x%016zX], rax", offsetof(struct thread_area, counters));
    assert_string_equal(listing.lines[14], "vaddph zmm0 {k2}, zmm1, zmm2");
    discard(&listing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(near_operand_keeps_its_address),
        cmocka_unit_test(far_operand_goes_through_a_borrowed_register),
        cmocka_unit_test(idle_lanes_of_a_mask_are_added_up),
        cmocka_unit_test(a_mask_of_32_lanes_is_looked_up_in_halves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

TEST(this_build_has_no_translator)
{
    skip();
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(this_build_has_no_translator)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
