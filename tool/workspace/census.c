#include "workspace/census.h"

#include <string.h>

#include "eval/suspects.h"
#include "workspace/frames.h"

static jk_digest basis_of(const jk_project *project, const jk_model *model)
{
    jk_bytes text = {0};
    char *settings = jk_json_text(project->settings);
    jk_bytes_printf(&text, "%s %08x", settings, model ? model->crc32 : 0);
    jk_digest basis = jk_sha256(text.data, text.size);
    free(settings);
    jk_bytes_free(&text);
    return basis;
}

static bool has_same_frames(const jk_dataset *a, const jk_dataset *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++) {
        same = strcmp(a->samples[i].sha256.hex, b->samples[i].sha256.hex) == 0;
    }
    return same;
}

/* An edit changes labels and no pixels, and rows are much quicker to read than frames. */
static bool inherit_frames(jk_dataset *dataset, const jk_store *store, jk_census *earlier)
{
    jk_error ignored;
    if (!jk_store_load(dataset, store, JK_LOAD_EXCLUDED | JK_LOAD_ROWS_ONLY, &ignored)) {
        return false;
    }
    if (!has_same_frames(dataset, &earlier->dataset)) {
        jk_dataset_free(dataset);
        return false;
    }
    for (size_t i = 0; i < dataset->count; i++) {
        dataset->samples[i].depth_mm = earlier->dataset.samples[i].depth_mm;
    }
    earlier->has_heir = true;
    return true;
}

/* Returns the frames that `earlier` has no verdict on. */
static jk_selection inherit_verdicts(jk_census *census, const jk_census *earlier)
{
    json_t *places = json_object();
    for (size_t i = 0; earlier && i < earlier->dataset.count; i++) {
        jk_json_set_int(places, earlier->dataset.samples[i].sha256.hex, (int64_t)i);
    }
    jk_selection unknown = {jk_alloc(census->dataset.count, sizeof(uint32_t)), 0};
    for (uint32_t i = 0; i < census->dataset.count; i++) {
        const jk_sample *sample = &census->dataset.samples[i];
        const json_t *place = json_object_get(places, sample->sha256.hex);
        if (earlier && place) {
            census->evaluation.verdicts[i] =
                earlier->evaluation.verdicts[json_integer_value(place)];
        } else {
            unknown.items[unknown.count++] = i;
        }
        census->evaluation.verdicts[i].sample = sample;
    }
    json_decref(places);
    return unknown;
}

static void score(jk_census *census, const jk_model *model, const jk_selection *frames)
{
    jk_evaluation scored = {.dataset = &census->dataset};
    jk_evaluation_score(&scored, model, frames);
    for (size_t i = 0; i < frames->count; i++) {
        census->evaluation.verdicts[frames->items[i]] = scored.verdicts[i];
    }
    jk_evaluation_free(&scored);
}

static void sight(jk_census *census, const jk_recipe *recipe, const jk_selection *frames)
{
    float *input = jk_alloc(recipe->preprocess.width * recipe->preprocess.height, sizeof *input);
    for (size_t i = 0; i < frames->count; i++) {
        jk_verdict *verdict = &census->evaluation.verdicts[frames->items[i]];
        verdict->hand = jk_recipe_input(recipe, verdict->sample->depth_mm, input);
        verdict->predicted = JK_NO_CLASS;
    }
    free(input);
}

jk_census *jk_census_take(const jk_project *project, const jk_model *model, jk_census *earlier,
                          jk_error *error)
{
    jk_census *census = jk_alloc(1, sizeof *census);
    census->basis = basis_of(project, model);
    census->none_class = (int)project->recipe.decision.none_class;
    if (earlier && strcmp(earlier->basis.hex, census->basis.hex) != 0) {
        earlier = NULL;
    }
    jk_store store = jk_project_store(project);
    if (!(earlier && inherit_frames(&census->dataset, &store, earlier)) &&
        !jk_store_load(&census->dataset, &store, JK_LOAD_EXCLUDED, error)) {
        free(census);
        return NULL;
    }
    size_t count = census->dataset.count;
    census->evaluation =
        (jk_evaluation){&census->dataset, jk_alloc(count, sizeof(jk_verdict)), count, count};
    jk_selection unknown = inherit_verdicts(census, earlier);
    if (!model) {
        sight(census, &project->recipe, &unknown);
    } else if (unknown.count > 0) {
        score(census, model, &unknown);
    }
    free(unknown.items);
    census->suspects_first = jk_suspects_first(&census->evaluation, census->none_class);
    return census;
}

void jk_census_free(jk_census *census)
{
    if (!census) {
        return;
    }
    for (size_t i = 0; census->has_heir && i < census->dataset.count; i++) {
        census->dataset.samples[i].depth_mm = NULL;
    }
    free(census->suspects_first);
    jk_evaluation_free(&census->evaluation);
    jk_dataset_free(&census->dataset);
    free(census);
}
