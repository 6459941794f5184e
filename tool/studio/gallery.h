/* Pages of frames with their pictures, as `Gallery` in page/types.d.ts. */
#ifndef JK_STUDIO_GALLERY_H
#define JK_STUDIO_GALLERY_H

#include "project/scoring/frame_index.h"

#define JK_GALLERY_MAX_FRAMES 200

typedef struct {
    const char *class_name, *person, *burst; /* NULL for any */
    const char *part;                        /* as in data/split/stored_parts.h; NULL for any */
    const char *crop;                        /* "whole", "clipped" or "empty"; NULL for any */
    bool only_mislabels, only_excluded;
    bool as_recorded; /* rather than the likely mislabels first */
    size_t offset, limit;
} jk_gallery_query;

json_t *jk_gallery_of_frame_index(const jk_frame_index *frame_index, const jk_gallery_query *query);

/* One cell of the confusion matrix. */
json_t *jk_gallery_of_cell(const jk_evaluation *evaluation, const jk_preprocess *preprocess,
                           size_t label, size_t predicted, size_t limit);

#endif
