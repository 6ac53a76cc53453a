/* The files of models/, thresholds/, templates/ and the HTML page, compiled in by
 * scripts/embed-files. */
#ifndef CORE_UTIL_BUILTIN_FILES_H
#define CORE_UTIL_BUILTIN_FILES_H

struct builtin_file {
    const char *folder;
    const char *name;
    const char *text;
};

/* Ends with an entry whose folder is NULL. */
extern const struct builtin_file builtin_files[];

#endif
