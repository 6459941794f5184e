#include "janken/gesture.h"

#include <string.h>

#include "janken/motion.h"

/* What only a model with motions needs. Its size is the same on every processor. */
typedef struct jk_motion_memory {
    jk_motion motion;
    int8_t features[JK_MOTION_FEATURES];
    uint32_t has_features; /* they await the network's next step */
    uint8_t network_state[];
} motion_memory;

_Static_assert(offsetof(motion_memory, network_state) % JK_STATE_ALIGNMENT == 0,
               "the network's state is aligned");

/* The networks --------------------------------------------------------------------------------- */

/* It is the file's second network, or its only one if there are no postures. */
static bool open_motion_network(jk_model *network, const jk_model *model, const jk_task *task)
{
    *network = *model;
    return task->decision.class_count == 0 || jk_model_open_second(network, model);
}

static bool takes_image(const jk_buffer *input, const jk_preprocess *settings)
{
    return input->type != JK_ELEMENT_FLOAT32 && input->rank >= 3 &&
           jk_buffer_bytes(input) == (size_t)settings->width * settings->height &&
           input->shape[1] == settings->height && input->shape[2] == settings->width;
}

static bool takes_features(const jk_buffer *input)
{
    return input->type == JK_ELEMENT_INT8 && jk_buffer_bytes(input) == JK_MOTION_FEATURES &&
           input->shape[input->rank - 1] == JK_MOTION_FEATURES;
}

static bool gives_probabilities(const jk_model *network, size_t count)
{
    if (network->input_count != 1 || network->output_count != 1) {
        return false;
    }
    jk_buffer output = jk_model_output(network, 0);
    return (output.type == JK_ELEMENT_INT8 || output.type == JK_ELEMENT_UINT8) &&
           jk_buffer_bytes(&output) == count && output.scale == 1.0f / 256 &&
           output.zero_point == (output.type == JK_ELEMENT_INT8 ? INT8_MIN : 0);
}

static bool fits_postures(const jk_model *model, const jk_task *task)
{
    if (!gives_probabilities(model, task->decision.class_count)) {
        return false;
    }
    jk_buffer input = jk_model_input(model, 0);
    return takes_image(&input, &task->preprocess);
}

static bool fits_motions(const jk_model *model, const jk_task *task)
{
    jk_model network;
    if (!open_motion_network(&network, model, task) ||
        !gives_probabilities(&network, 1u + task->decision.motion_count)) {
        return false;
    }
    jk_buffer input = jk_model_input(&network, 0);
    return takes_features(&input);
}

static void copy_scores(uint8_t *scores, const uint8_t *elements, int count, jk_element type)
{
    for (int i = 0; i < count; i++) {
        scores[i] = elements[i] ^ (type == JK_ELEMENT_INT8 ? 0x80 : 0);
    }
}

/* The motion network takes turns with the first in its arena, and has a state of its own. */
static jk_runner motion_runner(jk_model *network, const jk_gesture *gesture)
{
    open_motion_network(network, gesture->runner.model, &gesture->task);
    return (jk_runner){
        .model = network, .arena = gesture->runner.arena, .state = gesture->motion->network_state};
}

static void step_motion_network(jk_gesture *gesture)
{
    const jk_decision *settings = &gesture->task.decision;
    jk_model network;
    jk_runner runner = motion_runner(&network, gesture);
    jk_runner_write_input(&runner, 0, gesture->motion->features);
    jk_runner_run(&runner);
    jk_buffer output = jk_runner_output(&runner, 0);
    uint8_t fresh[JK_DECISION_MAX_CLASSES];
    uint8_t *scores = gesture->result.scores + settings->class_count;
    copy_scores(fresh, output.address + 1, settings->motion_count, output.type); /* 0 is "none" */
    for (int i = 0; i < settings->motion_count; i++) {
        /* A real motion stays named for several steps, and most mistakes for only one. */
        scores[i] = (uint8_t)((11 * scores[i] + 5 * fresh[i] + 4) / 16);
    }
    gesture->motion->has_features = false;
}

/* Memory --------------------------------------------------------------------------------------- */

