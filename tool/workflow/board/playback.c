#include "workflow/board/playback.h"

#include "data/import/sequence.h"
#include "data/synth/play.h"
#include "janken/vl53l9.h"
#include "workflow/board/connect.h"

/* In a project with both, postures and motions take turns of about this length. */
#define TURN_MS 10000
#define MOST_DRAWS 300

struct jk_playback {
    jk_emulated_sensor *emulated_sensor;
    jk_timed_frames recording;

    /* Simulated play. */
    uint32_t rate_hz;
    jk_play *postures; /* NULL if there are only motions */
    jk_visit *visit;   /* NULL if there are no motions that the simulator can perform */
    jk_motion_scenario scenario;
    int due_kind; /* the visits begin with each of the project's motions in turn */
    jk_random random;
    bool is_visiting;
    uint64_t turn_began_ms, turn_ends_ms;
};

static const jk_sensor usual_sensor = {
    .width = JK_VL53L9_WIDTH,
    .height = JK_VL53L9_HEIGHT,
    .fov_x_cdeg = 5500,
    .fov_y_cdeg = 4200,
    .no_return_mm = JK_NO_RETURN,
};

bool jk_playback_simulator(jk_synth *synth, const jk_project *project, jk_error *error)
{
    if (project) {
        return jk_synth_read(synth, &project->sensor, &project->classes,
                             jk_project_section(project, "synth"),
                             jk_project_section(project, "postures"), error) ||
               jk_project_blame_settings(project, error);
    }
    static const char *const names[] = {"none", "rock", "paper", "scissors"};
    jk_string_list classes = {0};
    for (size_t i = 0; i < JK_COUNT(names); i++) {
        jk_string_list_add(&classes, names[i]);
    }
    bool ok = jk_synth_read(synth, &usual_sensor, &classes, NULL, NULL, error);
    jk_string_list_free(&classes);
    return ok;
}

/* Someone who watches should not wait long for one of the project's motions. */
static bool starts_as_wanted(const jk_playback *playback)
{
    const jk_script *script = &playback->visit->script;
    return script->act_count > 0 && (int)script->acts->kind == playback->due_kind &&
           script->acts->end_ms < TURN_MS / 2;
}

static void begin_turn(jk_playback *playback, uint64_t time_ms)
{
    playback->is_visiting = playback->visit && !(playback->is_visiting && playback->postures);
    playback->turn_began_ms = time_ms;
    playback->turn_ends_ms = time_ms + TURN_MS;
    if (playback->is_visiting) {
        for (int i = 0; i < JK_MOTION_KINDS; i++) {
            playback->due_kind = (playback->due_kind + 1) % JK_MOTION_KINDS;
            if (playback->scenario.wanted[playback->due_kind]) {
                break;
            }
        }
        uint32_t visit_ms = playback->postures ? TURN_MS : TURN_MS / 4;
        for (int tries = 0; tries == 0 || (tries < MOST_DRAWS && !starts_as_wanted(playback));
             tries++) {
            jk_visit_draw(playback->visit, &playback->scenario, visit_ms, &playback->random);
        }
        playback->turn_ends_ms = time_ms + playback->visit->script.duration_ms;
    }
}

static bool render_play(void *context, uint16_t *depth_mm, uint64_t index)
{
    jk_playback *playback = context;
    uint64_t time_ms = index * 1000 / playback->rate_hz;
    if (time_ms >= playback->turn_ends_ms) {
        begin_turn(playback, time_ms);
    }
    if (playback->is_visiting) {
        jk_visit_render(playback->visit, (uint32_t)(time_ms - playback->turn_began_ms),
                        &playback->random, depth_mm);
    } else {
        jk_play_next(playback->postures, depth_mm);
    }
    return true;
}

static void prepare_motions(jk_playback *playback, const jk_project *project)
{
    playback->scenario =
        jk_motion_scenario_for(&project->motion, &project->sensor, &project->motions);
    playback->random = jk_random_keyed(project->seed, "playback", 0, 0);
    for (int kind = 0; kind < JK_MOTION_KINDS && !playback->visit; kind++) {
        if (playback->scenario.wanted[kind] || !jk_project_has_postures(project)) {
            playback->visit = jk_alloc(1, sizeof *playback->visit);
        }
    }
}

