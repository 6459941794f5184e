/* Clips as training and scoring take them. project/frames.h loads a project's. */
#ifndef JK_DATA_SPLIT_CLIPS_H
#define JK_DATA_SPLIT_CLIPS_H

#include "data/dataset/clip_rules.h"
#include "data/split/split.h"

/* One performance of a motion, perhaps with a wind-up, a return and idle time. Repeated and still
 * frames are kept. Everything is borrowed, so a clip can be a literal around any buffers. */
typedef struct {
    const uint16_t *depth_mm; /* the frames in order, each as in jk_sample */
    const uint32_t *time_ms;  /* of each frame, rising from 0 */
    size_t frame_count;       /* at least JK_CLIP_MIN_FRAMES */
    int label;                /* JK_CLIP_NONE, or 1 + the motion's place among the project's */
    const char *person;       /* NULL if nobody was named */
    uint32_t group;           /* the person's place in its dataset's `people` */
    jk_part part;
    bool simulated;
    const char *id; /* "SESSION/clips/STEM", which `janken edit` takes; or else its file */
} jk_clip;

/* {0} is empty and can be freed. */
typedef struct {
    jk_clip *items;
    size_t count;
    bool are_of_unseen_people; /* everybody is named, and nobody has clips in an earlier part */
    jk_dataset dataset;        /* all clips of every part. It owns what the items point to */
} jk_clips;

/* A set of parts: JK_PARTS(JK_PART_TRAIN) | JK_PARTS(JK_PART_VALIDATION). */
#define JK_PARTS(part) (1u << (part))

/* Lists the clips of `clips->dataset` that `split` puts in one of `parts`. */
void jk_clips_select(jk_clips *clips, const jk_split *split, unsigned parts);

/* Lists them all, in no part. */
void jk_clips_select_all(jk_clips *clips);

void jk_clips_free(jk_clips *clips);

#endif
