#include "studio/station.h"

#include <string.h>

#include "base/clock.h"
#include "studio/booth.h"
#include "studio/rig.h"
#include "studio/stamp.h"

enum {
    WAIT_MS = 20,
    REST_MS = 100,
    RETRY_MS = 1000,
    LOOK_MS = 250,
    LIVE_PATIENCE_MS = 1000
};

typedef bool order_function(jk_station *station, const json_t *order, jk_error *error);

typedef struct {
    order_function *carry_out;
    const json_t *order;
    jk_error *error;
    bool is_done, ok;
} errand;

struct jk_station {
    const char *folder, *given_port;
    jk_scene_choice scene;
    pthread_t thread;
    atomic_bool is_stopping, is_lent;
    const char *_Atomic lent_port;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    errand *errand;
    json_t *live;
    uint64_t sequence;

    /* The thread's own. */
    const char *port;
    bool is_off, has_project;
    jk_project project;
    jk_rig rig;
    jk_booth booth;
    jk_puppet puppet;
    json_t *frame;
    jk_error fault; /* why there is no board */
    uint64_t settings_stamp, model_stamp, next_try_ms, next_look_ms;
};

/* The board --------------------------------------------------------------------------------- */

static void disconnect(jk_station *station)
{
    jk_recorder_stop(&station->booth.recorder);
    jk_booth_settle(&station->booth);
    jk_rig_close(&station->rig);
    json_decref(station->frame);
    station->frame = NULL;
    station->next_try_ms = jk_clock_ms() + RETRY_MS;
}

static void close_project(jk_station *station)
{
    disconnect(station);
    jk_booth_close(&station->booth);
    if (station->has_project) {
        jk_project_close(&station->project);
    }
    station->has_project = false;
}

/* A board that we started follows the project's model. Any other keeps its own until told. */
static bool follow_model(jk_station *station, jk_error *error)
{
    station->model_stamp = jk_stamp_file(station->folder, JK_MODEL_FILE);
    bool load = station->model_stamp && jk_link_board(station->rig.link)->started_here;
    return jk_rig_stream(&station->rig, load, error);
}

static bool connect_board(jk_station *station, jk_error *error)
{
    jk_project *project = &station->project;
    jk_rig *rig = &station->rig;
    if (!station->has_project) {
        station->settings_stamp = jk_stamp_file(station->folder, JK_SETTINGS_FILE);
        station->has_project = jk_project_open(project, station->folder, JK_PROJECT_READ, error);
    }
    return station->has_project && jk_rig_open(rig, project, station->port, error) &&
           jk_booth_open(&station->booth, project, jk_link_board(rig->link)->simulated, error) &&
           follow_model(station, error) &&
           jk_rig_play(rig, station->scene, &station->puppet, &station->booth.recorder, error);
}

static void follow_project(jk_station *station)
{
    if (station->booth.is_locked || jk_clock_ms() < station->next_look_ms) {
        return;
    }
    station->next_look_ms = jk_clock_ms() + LOOK_MS;
    if (station->has_project &&
        station->settings_stamp != jk_stamp_file(station->folder, JK_SETTINGS_FILE)) {
        close_project(station);
    } else if (station->rig.stream &&
               station->model_stamp != jk_stamp_file(station->folder, JK_MODEL_FILE) &&
               !follow_model(station, &station->fault)) {
        disconnect(station);
    }
}

/* Returns whether there is news. */
static bool receive(jk_station *station)
{
    jk_frame frame;
    jk_stream_state state = jk_stream_next(station->rig.stream, &frame, WAIT_MS, &station->fault);
    if (state == JK_STREAM_FRAME) {
        jk_booth_offer(&station->booth, &frame);
        json_decref(station->frame);
        station->frame = jk_rig_describe(&station->rig, &frame);
    } else if (state != JK_STREAM_WAITING) {
        disconnect(station);
    }
    return state != JK_STREAM_WAITING;
}

static struct timespec time_after_ms(long duration_ms)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long ns = now.tv_nsec + duration_ms % 1000 * 1000000;
    return (struct timespec){now.tv_sec + duration_ms / 1000 + ns / 1000000000, ns % 1000000000};
}

