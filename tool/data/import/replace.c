#include "data/import/replace.h"

#include <math.h>
#include <string.h>

#include "base/file.h"
#include "data/dataset/misread.h"
#include "data/import/roles.h"

enum {
    TRIED_FRAMES = 8,
    FEWEST_ZONES = 6,
};

/* Whether `old` is what `fresh` becomes in another unit, with bit 15, or with its bad zones kept.
 * With `is_turned`, it was also stored column by column. */
static bool is_misreading(const uint16_t *old, const uint16_t *fresh, const jk_sensor *sensor,
                          bool is_turned, uint16_t mask)
{
    double lowest = 0, highest = INFINITY; /* bounds on old / fresh, given that both were rounded */
    size_t compared = 0, changes = 0, zones = jk_sensor_zones(sensor);
    for (size_t zone = 0, previous = 0; zone < zones && lowest <= highest; zone++) {
        uint16_t before =
            old[is_turned ? zone % sensor->width * sensor->height + zone / sensor->width : zone];
        if (before != JK_NO_RETURN && fresh[zone] != JK_NO_RETURN) {
            lowest = fmax(lowest, ((before & mask) - 0.5) / (fresh[zone] + 0.5));
            highest = fmin(highest, ((before & mask) + 0.5) / (fresh[zone] - 0.5));
            compared++;
            changes += fabs(fresh[zone] - (double)previous) > 0.05 * fresh[zone];
            previous = fresh[zone];
        }
    }
    /* Two takes of a still scene can agree to a millimetre, so at a scale of 1 they must be equal.
     */
    bool is_same_scale = lowest < 1.1 && highest > 0.9;
    return lowest <= highest && compared >= FEWEST_ZONES && changes > 2 &&
           (!is_same_scale || (lowest < 1 && highest > 1));
}

/* Frames with few different distances may agree by chance. */
static bool has_detail(const uint16_t *frame, size_t zones)
{
    size_t changes = 0;
    for (size_t zone = 1; zone < zones && changes < 2 * FEWEST_ZONES; zone++) {
        changes += frame[zone] != frame[zone - 1];
    }
    return changes == 2 * FEWEST_ZONES;
}

/* Whether they have the same distances in another order, as when z10 was taken to follow z1. The
 * sums of their first three powers show that. */
static bool is_reordering(const uint16_t *old, const uint16_t *fresh, size_t zones)
{
    uint64_t sums[3] = {0};
    for (size_t zone = 0; zone < zones; zone++) {
        uint64_t a = old[zone], b = fresh[zone];
        sums[0] += a - b;
        sums[1] += a * a - b * b;
        sums[2] += a * a * a - b * b * b;
    }
    return !sums[0] && !sums[1] && !sums[2];
}

/* Whether `old` is the end of one frame and the start of the next, as when a log began in
 * mid-frame. */
static bool is_shifted(const uint16_t *old, const uint16_t *fresh, const uint16_t *next,
                       size_t zones)
{
    bool fits = false;
    for (size_t shift = 1; shift < zones && !fits; shift++) {
        fits = old[0] == fresh[shift] &&
               memcmp(old, fresh + shift, (zones - shift) * sizeof *old) == 0 &&
               memcmp(old + zones - shift, next, shift * sizeof *old) == 0;
    }
    return fits && memcmp(fresh, next, zones * sizeof *old) != 0;
}

/* `file` lists the places in `found` of one file's frames. */
static bool came_from(const jk_rows *rows, const json_t *file, const jk_dataset *found)
{
    size_t i, zones = jk_sensor_zones(&found->sensor);
    const uint16_t *previous = NULL;
    json_t *place;
    json_array_foreach (file, i, place) {
        const uint16_t *fresh = found->samples[json_integer_value(place)].depth_mm;
        for (size_t row = 0; row < JK_MIN(rows->count, TRIED_FRAMES); row++) {
            const uint16_t *old = rows->items[row].sample.depth_mm;
            for (size_t way = 0; old && way < 4; way++) {
                if (is_misreading(old, fresh, &found->sensor, way & 1,
                                  way & 2 ? INT16_MAX : UINT16_MAX)) {
                    return true;
                }
            }
            if (old && has_detail(old, zones) &&
                (is_reordering(old, fresh, zones) ||
                 (previous && i <= TRIED_FRAMES && is_shifted(old, previous, fresh, zones)))) {
                return true;
            }
        }
        previous = fresh;
    }
    return false;
}

