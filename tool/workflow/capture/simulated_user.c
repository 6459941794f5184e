#include "workflow/capture/simulated_user.h"

#include "data/synth/motion_acts.h"

#define OTHER_WAYS "use a real board, or show this one a recording with --play PATH."

bool jk_simulated_user_check(const jk_project *project, size_t label, jk_error *error)
{
    if (label >= project->classes.count) {
        size_t motion = label - project->classes.count;
        return (motion < project->motions.count &&
                jk_motion_kind_named(project->motions.items[motion]) != JK_MOTION_OTHER) ||
               jk_fail(error, "The simulated hand performs only the built-in motions. For other "
                              "clips, " OTHER_WAYS);
    }
    return jk_synth_covers(&project->recipe.synth, label) ||
           jk_fail(error,
                   "\"%s\" has no posture, so the simulated hand cannot show it. Describe it under "
                   "\"postures\" in %s. Otherwise " OTHER_WAYS,
                   project->classes.items[label], JK_SETTINGS_FILE);
}

jk_pose jk_simulated_user_rest_pose(const jk_project *project)
{
    const jk_range distance_mm = project->recipe.synth.distance_mm;
    return (jk_pose){.spread = 0.4f,
                     .size = 1,
                     .distance_mm = jk_mix(distance_mm.low, distance_mm.high, 0.5f),
                     .arm_pitch_deg = 35};
}

void jk_simulated_user_render_from(jk_simulated_user *user, const jk_pose *rest, uint64_t index,
                                   uint16_t *depth_mm)
{
    const jk_sensor *sensor = &user->project->sensor;
    const jk_motion_kind cue = atomic_exchange(&user->cue, JK_MOTION_OTHER);
    if (cue != JK_MOTION_OTHER) {
        user->motion = cue;
        user->motion_start = index;
    }
    jk_pose pose = *rest;
    if (user->motion != JK_MOTION_OTHER) {
        const jk_sensor upright = jk_sensor_upright(sensor);
        const uint64_t time_ms = (index - user->motion_start) * 1000 / user->rate_hz;
        jk_script script;
        jk_script_example(&script, &upright, rest, user->motion);
        if (time_ms < script.duration_ms) {
            pose = jk_script_pose_at(&script, (float)time_ms);
        } else {
            user->motion = JK_MOTION_OTHER;
        }
    }
    jk_random noise = jk_random_keyed(user->project->seed, "posed hand", user->take, index);
    jk_synth_pose_frame(sensor, &pose, &noise, depth_mm);
}

/* Each clip starts from a slightly different place. */
static void render_motion(jk_simulated_user *user, uint64_t index, uint16_t *depth_mm)
{
    jk_random random =
        jk_random_keyed(user->project->seed, "clip", user->take, user->finished_clips);
    jk_pose rest = jk_simulated_user_rest_pose(user->project);
    rest.x_mm = jk_random_within(&random, 0.08f * rest.distance_mm);
    rest.y_mm = jk_random_within(&random, 0.08f * rest.distance_mm);
    rest.roll_deg = jk_random_within(&random, 15);
    rest.distance_mm *= jk_random_uniform(&random, 0.9f, 1.2f);
    jk_simulated_user_render_from(user, &rest, index, depth_mm);
}

static void render_posture(const jk_simulated_user *user, size_t label, uint64_t index,
                           uint16_t *depth_mm)
{
    const jk_synth *synth = &user->project->recipe.synth;
    uint64_t pose_number = index * JK_SAMPLES_PER_SECOND / user->rate_hz;
    jk_random random = jk_random_keyed(user->project->seed, "actor", user->take,
                                       pose_number * JK_MAX_CLASSES + label);
    if (jk_synth_covers(synth, label)) {
        jk_synth_frame(synth, label, JK_VIEW_FRONTAL, &random, depth_mm);
    } else {
        jk_pose pose = jk_synth_typical_pose(synth, label);
        jk_synth_pose_frame(&synth->sensor, &pose, &random, depth_mm);
    }
}

static bool render(void *context, uint16_t *depth_mm, uint64_t index)
{
    jk_simulated_user *user = context;
    const size_t label = user->label;
    if (label < user->project->classes.count) {
        render_posture(user, label, index, depth_mm);
    } else {
        render_motion(user, index, depth_mm);
    }
    return true;
}

jk_frame_source jk_simulated_user_scene(jk_simulated_user *user, const jk_recorder *recorder,
                                        uint32_t rate_hz)
{
    *user = (jk_simulated_user){.project = recorder->project,
                                .rate_hz = rate_hz,
                                .label = recorder->label,
                                .cue = JK_MOTION_OTHER,
                                .motion = JK_MOTION_OTHER};
    /* A later capture must not repeat this one's frames. */
    for (size_t label = 0; label < recorder->labels.count; label++) {
        user->take += recorder->totals[label];
    }
    return (jk_frame_source){user, render};
}

void jk_simulated_user_follow(jk_simulated_user *user, const jk_recorder *recorder)
{
    const bool is_in_clip = recorder->phase == JK_RECORDER_RECORDING &&
                            jk_recorder_kind(recorder, recorder->label) == JK_SAMPLE_CLIP;
    user->label = recorder->label;
    if (is_in_clip && !user->is_in_clip) {
        user->cue = jk_motion_kind_named(recorder->labels.items[recorder->label]);
    }
    user->finished_clips += user->is_in_clip && !is_in_clip;
    user->is_in_clip = is_in_clip;
}
