/* A performer writes a script, stroke by stroke. Sensors here are upright, and places are the
 * wrist's. */
#ifndef JK_DATA_SYNTH_PERFORMER_H
#define JK_DATA_SYNTH_PERFORMER_H

#include "base/random.h"
#include "data/synth/motion_script.h"

typedef struct {
    jk_script *script;
    jk_random *random; /* NULL takes the middle of every range, and the likelier of two choices */
    jk_sensor sensor;
    jk_pose home; /* where this person's hand rests, in view */
    jk_pose now;  /* where the strokes so far end */
    float time_ms;
    bool in_view;
} jk_performer;

/* Starts an empty script with the hand at `pose`, which is an ordinary one. */
jk_performer jk_performer_start(jk_script *script, const jk_sensor *sensor, const jk_pose *pose,
                                jk_random *random);

float jk_performer_draw(jk_performer *performer, float low, float high);
bool jk_performer_chooses(jk_performer *performer, float probability);
float jk_performer_sign(jk_performer *performer);

/* `pose` with each of its coordinates, and each of its angles, changed by up to so much. */
jk_pose jk_performer_vary(jk_performer *performer, jk_pose pose, float most_mm, float most_deg);

/* Draws how the fingers are held when nothing asks for a particular posture. */
void jk_performer_draw_fingers(jk_performer *performer, jk_pose *pose);

/* Bends each finger by up to this much more. */
void jk_pose_curl(jk_pose *pose, float more);

/* Adds a stroke that begins after `delay_ms`, and leaves the time as it is. */
void jk_performer_add(jk_performer *performer, const jk_pose *change, float delay_ms,
                      float duration_ms);

/* Moves to `target` along a slightly bent path. The next stroke may begin as this one fades. */
void jk_performer_move(jk_performer *performer, const jk_pose *target, float duration_ms);

/* Moves to `target` too slowly for a swipe, as when setting a slider. */
void jk_performer_drift(jk_performer *performer, const jk_pose *target);

/* How long a move to `target` takes if the knuckles reach this top speed. */
float jk_performer_duration_ms(const jk_performer *performer, const jk_pose *target,
                               float peak_mm_s);

/* Holds nearly still. */
void jk_performer_wait(jk_performer *performer, float shortest_ms, float longest_ms);

/* The unit vector, across the view, from this person's hand towards their elbow. */
jk_point jk_performer_arm_side(const jk_performer *performer);

/* The size of this person's movements, up to 1. People make smaller ones close to a sensor. */
float jk_performer_reach(const jk_performer *performer);

bool jk_performer_is_outside(const jk_performer *performer, jk_pose pose);

/* `pose` moved along `direction`, across the view, until the whole hand has left it. */
jk_pose jk_performer_outside(const jk_performer *performer, jk_pose pose, jk_point direction);

/* Records an act that began at `begin_ms` and ends now. */
void jk_performer_record(jk_performer *performer, jk_motion_kind kind, float begin_ms,
                         float clear_ms, float done_ms);

/* Whether the script has room for another act. */
bool jk_performer_has_room(const jk_performer *performer);

#endif
