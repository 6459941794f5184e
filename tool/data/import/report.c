#include "data/import/report.h"

#include <string.h>

#include "data/dataset/plausibility.h"
#include "janken/preprocess.h"

#define UNNAMED "\"\""

enum {
    NAMES_SHOWN = 4,
    WIDEST_IN_NUMBERS = 12,
    WIDEST_PICTURE = 72,
};

static void add_name(jk_string_list *names, const char *name)
{
    if (name && name[0] && names->count < NAMES_SHOWN) {
        jk_string_list_intern(names, strcmp(name, UNNAMED) == 0 ? "numbers without a name" : name);
    }
}

void jk_read_report_add(jk_read_report *report, const jk_read_summary *summary)
{
    double mm = summary->mm_per_unit;
    char *unit = jk_text_format("units of %g mm", mm);
    add_name(&report->units, mm == 1      ? "millimetres"
                             : mm == 10   ? "centimetres"
                             : mm == 1000 ? "metres"
                                          : unit);
    free(unit);
    add_name(&report->fields,
             summary->field && strcmp(summary->field, UNNAMED) != 0 ? summary->field : NULL);
    add_name(&report->other_fields, summary->other_fields);
    add_name(&report->label_fields, summary->label_field);
    add_name(&report->person_fields, summary->person_field);
    add_name(&report->unused_fields, summary->unused_fields);
    jk_read_summary *totals = &report->totals;
    totals->rejected_zones += summary->rejected_zones;
    totals->lines_passed_over += summary->lines_passed_over;
    totals->invalid_frames += summary->invalid_frames;
    totals->summary_rows += summary->summary_rows;
    totals->is_by_column |= summary->is_by_column;
    totals->grids_touch |= summary->grids_touch;
    totals->had_bit_15 |= summary->had_bit_15;
    totals->lacks_calibration |= summary->lacks_calibration;
}

static uint16_t *first_frame_upright(const jk_dataset *found)
{
    uint16_t *frame_mm = jk_alloc(jk_sensor_zones(&found->sensor), sizeof *frame_mm);
    jk_frame_to_upright(frame_mm, found->samples[0].depth_mm, &found->sensor);
    return frame_mm;
}

/* A round distance that a tenth of the zones have, with none near it, is a marker or a limit,
 * unless it is a drawn wall. It is 0 if there is none. */
static uint16_t find_suspect_marker(const jk_dataset *found)
{
    size_t *counts = jk_alloc(JK_NO_RETURN + 1, sizeof *counts), all = 0;
    for (size_t i = 0; i < found->count; i++) {
        for (size_t at = 0; at < jk_sample_values(&found->samples[i], &found->sensor);
             at++, all++) {
            counts[found->samples[i].depth_mm[at]]++;
        }
    }
    uint16_t marker = 0;
    for (uint16_t mm = UINT8_MAX; mm < JK_LONGEST_RANGE_MM; mm++) {
        bool is_round = mm % 100 == 0 || mm % 100 == 99 || (mm & (mm + 1)) == 0;
        size_t near = counts[mm - 2] + counts[mm - 1] + counts[mm + 1] + counts[mm + 2];
        marker = is_round && counts[mm] > JK_MAX(all / 10, 20 * near) ? mm : marker;
    }
    free(counts);
    return marker;
}

static void print_count(jk_bytes *text, const char *before, size_t count, const char *noun,
                        const char *after)
{
    if (count > 0) {
        jk_bytes_printf(text, "%s%s%s", before, jk_counted(count, noun).text, after);
    }
}

static void print_list(jk_bytes *text, const char *before, const jk_string_list *names,
                       const char *after)
{
    char *list = jk_string_list_join(names, ", ");
    jk_text_mask_controls(list);
    jk_bytes_printf(text, "%s%s%s", names->count ? before : "", list, names->count ? after : "");
    free(list);
}

/* All that there is to say beyond the fields, the unit, and the zones and lines that were left out.
 * Each remark is a line. */
static void print_remarks(jk_bytes *text, const jk_read_report *report, const jk_dataset *found)
{
    const jk_read_summary *totals = &report->totals;
    print_list(text, "Classes are from ", &report->label_fields, ".\n");
    print_list(text, "People are from ", &report->person_fields, ".\n");
    if (report->has_people_in_names) {
        jk_bytes_printf(text, "People are from the files' names. If those name something else, "
                              "add --person-level 0.\n");
    }
    print_list(text, "Did not use ", &report->unused_fields,
               ". If one holds the classes or the people, name it with --label-field or "
               "--person-field.\n");
    print_count(text, "Left out ", totals->invalid_frames, "frame", " marked as not valid.\n");
    print_count(text, "Left out ", totals->summary_rows, "row", " of totals or means.\n");
    print_count(text, "Left out ", report->blank_frames, "frame", " without any return.\n");
    print_count(text, "Left aside ", report->other_files, "file", " of other quantities.\n");
    uint16_t marker = find_suspect_marker(found);
    if (marker > 0) {
        jk_bytes_printf(text,
                        "Many zones read exactly %d mm. If that means no return, give the file's "
                        "number for it to --no-return.\n",
                        marker);
    }
    if (totals->is_by_column) {
        jk_bytes_printf(text, "The frames were read column by column.\n");
    }
    if (totals->grids_touch) {
        jk_bytes_printf(text,
                        "Nothing parts its frames, so they were counted off from the first "
                        "row. If that is not a frame's first, delete the incomplete frames.\n");
    }
    if (totals->had_bit_15) {
        jk_bytes_printf(text, "Cleared bit 15. Such distances are uncalibrated, so import the "
                              "raw frames if you have them.\n");
    }
    if (totals->lacks_calibration) {
        jk_bytes_printf(text, "Decoded raw frames as a typical sensor's. Put its own "
                              "calibration.bin beside them if you have it.\n");
    }
}

