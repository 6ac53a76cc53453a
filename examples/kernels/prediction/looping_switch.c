/* Expected: commit. An interpreter goes round a short program, so its dispatch is predicted. */
#include "../kernel.h"

enum { COUNT = 6 * KIB };

KERNEL void interpret(const uint8_t *opcodes)
{
    uint64_t a = 1, b = 2;
    for (int i = 0; i < COUNT; i++) {
        switch (opcodes[i]) {
        case 0:
            a += b;
            break;
        case 1:
            b ^= a;
            break;
        case 2:
            a -= 7;
            break;
        case 3:
            b += 9;
            break;
        case 4:
            a >>= 1;
            break;
        case 5:
            b <<= 1;
            break;
        default:
            a |= 4;
        }
        KEEP(a);
        KEEP(b);
    }
}

int main(void)
{
    uint8_t *opcodes = new_block(COUNT);
    for (int i = 0; i < COUNT; i++)
        opcodes[i] = (uint8_t)(i % 6);
    while (keep_going())
        for (int round = 0; round < 100; round++)
            interpret(opcodes);
}
