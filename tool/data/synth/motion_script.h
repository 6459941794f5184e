/* A script: how a hand moves for some seconds, and what the person means by it. The movement is a
 * sum of overlapping strokes, each with the smooth rise and fall in speed that people's have. */
#ifndef JK_DATA_SYNTH_MOTION_SCRIPT_H
#define JK_DATA_SYNTH_MOTION_SCRIPT_H

#include <stddef.h>

#include "data/synth/motion_kinds.h"
#include "data/synth/pose.h"
#include "data/synth/scene.h"

#define JK_SCRIPT_MAX_STROKES 256
#define JK_SCRIPT_MAX_ACTS 32

/* The poses in a script place the wrist, about which a hand turns, and leave out the forearm. */
typedef struct {
    float begin_ms, duration_ms;
    jk_pose change;
} jk_stroke;

/* A built-in motion, or something else that a person might mean as a gesture. */
typedef struct {
    jk_motion_kind kind;
    uint32_t begin_ms, end_ms; /* with its wind-up and its return */
    uint32_t clear_ms;         /* from when it may be named */
    uint32_t done_ms;          /* when it has been done, but for its return */
    uint32_t latest_ms;        /* by when it must have been named */
} jk_act;

typedef struct {
    jk_pose start;
    jk_stroke strokes[JK_SCRIPT_MAX_STROKES];
    jk_act acts[JK_SCRIPT_MAX_ACTS]; /* in order; they do not overlap */
    size_t stroke_count, act_count;
    uint32_t duration_ms;
    jk_point elbow;  /* the forearm points here, */
    float stiffness; /* but for this share, with which it stays in line with the hand */
} jk_script;

/* pose + share * change. The size and the side stay. */
jk_pose jk_pose_changed(jk_pose pose, const jk_pose *change, float share);

/* Moves a pose across the view. */
jk_pose jk_pose_shifted(jk_pose pose, jk_point direction, float length_mm);

/* The direction from the wrist to the middle knuckle. */
jk_point jk_pose_direction(const jk_pose *pose);

/* Moves a pose's place this many palm lengths towards the fingers: 1 from wrist to knuckle. */
jk_pose jk_pose_moved_along_palm(jk_pose pose, float palms);

/* The sum of the strokes so far. */
jk_pose jk_script_wrist_at(const jk_script *script, float time_ms);

/* The same as an ordinary pose, with its forearm. */
jk_pose jk_script_pose_at(const jk_script *script, float time_ms);

#endif
