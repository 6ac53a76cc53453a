/* The peer of bench/scale.py: libcsv splits files into fields, and nothing is done with them. */
#include <csv.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

static void count_field(void *field, size_t length, void *count)
{
    (void)field;
    (void)length;
    ++*(size_t *)count;
}

int main(int argc, char **argv)
{
    static char block[1 << 16];
    size_t fields = 0;
    glob_t paths;
    if (argc != 2 || glob(argv[1], GLOB_NOSORT, NULL, &paths) != 0) {
        fputs("usage: split_csv PATTERN\n", stderr);
        return EXIT_FAILURE;
    }
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        FILE *file = fopen(paths.gl_pathv[i], "rb");
        if (!file) {
            perror(paths.gl_pathv[i]);
            return EXIT_FAILURE;
        }
        struct csv_parser parser;
        csv_init(&parser, 0);
        for (size_t length; (length = fread(block, 1, sizeof block, file)) > 0;)
            csv_parse(&parser, block, length, count_field, NULL, &fields);
        csv_fini(&parser, count_field, NULL, &fields);
        csv_free(&parser);
        fclose(file);
    }
    globfree(&paths);
    printf("%zu fields\n", fields);
    return EXIT_SUCCESS;
}
