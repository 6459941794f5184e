/* Simulated depth frames of hands: capsules, ray-cast and seen through a model of the sensor.
 * docs/how-it-works.md describes it. A frame depends only on the settings and its random numbers,
 * so it is made again and never stored. Frames come as the sensor would deliver them, with
 * JK_NO_RETURN. Any number of threads may share one jk_synth. */
#ifndef JK_DATA_SYNTH_SYNTH_H
#define JK_DATA_SYNTH_SYNTH_H

#include "base/json.h"
#include "base/random.h"
#include "data/synth/pose.h"
#include "data/synth/posture.h"
#include "janken/sensor.h"

/* The person whom simulated frames are filed under, wherever they are written out. */
#define JK_SIMULATED_PERSON "simulated"

#define JK_SYNTH_MAX_FRAMES 100000000
#define JK_SYNTH_MIN_MM 80
#define JK_SYNTH_MAX_MM 2000

typedef enum {
    JK_VIEW_MIXED,   /* what training sees: both of the others, with more variety in every part */
    JK_VIEW_FRONTAL, /* the palm or the back is towards the sensor, give or take 40 degrees */
    JK_VIEW_WIDE,    /* any other way: edge on, or pointing at the sensor */
} jk_view;

typedef struct {
    jk_sensor sensor;
    jk_posture_set posture_set;
    uint32_t frames; /* how many distinct frames training draws from; 0 for none */
    float share;     /* of a class's training samples, where it has recordings too */
    uint32_t reuse;  /* for how many epochs running a frame serves, cropped differently in each */
    jk_range distance_mm;
    float wide_share, clutter_share;
    float other_posture_share; /* of "none"; the rest has no hand */
} jk_synth;

/* Reads janken.json's "synth" and "postures"; NULL means the defaults. There is nothing to free. */
bool jk_synth_read(jk_synth *synth, const jk_sensor *sensor, const jk_string_list *classes,
                   const json_t *synth_section, const json_t *postures_section, jk_error *error);

/* Whether frames of this class can be made: it has a posture, or is "none". */
bool jk_synth_covers(const jk_synth *synth, size_t label);

/* A random frame of a class that is covered. A `label` just past the last class gives what "none"
 * would. Returns the pose, or all zeros if there is no hand. */
jk_pose jk_synth_frame(const jk_synth *synth, size_t label, jk_view view, jk_random *random,
                       uint16_t *frame_mm);

/* A plain, central example of a class's posture; of an open hand if it has none. */
jk_pose jk_synth_typical_pose(const jk_synth *synth, size_t label);

/* A frame of exactly this pose, before a wall, through an average sensor. Only the noise is
 * random. Values outside their ranges are clamped. */
void jk_synth_pose_frame(const jk_sensor *sensor, const jk_pose *pose, jk_random *random,
                         uint16_t *frame_mm);

#endif
