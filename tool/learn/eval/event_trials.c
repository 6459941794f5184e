#include "learn/eval/event_trials.h"

#include <string.h>

#include "base/progress.h"
#include "janken/motion.h"
#include "learn/recipe/decision_settings.h"

enum {
    PLAY_PERIOD_MS = 100,
    SETTLING_MS = 300,
    USUAL_HOLD_MS = 200,
    LONGEST_TRIED_HOLD_MS = 1000, /* a longer one would take time, and fire no more */
    HELD_FRAME_MS = 3000,
    VISIT_MS = 15000,
    LEAD_IN_MS = 700,
};

static void drop_arming_and_pause(jk_decision *decision)
{
    decision->armed_ms = decision->pause_ms = 0;
}

static void shorten_holds(jk_decision *decision)
{
    for (int i = 0; i < decision->class_count; i++) {
        decision->hold_ms[i] = JK_MIN(decision->hold_ms[i], LONGEST_TRIED_HOLD_MS);
    }
    decision->still_ms = JK_MIN(decision->still_ms, LONGEST_TRIED_HOLD_MS);
}

/* Postures ------------------------------------------------------------------------------------- */

static int wait_ms(const jk_decision *decision)
{
    return JK_MAX(jk_longest_hold_ms(decision), decision->still_ms);
}

/* A hold's span starts when its fingers begin to move. It stays cut short until the next starts. */
static void follow_hold(jk_gesture_spans *spans, jk_play_truth truth, uint64_t time_ms)
{
    int label = truth.held != JK_NO_CLASS ? truth.held : truth.forming;
    if (label == JK_NO_CLASS) {
        return;
    }
    if (spans->count == 0 || truth.hold > spans->count) {
        if (spans->count > 0) {
            spans->items[spans->count - 1].is_cut_short = false;
        }
        jk_gesture_spans_add(
            spans, (jk_gesture_span){.label = label, .first_ms = time_ms, .is_cut_short = true});
    }
    jk_gesture_span *span = &spans->items[spans->count - 1];
    span->last_ms = time_ms;
    span->done_ms = time_ms - truth.held_ms;
}

void jk_trial_postures(jk_event_score *score, const jk_model *model, jk_posture_trial trial)
{
    jk_replay replay;
    jk_replay_open(&replay, model);
    jk_decision *decision = &replay.gesture.task.decision;
    drop_arming_and_pause(decision);
    jk_play *play = jk_play_start(trial.synth, trial.style, trial.seed, PLAY_PERIOD_MS);
    if (trial.waits_for_holds) {
        shorten_holds(decision);
        jk_play_lengthen_holds(play, (uint32_t)JK_MAX(wait_ms(decision) - USUAL_HOLD_MS, 0));
    }
    score->classes = jk_postures_of(&replay.gesture.task);
    score->next.person = JK_NO_PERSON;
    score->deadline_ms = (uint32_t)wait_ms(decision) + SETTLING_MS;

    uint64_t duration_ms = (uint64_t)trial.minutes * 60000;
    uint16_t *frame_mm = jk_alloc(jk_sensor_zones(&trial.synth->sensor), sizeof *frame_mm);
    jk_gesture_spans spans = {0};
    jk_progress progress = jk_progress_start("Playing", duration_ms);
    for (uint64_t time_ms = 0; time_ms < duration_ms; time_ms += PLAY_PERIOD_MS) {
        follow_hold(&spans, jk_play_next(play, frame_mm), time_ms);
        jk_replay_frame(&replay, frame_mm, time_ms);
        jk_progress_update(&progress, time_ms);
    }
    jk_progress_end(&progress);
    jk_event_score_add(score, replay.events, replay.event_count, &spans, duration_ms);
    free(spans.items);
    free(frame_mm);
    jk_play_free(play);
    jk_replay_close(&replay);
}

/* The same frame gives the same scores, so the decider alone needs to run. */
int jk_trial_held_frame(const jk_task *task, const jk_prediction *prediction)
{
    jk_decision decision = task->decision;
    drop_arming_and_pause(&decision);
    shorten_holds(&decision);
    uint8_t scores[JK_DECISION_MAX_CLASSES] = {0};
    memcpy(scores, prediction->scores, decision.class_count);
    const jk_evidence evidence = {scores, prediction->hand.found, UINT16_MAX, PLAY_PERIOD_MS};
    jk_decider decider = {0};
    int event = JK_NO_CLASS;
    for (int ms = 0; ms < HELD_FRAME_MS && event == JK_NO_CLASS; ms += PLAY_PERIOD_MS) {
        event = jk_decider_update(&decider, &decision, &evidence).event;
    }
    return event;
}

void jk_trial_held_frames(jk_event_score *score, const jk_task *task,
                          const jk_evaluation *evaluation, bool with_simulated)
{
    score->classes = jk_postures_of(task);
    for (size_t i = 0; i < evaluation->count; i++) {
        const jk_prediction *prediction = &evaluation->predictions[i];
        if (with_simulated || !prediction->sample->simulated) {
            jk_replay_event event = {.label = jk_trial_held_frame(task, prediction)};
            score->next = jk_prediction_observation(prediction);
            jk_gesture_span span = {.label = prediction->sample->label};
            jk_event_score_add(score, &event, 1, &(jk_gesture_spans){&span, 1, 1}, 0);
        }
    }
}