/* The caller holds the lock. Returns false once the deadline has passed. */
static bool await_change(jk_station *station, const struct timespec *deadline)
{
    return pthread_cond_clockwait(&station->changed, &station->lock, CLOCK_MONOTONIC, deadline) ==
           0;
}

static void rest(jk_station *station)
{
    struct timespec deadline = time_after_ms(REST_MS);
    pthread_mutex_lock(&station->lock);
    while (!station->errand && await_change(station, &deadline)) {
    }
    pthread_mutex_unlock(&station->lock);
}

static bool try_to_connect(jk_station *station)
{
    if (station->is_off || station->is_lent || jk_clock_ms() < station->next_try_ms) {
        rest(station);
        return false;
    }
    if (connect_board(station, &station->fault)) {
        station->fault.message[0] = 0;
    } else {
        disconnect(station);
    }
    return true;
}

/* Orders ------------------------------------------------------------------------------------ */

static bool need_board(const jk_station *station, jk_error *error)
{
    return station->rig.stream || jk_fail(error, "There is no board. Connect one first.");
}

static bool order_connect(jk_station *station, const json_t *order, jk_error *error)
{
    const char *to = jk_json_get_text(order, "to", "");
    const char *const choices[][2] = {{"given", station->given_port},
                                      {"emu", "emu"},
                                      {"host", "host"},
                                      {"nothing", station->port}};
    for (size_t i = 0; i < JK_COUNT(choices); i++) {
        if (strcmp(to, choices[i][0]) == 0) {
            disconnect(station);
            station->port = choices[i][1];
            station->is_off = strcmp(to, "nothing") == 0;
            station->fault.message[0] = 0;
            station->next_try_ms = 0;
            return true;
        }
    }
    return jk_fail_usage(error, "\"to\" is given, emu, host or nothing.");
}

static bool order_load(jk_station *station, const json_t *order, jk_error *error)
{
    (void)order;
    if (!need_board(station, error)) {
        return false;
    }
    jk_recorder_stop(&station->booth.recorder);
    if (!jk_rig_stream(&station->rig, true, error)) {
        station->fault = *error;
        disconnect(station);
        return false;
    }
    const char *fault = jk_json_get_text(station->rig.board, "load_fault", "");
    return !*fault || jk_fail(error, "%s", fault);
}

static bool order_pose(jk_station *station, const json_t *order, jk_error *error)
{
    return jk_puppet_pose(&station->puppet, json_object_get(order, "pose"), error);
}

static bool order_select(jk_station *station, const json_t *order, jk_error *error)
{
    const json_t *label = json_object_get(order, "label");
    if (!need_board(station, error)) {
        return false;
    }
    if (!json_is_integer(label) ||
        (uint64_t)json_integer_value(label) >= station->project.classes.count) {
        return jk_fail_usage(error, "\"label\" is not the number of a class.");
    }
    jk_recorder_select(&station->booth.recorder, (size_t)json_integer_value(label));
    station->booth.notice.message[0] = 0;
    return true;
}

static bool order_start(jk_station *station, const json_t *order, jk_error *error)
{
    const char *person = jk_json_get_text(order, "person", "");
    return need_board(station, error) &&
           jk_booth_start(&station->booth, *person ? person : NULL, error);
}

static bool order_stop(jk_station *station, const json_t *order, jk_error *error)
{
    (void)order, (void)error;
    jk_recorder_stop(&station->booth.recorder);
    return true;
}

static bool order_undo(jk_station *station, const json_t *order, jk_error *error)
{
    (void)order;
    return need_board(station, error) && jk_booth_undo(&station->booth, error);
}

/* The thread -------------------------------------------------------------------------------- */

static const char *state_name(const jk_station *station)
{
    return station->rig.stream         ? "connected"
           : station->is_lent          ? "lent"
           : station->is_off           ? "off"
           : station->fault.message[0] ? "waiting"
                                       : "connecting";
}

