#include "data/import/labels.h"

#include <ctype.h>
#include <string.h>

#include "base/names.h"
#include "data/dataset/person.h"
#include "data/import/roles.h"

enum {
    TWO_LABELS = -2
};

static void add_word(jk_vocabulary *vocabulary, const char *word, int label)
{
    char *folded = jk_name_fold(word);
    vocabulary->classes[vocabulary->words.count] = label;
    jk_string_list_add(&vocabulary->words, folded);
    free(folded);
}

static bool add_rename(jk_vocabulary *vocabulary, const jk_string_list *classes, const char *rename,
                       jk_error *error)
{
    const char *equals = strchr(rename, '=');
    if (!equals || equals == rename) {
        return jk_fail_usage(error, "--map takes THEIRS=OURS, as in fist=rock, not \"%s\".",
                             rename);
    }
    int label;
    if (!jk_class_find(&label, classes, equals + 1, "--map", error)) {
        return false;
    }
    char *theirs = jk_text_format("%.*s", (int)(equals - rename), rename);
    add_word(vocabulary, theirs, label);
    free(theirs);
    return true;
}

bool jk_vocabulary_make(jk_vocabulary *vocabulary, const jk_string_list *classes,
                        const jk_source_options *options, jk_error *error)
{
    size_t renames = options->renames ? options->renames->count : 0;
    *vocabulary = (jk_vocabulary){.classes = jk_alloc(renames + classes->count, sizeof(int)),
                                  .forced = JK_NO_LABEL};
    /* Renames come first, so that one can override a class's own name. */
    for (size_t i = 0; i < renames; i++) {
        if (!add_rename(vocabulary, classes, options->renames->items[i], error)) {
            return false;
        }
    }
    for (size_t i = 0; i < classes->count; i++) {
        add_word(vocabulary, classes->items[i], (int)i);
    }
    return !options->label ||
           jk_class_find(&vocabulary->forced, classes, options->label, "--label", error);
}

void jk_vocabulary_free(jk_vocabulary *vocabulary)
{
    jk_string_list_free(&vocabulary->words);
    free(vocabulary->classes);
    *vocabulary = (jk_vocabulary){0};
}

int jk_vocabulary_find(const jk_vocabulary *vocabulary, const char *word)
{
    char *folded = jk_name_fold(word + strspn(word, " "));
    for (size_t length = strlen(folded); length > 0 && folded[length - 1] == ' ';) {
        folded[--length] = '\0';
    }
    int index = jk_string_list_find(&vocabulary->words, folded);
    free(folded);
    return index < 0 ? JK_NO_LABEL : vocabulary->classes[index];
}

/* Whether a word that ends in `edge` runs on into `next`. "rock3" is rock, but "g013" is not g01,
 * and "take2" is not 2. */
static bool runs_on(char edge, char next)
{
    return isalpha((uint8_t)next) || (uint8_t)next >= 0x80 ||
           (isdigit((uint8_t)next) && isdigit((uint8_t)edge));
}

/* The longest of the words that stands by itself at `at` in `stem`, or -1. */
static int word_at(const jk_vocabulary *vocabulary, const char *stem, const char *at)
{
    int found = -1;
    size_t longest = 0;
    for (size_t i = 0; i < vocabulary->words.count; i++) {
        const char *word = vocabulary->words.items[i];
        size_t length = strlen(word);
        if (length > longest && jk_text_starts(at, word) &&
            !runs_on(word[length - 1], at[length]) && (at == stem || !runs_on(word[0], at[-1]))) {
            found = (int)i;
            longest = length;
        }
    }
    return found;
}

static bool is_denied(const char *text, const char *at)
{
    const char *end = at - (at > text), *start = end;
    while (start > text && isalpha((uint8_t)start[-1])) {
        start--;
    }
    return !isdigit((uint8_t)*end) && jk_text_starts(start, "no") &&
           (end == start + 2 || (end == start + 3 && strchr("nt", start[2])));
}

