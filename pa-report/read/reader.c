#include "pa-report/read/reader.h"

#include "pa-report/read/encoding.h"

bool read_text(const struct reader *reader, const char *path, const char *text, struct run *run,
               struct error *error)
{
    const size_t line = text_line_not_utf8(text);
    const bool sound = reader->read(path, text, run, error);
    if (line && sound)
        run_note(
            run, NOTE_WARNING,
            "%s:%zu: the text is not UTF-8, so names show its bytes as \\xNN; " ENCODING_ADVICE,
            path, line);
    else if (line)
        error_set(error, "%s. The cause may be that line %zu is not UTF-8; " ENCODING_ADVICE,
                  error->text, line);
    return sound;
}
