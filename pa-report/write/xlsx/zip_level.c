/* libxlsxwriter has no setting for zlib's level, and the default takes a third of a workbook's time
 * for a file that is a sixth smaller. A program's own symbol comes before a shared library's, so
 * this one sees the call, and lowers the level of raw streams, which only zip files have. Where
 * zlib is linked statically, its symbol wins and the level stays. */
#include <dlfcn.h>
#include <zlib.h>

__attribute__((weak)) int deflateInit2_(z_streamp stream, int level, int method, int window_bits,
                                        int memory_level, int strategy, const char *version,
                                        int stream_size)
{
    __typeof__(deflateInit2_) *zlibs;
    *(void **)&zlibs = dlsym(RTLD_NEXT, "deflateInit2_");
    return zlibs(stream, window_bits < 0 ? Z_BEST_SPEED : level, method, window_bits, memory_level,
                 strategy, version, stream_size);
}