/* Motions -------------------------------------------------------------------------------------- */

static jk_class_set find_built_in_motions(int labels[JK_MOTION_KINDS], const jk_task *task)
{
    jk_class_set classes = 0;
    for (int kind = 0; kind < JK_MOTION_KINDS; kind++) {
        labels[kind] = JK_NO_CLASS;
    }
    for (int label = task->decision.class_count; label < jk_task_name_count(task); label++) {
        jk_motion_kind kind = jk_motion_kind_named(jk_task_class_name(task, label));
        if (kind != JK_MOTION_OTHER) {
            labels[kind] = label;
            classes |= jk_class_set_of(label);
        }
    }
    return classes;
}

static void add_acts(jk_gesture_spans *spans, const jk_script *script,
                     const int labels[JK_MOTION_KINDS], uint64_t start_ms)
{
    for (const jk_act *act = script->acts; act < script->acts + script->act_count; act++) {
        if (act->kind != JK_MOTION_OTHER) {
            jk_gesture_spans_add(spans, (jk_gesture_span){.label = labels[act->kind],
                                                          .first_ms = start_ms + act->begin_ms,
                                                          .last_ms = start_ms + act->end_ms,
                                                          .done_ms = start_ms + act->done_ms});
        }
    }
}

void jk_trial_motions(jk_event_score *score, const jk_model *model,
                      const jk_motion_scenario *scenario, uint64_t seed, uint32_t minutes)
{
    jk_replay replay;
    jk_replay_open(&replay, model);
    drop_arming_and_pause(&replay.gesture.task.decision);
    int labels[JK_MOTION_KINDS];
    score->classes = find_built_in_motions(labels, &replay.gesture.task) & ~score->left_out;
    score->next.person = JK_NO_PERSON;
    score->grace_ms = JK_EVENT_GRACE_MS;

    uint64_t duration_ms = score->classes ? (uint64_t)minutes * 60000 : 0;
    uint16_t *frame_mm = jk_alloc(jk_sensor_zones(&scenario->sensor), sizeof *frame_mm);
    jk_visit *visit = jk_alloc(1, sizeof *visit);
    jk_gesture_spans spans = {0};
    jk_progress progress = jk_progress_start("Playing", duration_ms);
    for (uint64_t number = 0; replay.duration_ms < duration_ms; number++) {
        jk_progress_update(&progress, replay.duration_ms);
        jk_random random = jk_random_keyed(seed, "test visit", 0, number);
        jk_visit_draw(visit, scenario, VISIT_MS, &random);
        uint64_t start_ms = replay.time_ms + JK_GESTURE_MAX_GAP_MS + 1; /* it is another room */
        add_acts(&spans, &visit->script, labels, start_ms);
        for (uint32_t ms = 0; ms <= visit->script.duration_ms; ms += JK_MOTION_STEP_MS) {
            jk_visit_render(visit, ms, &random, frame_mm);
            jk_replay_frame(&replay, frame_mm, start_ms + ms);
        }
    }
    jk_progress_end(&progress);
    jk_event_score_add_replay(score, &replay, &spans);
    free(spans.items);
    free(visit);
    free(frame_mm);
    jk_replay_close(&replay);
}

static void play_clip(jk_event_score *score, const jk_model *model, const jk_clip *clip)
{
    jk_replay replay;
    jk_replay_open(&replay, model);
    const jk_task *task = &replay.gesture.task;
    drop_arming_and_pause(&replay.gesture.task.decision);
    score->classes = jk_motions_of(task);
    score->grace_ms = JK_EVENT_GRACE_MS;

    bool is_motion = clip->label != JK_CLIP_NONE;
    size_t zones = jk_sensor_zones(&task->sensor), last = clip->frame_count - 1;
    uint64_t first_ms = is_motion ? LEAD_IN_MS : 0, last_ms = first_ms + clip->time_ms[last];
    for (uint64_t ms = 0; ms + JK_MOTION_STEP_MS <= first_ms; ms += JK_MOTION_STEP_MS) {
        jk_replay_frame(&replay, clip->depth_mm, ms);
    }
    for (size_t i = 0; i <= last; i++) {
        jk_replay_frame(&replay, clip->depth_mm + i * zones, first_ms + clip->time_ms[i]);
    }
    for (uint64_t ms = JK_MOTION_STEP_MS; is_motion && ms <= JK_EVENT_GRACE_MS;
         ms += JK_MOTION_STEP_MS) {
        jk_replay_frame(&replay, clip->depth_mm + last * zones, last_ms + ms);
    }
    jk_gesture_span span = {task->decision.class_count + clip->label - 1, first_ms, last_ms,
                            .done_ms = last_ms};
    jk_event_score_add_replay(score, &replay, &(jk_gesture_spans){&span, is_motion, 1});
    jk_replay_close(&replay);
}

void jk_trial_clips(jk_event_score *of_motions, jk_event_score *of_none, const jk_model *model,
                    const jk_clips *clips)
{
    for (uint32_t i = 0; i < clips->count; i++) {
        const jk_clip *clip = &clips->items[i];
        jk_event_score *score = clip->label == JK_CLIP_NONE ? of_none : of_motions;
        score->next.source = i;
        score->next.person = clip->simulated ? JK_NO_PERSON : clip->group;
        play_clip(score, model, clip);
    }
}
