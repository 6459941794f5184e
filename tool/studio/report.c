#include "studio/report.h"

#include <string.h>

#include "base/clock.h"
#include "base/overwrite.h"
#include "studio/assets.h"
#include "studio/gallery.h"
#include "studio/picture.h"

enum {
    MISLABELS = 24,
    FRAMES_A_CELL = 12
};

/* Each module follows those that it imports. No two may share a top-level name. */
static const char *const modules[] = {"dom.js",      "charts.js",      "frames.js",
                                      "coverage.js", "test_scores.js", "event_scores.js",
                                      "costs.js",    "report.js"};

/* A single file cannot import modules, so they are concatenated without their import lines. */
static void join_modules(jk_bytes *script)
{
    for (size_t i = 0; i < JK_COUNT(modules); i++) {
        for (const char *line = jk_asset_text(modules[i]); *line;) {
            size_t length = strcspn(line, "\n");
            if (!jk_text_starts(line, "import ")) {
                jk_bytes_printf(script, "%.*s\n", (int)length, line);
            }
            line += length + (line[length] == '\n');
        }
    }
}

/* {"LABEL,PREDICTED": Gallery} */
static json_t *cells_json(const jk_evaluation *evaluation, const jk_preprocess *preprocess)
{
    json_t *cells = json_object();
    for (size_t i = 0; i < evaluation->count; i++) {
        size_t label = (size_t)evaluation->predictions[i].sample->label;
        size_t predicted = (size_t)evaluation->predictions[i].predicted;
        char *key = jk_text_format("%zu,%zu", label, predicted);
        if (!json_object_get(cells, key)) {
            json_object_set_new(
                cells, key,
                jk_gallery_of_cell(evaluation, preprocess, label, predicted, FRAMES_A_CELL));
        }
        free(key);
    }
    return cells;
}

static json_t *report_json(const jk_project_summary *summary, const char *folder)
{
    json_t *report =
        json_pack("{so so ss}", "summary", json_deep_copy(summary->json), "history",
                  jk_project_summary_history(folder), "written_utc", jk_clock_utc().text);
    if (summary->frame_index) {
        const jk_gallery_query query = {.only_mislabels = true, .limit = MISLABELS};
        json_object_set_new(report, "mislabels",
                            jk_gallery_of_frame_index(summary->frame_index, &query));
    }
    const jk_assessment *test_set = summary->test_set;
    if (test_set && summary->frame_index) {
        const jk_preprocess *preprocess = &summary->frame_index->preprocess;
        json_object_set_new(report, "cells",
                            json_pack("{so so}", "int8", cells_json(&test_set->int8, preprocess),
                                      "float", cells_json(&test_set->as_float, preprocess)));
    }
    return report;
}

/* Escapes <, > and &, which JSON has only within strings, so that a name cannot become markup. */
static void append_escaped_json(jk_bytes *html, const json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(6));
    for (const char *at = text; at && *at; at++) {
        if (strchr("<>&", *at)) {
            jk_bytes_printf(html, "\\u%04x", (unsigned)*at);
        } else {
            jk_bytes_append(html, at, 1);
        }
    }
    free(text);
}

static void allow_only(jk_bytes *html, const char *directive, const char *text)
{
    jk_digest digest = jk_sha256(text, strlen(text));
    jk_bytes_printf(html, "; %s 'sha256-", directive);
    jk_bytes_append_base64(html, digest.bytes, sizeof digest.bytes);
    jk_bytes_printf(html, "'");
}

void jk_report_render(jk_bytes *html, const jk_project_summary *summary, const char *folder)
{
    jk_bytes script = {0};
    join_modules(&script);
    const char *style = jk_asset_text("style.css");
    json_t *report = report_json(summary, folder);

    jk_bytes_printf(html, "<!doctype html>\n<!-- " JK_OUTPUT_MARK " report`. -->\n"
                          "<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                          "<meta http-equiv=\"Content-Security-Policy\" "
                          "content=\"default-src 'none'; img-src data:");
    allow_only(html, "style-src", style);
    allow_only(html, "script-src", jk_bytes_text(&script));
    jk_bytes_printf(html,
                    "\">\n<meta name=\"viewport\" content=\"width=device-width\">\n"
                    "<title>janken report</title>\n<style>%s</style>\n"
                    "<main class=\"report\"><noscript>This report draws itself with a script. "
                    "Open it in a browser.</noscript></main>\n"
                    "<script type=\"application/json\" id=\"report\">",
                    style);
    append_escaped_json(html, report);
    jk_bytes_printf(html, "</script>\n<script type=\"module\">%s</script>\n</html>\n",
                    jk_bytes_text(&script));
    json_decref(report);
    jk_bytes_free(&script);
}