/* Frames that were taken from the wrong columns resemble none of the right ones. */
static bool is_garbled_from(const jk_rows *rows, const jk_sample *fresh, const jk_dataset *found,
                            uint16_t marker_mm)
{
    const jk_row *row = rows->items;
    const char *person = jk_sample_person(found, fresh);
    return row->sample.label == fresh->label && strstr(fresh->origin, row->imported_file) &&
           (person && row->person ? jk_dataset_find_person(found, row->person) == (int)fresh->person
                                  : !person && !row->person) &&
           !jk_rows_are_plausible(&(jk_implausibility){0}, rows->items, rows->count, found,
                                  marker_mm);
}

/* From a file's name, and from the hash of its contents, to its frames. */
static json_t *index_files(const jk_dataset *found)
{
    json_t *files = json_object();
    for (size_t i = 0; i < found->count; i++) {
        const jk_sample *sample = &found->samples[i];
        char *path = jk_origin_file(sample->origin);
        const char *keys[] = {jk_path_name(path), sample->facts.file_hash};
        for (size_t k = 0; !sample->id && k < JK_COUNT(keys); k++) {
            if (!json_object_get(files, keys[k])) {
                json_object_set_new_nocheck(files, keys[k], json_array());
            }
            json_array_append_new(json_object_get(files, keys[k]), json_integer((json_int_t)i));
        }
        free(path);
    }
    return files;
}

static bool is_superseded(const jk_row *row, const json_t *hashes)
{
    return jk_row_is_in_use(row) && !json_object_get(hashes, row->sample.sha256.hex);
}

/* Early releases noted only a file's name, which other recordings may share, so the frames
 * themselves must show that it is the same file. */
static bool were_read_again(jk_rows *rows, const json_t *files, const jk_dataset *found,
                            const json_t *hashes, uint16_t marker_mm)
{
    const jk_row *first = rows->items;
    if (first->sample.facts.file_hash[0] || !first->imported_file) {
        return first->sample.facts.file_hash[0] &&
               json_object_get(files, first->sample.facts.file_hash);
    }
    const json_t *file = json_object_get(files, jk_path_name(first->imported_file));
    size_t superseded = 0;
    for (size_t i = 0; file && i < rows->count; i++) {
        superseded += is_superseded(&rows->items[i], hashes);
    }
    if (superseded == 0) {
        return false;
    }
    jk_sensor sensor = found->sensor;
    jk_rows_load(rows, &sensor, false);
    const jk_sample *fresh = &found->samples[json_integer_value(json_array_get(file, 0))];
    return came_from(rows, file, found) || is_garbled_from(rows, fresh, found, marker_mm);
}

static bool holds_other_quantity(const jk_row *row)
{
    jk_short_text quantity = jk_path_quantity(row->imported_file);
    return jk_role_of(quantity.text) <= JK_ROLE_OTHER && !strcasestr(quantity.text, row->label);
}

/* Equal for confidence/0.png and depth/0.png in one session. */
static char *partner_key(const jk_row *row)
{
    return jk_text_format("%zu %s", (size_t)row->session,
                          jk_name_qualifier(row->imported_file).text);
}

void jk_find_misread_frames(jk_string_list *ids, jk_rows *stored, const jk_dataset *found,
                            const json_t *hashes, uint16_t marker_mm)
{
    json_t *files = index_files(found), *partners = json_object();
    bool *is_read_again = jk_alloc(stored->count, sizeof *is_read_again);
    for (size_t start = 0, end = 0; start < stored->count; start = end) {
        jk_row *first = &stored->items[start];
        while (end < stored->count && jk_rows_share_file(first, &stored->items[end])) {
            end++;
        }
        bool is_again = were_read_again(&(jk_rows){first, .count = end - start}, files, found,
                                        hashes, marker_mm);
        memset(is_read_again + start, is_again, end - start);
        if (first->imported_file && !holds_other_quantity(first) &&
            (is_again || json_object_get(hashes, first->sample.sha256.hex))) {
            char *key = partner_key(first);
            json_object_set_new_nocheck(partners, key, json_true());
            free(key);
        }
    }
    /* Early releases took the files of other quantities beside those for frames too. */
    for (size_t i = 0; i < stored->count; i++) {
        const jk_row *row = &stored->items[i];
        char *key = row->imported_file && holds_other_quantity(row) ? partner_key(row) : NULL;
        if ((is_read_again[i] || (key && json_object_get(partners, key))) &&
            is_superseded(row, hashes)) {
            jk_string_list_add(ids, row->sample.id);
        }
        free(key);
    }
    free(is_read_again);
    json_decref(partners);
    json_decref(files);
}