/* It holds the arena, the posture network's state, the motion_memory, and the scratch, in order. */
static size_t posture_state_bytes(const jk_model *model, const jk_task *task)
{
    return task->decision.class_count > 0 ? model->state_bytes : 0;
}

static size_t motion_bytes(const jk_model *model, const jk_task *task)
{
    jk_model network;
    return task->decision.motion_count > 0 && open_motion_network(&network, model, task)
               ? sizeof(motion_memory) + network.state_bytes
               : 0;
}

static size_t memory_bytes_for(const jk_model *model, const jk_task *task)
{
    return (size_t)model->arena_bytes + posture_state_bytes(model, task) +
           motion_bytes(model, task) +
           jk_preprocess_scratch_bytes(&task->preprocess, &task->sensor);
}

size_t jk_gesture_memory_bytes(const jk_model *model)
{
    jk_task task;
    return jk_task_parse(&task, model->task, model->task_bytes) == JK_OK
               ? memory_bytes_for(model, &task)
               : 0;
}

jk_status jk_gesture_init(jk_gesture *gesture, const jk_model *model, void *memory,
                          size_t memory_bytes)
{
    memset(gesture, 0, sizeof *gesture);
    const jk_task *task = &gesture->task;
    jk_status status = jk_task_parse(&gesture->task, model->task, model->task_bytes);
    if (status != JK_OK) {
        return status;
    }
    if ((task->decision.class_count > 0 && !fits_postures(model, task)) ||
        (task->decision.motion_count > 0 && !fits_motions(model, task))) {
        return JK_ERR_MISMATCH;
    }
    /* The first two tests keep the sum from wrapping around. */
    if (memory_bytes < model->arena_bytes || memory_bytes < model->state_bytes ||
        memory_bytes < memory_bytes_for(model, task)) {
        return JK_ERR_TOO_LARGE;
    }
    uint8_t *state = (uint8_t *)memory + model->arena_bytes,
            *rest = state + posture_state_bytes(model, task);
    if (task->decision.class_count == 0) {
        state = rest + offsetof(motion_memory, network_state); /* the only network is for motions */
    }
    /* The CPU alone writes the inputs and reads the scores, so no cache hooks are needed. */
    status = jk_runner_init_with_state(&gesture->runner, model, memory, model->arena_bytes, state,
                                       model->state_bytes, NULL);
    if (status == JK_OK) {
        gesture->motion = task->decision.motion_count > 0 ? (void *)rest : NULL;
        gesture->scratch = rest + motion_bytes(model, task);
        jk_gesture_reset(gesture);
    }
    return status;
}

/* Frames --------------------------------------------------------------------------------------- */

static void forget_frames(jk_gesture *gesture)
{
    gesture->tracker = (jk_tracker){0};
    gesture->decider = (jk_decider){0};
    if (gesture->motion) {
        jk_model network;
        jk_runner runner = motion_runner(&network, gesture);
        jk_runner_reset(&runner);
        memset(gesture->result.scores, 0, sizeof gesture->result.scores);
        memset(gesture->motion, 0, sizeof *gesture->motion);
    }
}

void jk_gesture_reset(jk_gesture *gesture)
{
    forget_frames(gesture);
    gesture->has_time = gesture->follows_gap = false;
    gesture->elapsed_ms = gesture->task.decision.period_ms;
    gesture->result = (jk_gesture_result){
        .shown = JK_NO_CLASS, .held = JK_NO_CLASS, .event = JK_NO_CLASS, .released = JK_NO_CLASS};
}

static void advance_time(jk_gesture *gesture, uint32_t time_ms)
{
    uint32_t elapsed_ms = time_ms - gesture->result.time_ms;
    if (gesture->has_time && elapsed_ms <= JK_GESTURE_MAX_GAP_MS) {
        gesture->elapsed_ms = elapsed_ms > 0 ? (uint16_t)elapsed_ms : 1;
    } else {
        forget_frames(gesture);
        gesture->follows_gap = gesture->has_time;
        gesture->elapsed_ms = gesture->task.decision.period_ms;
    }
    gesture->has_time = true;
    gesture->result.time_ms = time_ms;
}

