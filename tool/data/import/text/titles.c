/* Decides which of the words in a log name a field, which name a class, and which mean nothing. */
#include <string.h>

#include "data/import/roles.h"
#include "data/import/text/runs.h"

/* For each word that is a row's tag or title, the word of the class that it names, or 0.
 * "Prediction: rock" names none, and neither it nor "Gesture: fist" is a title. */
static uint32_t *find_class_words(jk_runs *runs, const jk_vocabulary *vocabulary)
{
    enum {
        UNSEEN,
        ORDINARY,
        PREDICTION
    };
    uint32_t *classes = jk_alloc(runs->words.count, sizeof *classes);
    uint8_t *kinds = jk_alloc(runs->words.count, sizeof *kinds);
    for (size_t i = 0; i < 2 * runs->count; i++) {
        jk_run *run = &runs->items[i / 2];
        uint32_t word = i % 2 ? run->title : run->tag;
        if (run->count > 1 && kinds[word] == UNSEEN) {
            const char *text = runs->words.items[word];
            const char *named = jk_vocabulary_search(vocabulary, text);
            bool predicts =
                named ? jk_role_of(text) == JK_ROLE_OTHER
                      : !jk_name_mentions(text, JK_ROLE_DISTANCE) &&
                            jk_name_fits(
                                text,
                                "@(*prediction|predicted|detected|result|class|gesture|label)*");
            kinds[word] = predicts ? PREDICTION : ORDINARY;
            classes[word] = named && !predicts ? jk_runs_word(runs, named) : 0;
        }
        run->title = kinds[run->title] == PREDICTION ? 0 : run->title;
    }
    free(kinds);
    return classes;
}

/* In "rock,618,1740..." and "ana,618,1740...,rock" the tag is no field's name. Nor does a class in
 * a title tell fields apart; captions.c finds the frames that it labels. */
static void take_labels_from_names(jk_runs *runs, const jk_vocabulary *vocabulary)
{
    static const char *const role_names[JK_ROLE_NONE + 1] = {
        "mask", "invalid", "valid", "status", "signal", "mean", "distance"};
    uint32_t *classes = find_class_words(runs, vocabulary);
    bool by_tag = false, by_column = false;
    for (const jk_run *run = runs->items; run < runs->items + runs->count; run++) {
        by_tag |= run->count > 1 && classes[run->tag];
        by_column = by_column ||
                    (run->count == 0 && jk_name_is_given(runs->words.items[run->tag]) &&
                     jk_vocabulary_find(vocabulary, runs->words.items[run->word]) != JK_NO_LABEL);
    }
    for (jk_run *run = runs->items; run < runs->items + runs->count; run++) {
        /* "rock.user" and "paper.user" are one field, now that their frames are. */
        const char *tag = runs->words.items[run->tag], *key = by_tag ? jk_name_last_key(tag) : tag;
        if (key != tag && (run->count < 2 || (jk_role_of(key) >= JK_ROLE_PERSON &&
                                              jk_role_of(key) <= JK_ROLE_TIME))) {
            run->tag = jk_runs_word(runs, key);
        } else if (run->count > 1 && (by_tag || by_column)) {
            const char *role = role_names[jk_role_of(runs->words.items[run->tag])];
            run->lines.label = !by_tag ? 0 : classes[run->tag] ? classes[run->tag] : run->tag;
            run->tag = role ? jk_runs_word(runs, role) : 0;
        }
        if (run->count > 1 && classes[run->title]) {
            const char *role = role_names[jk_role_of(runs->words.items[run->title])];
            run->title = role ? jk_runs_word(runs, role) : 0;
        }
    }
    free(classes);
}

/* Fields take turns frame by frame. Tags or titles that name no quantity, and stay for several
 * frames, say something about those frames instead, such as the class that a sketch saw. */
