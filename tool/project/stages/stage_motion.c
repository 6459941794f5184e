/* The motion stage trains the motion network, from the simulator and the project's clips. It
 * reads no frames of postures, so neither kind of recording makes the other's network stale. */
#include "project/stages/stages.h"
#include "project/trained_clips.h"

static void report(jk_build_state *build, const jk_clips *clips, const jk_bytes *tflite)
{
    const jk_project *project = build->project;
    jk_json_set_int(build->findings, "clips", (int64_t)clips->count);
    jk_json_set_int(build->findings, "simulated_minutes", project->motion.minutes);
    jk_json_set_int(build->findings, "epochs", project->motion.epochs);
    jk_json_set_int(build->findings, "tflite_bytes", (int64_t)tflite->size);
    jk_bytes_printf(&build->text, "%s, trained on %s and %s of simulated play for %s.\n",
                    jk_counted(project->motions.count, "motion").text,
                    jk_counted(clips->count, "clip").text,
                    jk_counted((size_t)project->motion.minutes, "minute").text,
                    jk_counted((size_t)project->motion.epochs, "epoch").text);
}

static bool learn(jk_bytes *tflite, const jk_project *project, const jk_clips *clips,
                  jk_error *error)
{
    const jk_motion_job job = {
        .settings = project->motion,
        .seed = (int)project->seed,
        .sensor = project->sensor,
        .preprocess = project->recipe.preprocess,
        .motions = &project->motions,
        .clips = clips->items,
        .clip_count = clips->count,
    };
    return jk_motion_learn(tflite, &job, error);
}

/* No epoch is chosen by the validation clips, so they are learnt too, unless they must stand in for
 * an empty test part. */
static bool load_clips(jk_clips *clips, const jk_project *project, jk_error *error)
{
    if (!jk_project_load_clips(clips, project, JK_PARTS(JK_PART_TEST), error)) {
        return false;
    }
    unsigned parts =
        JK_PARTS(JK_PART_TRAIN) | (clips->count > 0 ? JK_PARTS(JK_PART_VALIDATION) : 0);
    jk_clips_free(clips);
    return jk_project_load_clips(clips, project, parts, error);
}

static bool run(jk_build_state *build, jk_error *error)
{
    const jk_project *project = build->project;
    jk_clips clips;
    jk_bytes tflite = {0};
    bool ok = load_clips(&clips, project, error) && learn(&tflite, project, &clips, error) &&
              jk_file_replace(jk_project_path(project, JK_TRAINED_MOTION_FILE).text, tflite.data,
                              tflite.size, error) &&
              jk_trained_clips_save(&clips, project, error);
    if (ok) {
        report(build, &clips, &tflite);
    }
    jk_bytes_free(&tflite);
    jk_clips_free(&clips);
    return ok;
}

const jk_stage_kind jk_stage_motion = {
    .name = "motion",
    .applies = jk_project_has_motions,
    .inputs = {JK_CLIP_LIST_FILE, JK_CLIP_SPLIT_FILE},
    .outputs = {JK_TRAINED_MOTION_FILE, JK_TRAINED_CLIPS_FILE},
    .run = run,
};
