/* A finished split: what it holds, and its file. */
#include <string.h>

#include "base/file.h"
#include "data/split/splitter.h"
#include "data/split/stored_parts.h"

#define FILE_FORMAT "janken-split"

enum {
    FILE_VERSION = 1,
    PEOPLE_SHOWN = 8,
};

/* For each person, whether they have real frames in `part`. */
static bool *mark_people(const jk_split *split, const jk_dataset *dataset, jk_part part)
{
    bool *present = jk_alloc(dataset->people.count, sizeof *present);
    for (size_t i = 0; i < split->parts[part].count; i++) {
        const jk_sample *sample = &dataset->samples[split->parts[part].items[i]];
        present[sample->person] |= !sample->simulated;
    }
    return present;
}

bool jk_split_has_unseen_people(const jk_split *split, const jk_dataset *dataset, jk_part part)
{
    bool all_unseen = true;
    for (jk_part earlier = JK_PART_TRAIN; earlier < part; earlier++) {
        bool *known = mark_people(split, dataset, earlier);
        for (size_t i = 0; i < split->parts[part].count; i++) {
            all_unseen &= !known[dataset->samples[split->parts[part].items[i]].person];
        }
        free(known);
    }
    return all_unseen;
}

static jk_string_list list_people(const jk_split *split, const jk_dataset *dataset, jk_part part)
{
    bool *present = mark_people(split, dataset, part);
    jk_string_list people = {0};
    for (size_t person = 0; person < dataset->people.count; person++) {
        if (present[person]) {
            jk_string_list_add(&people, dataset->people.items[person]);
        }
    }
    free(present);
    return people;
}

json_t *jk_split_json(const jk_split *split, const jk_dataset *dataset)
{
    json_t *result = json_object();
    jk_counts parts = jk_split_counts(split, dataset);
    for (jk_part part = 0; part < JK_PART_COUNT; part++) {
        jk_string_list people = list_people(split, dataset, part);
        json_object_set_new(
            result, jk_part_name(part),
            json_pack("{sI so so}", dataset->kind == JK_SAMPLE_CLIP ? "clips" : "frames",
                      (json_int_t)jk_counts_total(&parts, part), "classes",
                      jk_counts_json(&parts, part), "people", jk_json_string_list(&people)));
        jk_string_list_free(&people);
    }
    bool by_person = jk_split_has_unseen_people(split, dataset, JK_PART_VALIDATION) &&
                     jk_split_has_unseen_people(split, dataset, JK_PART_TEST);
    jk_json_set_text(result, "by", by_person ? "person" : "burst");
    jk_json_set_int(
        result, "simulated",
        (int64_t)(split->parts[JK_PART_TRAIN].count - jk_counts_total(&parts, JK_PART_TRAIN)));
    jk_json_set_int(result, "withheld", (int64_t)split->withheld);
    json_object_set_new(result, "notes", jk_json_string_list(&split->notes));
    jk_counts_free(&parts);
    return result;
}

static void print_people(jk_bytes *text, const jk_split *split, const jk_dataset *dataset,
                         jk_part part)
{
    jk_string_list people = list_people(split, dataset, part);
    if (people.count > 0) {
        jk_bytes_printf(text, "In %s:", jk_part_name(part));
        for (size_t i = 0; i < JK_MIN(people.count, PEOPLE_SHOWN); i++) {
            jk_bytes_printf(text, "%s %s", i ? "," : "", people.items[i]);
        }
        if (people.count > PEOPLE_SHOWN) {
            jk_bytes_printf(text, " and %zu more", people.count - PEOPLE_SHOWN);
        }
        jk_bytes_printf(text, ".\n");
    }
    jk_string_list_free(&people);
}

char *jk_split_text(const jk_split *split, const jk_dataset *dataset)
{
    jk_bytes text = {0};
    jk_counts parts = jk_split_counts(split, dataset);
    const char *titles[JK_PART_COUNT];
    for (jk_part part = 0; part < JK_PART_COUNT; part++) {
        titles[part] = jk_part_name(part);
    }
    jk_bytes_printf(&text, "%s", dataset->kind == JK_SAMPLE_CLIP ? "Clips:\n" : "");
    jk_counts_print(&text, &parts, titles, JK_PART_COUNT);
    for (jk_part part = 0; part < JK_PART_COUNT; part++) {
        print_people(&text, split, dataset, part);
    }
    for (size_t i = 0; i < split->notes.count; i++) {
        jk_bytes_printf(&text, "%s\n", split->notes.items[i]);
    }
    jk_counts_free(&parts);
    return (char *)text.data;
}

/* From each person who has a home to its name. */
static json_t *homes_json(const jk_split *split, const jk_dataset *dataset)
{
    jk_home *homes = jk_find_homes(dataset, split->part_of_burst);
    json_t *people = json_object();
    for (size_t person = 0; person < dataset->people.count; person++) {
        if (homes[person].part != JK_PART_NONE) {
            jk_json_set_text(people, dataset->people.items[person],
                             jk_part_name(homes[person].part));
        }
    }
    free(homes);
    return people;
}

