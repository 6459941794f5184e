/* Drivers and loggers of coarse sensors often clamp distances to a limit, such as 400 mm. That
 * looks like a wall, which joins a hand near the limit and hides its outline. A real surface is too
 * noisy for many zones to share the frame's greatest distance to the millimetre. */
#include "depth.h"
#include "janken/hand.h"

enum {
    ZONES_PER_CLAMPED = 8, /* at most, or they may be equal by chance */
    CLEARED_MM = 50000,    /* beyond any range, and not a dropout that the crop would fill */
};

bool jk_hand_clears_clamped(const jk_preprocess *settings, const jk_sensor *sensor)
{
    return settings->kind == JK_PREPROCESS_HAND && jk_sensor_is_coarse(sensor);
}

void jk_hand_clear_clamped(const jk_preprocess *settings, const jk_sensor *sensor,
                           uint16_t *frame_mm)
{
    if (!jk_hand_clears_clamped(settings, sensor)) {
        return;
    }
    const int32_t zones = sensor->width * sensor->height;
    int32_t limit_mm = 0, count = 0, lost = 0;
    for (int32_t i = 0; i < zones; i++) {
        if (frame_mm[i] > limit_mm && frame_mm[i] != JK_NO_RETURN) {
            limit_mm = frame_mm[i];
            count = 0;
        }
        count += frame_mm[i] == limit_mm;
        lost += frame_mm[i] == 0 || frame_mm[i] == JK_NO_RETURN;
    }
    /* Where more zones return nothing, they are the background, and these are a flat subject. */
    if (ZONES_PER_CLAMPED * count < zones || count <= lost) {
        return;
    }
    for (int32_t i = 0; i < zones; i++) {
        frame_mm[i] = frame_mm[i] == limit_mm ? CLEARED_MM : frame_mm[i];
    }
}
