#include "learn/recipe/located_frame.h"

#include <string.h>

#include "data/synth/scene.h"

#define MAX_ATTEMPTS 4
#define MISSED_MM 90 /* from the knuckles to where the hand was found */

static void *new_scratch(const jk_recipe *recipe)
{
    return jk_alloc(jk_preprocess_scratch_bytes(&recipe->preprocess, &recipe->sensor), 1);
}

static uint16_t *new_frame(const jk_recipe *recipe)
{
    return jk_alloc(jk_sensor_zones(&recipe->sensor), sizeof(uint16_t));
}

static void locate(jk_located_frame *located, const jk_recipe *recipe)
{
    const jk_preprocess *settings = &recipe->preprocess;
    jk_sensor upright = jk_sensor_upright(&recipe->sensor);
    void *scratch = new_scratch(recipe);
    if (settings->kind == JK_PREPROCESS_HAND) {
        jk_hand_clear_clamped(settings, &upright, located->frame_mm);
        located->hand = jk_hand_find(settings, &upright, located->frame_mm, scratch);
    } else {
        uint8_t unused[JK_RECIPE_MAX_PIXELS];
        jk_image image = {.pixels = unused, .row_stride_bytes = settings->width};
        located->hand = jk_preprocess_run(settings, &upright, located->frame_mm, &image, scratch);
    }
    free(scratch);
}

jk_located_frame jk_located_frame_augment(const jk_recipe *recipe, const jk_sample *recorded,
                                          jk_random *random)
{
    jk_located_frame located = {.frame_mm = new_frame(recipe)};
    jk_frame_to_upright(located.frame_mm, recorded->depth_mm, &recipe->sensor);
    bool active = jk_augment_is_active(&recipe->augment);
    if (active || recipe->preprocess.kind == JK_PREPROCESS_HAND) {
        locate(&located, recipe);
    }
    if (active && located.hand.found) {
        jk_sensor upright = jk_sensor_upright(&recipe->sensor);
        jk_range range_mm = recorded->label == recipe->decision.none_class
                                ? (jk_range){0, INFINITY}
                                : (jk_range){recipe->preprocess.near_mm, recipe->preprocess.far_mm};
        uint16_t *before_mm = located.frame_mm;
        located.frame_mm = new_frame(recipe);
        jk_augment_frame(&recipe->augment, &upright, &located.hand, range_mm, before_mm, random,
                         located.frame_mm);
        locate(&located, recipe);
        free(before_mm);
    }
    return located;
}

static bool was_missed(const jk_hand *hand, const jk_pose *pose, const jk_sensor *upright)
{
    jk_point extent = jk_view_extent(upright, pose->distance_mm);
    jk_point error = {extent.x * ((float)hand->x_q8 / 128 / (float)upright->width - 1) - pose->x_mm,
                      extent.y * ((float)hand->y_q8 / 128 / (float)upright->height - 1) -
                          pose->y_mm,
                      (float)hand->distance_mm - pose->distance_mm};
    return !hand->found || jk_point_dot(error, error) > MISSED_MM * MISSED_MM;
}

jk_located_frame jk_located_frame_simulate(const jk_recipe *recipe, size_t label, jk_view view,
                                           jk_random *random)
{
    jk_located_frame located = {.frame_mm = new_frame(recipe)};
    jk_sensor upright = jk_sensor_upright(&recipe->sensor);
    uint16_t *delivered_mm = new_frame(recipe);
    bool is_class = label < recipe->synth.posture_set.class_count;
    bool needs_hand = recipe->preprocess.kind == JK_PREPROCESS_HAND && is_class &&
                      (int)label != recipe->decision.none_class;
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        located.pose = jk_synth_frame(&recipe->synth, label, view, random, delivered_mm);
        jk_frame_to_upright(located.frame_mm, delivered_mm, &recipe->sensor);
        locate(&located, recipe);
        if (!needs_hand || !was_missed(&located.hand, &located.pose, &upright)) {
            break;
        }
    }
    free(delivered_mm);
    return located;
}

void jk_located_frame_crop(const jk_located_frame *located, const jk_recipe *recipe,
                           jk_random *random, uint8_t *pixels)
{
    const jk_preprocess *settings = &recipe->preprocess;
    jk_sensor upright = jk_sensor_upright(&recipe->sensor);
    jk_image image = {.pixels = pixels, .row_stride_bytes = settings->width};
    void *scratch = new_scratch(recipe);
    if (settings->kind != JK_PREPROCESS_HAND) {
        jk_preprocess_run(settings, &upright, located->frame_mm, &image, scratch);
    } else if (located->hand.found) {
        jk_crop_window window = jk_hand_window(settings, &upright, &located->hand);
        if (random) {
            jk_augment_window(&recipe->augment, settings, random, &window);
        }
        jk_hand_crop(settings, &upright, located->frame_mm, &window, &image, scratch);
    } else {
        memset(pixels, 0, (size_t)settings->width * settings->height);
    }
    free(scratch);
}
