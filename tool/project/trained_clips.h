/* The clips that the motion network was trained on, which no score may include. The split alone
 * cannot say, since it may have changed since the training. */
#ifndef JK_PROJECT_TRAINED_CLIPS_H
#define JK_PROJECT_TRAINED_CLIPS_H

#include "data/split/clips.h"
#include "project/project.h"

/* {"clips": {SHA-256 of the pixels: true}, "people": [names, with "" for nobody named]} */
#define JK_TRAINED_CLIPS_FILE "build/trained_clips.json"

bool jk_trained_clips_save(const jk_clips *clips, const jk_project *project, jk_error *error);

/* Removes those clips from `clips`, and sets its `are_of_unseen_people` for the rest. Returns how
 * many it removed. */
size_t jk_trained_clips_leave_out(jk_clips *clips, const jk_project *project);

/* Adds to the keys of `hashes` the hash of each frame in those of `clips` that were trained on. */
void jk_trained_clips_add_frames(json_t *hashes, const jk_clips *clips, const jk_project *project);

#endif
