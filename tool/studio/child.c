#include "studio/child.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define TAIL_BYTES (2 * JK_MIB) /* room for a result that holds a frame of the largest sensor */

enum {
    LOG_TAIL_BYTES = 65536
};

bool jk_child_start(jk_child *child, const char *folder, const jk_string_list *words,
                    jk_error *error)
{
    *child = (jk_child){.output = memfd_create("output", MFD_CLOEXEC)};
    if (child->output < 0) {
        return jk_fail_errno(error, "create", "a command's log");
    }
    jk_string_list line = {0};
    jk_string_list_add(&line, "/proc/self/exe");
    for (size_t i = 0; i < words->count; i++) {
        jk_string_list_add(&line, words->items[i]);
    }
    const jk_process_options options = {.folder = folder, .output = child->output};
    const bool ok = jk_process_start(&child->process, line.items, &options, error);
    jk_string_list_free(&line);
    if (!ok) {
        jk_child_close(child);
    }
    return ok;
}

static char *read_tail(int descriptor)
{
    struct stat status;
    const off_t end = fstat(descriptor, &status) == 0 ? status.st_size : 0;
    const size_t size = JK_MIN((size_t)end, TAIL_BYTES);
    char *text = jk_alloc(size + 1, 1);
    if (pread(descriptor, text, size, end - (off_t)size) < 0) {
        text[0] = 0;
    }
    return text;
}

json_t *jk_child_report(const jk_child *child)
{
    json_t *report = json_object();
    char *text = read_tail(child->output);
    char *result = jk_text_starts(text, "{") ? text : strstr(text, "\n{");
    if (result) {
        json_object_set_new(report, "result", json_loads(result, 0, NULL));
        *result = 0;
    }
    const size_t length = strlen(text);
    jk_json_set_text(report, "log", text + length - JK_MIN(length, (size_t)LOG_TAIL_BYTES));
    free(text);
    return report;
}

void jk_child_close(jk_child *child)
{
    close(child->output);
}
