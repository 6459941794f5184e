/* Finds the captions that label the frames after them, as "Recording rock" does. */
#include <string.h>

#include "data/import/fields.h"
#include "data/import/roles.h"

typedef struct {
    const jk_fields *fields;
    const jk_vocabulary *vocabulary;
    const char *first; /* the first caption that labels a frame */
    size_t lead_bytes; /* how much of it comes before its last word */
    bool is_listed;    /* the line above it names another class, as in a menu */
    bool takes_any;    /* no caption names a class that we know, so "Gesture: fist" names one */
    bool says_label;   /* it has a word for a label, as "Gesture: rock" does */
} caption_reader;

/* After "Recording rock", "Recording thumbs_up" names a class too, though not one that we know.
 * "Errors: none" is then no label, and "Prediction: rock" never is. */
static const char *class_in_caption(const caption_reader *reader, const char *text)
{
    const char *named = jk_vocabulary_search(reader->vocabulary, text);
    if (reader->lead_bytes > 0 && strncmp(text, reader->first, reader->lead_bytes) == 0) {
        return named ? named : text + reader->lead_bytes;
    }
    if (reader->takes_any && jk_name_fits(text, "@(label|class|gesture|pose) +([! ])")) {
        return strchr(text, ' ') + 1;
    }
    jk_role role = named ? jk_role_of(text) : JK_ROLE_OTHER;
    bool is_chatter =
        reader->says_label || (named && reader->lead_bytes > 0 && strcmp(named, "none") == 0);
    return role == JK_ROLE_LABEL || (role != JK_ROLE_OTHER && !is_chatter) ? named : NULL;
}

/* Returns whether the frames get several labels. */
static bool assign_labels(caption_reader *reader, const jk_line_span *lines, size_t count,
                          const char **labels)
{
    const jk_captions *captions = &reader->fields->captions;
    const char *label = NULL, *caption = NULL;
    bool varies = false, is_listed = false;
    uint32_t line = 0;
    for (size_t i = 0, at = 0; i < count; i++) {
        for (; at < captions->count && captions->items[at].line <= lines[i].first; at++) {
            const char *text = reader->fields->texts.items[captions->items[at].word];
            const char *named = class_in_caption(reader, text);
            if (named) {
                is_listed =
                    label && captions->items[at].line == line + 1 && strcmp(named, label) != 0;
                line = captions->items[at].line;
                label = named;
                caption = text;
            }
        }
        if (!reader->first) {
            reader->first = caption;
            reader->is_listed = is_listed;
        }
        varies |= i > 0 && label && labels[i - 1] && strcmp(label, labels[i - 1]) != 0;
        labels[i] = label;
    }
    return varies;
}

void jk_captions_label_frames(const jk_fields *fields, const jk_vocabulary *vocabulary,
                              const jk_line_span *lines, size_t count, const char **labels)
{
    caption_reader reader = {fields, .vocabulary = vocabulary};
    assign_labels(&reader, lines, count, labels);
    if (!reader.first) {
        reader.takes_any = true;
        if (!assign_labels(&reader, lines, count, labels)) {
            memset(labels, 0, count * sizeof *labels);
        }
        return;
    }
    /* That found the first, which shows how the others are worded. */
    const char *space = strrchr(reader.first, ' ');
    reader.lead_bytes = space ? (size_t)(space - reader.first) + 1 : 0;
    /* A sensor's "Target: none" is about its zones. */
    reader.says_label = jk_role_of(reader.first) == JK_ROLE_LABEL && !reader.is_listed &&
                        !strcasestr(reader.first, "target");
    /* A single class without such a word may be the name of the program. */
    if (!assign_labels(&reader, lines, count, labels) && !reader.says_label) {
        memset(labels, 0, count * sizeof *labels);
    }
}