bool jk_split_save(const char *path, const jk_split *split, const jk_dataset *dataset,
                   jk_error *error)
{
    json_t *file =
        json_pack("{ss si s[] s[] s[] s[] so so}", "format", FILE_FORMAT, "version", FILE_VERSION,
                  "train", "validation", "test", "withheld", "people", homes_json(split, dataset),
                  "notes", jk_json_string_list(&split->notes));
    bool *listed = jk_alloc(dataset->bursts.count, sizeof *listed);
    for (size_t i = 0; i < dataset->count; i++) {
        const jk_sample *sample = &dataset->samples[i];
        if (!jk_sample_is_real(sample)) {
            continue;
        }
        if (split->part_of[i] == JK_PART_NONE) {
            json_array_append_new(json_object_get(file, "withheld"), json_string(sample->id));
        }
        if (!listed[sample->burst]) {
            listed[sample->burst] = true;
            json_array_append_new(
                json_object_get(file, jk_part_name(split->part_of_burst[sample->burst])),
                json_string(dataset->bursts.items[sample->burst]));
        }
    }
    bool ok = jk_json_write(path, file, error);
    free(listed);
    json_decref(file);
    return ok;
}

/* From each burst, and each withheld frame, to its part. */
static json_t *index_parts(const json_t *file)
{
    json_t *part_of = json_object(), *name;
    for (jk_part part = 0; part <= JK_PART_NONE; part++) {
        const char *key = part == JK_PART_NONE ? "withheld" : jk_part_name(part);
        size_t i;
        json_array_foreach (json_object_get(file, key), i, name) {
            json_object_set_new(part_of, json_string_value(name), json_integer(part));
        }
    }
    return part_of;
}

/* NULL if the file does not place the sample. */
static const json_t *find_part(const json_t *part_of, const jk_dataset *dataset,
                               const jk_sample *sample)
{
    const json_t *part = json_object_get(part_of, sample->id);
    return part ? part : json_object_get(part_of, dataset->bursts.items[sample->burst]);
}

const char **jk_stored_part_names(const char *path, const jk_dataset *dataset)
{
    jk_error absent;
    json_t *file = jk_json_read(path, JK_SPLIT_MAX_BYTES, &absent), *part_of = index_parts(file);
    const char **names = jk_alloc(dataset->count, sizeof *names);
    for (size_t i = 0; i < dataset->count; i++) {
        const jk_sample *sample = &dataset->samples[i];
        const json_t *placed = find_part(part_of, dataset, sample);
        const jk_part part = (jk_part)json_integer_value(placed);
        names[i] = sample->excluded || sample->label == JK_NO_LABEL ? "unused"
                   : sample->simulated                              ? jk_part_name(JK_PART_TRAIN)
                   : !placed                                        ? "new"
                   : part == JK_PART_NONE                           ? "withheld"
                                                                    : jk_part_name(part);
    }
    json_decref(part_of);
    json_decref(file);
    return names;
}

static bool place_from_file(jk_split *split, const json_t *file, const jk_dataset *dataset)
{
    json_t *part_of = index_parts(file);
    bool complete = true;
    for (size_t i = 0; i < dataset->count; i++) {
        const jk_sample *sample = &dataset->samples[i];
        if (!jk_sample_is_real(sample)) {
            bool trains = sample->simulated && sample->label != JK_NO_LABEL && !sample->excluded;
            split->part_of[i] = trains ? JK_PART_TRAIN : JK_PART_NONE;
            continue;
        }
        const json_t *part = find_part(part_of, dataset, sample);
        complete &= part != NULL;
        split->part_of[i] = (jk_part)json_integer_value(part);
        split->withheld += split->part_of[i] == JK_PART_NONE;
    }
    json_decref(part_of);
    return complete;
}

bool jk_split_load(jk_split *split, const char *path, const jk_dataset *dataset, jk_error *error)
{
    *split = (jk_split){0};
    json_t *file = jk_json_read(path, JK_SPLIT_MAX_BYTES, error), *note;
    if (!file) {
        return false;
    }
    split->part_of = jk_alloc(dataset->count, sizeof(jk_part));
    bool ok = strcmp(jk_json_get_text(file, "format", ""), FILE_FORMAT) == 0 &&
              json_integer_value(json_object_get(file, "version")) == FILE_VERSION &&
              place_from_file(split, file, dataset);
    size_t i;
    json_array_foreach (json_object_get(file, "notes"), i, note) {
        jk_string_list_add(&split->notes, json_is_string(note) ? json_string_value(note) : "");
    }
    json_decref(file);
    if (!ok) {
        jk_split_free(split);
        return jk_fail(error, "%s: is not a split of today's recordings. Run `janken build`.",
                       path);
    }
    jk_split_list_parts(split, dataset->count);
    return true;
}
