#include "workflow/board/hil.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/progress.h"
#include "janken/flash.h"
#include "project/runs.h"
#include "workflow/board/connect.h"
#include "workflow/board/playback.h"
#include "workflow/board/speed.h"
#include "workflow/board/test_scenes.h"

#define RECORD_FORMAT "janken-hil"
#define RECORD_VERSION 1
#define RECORD_LIMIT_BYTES JK_MIB

static const char *const mode_names[] = {
    [JK_HIL_AUTOMATIC] = "automatic",
    [JK_HIL_PLAY] = "play",
    [JK_HIL_INJECT] = "inject",
    [JK_HIL_PROMPT] = "prompt",
};

void jk_hil_report_json(json_t *object, const jk_hil_report *report)
{
    jk_json_set_int(object, "frames", (int64_t)report->frames);
    jk_json_set_int(object, "mismatches", (int64_t)report->mismatches);
    json_object_set_new(object, "classes_seen", jk_json_string_list(&report->classes_seen));
    jk_json_set_int(object, "timed_frames", (int64_t)report->timed_frames);
    jk_json_set_int(object, "events", (int64_t)report->events);
    json_object_set_new(object, "events_seen", jk_json_string_list(&report->events_seen));
    jk_json_set_text(object, "first_mismatch",
                     *report->first_mismatch ? report->first_mismatch : NULL);
    jk_json_set_int(object, "largest_gap_steps", report->largest_gap_steps);
    jk_json_set_int(object, "tolerance_steps", report->tolerance_steps);
    jk_json_set_text(object, "board", report->board.text);
    jk_json_set_text(object, "backend", report->backend.text);
    jk_json_set_text(object, "mode", mode_names[report->mode]);
    jk_json_set_text(object, "model_sha256", report->model_sha256.hex);
    jk_json_set_bool(object, "identity_verified", report->identity_verified);
    jk_json_set_int(object, "damaged_records", (int64_t)report->damaged_records);
    jk_json_set_int(object, "missed_frames", (int64_t)report->missed_frames);
    if (report->period_ms > 0) {
        jk_json_set_real(object, "frame_ms", report->frame_ms);
        jk_json_set_real(object, "period_ms", report->period_ms);
    }
    if (report->frame_instructions > 0) {
        jk_json_set_int(object, "frame_instructions", (int64_t)report->frame_instructions);
    }
    if (report->mode == JK_HIL_PLAY) {
        jk_json_set_int(object, "board_dropped", report->board_dropped);
        jk_json_set_int(object, "board_skipped", report->board_skipped);
        jk_json_set_int(object, "lost_buffers", report->lost_buffers);
        jk_json_set_int(object, "stack_peak_bytes", report->stack_peak_bytes);
    }
}

void jk_hil_report_free(jk_hil_report *report)
{
    jk_string_list_free(&report->classes_seen);
    jk_string_list_free(&report->classes_unseen);
    jk_string_list_free(&report->events_seen);
}

/* The record of passed runs ----------------------------------------------------------------- */

/* A record that is missing, damaged or of another version holds no passes. */
static json_t *read_record(const jk_project *project)
{
    jk_error ignored;
    json_t *record =
        jk_json_read(jk_project_path(project, JK_HIL_FILE).text, RECORD_LIMIT_BYTES, &ignored);
    if (record && jk_json_has_text(record, "format", RECORD_FORMAT) &&
        jk_json_get_int(record, "version") == RECORD_VERSION &&
        json_is_object(json_object_get(record, "passed"))) {
        return record;
    }
    json_decref(record);
    return json_pack("{s:s, s:i, s:{}}", "format", RECORD_FORMAT, "version", RECORD_VERSION,
                     "passed");
}

json_t *jk_hil_passes(const jk_project *project)
{
    json_t *record = read_record(project), *passes = json_incref(json_object_get(record, "passed"));
    json_decref(record);
    return passes;
}

/* The same outcome is noted on the model's runs, so that it travels with them in git. */
static jk_short_text topic_for(const char *board_kind)
{
    jk_short_text topic;
    snprintf(topic.text, sizeof topic.text, JK_NOTE_HIL "%.100s", board_kind);
    return topic;
}

