#include "workflow/release/model_packages.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "package/key.h"
#include "project/release_history.h"
#include "workflow/release/nearby_packages.h"

#define FOLDER "packages"
#define PREFIX "model-"

jk_short_text jk_model_package_name(uint32_t version)
{
    jk_short_text name;
    snprintf(name.text, sizeof name.text, FOLDER "/" PREFIX "%" PRIu32 ".n6fw", version);
    return name;
}

bool jk_model_package_read(jk_bytes *contents, const char *project_folder, uint32_t version,
                           jk_error *error)
{
    const jk_path path = jk_path_join(project_folder, jk_model_package_name(version).text);
    jk_package package;
    return jk_package_read(&package, contents, path.text, error);
}

/* NULL unless the file is a model package of the version that its name says. */
static json_t *describe(const jk_project *project, const char *name)
{
    const uint32_t version =
        jk_text_starts(name, PREFIX) ? (uint32_t)strtoul(name + strlen(PREFIX), NULL, 10) : 0;
    const jk_short_text usual = jk_model_package_name(version);
    jk_package package;
    jk_bytes file = {0};
    jk_error ignored;
    json_t *facts = NULL;
    if (strcmp(jk_path_name(usual.text), name) == 0 &&
        jk_package_read(&package, &file, jk_project_path(project, usual.text).text, &ignored) &&
        package.manifest.kind == JK_KIND_MODEL && package.manifest.version == version) {
        facts = json_object();
        jk_package_describe(facts, &package);
    }
    jk_bytes_free(&file);
    return facts;
}

json_t *jk_model_packages_json(const jk_project *project)
{
    jk_string_list names = {0};
    jk_error absent;
    const jk_path folder = jk_project_path(project, FOLDER);
    jk_folder_list(&names, folder.text, &absent);
    json_t *packages = json_array();
    for (size_t i = 0; i < names.count; i++) {
        json_t *facts = describe(project, names.items[i]);
        if (facts) {
            json_array_append_new(packages, facts);
        }
    }
    jk_string_list_free(&names);
    uint32_t next_version = 1;
    json_t *targets = json_array();
    for (const jk_target *const *target = jk_targets; *target; target++) {
        json_array_append_new(targets, json_string((*target)->name));
        const uint32_t recorded = jk_releases_model_floor(project, *target, 1);
        const uint32_t nearby = jk_nearby_model_floor(project, *target, folder.text);
        next_version = JK_MAX(next_version, JK_MAX(recorded, nearby));
    }
    return json_pack("{so so sI sb sb}", "packages", packages, "targets", targets, "next_version",
                     (json_int_t)next_version, "has_private_key",
                     jk_path_exists(jk_project_path(project, JK_PRIVATE_KEY_FILE).text),
                     "has_public_key",
                     jk_path_exists(jk_project_path(project, JK_PUBLIC_KEY_FILE).text));
}
