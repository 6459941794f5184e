#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

void jk_error_set(jk_error *error, bool usage, const char *format, ...)
{
    jk_error fresh = {.usage = usage};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    jk_text_mask_controls(fresh.message);
    *error = fresh;
}

static const char *remedy(int code)
{
    switch (code) {
    case ENOENT:
    case ENOTDIR:
        return " Check the path.";
    case EISDIR:
        return " Name a file, not a folder.";
    case EACCES:
    case EPERM:
    case EROFS:
        return " Check its permissions.";
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
        return " Free some space and run the command again.";
    default:
        return "";
    }
}

void jk_error_set_errno(jk_error *error, const char *action, const char *path)
{
    int code = errno;
    jk_error_set(error, false, "%s: cannot %s: %s.%s", path, action, strerror(code), remedy(code));
    errno = code;
}
