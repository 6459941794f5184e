#include "workflow/setup/posture_draft.h"

#include <string.h>

#include "data/synth/anatomy.h"
#include "workflow/capture/simulated_user.h"

#define STRAIGHT_BELOW 0.2f
#define FOLDED_ABOVE 0.7f
#define BEND_LEEWAY 0.15f /* nobody bends a finger the same way twice */
#define TOGETHER_BELOW 0.12f
#define APART_ABOVE 0.6f

enum {
    CLOSE_UP_ZONES = 112,
    CLOSE_UP_FOV_CDEG = 4500,
    CLOSE_UP_DISTANCE_MM = 330,
};

static double hundredths(float share)
{
    return (double)lroundf(100 * share) / 100;
}

static json_t *describe_bend(float bend)
{
    return bend < STRAIGHT_BELOW ? json_string("straight")
           : bend > FOLDED_ABOVE
               ? json_string("folded")
               : json_pack("[ff]", hundredths(bend - BEND_LEEWAY), hundredths(bend + BEND_LEEWAY));
}

static json_t *describe(const jk_pose *pose, bool keeps_direction)
{
    static const char *const fingers[] = {"thumb", "index", "middle", "ring", "little"};
    static const char *const directions[] = {"up", "left", "down", "right"};
    json_t *description = json_object();
    int outstretched = 0;
    for (int i = 0; i < JK_FINGER_COUNT; i++) {
        json_object_set_new(description, fingers[i], describe_bend(pose->bend[i]));
        outstretched += i != JK_THUMB && pose->bend[i] <= FOLDED_ABOVE;
    }
    if (outstretched > 1 && (pose->spread < TOGETHER_BELOW || pose->spread > APART_ABOVE)) {
        jk_json_set_text(description, "spread", pose->spread > APART_ABOVE ? "apart" : "together");
    }
    if (pose->pinch > 0.5f) {
        jk_json_set_bool(description, "pinch", true);
    }
    if (keeps_direction) {
        const long quarter_turns = lroundf(remainderf(jk_pose_heading_deg(pose), 360) / 90);
        jk_json_set_text(description, "direction", directions[(quarter_turns + 4) % 4]);
    }
    return description;
}

static uint16_t *render(const jk_sensor *sensor, const jk_pose *pose)
{
    uint16_t *frame_mm = jk_alloc(jk_sensor_zones(sensor), sizeof *frame_mm);
    jk_synth_pose_frame(sensor, pose, &(jk_random){0}, frame_mm);
    return frame_mm;
}

jk_posture_draft jk_posture_draft_make(const jk_project *project, const jk_pose *posed,
                                       bool keeps_direction)
{
    jk_pose pose = jk_simulated_user_rest_pose(project);
    memcpy(pose.bend, posed->bend, sizeof pose.bend);
    pose.spread = posed->spread;
    pose.pinch = posed->pinch;
    pose.roll_deg = posed->roll_deg;
    jk_posture_draft draft = {
        .description = describe(&pose, keeps_direction),
        .frame_mm = render(&project->sensor, &pose),
        .close_up = {CLOSE_UP_ZONES, CLOSE_UP_ZONES, CLOSE_UP_FOV_CDEG, CLOSE_UP_FOV_CDEG,
                     .no_return_mm = JK_NO_RETURN},
    };
    pose.distance_mm = CLOSE_UP_DISTANCE_MM;
    draft.close_up_mm = render(&draft.close_up, &pose);
    return draft;
}

void jk_posture_draft_free(jk_posture_draft *draft)
{
    json_decref(draft->description);
    free(draft->frame_mm);
    free(draft->close_up_mm);
}
