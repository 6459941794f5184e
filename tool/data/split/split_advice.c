/* What a split lacks, and what the user can do about it. */
#include <ctype.h>
#include <string.h>

#include "base/names.h"
#include "data/dataset/clip_rules.h"
#include "data/split/splitter.h"

typedef struct {
    size_t frames, bursts;
} shortfall;

/* What a class must gain to meet rule 4. */
static shortfall find_shortfall(const jk_splitter *splitter, const jk_counts *parts, size_t label)
{
    size_t minimum = jk_splitter_minimum(splitter), scored = 0;
    shortfall lack = {0};
    for (jk_part part = JK_PART_VALIDATION; part < JK_PART_COUNT; part++) {
        size_t held = jk_counts_row(parts, part)[label];
        if (splitter->share[part] > 0) {
            scored += JK_MAX(held, minimum);
            lack.frames += held < minimum ? minimum - held : 0;
            lack.bursts += held < minimum;
        }
    }
    size_t needed = JK_MAX(scored, minimum), held = jk_counts_row(parts, JK_PART_TRAIN)[label];
    if (held < needed) {
        lack.frames += needed - held;
        lack.bursts += (needed - held + JK_BURST_MAX_FRAMES - 1) / JK_BURST_MAX_FRAMES;
    }
    return lack;
}

static char *what_to_record(const jk_splitter *splitter, const jk_counts *parts, size_t label)
{
    shortfall lack = find_shortfall(splitter, parts, label);
    if (lack.frames == 0) {
        return NULL;
    }
    size_t has = 0;
    for (jk_part part = 0; part < JK_PART_COUNT; part++) {
        has += splitter->by_hand[part] ? 0 : jk_counts_row(parts, part)[label];
    }
    size_t alike = jk_counts_row(parts, JK_PART_NONE)[label];
    if (alike > 0) {
        return jk_text_format("\"%s\" has %s, but %s are too like others to be scored: record at "
                              "least %zu different ones, in %s or more, moving the hand.",
                              parts->classes->items[label], jk_counted(has + alike, "frame").text,
                              jk_commas(alike).text, lack.frames,
                              jk_counted(lack.bursts, "new burst").text);
    }
    return jk_text_format("\"%s\" has %s: record at least %zu more, in %s or more.",
                          parts->classes->items[label], jk_counted(has, "usable frame").text,
                          lack.frames, jk_counted(lack.bursts, "new burst").text);
}

static void add_note(jk_split *split, char *note)
{
    jk_string_list_add(&split->notes, note);
    free(note);
}

/* Tested people may go on to record more than everybody else. That must not stop a build. */
static bool is_outgrown_by_kept(const jk_splitter *splitter, const jk_counts *parts, size_t label)
{
    uint32_t minimum = jk_splitter_minimum(splitter), needed_to_train = 0;
    bool fills_parts = splitter->keeps_any;
    for (jk_part part = JK_PART_VALIDATION; part < JK_PART_COUNT; part++) {
        if (splitter->share[part] > 0) {
            fills_parts &= jk_counts_row(parts, part)[label] >= minimum;
            needed_to_train += minimum;
        }
    }
    return fills_parts &&
           jk_counts_row(parts, JK_PART_TRAIN)[label] >= JK_MAX(needed_to_train, minimum);
}

void jk_splitter_find_missing(jk_bytes *missing, const jk_splitter *splitter,
                              const jk_counts *parts)
{
    for (size_t label = 0; label < parts->classes->count; label++) {
        char *advice = what_to_record(splitter, parts, label);
        if (advice && !jk_splitter_may_lack(splitter, label) &&
            !is_outgrown_by_kept(splitter, parts, label)) {
            jk_bytes_printf(missing, "\n  %s", advice);
        }
        free(advice);
    }
}

static void note_thin_classes(jk_split *split, const jk_splitter *splitter, const jk_counts *parts)
{
    uint32_t minimum = jk_splitter_minimum(splitter);
    for (size_t label = 0; label < parts->classes->count; label++) {
        char *advice = what_to_record(splitter, parts, label);
        if (advice) {
            add_note(split, jk_text_format("%s%s", advice,
                                           jk_splitter_may_lack(splitter, label)
                                               ? " Until then the simulator stands in."
                                               : ""));
        }
        free(advice);
        for (jk_part part = 0; part < JK_PART_COUNT; part++) {
            uint32_t held = jk_counts_row(parts, part)[label];
            if (splitter->by_hand[part] && held < minimum) {
                add_note(split, jk_text_format("The %s part has %s of \"%s\": too few to judge by.",
                                               jk_part_name(part), jk_counted(held, "frame").text,
                                               parts->classes->items[label]));
            }
        }
    }
}

