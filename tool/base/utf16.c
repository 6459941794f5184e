#include "base/utf16.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

bool jk_utf16_is_marked(const void *text, size_t size)
{
    return size >= 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0);
}

static bool convert(jk_bytes *utf8, iconv_t converter, char *text, size_t size)
{
    while (size > 0) {
        char chunk[16384], *end = chunk;
        size_t room = sizeof chunk;
        if (iconv(converter, &text, &size, &end, &room) == SIZE_MAX && errno != E2BIG) {
            return false;
        }
        jk_bytes_append(utf8, chunk, (size_t)(end - chunk));
    }
    return true;
}

bool jk_utf16_decode(jk_bytes *utf8, const void *text, size_t size, const char *name,
                     jk_error *error)
{
    *utf8 = (jk_bytes){0};
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    bool ok = (intptr_t)converter != -1;
    if (ok) {
        ok = convert(utf8, converter, (char *)text, size);
        iconv_close(converter);
    }
    if (!ok) {
        jk_bytes_free(utf8);
        return jk_fail(error, "%s: starts as UTF-16, but cannot be read so. Save it as UTF-8.",
                       name);
    }
    return true;
}
