#include "workflow/setup/choices.h"

#include "data/synth/motion_kinds.h"
#include "learn/recipe/sensor.h"
#include "workflow/capture/posed_hand.h"

static json_t *sensors_json(void)
{
    json_t *sensors = json_object();
    jk_string_list names = jk_sensor_names();
    jk_error impossible;
    for (size_t i = 0; i < names.count; i++) {
        json_object_set_new(sensors, names.items[i],
                            jk_sensor_section(names.items[i], &impossible));
    }
    jk_string_list_free(&names);
    return sensors;
}

static json_t *postures_json(void)
{
    json_t *postures = json_object();
    jk_string_list names = jk_built_in_posture_names();
    jk_posture_set *built_in = jk_alloc(1, sizeof *built_in);
    jk_error impossible;
    jk_posture_set_read(built_in, &names, NULL, &impossible);
    for (size_t i = 0; i < names.count; i++) {
        jk_pose pose = {.size = 1};
        jk_posture_set_typical(built_in, i, &pose);
        json_object_set_new(postures, names.items[i], jk_pose_json(pose, true));
    }
    free(built_in);
    jk_string_list_free(&names);
    return postures;
}

json_t *jk_choices_json(void)
{
    json_t *cpus = json_array(), *motions = json_array();
    for (uint32_t number = 0; jk_cpu_numbered(number); number++) {
        json_array_append_new(cpus, json_string(jk_cpu_numbered(number)->name));
    }
    for (int kind = 0; kind < JK_MOTION_KINDS; kind++) {
        json_array_append_new(motions, json_string(jk_motion_kind_names[kind]));
    }
    return json_pack("{so so so so}", "sensors", sensors_json(), "cpus", cpus, "postures",
                     postures_json(), "motions", motions);
}
