/* Finds JSON in a text, as Python and sketches write it. */
#include <string.h>

#include "data/import/roles.h"
#include "data/import/text/runs.h"

bool jk_runs_take_json(jk_runs *runs, const char *start, const char *end, uint32_t line)
{
    size_t size = (size_t)(end - start);
    if (!jk_json_is_within_limits(start, size, &(json_error_t){0})) {
        return false;
    }
    /* Python writes numbers that JSON does not have. -1 means no return too. */
    static const char *const words[][2] = {{"NaN", " -1"}, {"Infinity", "      -1"}};
    char *copy = jk_text_format("%.*s", (int)size, start), *at;
    for (size_t i = 0; i < JK_COUNT(words); i++) {
        for (at = copy; (at = strstr(at, words[i][0])); at++) {
            memcpy(at, words[i][1], at > copy && strchr(" [,:", at[-1]) ? strlen(words[i][0]) : 0);
        }
    }
    /* A sketch may print a comma after the last item too. */
    for (at = copy; (at = strchr(at, ',')); at++) {
        char next = at[1 + strspn(at + 1, " \t\r\n")];
        *at = next == ']' || next == '}' ? ' ' : ',';
    }
    json_t *values = json_array(), *value;
    json_error_t stop = {0};
    at = copy;
    while ((at == copy || (*at == '{' && (line > 0 || at[-1] == '}'))) &&
           (value = json_loadb(at, size - (size_t)(at - copy),
                               JSON_DECODE_INT_AS_REAL | JSON_DISABLE_EOF_CHECK, &stop))) {
        json_array_append_new(values, value);
        at += stop.position;
        at += strspn(at, ", \t\r\n");
    }
    bool ok = at > copy && (line > 0 ? !strpbrk(at, "0123456789") : !*at);
    runs->json_fault = line == 0 && at == copy ? stop.line : runs->json_fault;
    size_t count = ok ? json_array_size(values) : 0;
    for (size_t i = 0; i < count; i++) {
        /* Several documents count as a line each. */
        uint32_t own = count > 1 && line == 0 ? (uint32_t)i + 1 : line;
        jk_runs_add_json(runs, json_array_get(values, i), own);
    }
    json_decref(values);
    free(copy);
    return ok;
}

bool jk_runs_take_json_lines(jk_runs *runs, jk_lines *lines)
{
    const char *brace = memchr(lines->start, '{', (size_t)(lines->end - lines->start));
    jk_lines last = *lines;
    bool is_indented = brace == lines->start && brace + 1 == lines->end;
    while (is_indented && jk_lines_next(&last) && !strchr("{}", *last.start)) {
    }
    if (!brace || last.end <= brace ||
        !jk_runs_take_json(runs, brace, last.end, (uint32_t)lines->number)) {
        return false;
    }
    /* Words before or after it may name its class. */
    const char *closing = memrchr(brace, '}', (size_t)(last.end - brace));
    const char *after = closing ? closing + 1 : last.end;
    char *words = jk_text_format("%.*s %.*s", (int)(brace - lines->start), lines->start,
                                 (int)(last.end - after), after);
    const char *named = words[1] ? jk_vocabulary_search(runs->vocabulary, words) : NULL;
    if (named && jk_role_of(words) != JK_ROLE_OTHER) {
        jk_runs_add_text(runs, "words beside JSON", named,
                         (jk_line_span){(uint32_t)lines->number, .last = (uint32_t)lines->number});
    }
    free(words);
    *lines = last;
    return true;
}