static json_t *remarks_json(const jk_read_report *report, const jk_dataset *found)
{
    jk_bytes text = {0};
    json_t *remarks = json_array();
    print_remarks(&text, report, found);
    for (char *rest, *line = text.size ? strtok_r((char *)text.data, "\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\n", &rest)) {
        json_array_append_new(remarks, jk_json_string(line));
    }
    jk_bytes_free(&text);
    return remarks;
}

json_t *jk_read_report_json(const jk_read_report *report, const jk_dataset *found)
{
    jk_sensor upright = jk_sensor_upright(&found->sensor);
    uint16_t *frame_mm = first_frame_upright(found);
    json_t *rows = json_array();
    for (size_t i = 0; i < jk_sensor_zones(&upright); i++) {
        if (i % upright.width == 0) {
            json_array_append_new(rows, json_array());
        }
        json_array_append_new(json_array_get(rows, i / upright.width),
                              frame_mm[i] == JK_NO_RETURN ? json_null()
                                                          : json_integer(frame_mm[i]));
    }
    free(frame_mm);
    return json_pack("{so so so sI sI so so}", "fields", jk_json_string_list(&report->fields),
                     "other_fields", jk_json_string_list(&report->other_fields), "units",
                     jk_json_string_list(&report->units), "rejected_zones",
                     (json_int_t)report->totals.rejected_zones, "lines_passed_over",
                     (json_int_t)report->totals.lines_passed_over, "notes",
                     remarks_json(report, found), "first_frame_mm", rows);
}

/* A small frame is shown as its numbers. In a large one, a character is two zones high. */
static void draw_frame(jk_bytes *text, const uint16_t *frame_mm, size_t width, size_t height)
{
    static const char shades[] = "@#*+-.";
    jk_frame_range range = jk_frame_measure(frame_mm, width * height);
    bool in_numbers = width <= WIDEST_IN_NUMBERS;
    size_t step = (width + WIDEST_PICTURE - 1) / WIDEST_PICTURE;
    jk_bytes_printf(text, in_numbers ? ", in mm:\n" : ", from %d mm (@) to %d mm:\n",
                    range.nearest_mm, range.farthest_mm);
    for (size_t y = 0; y < height; y += in_numbers ? 1 : 2 * step) {
        jk_bytes_printf(text, "%s", in_numbers ? "" : "  |");
        for (const uint16_t *mm = frame_mm + y * width; mm < frame_mm + (y + 1) * width;
             mm += step) {
            size_t shade =
                JK_MIN((size_t)(*mm - range.nearest_mm) * 5 / JK_MAX(range.nearest_mm, 1),
                       sizeof shades - 2);
            if (*mm == JK_NO_RETURN) {
                jk_bytes_printf(text, "%s", in_numbers ? "     ." : " ");
            } else {
                jk_bytes_printf(text, in_numbers ? "%6d" : "%c", in_numbers ? *mm : shades[shade]);
            }
        }
        jk_bytes_printf(text, "%s\n", in_numbers ? "" : "|");
    }
}

/* A wrong --rate shows here. */
static void print_durations(jk_bytes *text, const jk_dataset *clips)
{
    uint32_t least_ms = UINT32_MAX, most_ms = 0;
    for (const jk_sample *clip = clips->samples; clip < clips->samples + clips->count; clip++) {
        least_ms = JK_MIN(least_ms, clip->time_ms[clip->clip_frames - 1]);
        most_ms = JK_MAX(most_ms, clip->time_ms[clip->clip_frames - 1]);
    }
    jk_bytes_printf(text, " %s %.1f", clips->count > 1 ? "Each lasts" : "It lasts",
                    least_ms / 1000.0);
    if ((least_ms + 50) / 100 != (most_ms + 50) / 100) {
        jk_bytes_printf(text, " to %.1f", most_ms / 1000.0);
    }
    jk_bytes_printf(text, " s.");
}

void jk_read_report_print(jk_bytes *text, const jk_read_report *report, const jk_dataset *found)
{
    const jk_read_summary *totals = &report->totals;
    jk_bytes_printf(text, "Read %s", jk_counted(found->count, jk_sample_noun(found->kind)).text);
    print_list(text, " from ", &report->fields, "");
    print_list(text, " in ", &report->units, "");
    jk_bytes_printf(text, ".");
    if (found->kind == JK_SAMPLE_CLIP) {
        print_durations(text, found);
    }
    print_count(text, " Dropped ", totals->rejected_zones, "zone", " with a bad status.");
    print_count(text, " Passed over ", totals->lines_passed_over, "line", ".");
    print_list(text, " Left aside ", &report->other_fields, ".");
    jk_bytes_printf(text, "\n");
    print_remarks(text, report, found);
    jk_sensor upright = jk_sensor_upright(&found->sensor);
    uint16_t *frame_mm = first_frame_upright(found);
    jk_bytes_printf(text, "The first is \"%s\"", found->classes.items[found->samples[0].label]);
    draw_frame(text, frame_mm, upright.width, upright.height);
    free(frame_mm);
}

void jk_read_report_free(jk_read_report *report)
{
    jk_string_list_free(&report->fields);
    jk_string_list_free(&report->other_fields);
    jk_string_list_free(&report->units);
    jk_string_list_free(&report->label_fields);
    jk_string_list_free(&report->person_fields);
    jk_string_list_free(&report->unused_fields);
}
