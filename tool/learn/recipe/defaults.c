/* The default settings of each recipe. docs/settings.md explains the keys. */
#include <string.h>

#include "data/synth/scene.h"
#include "learn/recipe/recipe.h"

#define JSON(...) #__VA_ARGS__

// clang-format off
static const char classic[] = JSON({
    "preprocess": {"kind": "classic", "width": 64, "height": 50,
                   "near_mm": 100, "far_mm": 1200, "band_mm": 160},
    "augment": {},
    "synth": {"frames": 0},
    "postures": {},
    "network": {"layers": [
        {"type": "conv", "filters": 16}, {"type": "max_pool"},
        {"type": "conv", "filters": 32}, {"type": "max_pool"},
        {"type": "conv", "filters": 48}, {"type": "max_pool"},
        {"type": "conv", "filters": 64}, {"type": "global_average"},
        {"type": "dense", "units": 32}, {"type": "dense"}]},
    "train": {"epochs": 35, "batch_size": 32, "learning_rate": 0.001, "schedule": "plateau",
              "plateau_patience": 3, "patience": 7, "keep": "best", "class_weights": true},
    "quantize": {"calibration_frames": 200},
    "gates": {"accuracy": 0.5, "min_recall": "auto", "quantization_loss": 0.05},
    "decision": {"threshold": 0}
});

static const char hand[] = JSON({
    "preprocess": {"kind": "hand", "width": 32, "height": 32, "near_mm": 40, "far_mm": 1000,
                   "band_mm": 110, "window_mm": 220, "align": true},
    "augment": {"epoch_samples": 10000, "none_weight": 2.6, "mirror": true, "rotate_deg": 15,
                "shift_mm": 10, "scale": 0.08, "distance": 0.5, "wander": 0.2, "tilt_deg": 20,
                "noise_mm": 8, "dropout": 0.1},
    "synth": {"frames": 600000, "reuse": 2},
    "postures": {},
    "network": {"layers": [
        {"type": "conv", "filters": 8, "batch_norm": true}, {"type": "max_pool"},
        {"type": "conv", "filters": 16, "batch_norm": true}, {"type": "max_pool"},
        {"type": "conv", "filters": 24, "batch_norm": true},
        {"type": "conv", "filters": 24, "batch_norm": true},
        {"type": "conv", "filters": 24, "batch_norm": true}, {"type": "max_pool"},
        {"type": "conv", "filters": 24, "batch_norm": true},
        {"type": "conv", "filters": 32, "batch_norm": true}, {"type": "global_average"},
        {"type": "dense"}]},
    "train": {"epochs": "auto", "batch_size": 64, "optimizer": "muon", "learning_rate": 0.012,
              "weight_decay": 0.02, "schedule": "cosine", "warmup": 0.05, "patience": 0,
              "keep": "last", "class_weights": true},
    "quantize": {"calibration_frames": 200},
    "gates": {"accuracy": 0.85, "min_recall": "auto", "quantization_loss": 0.05},
    "decision": {"threshold": "auto", "smoothing": 0.25, "enter": 0.83, "leave": 0.15,
                 "hold_ms": 200, "release_ms": 300, "sure": 0.98}
});

/* Changes to `hand` for coarse sensors, such as 8x8. They resolve a hand only from close by, and have
 * too few zones for very high scores. Their network is small enough for a Cortex-M4, and so it can
 * train on more samples. */
static const char hand_coarse[] = JSON({
    "preprocess": {"width": 16, "height": 16, "band_mm": 85, "window_mm": 190},
    "augment": {"epoch_samples": 32000, "none_weight": 1.5, "shift_mm": 6, "distance": 0,
                "wander": 0, "dropout": 0.05},
    "synth": {"frames": 1500000, "reuse": 3, "near_mm": 110, "far_mm": 350, "wide_share": 0.06,
              "other_posture_share": 0.45},
    "network": {"layers": [
        {"type": "conv", "filters": 16, "stride": 2, "batch_norm": true},
        {"type": "conv", "filters": 16, "padding": "valid", "batch_norm": true},
        {"type": "conv", "filters": 16, "batch_norm": true},
        {"type": "conv", "filters": 24, "padding": "valid", "batch_norm": true},
        {"type": "conv", "filters": 28, "padding": "valid", "batch_norm": true},
        {"type": "flatten"}, {"type": "dense", "units": 32}, {"type": "dense"}]},
    "train": {"learning_rate": 0.008, "weight_decay": 0.01, "class_weights": false},
    "gates": {"simulated_allowance": 0.15},
    "decision": {"smoothing": 0.4, "enter": 0.6, "leave": 0.2, "sure": 0.85}
});
// clang-format on

/* The distances in `hand_coarse` are for a view of 45 degrees. In a wider one, a hand must come
 * nearer to cover as many zones. */
static void scale_distances(json_t *synth, const jk_sensor *sensor)
{
    float scale = fminf(1, tanf(jk_radians(22.5f)) / jk_view_extent(sensor, 1).x);
    static const char *const keys[] = {"near_mm", "far_mm"};
    for (size_t i = 0; i < JK_COUNT(keys); i++) {
        json_t *distance_mm = json_object_get(synth, keys[i]);
        long rounded_mm = 10 * lroundf(scale * (float)json_integer_value(distance_mm) / 10);
        json_integer_set(distance_mm, JK_MAX(rounded_mm, JK_SYNTH_MIN_MM));
    }
}

json_t *jk_recipe_defaults(const char *name, const jk_sensor *sensor, jk_error *error)
{
    if (strcmp(name, "classic") == 0) {
        return json_loads(classic, 0, NULL);
    }
    if (strcmp(name, "hand") != 0) {
        static const char *const names[] = {"hand", "classic"};
        jk_error_set(error, false, "recipe: unknown value \"%s\".%s Choose from: hand, classic.",
                     name, jk_did_you_mean(name, names, JK_COUNT(names)).text);
        return NULL;
    }
    json_t *defaults = json_loads(hand, 0, NULL);
    if (jk_sensor_is_coarse(sensor)) {
        json_t *changes = json_loads(hand_coarse, 0, NULL);
        scale_distances(json_object_get(changes, "synth"), sensor);
        json_object_update_recursive(defaults, changes);
        json_decref(changes);
    }
    return defaults;
}