static bool vague_names_last(const jk_runs *runs, const jk_sensor *sensor, bool are_titles)
{
    double frames = 0, turns = 0, rows = sensor->height ? sensor->height : 8;
    uint32_t previous = 0;
    bool is_vague = false;
    for (const jk_run *run = runs->items; run < runs->items + runs->count; run++) {
        uint32_t name = are_titles ? run->title : run->tag;
        if (run->count < 2 || jk_row_filled_count(run, runs) == 0) {
            continue;
        }
        if (name != previous) {
            is_vague = name && jk_role_of(runs->words.items[name]) > JK_ROLE_DISTANCE;
            turns += is_vague;
            previous = name;
        }
        frames += !is_vague ? 0 : run->count >= (runs->zones ? runs->zones : 64) ? 1 : 1 / rows;
    }
    return frames > 1.2 * turns;
}

/* On request, ST's demos print "Signal : Ambient" under each row of "Distance : Status", and add it
 * to their title. The lower row then counts as a second line of the upper one. */
static void join_second_lines(jk_runs *runs, const jk_sensor *sensor)
{
    jk_run *upper = NULL;
    bool follows_empty = false;
    for (jk_run *run = runs->items; run < runs->items + runs->count; run++) {
        if (run->count < 2 || !run->title ||
            !jk_name_fits(runs->words.items[run->title], "signal*ambient*")) {
            continue;
        }
        if (upper && upper->count == run->count && run->count >= 2u * sensor->width && !run->tag) {
            upper->lines.last = run->lines.last;
            upper->title = jk_runs_word(runs, "Distance mm Status");
            *run = (jk_run){.lines = run->lines};
        }
        /* The box has an empty row above each upper one. */
        bool is_empty = run->count > 1 && jk_row_filled_count(run, runs) == 0;
        upper = follows_empty && !is_empty ? run : NULL;
        follows_empty = is_empty;
    }
}

/* Titles that take turns, as "Distance:" and "Status:" do, name fields, and so become the tags of
 * their rows. Any other title is a banner or a passing message. */
static void promote_titles(jk_runs *runs, bool only_quantities)
{
    struct {
        uint32_t rows, turns;
    } *titles = jk_alloc(runs->words.count, sizeof *titles);
    size_t word_count = runs->words.count, most = 0, regular = 0;
    uint32_t previous = 0;
    for (const jk_run *run = runs->items; run < runs->items + runs->count; run++) {
        if (run->count > 1) {
            titles[run->title].turns += run->title != previous;
            titles[run->title].rows++;
            most = JK_MAX(most, titles[run->title].rows);
            previous = run->title;
        }
    }
    for (size_t i = 0; i < word_count; i++) {
        bool is_regular = titles[i].rows > 0 && 2 * (size_t)titles[i].rows >= most &&
                          ((titles[i].turns > 1 && !only_quantities) ||
                           jk_role_of(runs->words.items[i]) <= JK_ROLE_DISTANCE);
        titles[i].rows = is_regular;
        regular += is_regular;
    }
    for (jk_run *run = runs->items; regular > 1 && run < runs->items + runs->count; run++) {
        if (run->count > 1 && run->title && titles[run->title].rows &&
            jk_role_of(runs->words.items[run->tag]) > JK_ROLE_DISTANCE) {
            run->tag = run->title;
        }
    }
    free(titles);
}

void jk_runs_settle_names(jk_runs *runs, const jk_reading *reading)
{
    join_second_lines(runs, reading->sensor);
    take_labels_from_names(runs, reading->vocabulary);
    /* In a file, such tags may part a calibration from a recording, so the user is asked. */
    bool drops_tags = reading->options->is_live && vague_names_last(runs, reading->sensor, false);
    for (jk_run *run = runs->items; drops_tags && run < runs->items + runs->count; run++) {
        if (run->count > 1 && !run->index &&
            jk_role_of(runs->words.items[run->tag]) == JK_ROLE_NONE) {
            run->tag = 0;
        }
    }
    promote_titles(runs, vague_names_last(runs, reading->sensor, true));
}