static jk_hand make_image(jk_gesture *gesture, const uint16_t *frame_mm)
{
    const jk_task *task = &gesture->task;
    if (gesture->runner.model->state_bytes > 0) {
        jk_runner_reset(&gesture->runner); /* the network was trained on single images */
    }
    jk_buffer input = jk_runner_input(&gesture->runner, 0);
    jk_image image = {
        .pixels = input.address,
        .row_stride_bytes = task->preprocess.width,
        .is_signed = input.type == JK_ELEMENT_INT8,
    };
    return jk_preprocess_run(&task->preprocess, &task->sensor, frame_mm, &image, gesture->scratch);
}

void jk_gesture_preprocess_at(jk_gesture *gesture, const uint16_t *frame_mm, uint32_t time_ms)
{
    const jk_task *task = &gesture->task;
    jk_hand *hand = &gesture->result.hand;
    motion_memory *motion = gesture->motion;
    advance_time(gesture, time_ms);
    *hand = task->decision.class_count > 0 ? make_image(gesture, frame_mm)
                                           : jk_preprocess_run(&task->preprocess, &task->sensor,
                                                               frame_mm, NULL, gesture->scratch);
    if (motion) {
        motion->has_features = jk_motion_step(&motion->motion, &task->preprocess, &task->sensor,
                                              frame_mm, hand, time_ms, motion->features);
    }
}

static uint32_t next_time_ms(const jk_gesture *gesture)
{
    return gesture->has_time ? gesture->result.time_ms + gesture->task.decision.period_ms : 0;
}

void jk_gesture_preprocess(jk_gesture *gesture, const uint16_t *frame_mm)
{
    jk_gesture_preprocess_at(gesture, frame_mm, next_time_ms(gesture));
}

const jk_gesture_result *jk_gesture_decide(jk_gesture *gesture, const void *output)
{
    const jk_decision *settings = &gesture->task.decision;
    jk_gesture_result *result = &gesture->result;
    jk_buffer own = jk_runner_output(&gesture->runner, 0);
    copy_scores(result->scores, output ? output : own.address, settings->class_count, own.type);
    if (gesture->motion && gesture->motion->has_features) {
        step_motion_network(gesture);
    }
    result->shown = jk_decision_classify(settings, result->scores);
    bool holds_posture =
        result->shown != JK_NO_CLASS && result->shown == jk_decider_held(&gesture->decider);
    const jk_evidence evidence = {
        .scores = result->scores,
        .has_hand = result->hand.found,
        .still_ms = jk_tracker_update(&gesture->tracker, &gesture->task.sensor, &result->hand,
                                      holds_posture, gesture->elapsed_ms, settings->still_mm),
        .elapsed_ms = gesture->elapsed_ms,
    };
    jk_outcome outcome = jk_decider_update(&gesture->decider, settings, &evidence);

    /* A gap ends what was under way, and callers who wait for that end must hear of it. */
    bool went_in_gap = gesture->follows_gap && result->track.present;
    result->released = gesture->follows_gap ? result->held : outcome.released;
    gesture->follows_gap = false;
    result->track = gesture->tracker.track;
    result->track.went |= went_in_gap;

    result->held = jk_decider_held(&gesture->decider);
    result->event = outcome.event;
    result->repeat = outcome.repeat;
    result->armed = jk_decider_is_armed(&gesture->decider, settings);
    return result;
}

const jk_gesture_result *jk_gesture_process_at(jk_gesture *gesture, const uint16_t *frame_mm,
                                               uint32_t time_ms)
{
    jk_gesture_preprocess_at(gesture, frame_mm, time_ms);
    if (gesture->task.decision.class_count > 0) {
        jk_runner_run(&gesture->runner);
    }
    return jk_gesture_decide(gesture, NULL);
}

const jk_gesture_result *jk_gesture_process(jk_gesture *gesture, const uint16_t *frame_mm)
{
    return jk_gesture_process_at(gesture, frame_mm, next_time_ms(gesture));
}