static bool play_simulated(jk_playback *playback, const jk_project *project, uint32_t rate_hz,
                           jk_error *error)
{
    playback->rate_hz = rate_hz ? rate_hz : jk_board_usual_rate_hz(project);
    if (project) {
        prepare_motions(playback, project);
    }
    if (!project || jk_project_has_postures(project)) {
        jk_synth synth;
        if (!jk_playback_simulator(&synth, project, error)) {
            return false;
        }
        playback->postures = jk_play_start(&synth, JK_PLAY_ORDINARY, project ? project->seed : 0,
                                           1000 / playback->rate_hz);
    }
    return jk_emulated_sensor_play(playback->emulated_sensor,
                                   (jk_frame_source){playback, render_play}, playback->rate_hz,
                                   error);
}

/* Each time round, the first frame follows the last as the second follows the first. */
static bool play_recording(jk_playback *playback, const jk_sensor *sensor,
                           const jk_project *project, jk_playback_choice choice, jk_error *error)
{
    uint32_t period_ms = 1000 / (choice.rate_hz ? choice.rate_hz : jk_board_usual_rate_hz(project));
    const jk_source_options options = {.unchecked =
                                           true}; /* a faulty sensor's frames may be played too */
    jk_sequence sequence = {0};
    bool ok = jk_sequence_read(&sequence, choice.path, sensor, project ? &project->classes : NULL,
                               &options, choice.rate_hz, period_ms, error);
    playback->recording.zones = jk_sensor_zones(sensor);
    for (size_t i = 0; ok && i < sequence.count; i++) {
        size_t later = JK_MAX(i, (size_t)1);
        uint64_t interval_ms = later < sequence.count
                                   ? sequence.time_ms[later] - sequence.time_ms[later - 1]
                                   : period_ms;
        jk_timed_frames_add(&playback->recording, sequence.samples[i].depth_mm,
                            (uint32_t)JK_MIN(interval_ms, (uint64_t)JK_GESTURE_MAX_GAP_MS + 1));
    }
    jk_sequence_free(&sequence);
    return ok &&
           jk_emulated_sensor_play_timed(playback->emulated_sensor, &playback->recording, error);
}

static bool play(jk_playback *playback, const jk_shared_memory *shared, const jk_project *project,
                 jk_playback_choice choice, jk_error *error)
{
    const jk_sensor *sensor = project ? &project->sensor : &usual_sensor;
    if (sensor->width != shared->sensor_width || sensor->height != shared->sensor_height) {
        return jk_fail(error,
                       "The emulated sensor is %ux%u, but the project's is now %ux%u. Start "
                       "`janken emu` again.",
                       shared->sensor_width, shared->sensor_height, sensor->width, sensor->height);
    }
    return choice.path ? play_recording(playback, sensor, project, choice, error)
                       : play_simulated(playback, project, choice.rate_hz, error);
}

static jk_playback *start(jk_emulated_sensor *emulated_sensor, const jk_emulator *emulator,
                          const jk_project *project, jk_playback_choice choice, jk_error *error)
{
    if (!emulated_sensor) {
        return NULL;
    }
    jk_playback *playback = jk_alloc(1, sizeof *playback);
    playback->emulated_sensor = emulated_sensor;
    if (!play(playback, jk_emulator_memory(emulator), project, choice, error)) {
        jk_playback_stop(playback);
        return NULL;
    }
    return playback;
}

jk_playback *jk_playback_start(jk_link *link, const jk_project *project, jk_playback_choice choice,
                               jk_error *error)
{
    if (!jk_link_board(link)->started_here && !choice.path && choice.rate_hz == 0) {
        return jk_alloc(1, sizeof(jk_playback));
    }
    return start(jk_emulated_sensor_open(link, error), jk_link_emulator(link), project, choice,
                 error);
}

jk_playback *jk_playback_start_standby(jk_emulator *emulator, const jk_project *project,
                                       jk_playback_choice choice, jk_error *error)
{
    return start(jk_emulated_sensor_open_standby(emulator, error), emulator, project, choice,
                 error);
}

void jk_playback_stop(jk_playback *playback)
{
    if (!playback) {
        return;
    }
    jk_emulated_sensor_close(playback->emulated_sensor);
    if (playback->postures) {
        jk_play_free(playback->postures);
    }
    free(playback->visit);
    jk_timed_frames_free(&playback->recording);
    free(playback);
}
