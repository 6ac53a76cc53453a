/* Finding: cache_thrashing. Array: tracks.
 * A recorder spreads frames over tracks whose buffers lie 8 KiB apart. The cure pads each. */
#include "proof.h"

enum { TRACKS = 48, FRAMES = 2048 };
#ifdef CURED
enum { PITCH = FRAMES + 16 };
#else
enum { PITCH = FRAMES };
#endif

static int16_t packet[FRAMES * TRACKS];

SEPARATE static void split_frames(int32_t *tracks, size_t pitch, size_t count, int gain)
{
    for (size_t frame = 0; frame < FRAMES; frame++)
        for (size_t track = 0; track < count; track++)                            /* cause */
            tracks[track * pitch + frame] = gain * packet[frame * count + track]; /* cause */
}

static long meter(const int32_t *track)
{
    long level = 0;
    for (int frame = 0; frame < FRAMES; frame++)
        level += abs(track[frame]);
    return level / FRAMES;
}

int main(int argc, char **argv)
{
    const int packets = rounds(argc, argv, 3000);
    int32_t *tracks = checked(malloc(sizeof *tracks * TRACKS * PITCH)); /* array */
    for (int i = 0; i < FRAMES * TRACKS; i++)
        packet[i] = (int16_t)random_below(30000);
    long levels = 0;
    for (int i = 0; i < packets; i++) {
        split_frames(tracks, PITCH, TRACKS, 1 + i % 4);
        levels += meter(tracks + i % TRACKS * PITCH);
    }
    printf("%ld\n", levels);
    free(tracks);
}
