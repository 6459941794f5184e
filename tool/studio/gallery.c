#include "studio/gallery.h"

#include <string.h>

#include "learn/eval/mislabels.h"
#include "studio/picture.h"

enum {
    MAX_BURSTS = 500
};

static json_t *class_json(int label)
{
    return label < 0 ? json_null() : json_integer(label);
}

static const char *crop_name(const jk_hand *hand)
{
    return !hand->found ? "empty" : hand->clipped ? "clipped" : "whole";
}

static json_t *frame_json(const jk_prediction *prediction, const jk_dataset *dataset,
                          const jk_preprocess *preprocess)
{
    const jk_sample *sample = prediction->sample;
    json_t *frame = json_object(), *scores = json_array();
    for (size_t i = 0; prediction->predicted != JK_NO_CLASS && i < dataset->classes.count; i++) {
        json_array_append_new(scores, json_real(prediction->scores[i] / 256.0));
    }
    jk_json_set_text(frame, "id", sample->id);
    jk_json_set_text(frame, "person", dataset->people.items[sample->person]);
    jk_json_set_text(frame, "burst", dataset->bursts.items[sample->burst]);
    json_object_set_new(frame, "label", class_json(sample->label));
    json_object_set_new(frame, "predicted", class_json(prediction->predicted));
    json_object_set_new(frame, "scores", scores);
    jk_json_set_int(frame, "distance_mm", prediction->hand.distance_mm);
    jk_json_set_text(frame, "crop", crop_name(&prediction->hand));
    jk_json_set_bool(frame, "excluded", sample->excluded);
    jk_json_set_bool(frame, "relabelled", sample->relabelled);
    jk_json_set_bool(frame, "simulated", sample->simulated);
    json_object_set_new(frame, "picture", jk_picture_url(sample->depth_mm, &dataset->sensor));
    json_object_set_new(frame, "input",
                        jk_picture_input_url(sample->depth_mm, &dataset->sensor, preprocess));
    return frame;
}

static bool is_wanted(const char *name, const char *wanted)
{
    return !wanted || strcmp(name, wanted) == 0;
}

static bool has_name(const jk_string_list *names, int64_t index, const char *wanted)
{
    return !wanted || (index >= 0 && strcmp(names->items[index], wanted) == 0);
}

static bool fits_class_and_person(const jk_sample *sample, const jk_dataset *dataset,
                                  const jk_gallery_query *query)
{
    return has_name(&dataset->classes, sample->label, query->class_name) &&
           has_name(&dataset->people, sample->person, query->person);
}

/* The latest bursts of the class and the person that were asked for. */
static json_t *bursts_json(const jk_dataset *dataset, const jk_gallery_query *query)
{
    json_t *bursts = json_array();
    bool *is_listed = jk_alloc(dataset->bursts.count, sizeof *is_listed);
    for (size_t i = dataset->count; i-- > 0 && json_array_size(bursts) < MAX_BURSTS;) {
        const jk_sample *sample = &dataset->samples[i];
        if (!is_listed[sample->burst] && fits_class_and_person(sample, dataset, query)) {
            is_listed[sample->burst] = true;
            json_t *burst = json_pack("{so}", "label", class_json(sample->label));
            jk_json_set_text(burst, "name", dataset->bursts.items[sample->burst]);
            jk_json_set_text(burst, "person", dataset->people.items[sample->person]);
            json_array_append_new(bursts, burst);
        }
    }
    free(is_listed);
    return bursts;
}

json_t *jk_gallery_of_frame_index(const jk_frame_index *frame_index, const jk_gallery_query *query)
{
    const jk_dataset *dataset = &frame_index->dataset;
    size_t total = 0, limit = JK_MIN(query->limit, (size_t)JK_GALLERY_MAX_FRAMES);
    json_t *frames = json_array();
    for (size_t i = 0; i < dataset->count; i++) {
        const size_t place = query->as_recorded ? i : frame_index->likely_mislabels[i];
        const jk_prediction *prediction = &frame_index->evaluation.predictions[place];
        const char *suspicion =
            jk_prediction_label_suspicion(prediction, frame_index->evaluation.none_class).reason;
        bool fits = fits_class_and_person(prediction->sample, dataset, query) &&
                    has_name(&dataset->bursts, prediction->sample->burst, query->burst) &&
                    is_wanted(frame_index->parts[place], query->part) &&
                    is_wanted(crop_name(&prediction->hand), query->crop) &&
                    (suspicion || !query->only_mislabels) &&
                    (prediction->sample->excluded || !query->only_excluded);
        if (fits && total++ >= query->offset && json_array_size(frames) < limit) {
            json_t *frame = frame_json(prediction, dataset, &frame_index->preprocess);
            jk_json_set_text(frame, "suspicion", suspicion);
            jk_json_set_text(frame, "part", frame_index->parts[place]);
            json_array_append_new(frames, frame);
        }
    }
    return json_pack("{sI so so}", "total", (json_int_t)total, "frames", frames, "bursts",
                     bursts_json(dataset, query));
}

json_t *jk_gallery_of_cell(const jk_evaluation *evaluation, const jk_preprocess *preprocess,
                           size_t label, size_t predicted, size_t limit)
{
    json_int_t total = 0;
    json_t *frames = json_array();
    for (size_t i = 0; i < evaluation->count; i++) {
        const jk_prediction *prediction = &evaluation->predictions[i];
        if ((size_t)prediction->sample->label == label &&
            (size_t)prediction->predicted == predicted && (size_t)total++ < limit) {
            json_array_append_new(frames, frame_json(prediction, evaluation->dataset, preprocess));
        }
    }
    return json_pack("{sI so s[]}", "total", total, "frames", frames, "bursts");
}
