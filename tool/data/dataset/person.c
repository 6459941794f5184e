#include "data/dataset/person.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/names.h"

enum {
    MAX_NAME_BYTES = 100,
    DATE_DIGITS = 8,
};

static const char recording_words[] =
    " take day week session sess sitting run trial attempt try rep repeat repetition round batch "
    "set part fold split recording rec capture clip burst sequence seq sample scene room date "
    "data dataset raw depth frame image new old extra misc all left right hand near far mm cm "
    "train training val valid validation dev eval test testing holdout morning afternoon evening "
    "npy npz png csv night am pm monday tuesday wednesday thursday friday saturday sunday mon tue "
    "wed thu fri slow fast still moving close indoor outdoor inside outside dark bright light "
    "front back side top up down copy final log ";

/* Several are also people's names, so a month counts only beside a number. */
static const char months[] = " jan feb mar apr may jun jul aug sep sept oct nov dec january "
                             "february march april june july august september october november "
                             "december ";

static size_t space_bytes(const char *at)
{
    static const char *const spaces[] = {" ", "\xC2\xA0", "\xE3\x80\x80"};
    for (size_t i = 0; i < JK_COUNT(spaces); i++) {
        if (jk_text_starts(at, spaces[i])) {
            return strlen(spaces[i]);
        }
    }
    return 0;
}

jk_short_text jk_person_name_trim(const char *name)
{
    while (space_bytes(name) > 0) {
        name += space_bytes(name);
    }
    const char *end = name;
    for (const char *at = name; *at; at += JK_MAX(space_bytes(at), 1)) {
        end = space_bytes(at) > 0 ? end : at + 1;
    }
    jk_short_text trimmed;
    snprintf(trimmed.text, sizeof trimmed.text, "%.*s", (int)(end - name), name);
    return trimmed;
}

bool jk_person_name_check(const char *name, jk_error *error)
{
    return (strlen(name) <= MAX_NAME_BYTES && jk_text_is_plain(name) &&
            jk_person_name_trim(name).text[0]) ||
           jk_fail_usage(error, "A person's name must be 1 to %d bytes of plain UTF-8 text.",
                         MAX_NAME_BYTES);
}

char *jk_person_key(const char *name)
{
    return jk_name_fold(jk_person_name_trim(name).text);
}

static bool is_letter(char byte)
{
    return isalpha((uint8_t)byte) || (uint8_t)byte >= 0x80;
}

/* A plural counts as its singular. */
static bool is_listed(const char *list, const char *word, size_t length)
{
    jk_short_text spaced;
    snprintf(spaced.text, sizeof spaced.text, " %.*s ", (int)length, word);
    return strstr(list, spaced.text) ||
           (length > 3 && word[length - 1] == 's' && is_listed(list, word, length - 1));
}

typedef enum {
    NAMES_RECORDING, /* "take2" */
    NAMES_BOTH,      /* "ana_day1", which is no other person than "ana_day2" */
    NAMES_PERSON,
} folder_kind;

static folder_kind classify_folder(const char *name)
{
    char *folded = jk_name_fold(name);
    size_t digits = 0;
    for (const char *at = folded; *at; at++) {
        digits += isdigit((uint8_t)*at) != 0;
    }
    bool has_other_word = false, numbers_a_recording = digits >= DATE_DIGITS;
    for (const char *word = folded, *end; *word; word = JK_MAX(end, word + 1)) {
        for (end = word; is_letter(*end);) {
            end++;
        }
        size_t length = (size_t)(end - word);
        bool listed = is_listed(recording_words, word, length) ||
                      (digits > 0 && is_listed(months, word, length));
        has_other_word |= length > 0 && !listed;
        numbers_a_recording |= listed && isdigit((uint8_t)end[strspn(end, " _-")]);
    }
    free(folded);
    return !has_other_word ? NAMES_RECORDING : numbers_a_recording ? NAMES_BOTH : NAMES_PERSON;
}

bool jk_folder_may_name_person(const char *name)
{
    return classify_folder(name) == NAMES_PERSON;
}

bool jk_folder_names_recording(const char *name)
{
    return classify_folder(name) == NAMES_RECORDING;
}

bool jk_names_match(const char *a, const char *b)
{
    char *key_a = jk_person_key(a), *key_b = jk_person_key(b);
    bool match = strcmp(key_a, key_b) == 0;
    free(key_a);
    free(key_b);
    return match;
}
