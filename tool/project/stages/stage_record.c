#include "project/stages/stage_record.h"

#include <stdio.h>
#include <string.h>

#include "base/build_id.h"

enum {
    RECORD_FORMAT = 1
};

#define RECORD_LIMIT_BYTES (64 * JK_MIB)
#define FILE_LIMIT_BYTES (512 * JK_MIB)

jk_stage jk_stage_begin(const jk_project *project, const char *name)
{
    jk_stage stage = {.project = project, .name = name, .inputs = json_object()};
    jk_stage_input_text(&stage, "janken itself", jk_build_id);
    return stage;
}

void jk_stage_end(jk_stage *stage)
{
    json_decref(stage->inputs);
    stage->inputs = NULL;
}

static jk_digest digest_json(const json_t *value)
{
    char *text = value ? json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_SORT_KEYS) : NULL;
    jk_digest digest = jk_sha256(text ? text : "", text ? strlen(text) : 0);
    free(text);
    return digest;
}

/* A file that cannot be read has an empty digest; the work that needs it reports why. */
static jk_digest digest_file(const jk_project *project, const char *name)
{
    return jk_sha256_of_file(jk_project_path(project, name).text, FILE_LIMIT_BYTES);
}

void jk_stage_input_text(jk_stage *stage, const char *what, const char *text)
{
    jk_json_set_text(stage->inputs, what, jk_sha256(text, strlen(text)).hex);
}

void jk_stage_input_json(jk_stage *stage, const char *what, const json_t *value)
{
    jk_json_set_text(stage->inputs, what, digest_json(value).hex);
}

void jk_stage_input_file(jk_stage *stage, const char *name)
{
    jk_json_set_text(stage->inputs, name, digest_file(stage->project, name).hex);
}

jk_digest jk_stage_fingerprint(const jk_stage *stage)
{
    return digest_json(stage->inputs);
}

static jk_path record_path(const jk_project *project, const char *name)
{
    char *relative = jk_text_format("build/stages/%s.json", name);
    jk_path path = jk_project_path(project, relative);
    free(relative);
    return path;
}

/* A record is only a cache, so one that is damaged or of another format counts as none. */
static json_t *read_record(const jk_project *project, const char *name)
{
    jk_error ignored;
    json_t *record = jk_json_read(record_path(project, name).text, RECORD_LIMIT_BYTES, &ignored);
    if (jk_json_get_int(record, "format") != RECORD_FORMAT) {
        json_decref(record);
        return NULL;
    }
    return record;
}

/* The first key of `a` that `b` lacks or holds another value for. */
static const char *first_difference(json_t *a, const json_t *b)
{
    const char *key;
    json_t *value;
    json_object_foreach (a, key, value) {
        if (!json_equal(value, json_object_get(b, key))) {
            return key;
        }
    }
    return NULL;
}

static jk_short_text why_stale(const jk_stage *stage, const json_t *record)
{
    jk_short_text reason = {{0}};
    json_t *inputs = json_object_get(record, "inputs");
    const char *changed = first_difference(stage->inputs, inputs);
    changed = changed ? changed : first_difference(inputs, stage->inputs);
    if (changed) {
        snprintf(reason.text, sizeof reason.text, "%s changed", changed);
        return reason;
    }
    const char *name;
    json_t *recorded;
    json_object_foreach (json_object_get(record, "outputs"), name, recorded) {
        jk_digest now = digest_file(stage->project, name);
        if (!json_is_string(recorded) || strcmp(now.hex, json_string_value(recorded)) != 0) {
            snprintf(reason.text, sizeof reason.text, "%s %s", name,
                     now.hex[0] ? "was altered" : "is missing");
            break;
        }
    }
    return reason;
}

bool jk_stage_is_fresh(const jk_stage *stage, jk_short_text *reason)
{
    json_t *record = read_record(stage->project, stage->name);
    jk_short_text why = record ? why_stale(stage, record) : (jk_short_text){"it has not run"};
    json_decref(record);
    if (reason) {
        *reason = why;
    }
    return why.text[0] == '\0';
}

bool jk_stage_output_was_altered(const jk_project *project, const char *name, const char *output)
{
    json_t *record = read_record(project, name);
    const char *recorded = jk_json_get_text(json_object_get(record, "outputs"), output, NULL);
    const bool was_altered = recorded && strcmp(recorded, digest_file(project, output).hex) != 0;
    json_decref(record);
    return was_altered;
}

bool jk_stage_record(const jk_stage *stage, const char *const *outputs, json_t *findings,
                     jk_error *error)
{
    json_t *digests = json_object();
    for (; *outputs; outputs++) {
        jk_json_set_text(digests, *outputs, digest_file(stage->project, *outputs).hex);
    }
    json_t *record = json_pack("{si sO so sO?}", "format", RECORD_FORMAT, "inputs", stage->inputs,
                               "outputs", digests, "findings", findings);
    bool ok = jk_json_write(record_path(stage->project, stage->name).text, record, error);
    json_decref(record);
    return ok;
}

json_t *jk_stage_recall(const jk_project *project, const char *name)
{
    json_t *record = read_record(project, name);
    json_t *findings = json_object_get(record, "findings");
    findings = json_is_null(findings) ? NULL : json_incref(findings);
    json_decref(record);
    return findings;
}
