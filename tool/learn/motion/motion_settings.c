#include "base/section.h"
#include "data/synth/synth.h"
#include "learn/motion/motion.h"

#define AUTO_FILTERS 0

bool jk_motion_settings_read(jk_motion_settings *settings, const json_t *section,
                             const jk_sensor *sensor, const jk_preprocess *preprocess,
                             jk_error *error)
{
    /* These take about a minute on two cores, and a frame's cost grows with its zones. */
    bool coarse = jk_sensor_is_coarse(sensor);
    int minutes = coarse ? 1800 : jk_sensor_zones(sensor) <= 4096 ? 600 : 150;
    jk_section in = jk_section_open(section, "motion", error);
    settings->minutes = jk_section_int(&in, "minutes", minutes, 1, 10000);
    settings->epochs = jk_section_int(&in, "epochs", coarse ? 110 : 80, 1, 10000);
    settings->epoch_samples = jk_section_int(&in, "epoch_samples", 3200, 16, 1000000);
    settings->filters = jk_section_int(&in, "filters", AUTO_FILTERS, AUTO_FILTERS, 128);
    settings->clip_share = (float)jk_section_real(&in, "clip_share", 0.6, 0.05, 1);

    /* A hand at rest needs room to move without leaving the range in which it is looked for. */
    double far_mm = jk_clamp(0.75f * (float)preprocess->far_mm, JK_SYNTH_MIN_MM, 750);
    double near_mm = JK_MIN(JK_MAX(preprocess->near_mm + 100, 150), far_mm);
    settings->distance_mm.low =
        (float)jk_section_real(&in, "near_mm", near_mm, JK_SYNTH_MIN_MM, JK_SYNTH_MAX_MM);
    settings->distance_mm.high =
        (float)jk_section_real(&in, "far_mm", far_mm, JK_SYNTH_MIN_MM, JK_SYNTH_MAX_MM);
    if (settings->distance_mm.low > settings->distance_mm.high) {
        jk_section_reject(&in, "near_mm", "is more than far_mm, which is %.0f. Lower it.",
                          settings->distance_mm.high);
    }
    return jk_section_close(&in);
}

json_t *jk_motion_settings_to_json(const jk_motion_settings *settings)
{
    return json_pack("{si si si si sf sf sf}", "minutes", settings->minutes, "epochs",
                     settings->epochs, "epoch_samples", settings->epoch_samples, "filters",
                     settings->filters, "clip_share", round(settings->clip_share * 1e6) / 1e6,
                     "near_mm", settings->distance_mm.low, "far_mm", settings->distance_mm.high);
}

jk_motion_scenario jk_motion_scenario_for(const jk_motion_settings *settings,
                                          const jk_sensor *sensor, const jk_string_list *motions)
{
    jk_motion_scenario scenario = {.sensor = *sensor, .distance_mm = settings->distance_mm};
    for (int kind = 0; kind < JK_MOTION_KINDS; kind++) {
        scenario.wanted[kind] = jk_string_list_find(motions, jk_motion_kind_names[kind]) >= 0;
    }
    return scenario;
}
