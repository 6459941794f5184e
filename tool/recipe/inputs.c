#include "recipe/inputs.h"

/* One sample's working memory. */
typedef struct {
    jk_image image;
    size_t pixels;
    void *scratch;
} workbench;

static workbench open_bench(const jk_recipe *recipe)
{
    size_t pixels = (size_t)recipe->preprocess.width * recipe->preprocess.height;
    return (workbench){
        .image = {.pixels = jk_alloc(pixels, 1), .row_stride_bytes = recipe->preprocess.width},
        .pixels = pixels,
        .scratch = jk_alloc(jk_preprocess_scratch_bytes(&recipe->preprocess, &recipe->sensor), 1),
    };
}

static void close_bench(workbench *bench, float *input)
{
    for (size_t i = 0; i < bench->pixels; i++) {
        input[i] = (float)bench->image.pixels[i] * (1.0f / UINT8_MAX);
    }
    free(bench->image.pixels);
    free(bench->scratch);
}

jk_sighting jk_recipe_input(const jk_recipe *recipe, const uint16_t *frame_mm, float *input)
{
    workbench bench = open_bench(recipe);
    jk_sighting hand = jk_preprocess_run(&recipe->preprocess, &recipe->sensor, frame_mm,
                                         &bench.image, bench.scratch);
    close_bench(&bench, input);
    return hand;
}

static jk_sighting look(const jk_preprocess *settings, const jk_sensor *upright,
                        const uint16_t *frame_mm, workbench *bench)
{
    return settings->kind == JK_PREPROCESS_HAND
               ? jk_hand_find(settings, upright, frame_mm, bench->scratch)
               : jk_preprocess_run(settings, upright, frame_mm, &bench->image, bench->scratch);
}

void jk_recipe_augmented_input(const jk_recipe *recipe, const uint16_t *frame_mm, bool restage,
                               jk_random *random, float *input)
{
    const jk_preprocess *settings = &recipe->preprocess;
    jk_sensor upright = jk_sensor_upright(&recipe->sensor);
    size_t zones = jk_sensor_zones(&upright);
    uint16_t *frames_mm = jk_alloc(2 * zones, sizeof *frames_mm), *shown_mm = frames_mm;
    jk_frame_to_upright(frames_mm, frame_mm, &recipe->sensor);

    workbench bench = open_bench(recipe);
    jk_sighting hand = look(settings, &upright, shown_mm, &bench);
    if (restage && hand.found && jk_augment_is_active(&recipe->augment)) {
        shown_mm = frames_mm + zones;
        jk_augment_frame(&recipe->augment, &upright, &hand, frames_mm, random, shown_mm);
        hand = look(settings, &upright, shown_mm, &bench);
    }
    if (settings->kind == JK_PREPROCESS_HAND && hand.found) {
        jk_window window = jk_hand_window(settings, &upright, &hand);
        jk_augment_window(&recipe->augment, settings, random, &window);
        jk_hand_crop(settings, &upright, shown_mm, &window, &bench.image, bench.scratch);
    }
    close_bench(&bench, input);
    free(frames_mm);
}
