/* Functions and lines of freshly compiled programs. */
#include "tests/unit/code_checks.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "core/util/text.h"
#include "pa-collect/code/symbol_names.h"
#include "pa-collect/os/clock.h"

enum { INLINED_LINE = 4, HIDDEN_LINE = 9 };

static void write_program(void)
{
    write_literal("p.c", "#include <stdio.h>\n"
                         "volatile int sink;\n"
                         "static inline __attribute__((always_inline)) void inner(void) {\n"
                         "    __asm__ volatile(\"in_inner: nop\");\n"
                         "}\n"
                         "int shown(void) { return puts(\"x\") + 1; }\n"
                         "static __attribute__((noinline)) void hidden(void) {\n"
                         "    sink = 1;\n"
                         "    __asm__ volatile(\"in_hidden: nop\");\n"
                         "    inner();\n"
                         "}\n"
                         "int main(void) { hidden(); return shown(); }\n");
}

static const char *name_at(struct code_object *object, uint64_t address)
{
    struct code_function function;
    if (!code_object_function(object, address, &function))
        return "(no function)";
    return function.name ? function.name : "(no name)";
}

static void assert_lines(struct code_object *object, uint64_t in_hidden, uint64_t in_inner)
{
    char source[PATH_MAX];
    assert_non_null(realpath("p.c", source));
    struct code_line line;
    assert_true(code_object_line(object, in_hidden, &line));
    assert_string_equal(line.file, source);
    assert_int_equal(line.line, HIDDEN_LINE);
    assert_null(line.inlined);
    assert_true(code_object_line(object, in_inner, &line));
    assert_int_equal(line.line, INLINED_LINE);
    assert_string_equal(line.inlined, "inner");
}

static void check_build(const char *command)
{
    shell("rm -f p");
    shell(command);
    struct code_object *object = open_here("p");
    const uint64_t in_inner = address_of("p", "in_inner");
    struct code_function function;
    assert_true(code_object_function(object, in_inner, &function));
    assert_string_equal(function.name, "hidden");
    assert_int_equal(function.start, address_of("p", "hidden"));
    assert_int_equal(function.end - function.start,
                     number_from("nm -S p | awk '$4 == \"hidden\" { print $2 }'"));
    uint64_t address;
    const uint64_t offset = number_from(
        "LC_ALL=C objdump -dF p | sed -n 's/.*<hidden> (File Offset: \\(.*\\)):$/\\1/p'");
    assert_true(code_object_address(object, offset, &address));
    assert_int_equal(address, function.start);
    if (!code_lines_obstacle())
        assert_lines(object, address_of("p", "in_hidden"), in_inner);
}

TEST(every_kind_of_linking)
{
    write_program();
    check_build("cc -O1 -g -fPIE -pie p.c -o p");
    check_build("cc -O1 -gdwarf-4 -gz -no-pie p.c -o p");
    check_build("cc -O1 -g -static p.c -o p");
    check_build("cc -O1 -g -fPIC -shared p.c -o p");
}

TEST(clang_writes_no_address_index)
{
    need_command("clang");
    write_program();
    check_build("clang -O1 -g p.c -o p");
}

TEST(stripped_code_has_bounds_but_no_neighbours_name)
{
    write_program();
    shell("cc -O1 -g -fno-toplevel-reorder -fPIC -shared p.c -o p 2>/dev/null && strip p -o bare");
    struct code_object *object = open_here("bare");
    struct code_function function;
    assert_true(code_object_function(object, address_of("p", "in_inner"), &function));
    assert_null(function.name);
    assert_int_equal(function.start, address_of("p", "hidden"));
    assert_string_equal(name_at(object, address_of("p", "shown")), "shown");
    struct code_line line;
    assert_false(code_object_line(object, function.start, &line));
}

TEST(stubs_are_named_after_their_target)
{
    write_program();
    shell("cc -O1 p.c -o p");
    const uint64_t stub = number_from("objdump -d p | grep '<puts@plt>:'");
    assert_string_equal(name_at(open_here("p"), stub + 1), "puts@plt");
#ifdef __x86_64__
    shell("cc -O1 -fcf-protection -Wl,-z,ibtplt,-z,now p.c -o q");
    const uint64_t guarded = number_from("objdump -d q | grep '<puts@plt>:'");
    assert_string_equal(name_at(open_here("q"), guarded), "puts@plt");
#endif
}

static void assert_debug_file_is_used(const char *name)
{
    const uint64_t in_inner = address_of("p", "in_inner");
    assert_string_equal(name_at(open_here(name), in_inner), "hidden");
    if (!code_lines_obstacle())
        assert_lines(open_here(name), address_of("p", "in_hidden"), in_inner);
}