static void note_unscored_motions(jk_split *split, const jk_splitter *splitter,
                                  const jk_counts *parts)
{
    bool has_test = splitter->share[JK_PART_TEST] > 0 || splitter->by_hand[JK_PART_TEST];
    for (size_t label = 0; label < parts->classes->count; label++) {
        const char *name = parts->classes->items[label];
        uint32_t trained = jk_counts_row(parts, JK_PART_TRAIN)[label];
        uint32_t tested = jk_counts_row(parts, JK_PART_TEST)[label];
        if (trained == 0 && tested + jk_counts_row(parts, JK_PART_VALIDATION)[label] > 0) {
            add_note(split, jk_text_format("No clip of \"%s\" is in training. Record it from "
                                           "somebody who is.",
                                           name));
        } else if (trained > 0 && tested == 0 && has_test && label != JK_CLIP_NONE) {
            add_note(split, jk_text_format("No clip of \"%s\" is in the test part. Record more of "
                                           "it, from more people if you can.",
                                           name));
        }
    }
}

void jk_splitter_write_notes(jk_split *split, const jk_splitter *splitter, const jk_counts *parts)
{
    const jk_dataset *dataset = splitter->dataset;
    const char *noun = jk_sample_noun(dataset->kind);
    if (dataset->kind == JK_SAMPLE_CLIP) {
        note_unscored_motions(split, splitter, parts);
    } else if (dataset->classes.count < 2) {
        return; /* the project has no postures to learn */
    } else if (jk_counts_total(parts, JK_PART_TRAIN) + split->parts[JK_PART_TEST].count == 0) {
        jk_string_list_add(&split->notes,
                           "There are no real frames, so the simulator stands in for all. "
                           "Record some to learn how the model does on real hands.");
        return;
    } else {
        note_thin_classes(split, splitter, parts);
    }
    if (split->withheld > 0) {
        add_note(split, jk_text_format("Withheld %s from scoring, as duplicates or near-duplicates "
                                       "of %ss in another part.",
                                       jk_counted(split->withheld, noun).text, noun));
    }
    if (split->parts[JK_PART_TEST].count > 0 &&
        !jk_split_has_unseen_people(split, dataset, JK_PART_TEST)) {
        jk_string_list_add(&split->notes,
                           "The test part shares people with another, so its score will "
                           "flatter. Record more people, each showing every class.");
    }
}

/* No choice of parts makes up for a class that needs recordings and has none. */
static bool has_every_needed_class(const jk_splitter *splitter)
{
    const jk_dataset *dataset = splitter->dataset;
    for (size_t label = 0; label < dataset->classes.count; label++) {
        bool is_covered = jk_splitter_may_lack(splitter, label);
        for (size_t i = 0; i < dataset->count && !is_covered; i++) {
            is_covered = (size_t)dataset->samples[i].label == label;
        }
        if (!is_covered) {
            return false;
        }
    }
    return true;
}

bool jk_splitter_fail_too_few(const jk_split *split, const jk_splitter *splitter,
                              const char *missing, jk_error *error)
{
    const jk_split_settings *settings = splitter->request->settings;
    return jk_fail(
        error,
        "There are too few frames to split. Each class needs %d in each part and half of its "
        "frames in training, and a burst is never divided.%s\nA class with a posture can be "
        "simulated instead: see `janken synth --help`.%s%s%s%s",
        settings->min_per_class, missing,
        split->withheld ? "\nNear-duplicates do not count; split.near_duplicate_mm sets how near."
                        : "",
        settings->by_hand[JK_PART_TRAIN].count ? "\nWhat is named for training stays there." : "",
        splitter->keeps_any
            ? "\nBursts keep the parts that earlier builds gave them. To divide them "
              "all afresh: `janken split --new`."
            : "",
        splitter->share[JK_PART_TEST] > 0 && has_every_needed_class(splitter)
            ? "\nOr go without a test part: `janken split --no-test`."
            : "");
}

typedef struct {
    char text[4 * sizeof(jk_short_text)];
} shell_word;

/* `name` as one word of a command that the user can paste. */
static shell_word shell_quote(const char *name)
{
    bool is_plain = true;
    for (const char *at = name; *at; at++) {
        is_plain &= isalnum((uint8_t)*at) || strchr("_-+.", *at);
    }
    shell_word word;
    char *end = stpcpy(word.text, is_plain ? "" : "'");
    for (; *name; name++) {
        end = stpcpy(end, *name == '\'' ? "'\\''" : (char[]){*name, 0});
    }
    stpcpy(end, is_plain ? "" : "'");
    return word;
}

bool jk_split_check_no_class_was_renamed(const jk_dataset *dataset, jk_error *error)
{
    int none = jk_name_match(&dataset->classes, "none");
    for (int label = 0; dataset->lost_frames > 0 && label < (int)dataset->classes.count; label++) {
        bool has_frames = label == none;
        for (size_t i = 0; i < dataset->count && !has_frames; i++) {
            has_frames = dataset->samples[i].label == label;
        }
        if (!has_frames) {
            shell_word lost = shell_quote(dataset->lost_label.text);
            return jk_fail(error,
                           "\"%s\" is no longer a class, which would leave %s unused, while \"%s\" "
                           "has none. If it was renamed, run `janken edit relabel %s --labelled "
                           "%s`. To go without them, run `janken edit exclude --labelled %s`.",
                           dataset->lost_label.text,
                           jk_counted(dataset->lost_frames, jk_sample_noun(dataset->kind)).text,
                           dataset->classes.items[label],
                           shell_quote(dataset->classes.items[label]).text, lost.text, lost.text);
        }
    }
    return true;
}
