/* UTF-16, as Excel's "Unicode text" and Windows PowerShell's ">" write it: with a byte-order mark.
 */
#ifndef JK_BASE_UTF16_H
#define JK_BASE_UTF16_H

#include "base/bytes.h"

bool jk_utf16_is_marked(const void *text, size_t size);

/* Sets `utf8` to marked UTF-16 text, without the mark. Fails if it is damaged, leaving it empty. */
bool jk_utf16_decode(jk_bytes *utf8, const void *text, size_t size, const char *name,
                     jk_error *error);

#endif
