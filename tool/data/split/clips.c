#include "data/split/clips.h"

void jk_clips_select_all(jk_clips *clips)
{
    const jk_dataset *dataset = &clips->dataset;
    free(clips->items);
    clips->items = jk_alloc(dataset->count, sizeof *clips->items);
    clips->count = dataset->count;
    for (size_t i = 0; i < dataset->count; i++) {
        const jk_sample *sample = &dataset->samples[i];
        clips->items[i] = (jk_clip){
            .depth_mm = sample->depth_mm,
            .time_ms = sample->time_ms,
            .frame_count = sample->clip_frames,
            .label = sample->label,
            .person = jk_sample_person(dataset, sample),
            .group = sample->person,
            .part = JK_PART_NONE,
            .simulated = sample->simulated,
            .id = sample->id ? sample->id : sample->origin,
        };
    }
}

void jk_clips_select(jk_clips *clips, const jk_split *split, unsigned parts)
{
    const jk_dataset *dataset = &clips->dataset;
    jk_clips_select_all(clips);
    clips->count = 0;
    clips->are_of_unseen_people =
        !(parts & JK_PARTS(JK_PART_TRAIN)) && jk_dataset_names_everyone(dataset);
    for (jk_part part = 0; part < JK_PART_COUNT; part++) {
        if (parts & JK_PARTS(part)) {
            clips->are_of_unseen_people &= jk_split_has_unseen_people(split, dataset, part);
        }
    }
    for (size_t i = 0; i < dataset->count; i++) {
        if (parts & JK_PARTS(split->part_of[i])) {
            clips->items[i].part = split->part_of[i];
            clips->items[clips->count++] = clips->items[i];
        }
    }
}

void jk_clips_free(jk_clips *clips)
{
    free(clips->items);
    jk_dataset_free(&clips->dataset);
    *clips = (jk_clips){0};
}
