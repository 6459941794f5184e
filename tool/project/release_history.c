#include "project/release_history.h"

#include <stdio.h>
#include <string.h>

#include "base/progress.h"

#define RECORD_LIMIT_BYTES 65536

#define FIRST_VERSION_LIMIT 99999999u /* so that a date, 20270131, can be a version */
#define VERSION_STEP_LIMIT 100000u
#define VERSION_LIMIT 3999999999u

static jk_path record_path(const jk_project *project, const jk_target *target, jk_kind kind,
                           uint32_t version)
{
    jk_short_text name;
    snprintf(name.text, sizeof name.text, JK_RELEASES_FOLDER "/%s-%s-%u.json", target->name,
             jk_kind_name(kind), version);
    return jk_project_path(project, name.text);
}

const char *jk_releases_product(const jk_project *project)
{
    return project ? json_string_value(jk_project_section(project, "product")) : NULL;
}

uint32_t jk_releases_product_id(const jk_project *project)
{
    return jk_product_id(jk_releases_product(project));
}

uint32_t jk_releases_highest(const jk_project *project, const jk_target *target, jk_kind kind)
{
    jk_string_list names = {0};
    jk_error ignored;
    if (!project ||
        !jk_folder_list(&names, jk_project_path(project, JK_RELEASES_FOLDER).text, &ignored)) {
        return 0;
    }
    uint32_t highest = 0;
    for (size_t i = 0; i < names.count; i++) {
        const char *dash = strrchr(names.items[i], '-');
        uint32_t version = dash ? (uint32_t)strtoul(dash + 1, NULL, 10) : 0;
        if (version > highest && jk_path_exists(record_path(project, target, kind, version).text)) {
            highest = version;
        }
    }
    jk_string_list_free(&names);
    return highest;
}

/* NULL if there is none, or it cannot be read. */
static json_t *read_record(const jk_project *project, const jk_target *target, jk_kind kind,
                           uint32_t version)
{
    jk_error ignored;
    return project ? jk_json_read(record_path(project, target, kind, version).text,
                                  RECORD_LIMIT_BYTES, &ignored)
                   : NULL;
}

static json_t *read_latest(const jk_project *project, const jk_target *target, jk_kind kind)
{
    return read_record(project, target, kind, jk_releases_highest(project, target, kind));
}

static uint32_t latest_app_floor(const jk_project *project, const jk_target *target)
{
    json_t *record = read_latest(project, target, JK_KIND_APP);
    uint32_t floor = (uint32_t)jk_json_get_int(record, "model_floor");
    json_decref(record);
    return floor;
}

uint32_t jk_releases_model_floor(const jk_project *project, const jk_target *target,
                                 uint32_t app_version)
{
    uint32_t highest = jk_releases_highest(project, target, JK_KIND_MODEL);
    uint32_t floor = highest == 0 ? app_version : highest + (highest < UINT32_MAX);
    return JK_MAX(floor, latest_app_floor(project, target));
}

bool jk_releases_check_reuse(const jk_project *project, const jk_package *package, jk_error *error)
{
    const jk_manifest *manifest = &package->manifest;
    if (!project) {
        return true;
    }
    jk_path path = record_path(project, package->target, manifest->kind, manifest->version);
    if (!jk_path_exists(path.text)) {
        return true;
    }
    json_t *record = jk_json_read(path.text, RECORD_LIMIT_BYTES, error);
    bool ok =
        record &&
        (jk_json_has_text(record, "sha256", package->image_sha256.hex) ||
         jk_fail(error,
                 "%s: %s version %u was already signed with other contents. Choose a --version "
                 "above %u, or give --any-version if that package never shipped.",
                 path.text, jk_kind_name(manifest->kind), manifest->version,
                 jk_releases_highest(project, package->target, manifest->kind)));
    json_decref(record);
    return ok;
}

bool jk_releases_check_jump(const jk_project *project, const jk_package *package, jk_error *error)
{
    const jk_manifest *manifest = &package->manifest;
    uint64_t highest = jk_releases_highest(project, package->target, manifest->kind);
    uint64_t limit = highest > 0 ? 2 * highest + VERSION_STEP_LIMIT : FIRST_VERSION_LIMIT;
    if (manifest->kind == JK_KIND_MODEL) {
        limit = JK_MAX(limit, (uint64_t)latest_app_floor(project, package->target));
    }
    return manifest->version <= JK_MIN(limit, (uint64_t)VERSION_LIMIT) ||
           jk_fail(error,
                   "--version %u is far above any %s signed here. A board that takes it refuses "
                   "every lower version for good, and versions end at %u. Correct it, or give "
                   "--any-version.",
                   manifest->version, jk_kind_name(manifest->kind), UINT32_MAX);
}

