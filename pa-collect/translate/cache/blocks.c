#include "pa-collect/translate/cache/blocks.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"

uint32_t blocks_add(struct blocks *blocks, struct block block, const uint8_t *bytes)
{
    if (blocks->byte_count + block.length > blocks->byte_capacity) {
        blocks->byte_capacity = 2 * blocks->byte_capacity + block.length;
        blocks->bytes = reallocate(blocks->bytes, blocks->byte_capacity, 1);
    }
    block.first_byte = blocks->byte_count;
    block.first_access = (uint32_t)blocks->access_count;
    memcpy(blocks->bytes + blocks->byte_count, bytes, block.length);
    blocks->byte_count += block.length;
    *APPEND(blocks->items, blocks->count) = block;
    return (uint32_t)blocks->count - 1;
}

void blocks_add_access(struct blocks *blocks, struct logged_access access)
{
    *APPEND(blocks->accesses, blocks->access_count) = access;
    blocks->items[blocks->count - 1].access_count++;
}

void blocks_free(struct blocks *blocks)
{
    free(blocks->items);
    free(blocks->bytes);
    free(blocks->accesses);
    *blocks = (struct blocks){0};
}
