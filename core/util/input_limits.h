/* What an input may hold at most. docs/limits.md gives the same figures, and real use beside them.
 */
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