void jk_releases_warn_below_floor(const jk_project *project, const jk_package *package)
{
    uint32_t floor = latest_app_floor(project, package->target);
    if (package->manifest.kind == JK_KIND_MODEL && package->manifest.version < floor) {
        jk_warn("A board that runs the latest app takes no model below version %u.", floor);
    }
}

/* Records from before there were motions list none. */
static bool have_same_names(const json_t *a, const json_t *b)
{
    const json_t *motions_a = json_object_get(a, "motions"),
                 *motions_b = json_object_get(b, "motions");
    return json_equal(json_object_get(a, "classes"), json_object_get(b, "classes")) &&
           (json_array_size(motions_a) + json_array_size(motions_b) == 0 ||
            json_equal(motions_a, motions_b));
}

void jk_releases_warn_of_classes(const jk_project *project, const jk_package *package,
                                 const json_t *facts)
{
    if (package->manifest.kind != JK_KIND_MODEL) {
        return;
    }
    json_t *record = read_latest(project, package->target, JK_KIND_APP);
    if (!json_object_get(record, "classes")) {
        json_decref(record);
        record = read_latest(project, package->target, JK_KIND_MODEL);
    }
    if (json_object_get(record, "classes") && !have_same_names(record, facts)) {
        jk_warn("Its classes, or their order, are not those of %s version %lld. Ship it in an app "
                "that was built for them.",
                jk_json_get_text(record, "type", ""), jk_json_get_int(record, "version"));
    }
    json_decref(record);
}

bool jk_releases_was_judged(const jk_project *project, const jk_package *package)
{
    const jk_manifest *manifest = &package->manifest;
    json_t *record = read_record(project, package->target, manifest->kind, manifest->version);
    bool was_judged = json_is_true(json_object_get(record, "judged")) &&
                      jk_json_has_text(record, "sha256", package->image_sha256.hex);
    json_decref(record);
    return was_judged;
}

/* Two clones may give one number to two packages. */
static bool is_signed_before(const json_t *a, const json_t *b)
{
    const char *key =
        jk_json_get_int(a, "sequence") == jk_json_get_int(b, "sequence") ? "version" : "sequence";
    return jk_json_get_int(a, key) < jk_json_get_int(b, key);
}

json_t *jk_releases_with_models(const jk_project *project)
{
    const jk_path folder = jk_project_path(project, JK_RELEASES_FOLDER);
    json_t *records = json_array();
    jk_string_list names = {0};
    jk_error ignored;
    jk_folder_list(&names, folder.text, &ignored);
    for (size_t i = 0; i < names.count; i++) {
        json_t *record = jk_json_read(jk_path_join(folder.text, names.items[i]).text,
                                      RECORD_LIMIT_BYTES, &ignored);
        size_t place = json_array_size(records);
        while (place > 0 && is_signed_before(record, json_array_get(records, place - 1))) {
            place--;
        }
        if (jk_json_get_text(record, "model_sha256", NULL)) {
            json_array_insert(records, place, record);
        }
        json_decref(record);
    }
    jk_string_list_free(&names);
    return records;
}

const char *jk_releases_last_model(const json_t *records)
{
    const json_t *last = NULL, *record;
    size_t i;
    json_array_foreach (records, i, record) {
        if (json_is_true(json_object_get(record, "judged")) ||
            !json_is_true(json_object_get(last, "judged"))) {
            last = record;
        }
    }
    return jk_json_get_text(last, "model_sha256", NULL);
}

/* Signing the same package again keeps its place, so that its record does not change. */
static json_int_t sequence_for(const jk_project *project, const jk_package *package,
                               const json_t *earlier)
{
    if (jk_json_has_text(earlier, "sha256", package->image_sha256.hex)) {
        return jk_json_get_int(earlier, "sequence");
    }
    json_t *records = jk_releases_with_models(project);
    json_int_t last =
        jk_json_get_int(json_array_get(records, json_array_size(records) - 1), "sequence");
    json_decref(records);
    return last + (last < INT32_MAX);
}

bool jk_releases_add(const jk_project *project, const jk_package *package, bool is_judged,
                     jk_error *error)
{
    if (!project) {
        return true;
    }
    const jk_manifest *manifest = &package->manifest;
    json_t *earlier = read_record(project, package->target, manifest->kind, manifest->version);
    bool keeps_earlier = !is_judged && json_is_true(json_object_get(earlier, "judged"));
    const json_int_t sequence = sequence_for(project, package, earlier);
    json_decref(earlier);
    if (keeps_earlier) {
        return true;
    }
    json_t *record = json_pack("{si}", "format", 1);
    jk_package_describe(record, package);
    jk_json_set_bool(record, "judged", is_judged);
    if (package->model) {
        jk_json_set_int(record, "sequence", sequence);
    }
    bool ok =
        jk_json_write(record_path(project, package->target, manifest->kind, manifest->version).text,
                      record, error);
    json_decref(record);
    return ok;
}