static bool note_on_runs(const jk_project *project, const jk_hil_report *report, bool passed,
                         jk_error *error)
{
    jk_kept_runs runs;
    bool ok = jk_kept_runs_read(&runs, project, error);
    for (jk_kept_run *run = runs.items; ok && run < runs.items + runs.count; run++) {
        if (!run->fault && jk_kept_run_is_of_model(run, report->model_sha256.hex)) {
            json_t *note =
                passed ? json_pack("{ss sI}", "model_sha256", report->model_sha256.hex,
                                   "frame_instructions", (json_int_t)report->frame_instructions)
                       : json_false();
            ok = jk_kept_run_set_note(run, topic_for(report->board.text).text, note, error);
        }
    }
    jk_kept_runs_free(&runs);
    return ok;
}

static bool is_pass(const json_t *pass, const jk_project *project, const char *sha256_hex)
{
    json_int_t instructions = jk_json_get_int(pass, "frame_instructions");
    return pass && jk_json_has_text(pass, "model_sha256", sha256_hex) &&
           jk_instructions_keep_up((uint64_t)instructions, project);
}

/* A failure that is noted on any run of the model outweighs a pass, since a later pass in this
 * clone would have replaced it. */
static bool has_passed_on(const jk_project *project, const char *board_kind, const char *sha256_hex)
{
    json_t *passes = jk_hil_passes(project);
    bool passed = is_pass(json_object_get(passes, board_kind), project, sha256_hex), failed = false;
    jk_kept_runs runs;
    jk_error ignored;
    jk_kept_runs_read(&runs, project, &ignored);
    for (const jk_kept_run *run = runs.items; run < runs.items + runs.count; run++) {
        const json_t *note = jk_kept_run_note(run, topic_for(board_kind).text);
        passed |= !run->fault && is_pass(note, project, sha256_hex);
        failed |= json_is_false(note) && jk_kept_run_is_of_model(run, sha256_hex);
    }
    jk_kept_runs_free(&runs);
    json_decref(passes);
    return passed && !failed;
}

bool jk_hil_has_passed(const jk_project *project, const char *board_kind, const char *sha256_hex)
{
    /* The emulator that takes updates is the an547, but `hil` runs on the project's core. */
    return has_passed_on(project, board_kind, sha256_hex) ||
           (strcmp(board_kind, jk_target_an547.name) == 0 &&
            has_passed_on(project, project->cpu->machine, sha256_hex));
}

static bool remember(const jk_project *project, const jk_hil_report *report, bool passed,
                     jk_error *error)
{
    json_t *record = read_record(project), *boards = json_object_get(record, "passed");
    bool changed = json_object_del(boards, report->board.text) == 0 || passed;
    if (passed) {
        json_t *run = json_object();
        jk_json_set_text(run, "utc", jk_clock_utc().text);
        jk_hil_report_json(run, report);
        json_object_set_new(boards, report->board.text, run);
    }
    bool ok = !changed || jk_json_write(jk_project_path(project, JK_HIL_FILE).text, record, error);
    json_decref(record);
    return ok && note_on_runs(project, report, passed, error);
}

/* A run ------------------------------------------------------------------------------------- */

static bool has_classes(const jk_task *task, const jk_string_list *classes)
{
    bool same = (size_t)jk_task_name_count(task) == classes->count;
    for (size_t i = 0; same && i < classes->count; i++) {
        same = strcmp(jk_task_class_name(task, (int)i), classes->items[i]) == 0;
    }
    return same;
}

static bool check_identity(const jk_hil_compare *compare, jk_link *link,
                           const jk_board_model *active, jk_error *error)
{
    jk_hil_report *report = compare->report;
    const jk_firmware *firmware = jk_link_board(link)->firmware;
    if (firmware->built_in_classes) {
        char *names = jk_string_list_join(&active->classes, ", ");
        bool ok = has_classes(&compare->gesture.task, &active->classes) ||
                  jk_fail(error,
                          "%s: runs %s, which `hil` can check only for the classes %s, in that "
                          "order. This project has other classes.",
                          jk_link_name(link), firmware->name, names);
        free(names);
        return ok;
    }
    if (!active->present) {
        return jk_fail(error, "%s: has no model. Run `janken load`.", jk_link_name(link));
    }
    report->identity_verified = strcmp(active->sha256.hex, report->model_sha256.hex) == 0;
    return report->identity_verified ||
           jk_fail(error, "%s: runs model %.12s, but the project's is %.12s. Run `janken load`.",
                   jk_link_name(link), active->sha256.hex, report->model_sha256.hex);
}

static bool identify(const jk_hil_compare *compare, jk_link *link, jk_error *error)
{
    jk_board_model active;
    bool ok = jk_probe_model(link, &active, error) && check_identity(compare, link, &active, error);
    compare->report->backend = active.backend;
    compare->report->tolerance_steps = active.accelerated ? JK_HIL_NPU_TOLERANCE_STEPS : 0;
    jk_string_list_free(&active.classes);
    return ok;
}