/* The index of the word for the one class that `folded` names; else JK_NO_LABEL or TWO_LABELS. */
static int search_words(const jk_vocabulary *vocabulary, const char *folded, bool numbers_count)
{
    int found = JK_NO_LABEL;
    for (const char *at = folded; *at && found != TWO_LABELS; at++) {
        int index = word_at(vocabulary, folded, at);
        const char *word = index < 0 ? "" : vocabulary->words.items[index];
        if (index >= 0 && (numbers_count || word[strspn(word, "0123456789")] != '\0')) {
            bool agrees = found < 0 || vocabulary->classes[found] == vocabulary->classes[index];
            found = agrees && !is_denied(folded, at) ? index : TWO_LABELS;
            at += strlen(word) - 1;
        }
    }
    return found;
}

const char *jk_vocabulary_search(const jk_vocabulary *vocabulary, const char *text)
{
    char *folded = jk_name_fold(text);
    int index = search_words(vocabulary, folded, false);
    free(folded);
    return index < 0 ? NULL : vocabulary->words.items[index];
}

static int class_in_file_name(const jk_vocabulary *vocabulary, const char *name, bool numbers_count)
{
    char *stem = jk_name_fold(name);
    jk_path_drop_extension(stem);
    int index = search_words(vocabulary, stem, numbers_count);
    free(stem);
    return index < 0 ? index : vocabulary->classes[index];
}

jk_short_text jk_name_beside_class(const jk_vocabulary *vocabulary, const char *path)
{
    char *stem = jk_name_fold(jk_path_name(path)), *rest;
    jk_path_drop_extension(stem);
    int index = search_words(vocabulary, stem, false);
    for (char *at = stem; index >= 0 && *at; at++) {
        if (word_at(vocabulary, stem, at) == index) {
            memset(at, ' ', strlen(vocabulary->words.items[index]));
        }
    }
    jk_bytes name = {0};
    for (char *word = strtok_r(stem, " _-.()", &rest); index >= 0 && word;
         word = strtok_r(NULL, " _-.()", &rest)) {
        if (isdigit((uint8_t)*word) || !word[1] || !jk_folder_may_name_person(word) ||
            jk_path_quantity(word).text[0] || jk_name_is_source(word)) {
            continue;
        }
        jk_bytes_printf(&name, "%s%s", name.size ? "_" : "", word);
    }
    jk_short_text beside = jk_person_name_trim(jk_bytes_text(&name));
    jk_bytes_free(&name);
    free(stem);
    return beside;
}

jk_placement jk_place_file(const jk_vocabulary *vocabulary, const jk_loose_file *file,
                           bool has_many_frames)
{
    jk_path folder = jk_path_join(".", file->folder), above = jk_path_parent(file->folder);
    int by_folder = jk_vocabulary_find(vocabulary, jk_path_name(folder.text));
    /* Where classes are numbers, "3.png" is still more likely the third frame than a three. */
    int by_name = class_in_file_name(vocabulary, jk_path_name(file->path),
                                     has_many_frames && by_folder == JK_NO_LABEL);
    int by_above = JK_NO_LABEL, nesting = 0;
    for (; by_folder == JK_NO_LABEL && by_above == JK_NO_LABEL && nesting + 1 < file->depth;
         nesting++) {
        by_above = jk_vocabulary_find(vocabulary, jk_path_name(above.text));
        above = jk_path_parent(above.text);
    }

    jk_placement place = {.label = JK_NO_LABEL, .home = folder};
    if (by_folder != JK_NO_LABEL) {
        /* A single frame in another class's folder was moved there on purpose. */
        bool disagrees = has_many_frames && by_name != JK_NO_LABEL && by_name != by_folder;
        place = (jk_placement){by_folder, disagrees, above, JK_MAX(file->depth - 1, 0), 0};
    } else if (by_above != JK_NO_LABEL && (by_name == JK_NO_LABEL || by_name == by_above)) {
        place = (jk_placement){by_above, false, above, file->depth - nesting - 1, nesting};
    } else if (by_name != JK_NO_LABEL) {
        place = (jk_placement){by_name, by_name == TWO_LABELS, folder, file->depth, 0};
    }
    place.label = place.ambiguous ? JK_NO_LABEL : place.label;
    place.label = vocabulary->forced != JK_NO_LABEL ? vocabulary->forced : place.label;
    return place;
}
