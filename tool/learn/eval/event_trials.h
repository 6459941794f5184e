/* Streams whose gestures are known, played to a model and added to a score. Each function sets the
 * score's classes and grace. Nobody in them knows to arm the model or to wait for it, so they are
 * played without decision.arm and decision.pause_ms. */
#ifndef JK_LEARN_EVAL_EVENT_TRIALS_H
#define JK_LEARN_EVAL_EVENT_TRIALS_H

#include "data/split/clips.h"
#include "data/synth/motion_play.h"
#include "data/synth/play.h"
#include "learn/eval/evaluation.h"
#include "learn/eval/event_score.h"

typedef struct {
    const jk_synth *synth; /* for the model's sensor and postures */
    jk_play_style style;
    uint64_t seed;
    uint32_t minutes;
    bool waits_for_holds; /* people hold a posture for longer if the model asks for that */
} jk_posture_trial;

/* Simulated play at 10 frames a second. The deadline is the longest hold, or `still_ms`, and 300 ms
 * to settle. */
void jk_trial_postures(jk_event_score *score, const jk_model *model, jk_posture_trial trial);

/* The first event that a frame would fire if it were held still, or JK_NO_CLASS. */
int jk_trial_held_frame(const jk_task *task, const jk_prediction *prediction);

/* Each of the evaluation's frames, real or simulated as asked, as if it were held still. */
void jk_trial_held_frames(jk_event_score *score, const jk_task *task,
                          const jk_evaluation *evaluation, bool with_simulated);

/* Simulated visits at 15 frames a second, for at least `minutes`. Only the model's built-in motions
 * are scored, since one of the user's own may resemble anything that the simulator does. */
void jk_trial_motions(jk_event_score *score, const jk_model *model,
                      const jk_motion_scenario *scenario, uint64_t seed, uint32_t minutes);

/* Each clip from a fresh start. A motion's first and last frames are held, as a hand at rest. An
 * observation's source is its clip's place in `clips`. */
void jk_trial_clips(jk_event_score *of_motions, jk_event_score *of_none, const jk_model *model,
                    const jk_clips *clips);

#endif
