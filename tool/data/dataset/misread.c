#include "data/dataset/misread.h"

#include <stdio.h>
#include <string.h>

#include "base/names.h"
#include "data/dataset/summary_rows.h"

bool jk_rows_share_file(const jk_row *a, const jk_row *b)
{
    return a->session == b->session &&
           strcmp(a->sample.facts.file_hash, b->sample.facts.file_hash) == 0 &&
           strcmp(a->imported_file ? a->imported_file : "",
                  b->imported_file ? b->imported_file : "") == 0;
}

/* Early releases stored the grid of confidences or signals after each frame as a frame too. */
static bool check_turns(jk_implausibility *why, const jk_sample **samples, size_t count,
                        const jk_dataset *dataset, jk_read_as read_as)
{
    size_t half = count / 2, even_is_farther = 0, zones = jk_sensor_zones(&dataset->sensor);
    const jk_sample **even = jk_alloc(count, sizeof(jk_sample *)), **odd = even + half;
    for (size_t i = 0; i < half; i++) {
        even[i] = samples[2 * i];
        odd[i] = samples[2 * i + 1];
        even_is_farther += jk_frame_measure(even[i]->depth_mm, zones).farthest_mm >
                           jk_frame_measure(odd[i]->depth_mm, zones).farthest_mm;
    }
    bool alternates = half >= 4 && 8 * JK_MIN(even_is_farther, half - even_is_farther) < half;
    bool ok = !alternates || jk_frames_are_plausible(why, even, half, dataset, read_as) ==
                                 jk_frames_are_plausible(why, odd, half, dataset, read_as);
    *why = (jk_implausibility){.cause = "every other frame is no depth, but perhaps confidences"};
    free(even);
    return ok;
}

bool jk_rows_are_plausible(jk_implausibility *why, const jk_row *rows, size_t count,
                           const jk_dataset *dataset, uint16_t marker_mm)
{
    const jk_sample **samples = jk_alloc(count, sizeof(jk_sample *));
    size_t judged = 0;
    for (const jk_row *row = rows; row < rows + count; row++) {
        samples[judged] = &row->sample;
        judged += row->sample.depth_mm && !row->use_is_manual;
    }
    jk_read_as read_as = {1, .marker_mm = marker_mm};
    bool ok = jk_frames_are_plausible(why, samples, judged, dataset, read_as) &&
              check_turns(why, samples, judged, dataset, read_as);
    free(samples);
    return ok;
}

static bool is_unjudged(const jk_row *row)
{
    const jk_capture_facts *facts = &row->sample.facts;
    return !row->sample.simulated &&
           (strcmp(facts->source, JK_SOURCE_PRINTED) == 0 ||
            (strcmp(facts->source, "import") == 0 && !facts->file_hash[0]));
}

static bool is_alone_in_file(const jk_rows *rows, size_t index)
{
    const jk_row *row = &rows->items[index];
    return (index == 0 || !jk_rows_share_file(row - 1, row)) &&
           (index + 1 == rows->count || !jk_rows_share_file(row, row + 1));
}

static bool share_folder(const jk_row *a, const jk_row *b)
{
    return !a->imported_file || !b->imported_file ||
           strcmp(jk_path_parent(a->imported_file).text, jk_path_parent(b->imported_file).text) ==
               0;
}

/* As on import, a recording is one file's frames, or a folder's series of files with one each. */
static size_t recording_end(const jk_rows *rows, size_t start)
{
    const jk_row *first = &rows->items[start];
    size_t end = start + 1;
    for (const jk_row *row = first + 1; end < rows->count && is_unjudged(row); row++, end++) {
        bool is_alike = row->session == first->session &&
                        row->sample.recorded_label == first->sample.recorded_label;
        bool is_series = is_alike && share_folder(first, row) && is_alone_in_file(rows, start) &&
                         is_alone_in_file(rows, end);
        if (!is_series && !(jk_rows_share_file(first, row) && (first->imported_file || is_alike))) {
            break;
        }
    }
    return end;
}

static void mark(jk_row *rows, size_t count, const char *session, const jk_implausibility *why)
{
    jk_error message;
    const char *file = rows->imported_file ? rows->imported_file : rows->sample.origin;
    if (strcmp(rows->sample.facts.source, JK_SOURCE_PRINTED) == 0) {
        jk_error_set(&message, false,
                     "%s: %s. Make the board print millimetres, row by row, and record again.",
                     file, why->cause);
    } else {
        jk_error_set(
            &message, false,
            "%s: was misread on import: %s. Import it again, which replaces its frames.%s%s%s",
            file, why->cause, why->remedy[0] ? " " : "", why->remedy, why->remedy[0] ? "." : "");
    }
    for (jk_row *row = rows; row < rows + count; row++) {
        if (row->sample.depth_mm && !row->use_is_manual) {
            row->fault =
                (jk_fault){JK_FAULT_IMPLAUSIBLE,
                           jk_text_format("%s If they are right, run `janken edit include %s`.",
                                          message.message, session)};
        }
    }
}

static void mark_summary_rows(jk_row *rows, size_t count, const char *session, size_t zones)
{
    const jk_sample **samples = jk_alloc(count, sizeof(jk_sample *));
    for (size_t i = 0; i < count; i++) {
        samples[i] = &rows[i].sample;
    }
    bool *is_summary = jk_find_summary_rows(samples, count, zones);
    for (size_t i = 0; i < count; i++) {
        mark(&rows[i], is_summary[i], session,
             &(jk_implausibility){.cause = "a row that sums up the others became a frame"});
    }
    free(is_summary);
    free(samples);
}

/* Frames of "none" show no hand, so they are taken to share the unit of the session's others. */
static void mark_session(jk_rows *session, const char *name, const jk_dataset *dataset)
{
    uint16_t marker_mm = dataset->sensor.no_return_mm;
    jk_implausibility of_all, why;
    bool is_judged = false, has_wrong_unit = false;
    for (size_t start = 0, end; start < session->count; start = end) {
        jk_row *first = &session->items[start];
        end = is_unjudged(first) ? recording_end(session, start) : start + 1;
        if (!is_unjudged(first)) {
            continue;
        }
        if (!is_judged) {
            is_judged = true;
            has_wrong_unit = !jk_rows_are_plausible(&of_all, session->items, session->count,
                                                    dataset, marker_mm) &&
                             of_all.is_by_hand;
        }
        if (!jk_rows_are_plausible(&why, first, end - start, dataset, marker_mm)) {
            mark(first, end - start, name, &why);
        } else if (has_wrong_unit &&
                   first->sample.label == jk_name_match(&dataset->classes, "none")) {
            snprintf(of_all.cause, sizeof of_all.cause,
                     "the hands in its session are of no hand's size");
            mark(first, end - start, name, &of_all);
        } else {
            mark_summary_rows(first, end - start, name, jk_sensor_zones(&dataset->sensor));
        }
    }
}

void jk_rows_mark_misread(jk_rows *rows, const jk_dataset *dataset)
{
    for (size_t start = 0, end = 0; start < rows->count; start = end) {
        size_t session = rows->items[start].session;
        while (end < rows->count && rows->items[end].session == session) {
            end++;
        }
        mark_session(&(jk_rows){rows->items + start, .count = end - start},
                     rows->sessions.items[session], dataset);
    }
}
