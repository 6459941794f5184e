#include "project/scoring/frame_index.h"

#include <string.h>

#include "data/split/stored_parts.h"
#include "learn/eval/mislabels.h"
#include "project/frames.h"

static jk_digest basis_of(const jk_project *project, const jk_model_file *model)
{
    jk_bytes text = {0};
    char *settings = jk_json_text(project->settings);
    jk_bytes_printf(&text, "%s %s", settings, model ? model->sha256.hex : "");
    jk_digest basis = jk_sha256(text.data, text.size);
    free(settings);
    jk_bytes_free(&text);
    return basis;
}

/* An edit changes no row and no pixel, so after one, only the edits are read. */
static bool load_frames(jk_frame_index *index, const jk_project *project, jk_frame_index *earlier,
                        jk_error *error)
{
    jk_store store = jk_project_store(project);
    if (!jk_store_rows_fingerprint(&index->rows, store.folder, error)) {
        return false;
    }
    if (!earlier || strcmp(earlier->rows.hex, index->rows.hex) != 0) {
        return jk_store_load(&index->dataset, &store, JK_LOAD_EXCLUDED, error);
    }
    jk_dataset_copy_rows(&index->dataset, &earlier->dataset);
    bool ok = jk_store_apply_edits(&index->dataset, store.folder, error);
    (ok ? earlier : index)->borrows_pixels = true;
    return ok;
}

/* Returns the frames that `earlier` has no prediction for. */
static jk_selection inherit_predictions(jk_frame_index *index, const jk_frame_index *earlier)
{
    json_t *places = json_object();
    for (size_t i = 0; earlier && i < earlier->dataset.count; i++) {
        jk_json_set_int(places, earlier->dataset.samples[i].sha256.hex, (int64_t)i);
    }
    jk_selection unknown = {jk_alloc(index->dataset.count, sizeof(uint32_t)), 0};
    for (uint32_t i = 0; i < index->dataset.count; i++) {
        const jk_sample *sample = &index->dataset.samples[i];
        const json_t *place = json_object_get(places, sample->sha256.hex);
        if (earlier && place) {
            index->evaluation.predictions[i] =
                earlier->evaluation.predictions[json_integer_value(place)];
        } else {
            unknown.items[unknown.count++] = i;
        }
        index->evaluation.predictions[i].sample = sample;
    }
    json_decref(places);
    return unknown;
}

static void score(jk_frame_index *index, const jk_model_file *model, const jk_selection *frames)
{
    jk_evaluation scored = {.dataset = &index->dataset};
    jk_evaluation_score(&scored, model, frames);
    for (size_t i = 0; i < frames->count; i++) {
        index->evaluation.predictions[frames->items[i]] = scored.predictions[i];
    }
    jk_evaluation_free(&scored);
}

static void locate_hands(jk_frame_index *index, const jk_recipe *recipe, const jk_selection *frames)
{
    uint8_t pixels[JK_RECIPE_MAX_PIXELS];
    for (size_t i = 0; i < frames->count; i++) {
        jk_prediction *prediction = &index->evaluation.predictions[frames->items[i]];
        prediction->hand = jk_recipe_image(recipe, prediction->sample->depth_mm, pixels);
        prediction->predicted = JK_NO_CLASS;
    }
}

jk_frame_index *jk_frame_index_make(const jk_project *project, const jk_model_file *model,
                                    jk_frame_index *earlier, jk_error *error)
{
    jk_frame_index *index = jk_alloc(1, sizeof *index);
    index->basis = basis_of(project, model);
    if (earlier && strcmp(earlier->basis.hex, index->basis.hex) != 0) {
        earlier = NULL;
    }
    if (!load_frames(index, project, earlier, error)) {
        jk_frame_index_free(index);
        return NULL;
    }
    size_t count = index->dataset.count;
    index->evaluation = (jk_evaluation){.dataset = &index->dataset,
                                        .predictions = jk_alloc(count, sizeof(jk_prediction)),
                                        .count = count,
                                        .capacity = count,
                                        .none_class = project->recipe.decision.none_class};
    jk_selection unknown = inherit_predictions(index, earlier);
    if (!model) {
        locate_hands(index, &project->recipe, &unknown);
    } else if (unknown.count > 0) {
        score(index, model, &unknown);
    }
    free(unknown.items);
    index->likely_mislabels = jk_mislabels_rank(&index->evaluation);
    index->parts =
        jk_stored_part_names(jk_project_path(project, JK_SPLIT_FILE).text, &index->dataset);
    index->preprocess = model ? model->task.preprocess : project->recipe.preprocess;
    return index;
}

void jk_frame_index_free(jk_frame_index *index)
{
    if (!index) {
        return;
    }
    for (size_t i = 0; index->borrows_pixels && i < index->dataset.count; i++) {
        index->dataset.samples[i].depth_mm = NULL;
    }
    free(index->likely_mislabels);
    free(index->parts);
    jk_evaluation_free(&index->evaluation);
    jk_dataset_free(&index->dataset);
    free(index);
}
