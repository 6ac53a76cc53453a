/* What an input may hold at most. Each is far above real use: a table with a column for each thread
 * of 150,000 ranks of 48 has 7,200,000 fields in a line of 150 MB, and counts pack under 30 times.
 * JSON has jansson's limit of 2,048 levels. A YAML file may extend 16 others in a row, and a
 * formula may have 400 terms, or be 2,000 deep with its steps written out. */
#ifndef CORE_UTIL_INPUT_LIMITS_H
#define CORE_UTIL_INPUT_LIMITS_H

enum {
    MEBIBYTE = 1 << 20,

    MOST_LINE_MIB = 256,
    MOST_BLANK_MIB = 1, /* in a row */
    MOST_FIELD_MIB = 16,
    MOST_FIELDS_IN_ROW = 20000000,

    /* A compressed file may unpack to this size, or to this many times its own. */
    MOST_UNPACKED_MIB = 32,
    MOST_UNPACKED_RATIO = 250,

    MOST_YAML_MIB = 4,
    MOST_YAML_VALUES = 200000, /* with each alias counted as what it stands for */
    MOST_YAML_DEPTH = 32,
    MOST_YAML_KEYS = 10000, /* of one map */
    MOST_YAML_ANCHORS = 1000,

    MOST_EVENTS = 20000, /* these four in one file's part of a pass */
    MOST_THREADS = 50000000,
    MOST_REGIONS = 100000,
    MOST_INTERVALS = 1000000,
    MOST_PASSES = 10000, /* of a run */
    MOST_RUNS = 10000,   /* of an input */

    /* Rows times events may be this many, or this many times the counts that are given. */
    MOST_SPARSE_CELLS = 10000000,
    MOST_SPARSE_RATIO = 100,
};

#endif