static bool choose_mode(jk_hil_options *options, const jk_hil_compare *compare, const jk_link *link,
                        jk_error *error)
{
    const jk_board_info *board = jk_link_board(link);
    const jk_sensor *sensor = &compare->gesture.task.sensor;
    if (board->sensor_width != sensor->width || board->sensor_height != sensor->height) {
        return jk_fail(error,
                       "%s: its sensor is %ux%u, but the model is for %ux%u. Check \"sensor\" "
                       "in janken.json, and run `janken build`.",
                       jk_link_name(link), board->sensor_width, board->sensor_height, sensor->width,
                       sensor->height);
    }
    if (options->mode == JK_HIL_AUTOMATIC) {
        bool can_play = board->emulated && compare->zones <= board->max_zones;
        options->mode = can_play                     ? JK_HIL_PLAY
                        : board->firmware->has_probe ? JK_HIL_INJECT
                                                     : JK_HIL_PROMPT;
    }
    compare->report->mode = options->mode;
    return !options->stall || options->mode == JK_HIL_PLAY ||
           jk_fail_usage(error, "--stall needs frames to be played, on `emu` or `host`.");
}

static bool compare_frames(const jk_hil_run *run, const jk_project *project, jk_error *error)
{
    if (run->options->mode != JK_HIL_PROMPT) {
        return run->options->mode == JK_HIL_PLAY ? jk_hil_run_play(run, error)
                                                 : jk_hil_run_inject(run, error);
    }
    jk_playback *playback = jk_playback_start(run->link, project, (jk_playback_choice){0}, error);
    bool ok = playback && jk_hil_run_prompt(run, error);
    jk_playback_stop(playback);
    return ok;
}

/* Whoever used the console last may have left the sensor or inference off. */
static bool resume_pipeline(jk_link *link, jk_error *error)
{
    return jk_link_ask(link, error, "tof resume") && jk_link_ask(link, error, "RPS ON");
}

static bool examine(const jk_hil_run *run, const jk_project *project, jk_error *error)
{
    jk_hil_compare *compare = run->compare;
    if (!compare->report->identity_verified) {
        jk_warn("The board reports no model hash, so its model's identity is unverified.");
    }
    bool finished = resume_pipeline(run->link, error) && compare_frames(run, project, error) &&
                    jk_hil_compare_explain(compare, run->link, error) &&
                    identify(compare, run->link, error);
    if (finished && compare->report->timed_frames == 0 && compare->report->mismatches == 0) {
        jk_warn("Only the postures' scores were compared, and no events. That needs janken's "
                "current firmware, and with an NPU `--inject`.");
    }
    jk_error unreported;
    return jk_hil_compare_conclude(compare, finished ? error : &unreported) && finished &&
           jk_hil_check_speed(run, project, error);
}

/* Test frames are needed unless a person supplies them all; an emulator is also timed on them. */
static bool examine_with_frames(jk_hil_run run, const jk_project *project, jk_error *error)
{
    if (run.options->mode == JK_HIL_PROMPT && !jk_link_board(run.link)->simulated) {
        return examine(&run, project, error);
    }
    jk_test_scenes scenes;
    bool ok = jk_test_scenes_make(&scenes, project, run.compare->model, error);
    run.sequence = &scenes.sequence;
    run.test_frames = &scenes.frames;
    run.order = scenes.order;
    ok = ok && examine(&run, project, error);
    jk_test_scenes_free(&scenes);
    return ok;
}

bool jk_hil(jk_hil_report *report, const jk_project *project, const jk_model_file *model,
            jk_link *link, jk_hil_options options, jk_error *error)
{
    *report = (jk_hil_report){.board = jk_link_board(link)->kind, .model_sha256 = model->sha256};
    jk_hil_compare compare;
    jk_hil_compare_open(&compare, report, model);
    const jk_hil_run run = {.compare = &compare, .link = link, .options = &options};
    bool passed = identify(&compare, link, error) && choose_mode(&options, &compare, link, error) &&
                  examine_with_frames(run, project, error);
    jk_hil_compare_close(&compare);

    /* A run that never reached a frame says nothing against an earlier pass. */
    jk_error unreported;
    return (passed || report->frames > 0) &&
           remember(project, report, passed, passed ? error : &unreported) && passed;
}
