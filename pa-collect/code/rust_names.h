/* Rust's symbols, as its programmers write them. */
#ifndef PA_COLLECT_CODE_RUST_NAMES_H
#define PA_COLLECT_CODE_RUST_NAMES_H

/* NULL unless the name is of one of Rust's two schemes, and libiberty is there. The caller frees
 * it. */
char *rust_name_readable(const char *name);

#endif