TEST(debug_file_by_link_must_be_of_this_build)
{
    write_program();
    shell("cc -O1 -g -Wl,--build-id=none p.c -o p && mkdir .debug && "
          "objcopy --only-keep-debug p .debug/p.debug && "
          "objcopy --strip-all --add-gnu-debuglink=.debug/p.debug p bare && cp bare later");
    assert_debug_file_is_used("bare");
    shell("cc -O0 -g p.c -o other && objcopy --only-keep-debug other .debug/p.debug");
    assert_string_equal(name_at(open_here("later"), address_of("p", "in_inner")), "(no name)");
}

TEST(debug_file_by_build_id)
{
    write_program();
    shell("cc -O1 -g -Wl,--build-id=0xabcdef01 p.c -o p && strip p -o bare && "
          "mkdir -p debug/.build-id/ab && objcopy --only-keep-debug p "
          "debug/.build-id/ab/cdef01.debug");
    setenv("CYCLEBOOK_DEBUG_DIR", "debug", 1);
    assert_debug_file_is_used("bare");
    unsetenv("CYCLEBOOK_DEBUG_DIR");
}

static struct code_mapping mapping_of(const char *name, char path[PATH_MAX])
{
    struct stat status;
    assert_non_null(realpath(name, path));
    assert_int_equal(stat(path, &status), 0);
    return (struct code_mapping){.path = path, .inode = status.st_ino};
}

TEST(a_replaced_file_never_lends_its_symbols)
{
    write_program();
    shell("cc -O1 p.c -o p && cc -O1 -Dhidden=other p.c -o q && cp p lib");
    const uint64_t address = address_of("p", "hidden");
    char path[PATH_MAX];
    const struct code_mapping old = mapping_of("lib", path);
    struct code_object *first = code_object_open_mapped(objects, &old);
    shell("mv q lib");
    const struct code_mapping new = mapping_of("lib", path);
    struct code_object *second = code_object_open_mapped(objects, &new);
    assert_string_equal(name_at(first, address), "hidden");
    assert_string_equal(name_at(second, address), "other");
    assert_string_not_equal(code_object_path(first), code_object_path(second));
    assert_ptr_equal(code_object_open_mapped(objects, &old), first);

    struct code_objects *too_late = code_objects_new();
    assert_string_equal(name_at(code_object_open_mapped(too_late, &old), address), "(no function)");
    code_objects_free(too_late);
}

TEST(a_file_written_over_never_lends_its_symbols)
{
    write_program();
    shell("cc -O1 -g -static p.c -o p && cc -O1 -g -static -Dhidden=other p.c -o q && cp p lib");
    const uint64_t address = address_of("p", "hidden");
    char path[PATH_MAX];
    struct code_mapping mapping = mapping_of("lib", path);
    struct code_object *early = code_object_open_mapped(objects, &mapping);
    mapping.time_ns = clock_now_ns();
    shell("sleep 0.05; cat q >lib");
    assert_string_not_equal(name_at(early, address), "other");
    assert_string_equal(name_at(code_object_open_mapped(objects, &mapping), address),
                        "(no function)");
}

TEST(what_is_no_object_has_no_addresses)
{
    write_program();
    shell("mkfifo pipe && : >empty && cc p.c -o p && head -c 40 p >cut");
    for (const char *const *name = WORDS("pipe", "empty", "cut", "p.c", ".", "[anon]", "gone");
         *name; name++) {
        struct code_object *object = code_object_open(objects, *name);
        uint64_t address;
        const uint8_t *bytes;
        assert_string_equal(code_object_path(object), *name);
        assert_false(code_object_address(object, 0, &address));
        assert_int_equal(code_object_bytes(object, 0, &bytes), 0);
        assert_false(code_is_waiting(object, 0));
    }
}

/* The sanitizers are the chief judges here. */
TEST(a_damaged_file_gives_no_function_that_lacks_the_address)
{
    write_program();
    shell("cc -O1 p.c -o p");
    const uint64_t address = address_of("p", "hidden");
    const int file = open("p", O_RDWR);
    const off_t size = lseek(file, 0, SEEK_END);
    for (off_t offset = 0; offset < size; offset += 5) {
        uint8_t byte;
        assert_int_equal(pread(file, &byte, 1, offset), 1);
        assert_int_equal(pwrite(file, "\xff", 1, offset), 1);
        struct code_objects *fresh = code_objects_new();
        struct code_function function;
        if (code_object_function(code_object_open(fresh, "p"), address, &function))
            assert_true(function.start <= address && address < function.end);
        code_objects_free(fresh);
        assert_int_equal(pwrite(file, &byte, 1, offset), 1);
    }
    close(file);
}

TEST(the_vdso_has_its_clock)
{
    struct code_object *vdso = code_object_open(objects, CODE_OBJECT_VDSO);
    bool found = false;
    for (uint64_t offset = 0, address; code_object_address(vdso, offset, &address); offset++)
        found |= strstr(name_at(vdso, address), "clock_gettime") != NULL;
    assert_true(found);
}

