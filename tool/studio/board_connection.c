#include "studio/board_connection.h"

#include <string.h>

#include "device/link/probe.h"
#include "device/update/slots.h"
#include "janken/model.h"
#include "studio/picture.h"
#include "studio/result_json.h"
#include "workflow/board/connect.h"

enum {
    EVENTS_KEPT = 16
};

bool jk_board_connection_open(jk_board_connection *connection, const jk_project *project,
                              const char *port, uint32_t baud, jk_error *error)
{
    *connection = (jk_board_connection){
        .project = project,
        .link = jk_board_connect_for_frames(project, port, baud, JK_NEED_NO_MODEL, error)};
    if (!connection->link) {
        return false;
    }
    const jk_board_info *info = jk_link_board(connection->link);
    jk_error ignored;
    connection->board = json_pack(
        "{sb sb so?}", "emulated", info->simulated, "can_load", info->firmware->has_probe, "slots",
        info->firmware->has_slots ? jk_slots_read(connection->link, &ignored) : NULL);
    jk_json_set_text(connection->board, "kind", info->kind.text);
    jk_json_set_text(connection->board, "version", info->version.text);
    return true;
}

void jk_board_connection_close(jk_board_connection *connection)
{
    jk_emulated_sensor_close(connection->emulated_sensor);
    jk_playback_stop(connection->playback);
    jk_stream_close(connection->stream);
    jk_link_close(connection->link);
    json_decref(connection->board);
    json_decref(connection->events);
    *connection = (jk_board_connection){0};
}

/* Returns whether the board runs the project's model. */
static bool choose_preprocessing(jk_board_connection *connection, const jk_board_model *active)
{
    jk_built_model built;
    jk_error absent;
    bool is_ours = jk_built_model_open(&built, connection->project, &absent) &&
                   strcmp(built.file.sha256.hex, active->sha256.hex) == 0;
    const jk_task *task = &built.file.task;
    connection->sensor = is_ours ? task->sensor : connection->project->sensor;
    connection->preprocess = is_ours ? task->preprocess : connection->project->recipe.preprocess;
    jk_built_model_close(&built);
    return is_ours;
}

bool jk_board_connection_stream(jk_board_connection *connection, bool load, jk_error *error)
{
    jk_stream_close(connection->stream);
    connection->stream = NULL;
    json_decref(connection->events);
    connection->events = json_array();
    bool is_refused = load && !jk_board_load(connection->link, connection->project, error);
    jk_json_set_text(connection->board, "load_fault", is_refused ? error->message : "");

    jk_board_model active;
    if (jk_probe_model(connection->link, &active, error)) {
        jk_json_set_bool(connection->board, "has_model", active.present);
        jk_json_set_bool(connection->board, "runs_our_model",
                         choose_preprocessing(connection, &active));
        jk_json_set_text(connection->board, "model_origin", active.origin.text);
        jk_json_set_text(connection->board, "backend", active.backend.text);
        json_object_set_new(connection->board, "classes", jk_json_string_list(&active.classes));
        jk_json_set_int(connection->board, "motion_count", active.motion_count);
        connection->stream =
            jk_stream_start(connection->link, &(jk_stream_options){.decisions = true}, error);
    }
    jk_string_list_free(&active.classes);
    return connection->stream != NULL;
}

bool jk_board_connection_play(jk_board_connection *connection, jk_playback_choice choice,
                              jk_posed_hand *posed_hand, const jk_recorder *recorder,
                              jk_error *error)
{
    const jk_board_info *info = jk_link_board(connection->link);
    const jk_sensor *sensor = &connection->project->sensor;
    bool is_posable = jk_link_emulator(connection->link) && !choice.path &&
                      info->sensor_width == sensor->width && info->sensor_height == sensor->height;
    jk_json_set_bool(connection->board, "is_posable", is_posable);
    if (!jk_link_emulator(connection->link)) {
        return true;
    }
    if (!is_posable) {
        connection->playback =
            jk_playback_start(connection->link, connection->project, choice, error);
        return connection->playback != NULL;
    }
    uint32_t rate_hz = choice.rate_hz ? choice.rate_hz : JK_PLAYBACK_USUAL_RATE_HZ;
    connection->emulated_sensor = jk_emulated_sensor_open(connection->link, error);
    return connection->emulated_sensor &&
           jk_emulated_sensor_play(connection->emulated_sensor,
                                   jk_posed_hand_scene(posed_hand, recorder, rate_hz), rate_hz,
                                   error);
}

/* The stream does not carry the network's input. The same integer code makes the same bytes. */
static void add_input(json_t *json, const jk_board_connection *connection, const uint16_t *depth_mm)
{
    jk_hand hand;
    json_object_set_new(
        json, "input",
        jk_picture_input(&hand, depth_mm, &connection->sensor, &connection->preprocess));
    jk_json_set_int(json, "distance_mm", hand.distance_mm);
}

static json_t *result_json(const jk_wire_record *record)
{
    const jk_wire_result *result = &record->result;
    json_t *json =
        jk_result_json(&result->gesture, (size_t)result->class_count + result->motion_count);
    if (record->format != JK_WIRE_JKDF_V2) {
        json_object_del(json, "track");
    }
    return json;
}

static void note_event(jk_board_connection *connection, const jk_gesture_result *result)
{
    if (result->event == JK_NO_CLASS) {
        return;
    }
    const json_t *name =
        json_array_get(json_object_get(connection->board, "classes"), (size_t)result->event);
    json_array_append_new(connection->events,
                          json_pack("{ss sI sb}", "name", name ? json_string_value(name) : "?",
                                    "time_ms", (json_int_t)result->time_ms, "repeat",
                                    result->repeat));
    if (json_array_size(connection->events) > EVENTS_KEPT) {
        json_array_remove(connection->events, 0);
    }
}

json_t *jk_board_connection_describe(jk_board_connection *connection, const jk_frame *frame)
{
    const jk_wire_record *record = &frame->record;
    jk_stream_stats_add(&connection->stats, record);
    jk_stream_counts counts = jk_stream_count(connection->stream);
    json_t *json = json_object();
    jk_json_set_int(json, "id", record->frame_id);
    jk_json_set_int(json, "received", (int64_t)counts.frames);
    jk_json_set_int(json, "missed", (int64_t)counts.missed);
    jk_json_set_real(json, "rate_hz", 1000 / connection->stats.period_ms);

    jk_sensor sensor = jk_stream_stats_sensor(&connection->stats, &connection->sensor);
    json_object_set_new(json, "depth", jk_picture_depth(frame->depth_mm, &sensor));
    if (jk_project_has_postures(connection->project) && sensor.width == connection->sensor.width &&
        sensor.height == connection->sensor.height) {
        add_input(json, connection, frame->depth_mm);
    }
    if (record->result.valid) {
        json_object_set_new(json, "result", result_json(record));
        note_event(connection, &record->result.gesture);
    }
    json_object_set_new(json, "events", json_deep_copy(connection->events));
    return json;
}
