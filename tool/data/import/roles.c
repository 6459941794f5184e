#include "data/import/roles.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "data/dataset/plausibility.h"

#define ST_VALID 5

/* A star stands for any ending. A single letter counts only at the end of a name that has no other
 * known word. */
static const char *const role_words[] = {
    [JK_ROLE_MASK] = "mask*",
    [JK_ROLE_INVALID] = "invalid*",
    [JK_ROLE_VALID] = "valid validity isvalid detected targets nb",
    [JK_ROLE_STATUS] = "status* stat st sts s",
    [JK_ROLE_OTHER] =
        ("sig signal* sigma* amb ambient* conf confidence* refl* amp ampl* intensit* spad* hist* "
         "motion noise snr quality ir infrared rgb colo* predict* pred classes names categories"),
    [JK_ROLE_SUMMARY] = "total sum mean average avg median min minimum max maximum std* count",
    [JK_ROLE_DISTANCE] = "dist dists distan* depth* range ranges d",
    [JK_ROLE_PERSON] = ("person* people subject* participant* volunteer* operator* performer* "
                        "actor signer proband* teilnehmer* subj player student pid uid "
                        "tester who user users username groups"),
    [JK_ROLE_LABEL] = ("label* lbl class cls classname gesture* target pose posture category "
                       "ground truth gt y"),
    [JK_ROLE_TIME] = "time* stamp millis micros ms ts t",
    [JK_ROLE_ZONE] = "zone pixel variable",
    [JK_ROLE_ROW] = "row r y",
    [JK_ROLE_COLUMN] = "col column c x",
    [JK_ROLE_NONE] = "id ids name index idx no number data is per mm cm m z",
    [JK_ROLE_FRAME] = "frame frames sample samples seq index images features",
};

typedef struct {
    const char *start;
    size_t length;
} word;

/* Words are runs of letters, which also end where camelCase starts another. */
static bool next_word(word *at)
{
    const char *start = at->start + at->length, *end;
    while (*start && !isalpha((uint8_t)*start)) {
        start++;
    }
    for (end = start; isalpha((uint8_t)*end); end++) {
        if (end > start && isupper((uint8_t)*end) && islower((uint8_t)end[-1])) {
            break;
        }
    }
    *at = end > start ? (word){start, (size_t)(end - start)} : *at;
    return end > start;
}

/* A bit for each role that lists the word. */
static unsigned roles_of_word(word text)
{
    unsigned roles = 0;
    int initial = tolower((uint8_t)*text.start);
    for (size_t role = 0; role < JK_COUNT(role_words); role++) {
        const char *list = role_words[role];
        for (const char *at = strchr(list, initial); at; at = strchr(at + 1, initial)) {
            size_t length = at == list || at[-1] == ' ' ? strcspn(at, " *") : 0;
            if ((text.length == length ||
                 (at[length] == '*' && length > 0 && text.length > length)) &&
                strncasecmp(text.start, at, length) == 0) {
                roles |= 1u << role;
            }
        }
    }
    return roles;
}

static unsigned roles_of_long_words(const char *name)
{
    unsigned roles = 1u << JK_ROLE_NONE;
    for (word at = {name, 0}; next_word(&at);) {
        roles |= at.length > 1 ? roles_of_word(at) : 0;
    }
    return roles;
}

static unsigned roles_of_name(const char *name)
{
    unsigned roles = roles_of_long_words(name);
    word last = {name, 0};
    while (__builtin_ctz(roles) == JK_ROLE_NONE && next_word(&last)) {
    }
    return last.length == 1 ? roles | roles_of_word(last) : roles;
}

jk_role jk_role_of(const char *name)
{
    return (jk_role)__builtin_ctz(roles_of_name(name));
}

bool jk_name_mentions(const char *name, jk_role role)
{
    return roles_of_name(name) >> role & 1;
}

jk_short_text jk_name_qualifier(const char *name)
{
    jk_short_text rest = {{0}};
    size_t length = 0;
    for (const char *at = name; *at && length + 1 < sizeof rest.text;) {
        word next = {at, 1};
        if (isalpha((uint8_t)*at)) {
            next.length = 0;
            next_word(&next);
        }
        bool is_kept = isalpha((uint8_t)*at) ? !roles_of_word(next) : !ispunct((uint8_t)*at);
        for (size_t i = 0; is_kept && *at != ' ' && i < next.length; i++) {
            rest.text[length] = (char)tolower((uint8_t)at[i]);
            length += length + 2 < sizeof rest.text;
        }
        at += next.length;
    }
    return rest;
}

jk_short_text jk_path_quantity(const char *path)
{
    jk_path rest = jk_path_join(".", path);
    for (size_t level = 0; level < JK_QUANTITY_LEVELS; level++, rest = jk_path_parent(rest.text)) {
        jk_short_text name;
        snprintf(name.text, sizeof name.text, "%.100s", jk_path_name(rest.text));
        /* Single letters say too little in a path: s4 is a subject. */
        if (roles_of_long_words(name.text) &
            (((2u << JK_ROLE_OTHER) - 1) | 1u << JK_ROLE_DISTANCE)) {
            return name;
        }
    }
    return (jk_short_text){""};
}