/* Also tells whoever sent `done`, which may be NULL, so that they then see what they did. */
static void publish(jk_station *station, errand *done)
{
    json_t *live = json_pack("{ss so so? so? sO? so}", "state", state_name(station), "fault",
                             jk_json_string(station->fault.message), "port",
                             station->port ? jk_json_string(station->port) : NULL, "board",
                             json_deep_copy(station->rig.board), "frame", station->frame, "capture",
                             jk_booth_json(&station->booth));
    pthread_mutex_lock(&station->lock);
    jk_json_set_int(live, "sequence", (int64_t)++station->sequence);
    json_decref(station->live);
    station->live = live;
    if (done) {
        done->is_done = true;
        station->errand = NULL;
    }
    pthread_cond_broadcast(&station->changed);
    pthread_mutex_unlock(&station->lock);
}

static void *serve(void *context)
{
    jk_station *station = context;
    while (!station->is_stopping) {
        pthread_mutex_lock(&station->lock);
        errand *next = station->errand;
        pthread_mutex_unlock(&station->lock);

        follow_project(station);
        bool has_news = true;
        if (next) {
            next->ok = next->carry_out(station, next->order, next->error);
        } else {
            has_news = station->rig.stream ? receive(station) : try_to_connect(station);
        }
        jk_booth_settle(&station->booth);
        jk_puppet_follow(&station->puppet, &station->booth.recorder);
        if (has_news) {
            publish(station, next);
        }
    }
    close_project(station);
    return NULL;
}

static bool send_errand(jk_station *station, errand task)
{
    pthread_mutex_lock(&station->lock);
    while (station->errand) {
        pthread_cond_wait(&station->changed, &station->lock);
    }
    station->errand = &task;
    pthread_cond_broadcast(&station->changed);
    while (!task.is_done) {
        pthread_cond_wait(&station->changed, &station->lock);
    }
    pthread_mutex_unlock(&station->lock);
    return task.ok; /* NOLINT(clang-analyzer-core.StackAddressEscape): publish() forgot it */
}

bool jk_station_order(jk_station *station, const json_t *order, jk_error *error)
{
    static const struct {
        const char *name;
        order_function *carry_out;
    } orders[] = {
        {"connect", order_connect}, {"load", order_load},   {"pose", order_pose},
        {"select", order_select},   {"start", order_start}, {"stop", order_stop},
        {"undo", order_undo},
    };
    for (size_t i = 0; i < JK_COUNT(orders); i++) {
        if (strcmp(jk_json_get_text(order, "order", ""), orders[i].name) == 0) {
            return send_errand(
                station,
                (errand){.carry_out = orders[i].carry_out, .order = order, .error = error});
        }
    }
    return jk_fail_usage(error, "There is no such order.");
}

static bool order_lend(jk_station *station, const json_t *order, jk_error *error)
{
    (void)order, (void)error;
    station->is_lent = true;
    station->lent_port = station->port;
    disconnect(station);
    return true;
}

const char *jk_station_lend(jk_station *station)
{
    send_errand(station, (errand){.carry_out = order_lend});
    return station->lent_port;
}

void jk_station_reclaim(jk_station *station)
{
    station->is_lent = false;
}

json_t *jk_station_live(jk_station *station, uint64_t seen)
{
    struct timespec deadline = time_after_ms(LIVE_PATIENCE_MS);
    pthread_mutex_lock(&station->lock);
    while (station->sequence == seen && await_change(station, &deadline)) {
    }
    json_t *live = json_deep_copy(station->live);
    pthread_mutex_unlock(&station->lock);
    return live;
}

jk_station *jk_station_start(const char *folder, const char *port, jk_scene_choice scene)
{
    const jk_station initial = {
        .folder = folder,
        .given_port = port,
        .port = port,
        .scene = scene,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .puppet = JK_PUPPET_INITIALIZER,
    };
    jk_station *station = jk_copy(&initial, sizeof initial);
    publish(station, NULL);
    if (pthread_create(&station->thread, NULL, serve, station) != 0) {
        abort(); /* as when memory runs out */
    }
    return station;
}

void jk_station_stop(jk_station *station)
{
    station->is_stopping = true;
    pthread_join(station->thread, NULL);
    json_decref(station->live);
    free(station);
}