TEST(cplusplus_is_demangled_also_where_inlined_in_a_region)
{
    need_command("g++");
    write_literal("p.cc", "namespace n { struct S { __attribute__((always_inline)) void f(int) {\n"
                          "    __asm__ volatile(\"mark: nop\"); } };\n"
                          "void run(double) {\n"
                          "#pragma omp parallel\n"
                          "    S().f(1);\n"
                          "} }\n");
    shell("g++ -O1 -g -fopenmp -fPIC -shared p.cc -o p");
    const uint64_t mark = address_of("p", "mark");
    assert_string_equal(name_at(open_here("p"), mark), "n::run(double)._omp_fn.0");
    need_lines();
    struct code_line line;
    assert_true(code_object_line(open_here("p"), mark, &line));
    assert_string_equal(line.inlined, "n::S::f(int)");
}

TEST(fortran_names_are_those_of_the_source)
{
    need_command("gfortran");
    write_literal("p.f90", "module grid\ncontains\nsubroutine relax\n!$omp parallel\nprint *, 1\n"
                           "!$omp end parallel\nend subroutine\nend module\n"
                           "subroutine solve\nend subroutine\nprogram p\nend program\n");
    write_literal("c.c", "void mine_(void) {}\n");
    shell("cc -g -c c.c && gfortran -g -fopenmp p.f90 c.o -o p && gfortran p.f90 -o plain");
    struct code_object *object = open_here("p");
    assert_string_equal(name_at(object, address_of("p", "__grid_MOD_relax")), "grid::relax");
    assert_string_equal(name_at(object, address_of("p", "__grid_MOD_relax._omp_fn.0")),
                        "grid::relax._omp_fn.0");
    assert_string_equal(name_at(object, address_of("p", "MAIN__")), "main program");
    assert_string_equal(name_at(open_here("plain"), address_of("plain", "solve_")), "solve");
    need_lines();
    assert_string_equal(name_at(object, address_of("p", "mine_")), "mine_");
}

TEST(a_static_runtime_waits_and_the_program_does_not)
{
    write_literal("p.c", "volatile int sink;\nint kmp_search(void) { return sink; }\n"
                         "int main(void) {\n#pragma omp parallel\nsink = 1;\n}\n");
    shell("cc -O1 -fopenmp -static p.c -o p 2>/dev/null");
    struct code_object *object = open_here("p");
    assert_true(code_is_waiting(object, address_of("p", "gomp_team_barrier_wait_end") + 8));
    assert_true(code_is_waiting(object, address_of("p", "pthread_mutex_lock")));
    assert_false(code_is_waiting(object, address_of("p", "main")));
    assert_false(code_is_waiting(object, address_of("p", "kmp_search")));
    assert_false(code_is_waiting(object, address_of("p", "malloc")));
}

TEST(runtimes_are_known_by_name)
{
    assert_true(symbol_is_waiting("_ZN11kmp_flag_64ILb0ELb1EE4waitEP8kmp_infoiPv"));
    assert_true(symbol_is_waiting("_ZL27__kmp_hyper_barrier_release12barrier_typeP8kmp_infoiiiPv"));
    assert_true(symbol_is_waiting("__GI___sched_yield"));
    assert_false(symbol_is_waiting("main._omp_fn.0"));
    assert_true(symbol_is_of_openmp_library("/x/libgomp-a34b3233.so.1", NULL));
    assert_false(symbol_is_of_openmp_library("/x/libomp.so.5", "omp_get_wtime"));
    assert_false(symbol_is_of_openmp_library("/x/libompl.so", NULL));
    assert_true(symbol_is_waiting("MPIR_Wait_state"));
    assert_false(symbol_is_waiting("__mpi_helpers_MOD_pack"));
    assert_true(symbol_is_of_mpi_library("/x/libmpi.so.40.30.4", NULL));
    assert_true(symbol_is_of_mpi_library("/x/openmpi/mca_btl_vader.so", NULL));
    assert_true(symbol_is_of_mpi_library("/x/libuct.so.0", "uct_mm_iface_progress"));
    assert_false(symbol_is_of_mpi_library("/x/libmpich.so.12", "PMPI_Wtime"));
    assert_false(symbol_is_of_mpi_library("/x/libmpir.so.23", NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        code_test(every_kind_of_linking),
        code_test(clang_writes_no_address_index),
        code_test(stripped_code_has_bounds_but_no_neighbours_name),
        code_test(stubs_are_named_after_their_target),
        code_test(debug_file_by_link_must_be_of_this_build),
        code_test(debug_file_by_build_id),
        code_test(a_replaced_file_never_lends_its_symbols),
        code_test(a_file_written_over_never_lends_its_symbols),
        code_test(what_is_no_object_has_no_addresses),
        code_test(a_damaged_file_gives_no_function_that_lacks_the_address),
        code_test(the_vdso_has_its_clock),
        code_test(cplusplus_is_demangled_also_where_inlined_in_a_region),
        code_test(fortran_names_are_those_of_the_source),
        code_test(a_static_runtime_waits_and_the_program_does_not),
        code_test(runtimes_are_known_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
