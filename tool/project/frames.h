/* A project's recordings, and the parts that they are divided into. */
#ifndef JK_PROJECT_FRAMES_H
#define JK_PROJECT_FRAMES_H

#include "data/split/clips.h"
#include "project/project.h"

#define JK_SPLIT_FILE "build/split.json"
#define JK_CLIP_SPLIT_FILE "build/clip_split.json"
#define JK_CLIP_LIST_FILE "build/clips.txt" /* the clips in use, as frames.txt lists the frames */

/* Borrows from the project. */
jk_store jk_project_store(const jk_project *project);

/* {0} is empty. */
typedef struct {
    jk_split splits[JK_SAMPLE_KINDS];
    jk_dataset clips;       /* without their pixels */
    jk_string_list notices; /* sentences about the parts that earlier builds used */
} jk_project_parts;

/* Divides `frames` and the project's clips as the settings say. It keeps the parts that earlier
 * builds used, unless `afresh`. Free `parts` in any case. */
bool jk_project_divide(jk_project_parts *parts, const jk_project *project, const jk_dataset *frames,
                       bool afresh, jk_error *error);
void jk_project_parts_free(jk_project_parts *parts);

/* The frames' share of that or, for cross-validation, a split with the person `held_out` as the
 * test part. On failure there is nothing to free. */
bool jk_project_split(jk_split *split, const jk_project *project, const jk_dataset *dataset,
                      const char *held_out, jk_error *error);

/* Loads the recordings and their stored split. Start both as {0}, and free them in any case.
 * A run needs no build/, so here and below it gets the split that a build would make now. */
bool jk_project_load_split(jk_dataset *dataset, jk_split *split, const jk_project *project,
                           jk_error *error);

/* Records the stored split as one that a model was built with, so that later splits keep its parts.
 * Sets `changed` if that was news. Needs the lock. */
bool jk_project_keep_split(bool *changed, const jk_project *project, jk_error *error);

/* Loads the clips that the stored split puts in `parts`, a set of JK_PARTS(). A project without
 * clips gives none, whether or not it was split. Free `clips` in any case. */
bool jk_project_load_clips(jk_clips *clips, const jk_project *project, unsigned parts,
                           jk_error *error);

#endif
