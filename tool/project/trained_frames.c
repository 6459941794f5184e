#include "project/trained_frames.h"

#include "data/dataset/near_duplicates.h"
#include "formats/lines.h"

typedef struct {
    json_t *hashes;       /* the keys are the frames' hashes */
    jk_frame_list frames; /* those that are still among the recordings */
    bool *knows_person;   /* for each person of the scored dataset */
    bool has_real_hands;  /* it holds, or may hold, frames that are not simulated */
    bool names_everyone;
} training_set;

bool jk_trained_frames_read(json_t *hashes, const jk_project *project)
{
    const size_t digits = sizeof((jk_digest){0}.hex) - 1;
    jk_bytes list;
    jk_error missing;
    bool ok = jk_file_read(&list, jk_project_model_path(project, JK_TRAINED_FILE).text,
                           JK_DATASET_MAX_FRAMES * (digits + 2), &missing);
    for (jk_lines lines = jk_lines_open(jk_bytes_text(&list), list.size); jk_lines_next(&lines);) {
        if ((size_t)(lines.end - lines.start) == digits) {
            json_object_setn_new(hashes, lines.start, digits, json_true());
        }
    }
    jk_bytes_free(&list);
    return ok;
}

static training_set load_training_set(const jk_project *project, const jk_dataset *recorded,
                                      const jk_dataset *scored)
{
    training_set set = {.hashes = json_object(),
                        .frames = {jk_alloc(recorded->count, sizeof(uint16_t *)), 0},
                        .knows_person = jk_alloc(scored->people.count, sizeof(bool)),
                        .names_everyone = true};
    bool is_listed = jk_trained_frames_read(set.hashes, project);
    for (size_t i = 0; i < recorded->count; i++) {
        const jk_sample *sample = &recorded->samples[i];
        if (!json_object_get(set.hashes, sample->sha256.hex)) {
            continue;
        }
        set.frames.frames[set.frames.count++] = sample->depth_mm;
        if (!sample->simulated) {
            int person = jk_dataset_find_person(scored, recorded->people.items[sample->person]);
            if (person >= 0) {
                set.knows_person[person] = true;
            }
            set.has_real_hands = true;
            set.names_everyone &= jk_sample_person(recorded, sample) != NULL;
        }
    }
    /* Frames that were deleted after training could be anyone's. */
    if (!is_listed || set.frames.count < json_object_size(set.hashes)) {
        set.has_real_hands = true;
        set.names_everyone = false;
    }
    return set;
}

/* A frame that was converted, or recorded a moment later, has another hash. So near-duplicates are
 * removed too. */
static void remove_trained(jk_selection *frames, const jk_dataset *scored, training_set *set,
                           double near_duplicate_mm, int none_class)
{
    jk_frame_list queries = {jk_alloc(frames->count, sizeof(uint16_t *)), frames->count};
    for (size_t i = 0; i < queries.count; i++) {
        queries.frames[i] = scored->samples[frames->items[i]].depth_mm;
    }
    uint32_t *matches = jk_alloc(queries.count, sizeof *matches);
    jk_near_duplicates_find(matches, queries, set->frames, jk_sensor_zones(&scored->sensor),
                            near_duplicate_mm);
    frames->count = 0;
    for (size_t i = 0; i < queries.count; i++) {
        const jk_sample *sample = &scored->samples[frames->items[i]];
        if (matches[i] == JK_NO_NEAR_DUPLICATE &&
            !json_object_get(set->hashes, sample->sha256.hex)) {
            frames->items[frames->count++] = frames->items[i];
        } else if (sample->label != none_class) { /* an empty scene looks the same for anyone */
            set->knows_person[sample->person] = true;
        }
    }
    free(matches);
    free(queries.frames);
}

static jk_independence independence_of(const jk_selection *frames, const jk_dataset *scored,
                                       const training_set *set)
{
    bool names_everyone = set->names_everyone;
    for (size_t i = 0; i < frames->count; i++) {
        const jk_sample *sample = &scored->samples[frames->items[i]];
        if (sample->simulated) {
            return JK_INDEPENDENCE_SIMULATED;
        }
        if (set->knows_person[sample->person]) {
            return JK_INDEPENDENCE_KNOWN_PEOPLE;
        }
        names_everyone &= jk_sample_person(scored, sample) != NULL;
    }
    return names_everyone || !set->has_real_hands ? JK_INDEPENDENCE_NEW_PEOPLE
                                                  : JK_INDEPENDENCE_UNNAMED_PEOPLE;
}

bool jk_trained_frames_leave_out(jk_evaluation *evaluation, jk_selection *frames, const char *name,
                                 const jk_project *project, const jk_dataset *recorded,
                                 jk_error *error)
{
    size_t given = frames->count;
    training_set set = load_training_set(project, recorded, evaluation->dataset);
    remove_trained(frames, evaluation->dataset, &set, project->split.near_duplicate_mm,
                   jk_string_list_find(&evaluation->dataset->classes, "none"));
    evaluation->trained_on = given - frames->count;
    evaluation->independence = independence_of(frames, evaluation->dataset, &set);
    if (project->own_model) {
        jk_evaluation_mark_foreign(evaluation);
    }
    json_decref(set.hashes);
    free(set.frames.frames);
    free(set.knows_person);
    return frames->count > 0 ||
           jk_fail(error,
                   "%s: the model was trained on all %s, or on near-duplicates, so nothing is left "
                   "to score. %s",
                   name, jk_counted(given, "frame").text,
                   project->run.text[0]
                       ? "Score it on other recordings, with `janken eval PATH --run RUN`."
                       : "Score other recordings, or run `janken build` and then `janken eval`.");
}
