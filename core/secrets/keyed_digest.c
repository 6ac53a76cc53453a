#include "core/secrets/keyed_digest.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/memory.h"

static uint64_t little_endian(const uint8_t *bytes, size_t count)
{
    uint64_t value = 0;
    while (count--)
        value = value << 8 | bytes[count];
    return value;
}

static uint64_t rotate(uint64_t value, unsigned bits)
{
    return value << bits | value >> (64 - bits);
}

static void sip_rounds(uint64_t v[4], int count)
{
    while (count--) {
        v[0] += v[1];
        v[2] += v[3];
        v[1] = rotate(v[1], 13) ^ v[0];
        v[3] = rotate(v[3], 16) ^ v[2];
        v[0] = rotate(v[0], 32) + v[3];
        v[2] += v[1];
        v[1] = rotate(v[1], 17) ^ v[2];
        v[3] = rotate(v[3], 21) ^ v[0];
        v[2] = rotate(v[2], 32);
    }
}

uint64_t siphash(const uint8_t key[DIGEST_KEY_SIZE], const void *bytes, size_t length)
{
    const uint64_t low = little_endian(key, 8);
    const uint64_t high = little_endian(key + 8, 8);
    uint64_t v[4] = {low ^ UINT64_C(0x736f6d6570736575), high ^ UINT64_C(0x646f72616e646f6d),
                     low ^ UINT64_C(0x6c7967656e657261), high ^ UINT64_C(0x7465646279746573)};
    for (size_t done = 0; done <= length; done += 8) {
        const bool is_last = length - done < 8;
        const uint64_t word =
            little_endian((const uint8_t *)bytes + done, is_last ? length - done : 8) |
            (is_last ? (uint64_t)length << 56 : 0);
        v[3] ^= word;
        sip_rounds(v, 2);
        v[0] ^= word;
    }
    v[2] ^= 0xff;
    sip_rounds(v, 4);
    return v[0] ^ v[1] ^ v[2] ^ v[3];
}

static bool uses_stored_key;

void keyed_digest_use_stored_key(void)
{
    uses_stored_key = true;
}

static char *key_path(void)
{
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    if (state && *state == '/')
        return format_text("%s/cyclebook/key", state);
    return home && *home == '/' ? format_text("%s/.local/state/cyclebook/key", home) : NULL;
}

static bool read_key(const char *path, uint8_t key[DIGEST_KEY_SIZE])
{
    uint8_t stored[DIGEST_KEY_SIZE];
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    const bool is_whole = read(file, stored, sizeof stored) == sizeof stored;
    close(file);
    if (is_whole)
        memcpy(key, stored, sizeof stored);
    return is_whole;
}

/* Of ranks that try at once, link() lets one win. */
static bool offer_key(char *path, const uint8_t key[DIGEST_KEY_SIZE])
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    AUTO_FREE char *temporary = format_text("%s-XXXXXX", path);
    const int file = mkstemp(temporary);
    bool has_won = false;
    if (file >= 0) {
        const bool is_written = write(file, key, DIGEST_KEY_SIZE) == DIGEST_KEY_SIZE;
        has_won = close(file) == 0 && is_written && link(temporary, path) == 0;
        unlink(temporary);
    }
    return has_won;
}

static bool find_key(uint8_t key[DIGEST_KEY_SIZE])
{
    if (getentropy(key, DIGEST_KEY_SIZE) != 0)
        return false;
    AUTO_FREE char *path = uses_stored_key ? key_path() : NULL;
    if (path && !read_key(path, key) && !offer_key(path, key))
        read_key(path, key);
    return true;
}

char *keyed_digest(const char *text)
{
    static uint8_t key[DIGEST_KEY_SIZE];
    static bool has_key;
    has_key = has_key || find_key(key);
    if (!has_key) /* a key that can be guessed is worse than no digest */
        return copy_text("unknown-");
    return format_text("%08" PRIx64 "-%016" PRIx64, siphash(key, "", 0) >> 32,
                       siphash(key, text, strlen(text)));
}
