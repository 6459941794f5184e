/* What terminals and scripts add to the text that a board printed. */
#include <ctype.h>

#include "data/import/text/cells.h"

/* The length of the terminal's escape sequence at `at`, or 0. Some monitors show its first byte as
 * a symbol. Others drop it, after which only a colour's code is unlike a list of numbers. */
static size_t read_escape(char *plain, const char *at)
{
    size_t lead = *at == '\033' ? 1 : jk_text_starts(at, "\u241B") ? 3 : 0;
    if (at[lead] != '[') {
        return 0;
    }
    const char *end = at + lead + 1 + strspn(at + lead + 1, "0123456789;?");
    if (lead == 0 && (*end != 'm' || end == at + 1 || isalpha((uint8_t)end[1]))) {
        return 0;
    }
    /* A move of the cursor parts the numbers before and after it. */
    *plain = *end == 'H' && end[-1] != '[' ? ' ' : '\0';
    return (size_t)(end - at) + (isalpha((uint8_t)*end) != 0);
}

/* The length of a character at `at` that stands for the ASCII one in `plain`, or for nothing. */
static size_t read_character(char *plain, const char *at)
{
    static const struct {
        const char *start;
        size_t length;
        char plain;
    } kinds[] = {{"\u00A0", 2, ' '},   {"\u202F", 3, ' '},  {"\u2019", 3, '\''},
                 {"\u2212", 3, '-'},   {"\uFEFF", 3, '\0'}, {"\u2192", 3, '>'},
                 {"\xE2\x94", 3, ' '}, {"\xE2\x95", 3, ' '}};
    size_t length = isdigit((uint8_t)*at) ? 0 : read_escape(plain, at);
    if (length > 0) {
        return length;
    }
    for (size_t i = 0; (uint8_t)*at >= 0x80 && i < JK_COUNT(kinds); i++) {
        if (jk_text_starts(at, kinds[i].start)) {
            *plain = kinds[i].plain;
            return kinds[i].length;
        }
    }
    bool is_control = (uint8_t)*at < ' ' && *at != '\t' && *at != '\r' && *at != '\n';
    *plain = (char)(!*at ? 0x7F : is_control ? ' ' : *at);
    return 1;
}

/* The closing quote of a line that Python printed as b'...' at `at`; else NULL. Bytes that are no
 * text, as statuses are, stay as they were printed. */
static const char *find_closing_quote(const char *at)
{
    const char *end = at[0] == 'b' && at[1] == '\'' ? at + 2 + strcspn(at + 2, "'\r\n") : NULL;
    return end && *end == '\'' && !memmem(at, (size_t)(end - at), "\\x", 2) ? end : NULL;
}

void jk_remove_decoration(jk_bytes *text)
{
    char *out = (char *)text->data;
    const char *quote = NULL;
    for (const char *at = out, *end = at + text->size; at < end;) {
        char plain = '\0';
        if (quote && at >= quote) {
            at += at == quote;
            quote = NULL;
        } else if (quote && at[0] == '\\' && strchr("trn", at[1])) {
            plain = at[1] == 't' ? '\t' : '\0';
            at += 2;
        } else if (!quote && find_closing_quote(at) &&
                   (out == (char *)text->data || !isalnum((uint8_t)out[-1]))) {
            quote = find_closing_quote(at);
            at += 2;
        } else {
            at += read_character(&plain, at);
        }
        *out = plain;
        out += plain != '\0';
    }
    text->size = (size_t)(out - (char *)text->data);
    *out = '\0';
}
