#include "workflow/release/downloads.h"

#include <string.h>

#include "compiler/library/library.h"
#include "formats/zip_archive.h"
#include "project/stages/pipeline.h"

#define LIBRARY_NAME "gestures"

static bool open_finished_model(jk_built_model *built, const jk_project *project, jk_error *error)
{
    jk_build_status status;
    return jk_pipeline_status(&status, project, error) &&
           (!status.missed_gate || jk_fail(error, "%s", status.why_missed.message)) &&
           (status.first_stale == JK_STAGE_COUNT ||
            jk_fail(error, "The model is not up to date (%s: %s). Build it first.",
                    jk_stage_name(status.first_stale), status.reasons[status.first_stale].text)) &&
           jk_pipeline_open_model(built, project, JK_DEMAND_PASSED, error);
}

static bool zip_library(jk_bytes *contents, const jk_model_file *model, jk_library_layout layout,
                        jk_error *error)
{
    jk_path scratch;
    if (!jk_folder_make_temporary(&scratch, error)) {
        return false;
    }
    const jk_path folder = jk_path_join(scratch.text, LIBRARY_NAME);
    jk_library library = {0};
    const bool ok = jk_library_write(&library, model, layout, folder.text, error) &&
                    jk_zip_folder(contents, folder.text, error);
    jk_library_free(&library);
    jk_error ignored;
    jk_path_remove(scratch.text, &ignored);
    return ok;
}

static bool append_kind(jk_bytes *contents, const jk_built_model *built, const char *kind,
                        jk_error *error)
{
    for (jk_library_layout layout = 0; layout < JK_LIBRARY_LAYOUTS; layout++) {
        if (strcmp(kind, jk_library_layout_names[layout]) == 0) {
            return zip_library(contents, &built->file, layout, error);
        }
    }
    const jk_bytes *tflite = strcmp(kind, "tflite") == 0          ? &built->tflite
                             : strcmp(kind, "motion_tflite") == 0 ? &built->motion_tflite
                                                                  : NULL;
    if (!tflite || tflite->size == 0) {
        return jk_fail_usage(error, "This model has no such download.");
    }
    jk_bytes_append(contents, tflite->data, tflite->size);
    return true;
}

bool jk_download_model(jk_bytes *contents, const jk_project *project, const char *kind,
                       jk_error *error)
{
    jk_built_model built = {0};
    const bool ok =
        open_finished_model(&built, project, error) && append_kind(contents, &built, kind, error);
    jk_built_model_close(&built);
    return ok;
}
