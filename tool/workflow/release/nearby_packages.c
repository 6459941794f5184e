#include "workflow/release/nearby_packages.h"

#include <sys/stat.h>

#include "package/key.h"
#include "project/release_history.h"

static bool read_manifest(jk_manifest *manifest, const char *path)
{
    struct stat status;
    jk_bytes file = {0};
    jk_error ignored;
    bool ok = jk_text_ends(path, ".n6fw") && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
              jk_file_read(&file, path, JK_IMAGE_MAX_BYTES, &ignored) &&
              file.size >= JK_MANIFEST_BYTES && jk_manifest_decode(manifest, file.data) == JK_OK;
    jk_bytes_free(&file);
    return ok;
}

static uint32_t highest_model_in(const jk_project *project, const jk_target *target,
                                 const char *folder)
{
    uint8_t key[JK_PUBLIC_KEY_BYTES];
    jk_string_list names = {0};
    jk_error ignored;
    if (!jk_key_read_public(key, jk_project_path(project, JK_PUBLIC_KEY_FILE).text, &ignored) ||
        !jk_folder_list(&names, folder, &ignored)) {
        return 0;
    }
    const uint32_t product_id = jk_releases_product_id(project);
    uint32_t highest = 0;
    for (size_t i = 0; i < names.count; i++) {
        jk_manifest found;
        if (read_manifest(&found, jk_path_join(folder, names.items[i]).text) &&
            found.kind == JK_KIND_MODEL && found.target_id == target->id &&
            (!found.product_id || found.product_id == product_id) && found.version > highest &&
            jk_key_signed(key, &found)) {
            highest = found.version;
        }
    }
    jk_string_list_free(&names);
    return highest;
}

uint32_t jk_nearby_model_floor(const jk_project *project, const jk_target *target,
                               const char *output_folder)
{
    const uint32_t at_top = highest_model_in(project, target, project->folder.text);
    const uint32_t beside = highest_model_in(project, target, output_folder);
    const uint32_t highest = JK_MAX(at_top, beside);
    return highest + (highest < UINT32_MAX);
}
