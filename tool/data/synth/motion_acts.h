/* What a performer can do. Sizes and speeds cover those of the 20 people whose joints were measured
 * for SHREC'17 (De Smedt and others, 2017), and also the brisker way in which a panel is used. */
#ifndef JK_DATA_SYNTH_MOTION_ACTS_H
#define JK_DATA_SYNTH_MOTION_ACTS_H

#include "data/synth/performer.h"

/* Performs a built-in motion, bringing the hand into view first if that needs it. */
void jk_perform_motion(jk_performer *performer, jk_motion_kind kind);
void jk_perform_swipe(jk_performer *p, jk_motion_kind kind);

/* Brings the hand into view, to rest. */
void jk_perform_arrival(jk_performer *performer);

/* Takes it away. */
void jk_perform_withdrawal(jk_performer *performer);

/* Does one of the things that must not fire. */
void jk_perform_other(jk_performer *performer);

/* Sets `script` to a plain example of a motion, from `pose` and back to it. */
void jk_script_example(jk_script *script, const jk_sensor *upright, const jk_pose *pose,
                       jk_motion_kind kind);

#endif
