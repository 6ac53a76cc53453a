/* A digest that tells whether two texts are the same, and of no use for guessing them. */
#ifndef CORE_SECRETS_KEYED_DIGEST_H
#define CORE_SECRETS_KEYED_DIGEST_H

#include <stddef.h>
#include <stdint.h>

enum { DIGEST_KEY_SIZE = 16 };

/* SipHash-2-4, by Aumasson and Bernstein. */
uint64_t siphash(const uint8_t key[DIGEST_KEY_SIZE], const void *bytes, size_t length);

/* From now on the key is the user's own, cyclebook/key in XDG_STATE_HOME or ~/.local/state, which
 * is made on first use. Without this, or if that fails, the key ends with the process. */
void keyed_digest_use_stored_key(void);

/* "KEY-DIGEST", for the caller to free. KEY names the key: only digests with the same one can be
 * compared. The first call is not thread-safe. */
char *keyed_digest(const char *text);

#endif