const char *jk_path_ending(const char *path, size_t levels)
{
    const char *at = strchr(path, '\0');
    while (at > path && (at[-1] != '/' || --levels > 0)) {
        at--;
    }
    return at;
}

void jk_path_drop_extension(char *path)
{
    char *dot = strrchr(jk_path_name(path), '.');
    *(dot ? dot : strchr(path, '\0')) = '\0';
}

const char *jk_path_list_name(const char *path)
{
    const char *name = jk_path_name(path);
    return jk_name_fits(name, "?(*_)@(y|labels)?(_*).*")                       ? "labels"
           : jk_name_fits(name, "?(*_)@(groups|subjects|people|users)?(_*).*") ? "people"
                                                                               : NULL;
}

jk_short_text jk_path_person(const char *path)
{
    jk_short_text person = {""};
    for (word at = {jk_path_name(path), 0}; next_word(&at);) {
        size_t digits = strspn(at.start + at.length, "0123456789");
        if (digits > 0 && roles_of_word(at) >> JK_ROLE_PERSON & 1) {
            snprintf(person.text, sizeof person.text, "%.*s", (int)JK_MIN(at.length + digits, 100),
                     at.start);
        }
    }
    return person;
}

bool jk_name_is_source(const char *name)
{
    return jk_name_fits(name, "?(*[ .])@(sensor|tof|lidar|device|cam?(era))?(?([ _])@(id|name))") &&
           !jk_name_mentions(name, JK_ROLE_DISTANCE);
}

bool jk_name_numbers_source(const char *name)
{
    const char *digit = strpbrk(name, "0123456789");
    return digit && digit > name && !digit[1] &&
           (jk_role_of(name) <= JK_ROLE_DISTANCE || jk_role_of(name) == JK_ROLE_NONE);
}

uint32_t jk_name_index(const char *name)
{
    const char *digits = strpbrk(name, "0123456789");
    size_t length = digits ? strlen(digits) : 0;
    bool has_index =
        digits && digits > name && length <= 5 && strspn(digits, "0123456789") == length;
    return has_index ? (uint32_t)strtoul(digits, NULL, 10) + 1 : 0;
}

const char *jk_name_last_key(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && dot[1] ? dot + 1 : name;
}

bool jk_mark_from_word(double *value, const char *text, jk_role role)
{
    if ((role != JK_ROLE_VALID && role != JK_ROLE_STATUS) || !isalpha((uint8_t)*text)) {
        return false;
    }
    bool is_bad = jk_name_fits(text, "?(*[ _])@(n|no?(t|ne)|invalid|fail*|bad|err?(or))?([ _]*)");
    bool is_good = !is_bad && jk_name_fits(text, "?(*[ _])@(y|yes|ok|good|valid)?([ _]*)");
    if (is_good || is_bad) {
        *value = role == JK_ROLE_VALID ? is_good : is_good ? ST_VALID : JK_STATUS_NO_TARGET;
    }
    return is_good || is_bad;
}

jk_short_text jk_column_name(size_t number)
{
    jk_short_text name;
    snprintf(name.text, sizeof name.text, "column %zu", number);
    return name;
}

bool jk_name_is_given(const char *name)
{
    return jk_text_starts(name, "column ") || strcmp(name, JK_KEYS_FIELD) == 0;
}

bool jk_name_fits(const char *name, const char *pattern)
{
    return fnmatch(pattern, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

double jk_unit_mm(const char *text, size_t length)
{
    static const struct {
        const char *pattern;
        double mm;
    } units[] = {{"@(mm|millimet@(er|re)?(s))", 1},
                 {"@(cm|centimet@(er|re)?(s))", 10},
                 {"@(m|met@(er|re)?(s))", 1000},
                 {"in?(ch|ches)", 25.4},
                 {"um", 0.001}};
    char name[16] = "";
    memcpy(name, text, length < sizeof name ? length : 0);
    for (size_t i = 0; name[0] && strchr("mciuMCIU", name[0]) && i < JK_COUNT(units); i++) {
        if (jk_name_fits(name, units[i].pattern)) {
            return units[i].mm;
        }
    }
    return 0;
}

double jk_name_unit_mm(const char *name)
{
    bool expects_unit = jk_name_mentions(name, JK_ROLE_DISTANCE) || strcasestr(name, "unit");
    double mm = 0;
    for (word at = {name, 0}; next_word(&at);) {
        /* "m" and "in" are also a letter and a preposition. A zone's letter may follow a unit. */
        double named = jk_unit_mm(at.start, at.length);
        bool is_unit = named > 0 && (expects_unit || named <= 10 ||
                                     (at.start > name && strchr("[(", at.start[-1])));
        mm = is_unit ? named : roles_of_word(at) >> JK_ROLE_ZONE ? mm : 0;
    }
    return mm;
}
