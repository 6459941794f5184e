/* An articulated hand and its arm, as capsules. */
#ifndef JK_DATA_SYNTH_ANATOMY_H
#define JK_DATA_SYNTH_ANATOMY_H

#include "base/random.h"
#include "data/synth/pose.h"
#include "data/synth/scene.h"

/* The proportions of one person's hand, apart from its size. Factors are 1 for a typical hand. */
typedef struct {
    float finger_length, finger_girth, palm_width, arm_girth;
    float clench;                     /* how far the knuckles bend in a folded finger */
    float lean_deg[JK_FINGER_COUNT];  /* each finger's resting angle: towards the palm, */
    float stray_deg[JK_FINGER_COUNT]; /* and towards the thumb's side */
    float cuff_mm, sleeve_mm;         /* where a sleeve starts below the wrist; its slack, or 0 */

    /* These are 0 for a typical hand. */
    float flesh_mm;               /* added to every radius, as by a glove */
    float palm_stretch;           /* added to the palm's length, as a share of it */
    float stunt[JK_FINGER_COUNT]; /* taken from each finger's length, likewise */
    float slack;                  /* and from the bend of a folded finger's outer joints */
    float thumb_aside;    /* 1 folds the thumb against a fist's side, and 0 across its front */
    float thumb_hook;     /* 1 bends an open hand's thumb sharply at its outer joints */
    float pinch_turn_deg; /* turns a pinch's ring from the thumb's side to the palm's front */
    float fan;            /* added to how far the fingers spread, as a share of that */
    bool has_dark_sleeve; /* the sensor sees no arm below the cuff */
} jk_anatomy;

/* The corners of a box round the fingers and the palm, and where the forearm ends. */
typedef struct {
    jk_point low, high, elbow;
    bool has_dark_sleeve;
} jk_hand_bounds;

jk_anatomy jk_anatomy_typical(void);
jk_anatomy jk_anatomy_draw(jk_random *random);

/* Widens a drawn anatomy's range, for training. */
void jk_anatomy_diversify(jk_anatomy *anatomy, jk_random *random);

/* Which way the fingers point, or the thumb if only that sticks out: clockwise from the picture's
 * top. */
float jk_pose_heading_deg(const jk_pose *pose);

/* Turns the hand so that it has this heading. */
void jk_pose_aim(jk_pose *pose, float heading_deg);

jk_hand_bounds jk_scene_add_hand(jk_scene *scene, const jk_anatomy *anatomy, const jk_pose *pose);

void jk_scene_add_upper_arm(jk_scene *scene, const jk_hand_bounds *hand, jk_point shoulder);

#endif
