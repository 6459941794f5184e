/* A take: what the core measures at each step of a clip or of a simulated visit. It is far smaller
 * than the frames, and training can vary it cheaply. */
#ifndef JK_LEARN_MOTION_TAKE_H
#define JK_LEARN_MOTION_TAKE_H

#include "janken/motion.h"
#include "learn/motion/motion.h"

typedef struct {
    jk_subject *subjects;
    uint32_t *time_ms; /* from 0 */
    size_t step_count;
    jk_act *acts;
    size_t act_count;
    jk_act stroke;     /* the part of a clip that is a whole performance too, */
    bool has_stroke;   /* if there is one */
    bool is_of_passer; /* it shows no hand */
    int label;         /* of a clip; JK_NO_LABEL for a visit, whose acts have only their kinds */
} jk_take;

jk_take jk_take_of_clip(const jk_motion_job *job, const jk_clip *clip);

/* The clip as if it had been made nearer or further, to one side, and before a tilted sensor.
 * Unlike a variation, this changes what the edges of the view cut off. `take` is the clip's own. */
jk_take jk_take_of_moved_clip(const jk_motion_job *job, const jk_clip *clip, const jk_take *take,
                              jk_random random);

/* The job's visit number `index`. */
jk_take jk_take_of_visit(const jk_motion_job *job, uint32_t duration_ms, size_t index);

static inline uint32_t jk_take_duration_ms(const jk_take *take)
{
    return take->time_ms[take->step_count - 1];
}

/* `share` of the way from one subject to another; the nearer of the two if they are not the same
 * thing. */
jk_subject jk_subject_mix(const jk_subject *from, const jk_subject *to, float share);

/* The subject at any time. */
jk_subject jk_take_subject_at(const jk_take *take, float time_ms);

void jk_take_free(jk_take *take);

#endif
