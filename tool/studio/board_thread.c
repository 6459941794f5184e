#include "studio/board_thread.h"

#include <string.h>

#include "base/clock.h"
#include "project/built_model.h"
#include "studio/board_connection.h"
#include "workflow/board/connect.h"
#include "workflow/capture/capture_session.h"
#include "workflow/summary/file_signature.h"

enum {
    FRAME_TIMEOUT_MS = 20,
    IDLE_MS = 100,
    RETRY_MS = 1000,
    POLL_FILES_MS = 250,
    LIVE_TIMEOUT_MS = 1000
};

typedef bool command_function(jk_board_thread *self, const json_t *arguments, jk_error *error);

typedef struct {
    command_function *run;
    const json_t *arguments;
    jk_error *error;
    bool is_done, ok;
} board_command;

struct jk_board_thread {
    const char *folder, *initial_port;
    uint32_t baud;
    jk_playback_choice scene;
    pthread_t thread;
    atomic_bool is_stopping, is_lent;
    const char *_Atomic lent_port;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    board_command *pending; /* lives on its sender's stack */
    json_t *live;
    uint64_t sequence;

    /* Only the board thread uses the rest. */
    const char *port;
    bool is_off, has_project;
    jk_project project;
    jk_board_connection connection;
    jk_capture_session capture;
    jk_posed_hand posed_hand;
    json_t *frame;
    jk_error fault; /* why there is no board */
    uint64_t settings_signature, model_signature, next_try_ms, next_poll_ms;
};

/* The board --------------------------------------------------------------------------------- */

static void disconnect(jk_board_thread *self)
{
    jk_recorder_stop(&self->capture.recorder);
    jk_capture_session_unlock_if_idle(&self->capture);
    jk_board_connection_close(&self->connection);
    json_decref(self->frame);
    self->frame = NULL;
    self->next_try_ms = jk_clock_ms() + RETRY_MS;
}

static void close_project(jk_board_thread *self)
{
    disconnect(self);
    jk_capture_session_close(&self->capture);
    if (self->has_project) {
        jk_project_close(&self->project);
    }
    self->has_project = false;
}

/* A board that the studio started gets each new build. Any other needs the `load` command. */
static bool follow_model(jk_board_thread *self, jk_error *error)
{
    jk_file_signature_update(&self->model_signature, self->folder, JK_CONTRACT_FILE);
    bool load = jk_board_follows_project(self->connection.link, &self->project);
    return jk_board_connection_stream(&self->connection, load, error);
}

static bool connect_board(jk_board_thread *self, jk_error *error)
{
    jk_project *project = &self->project;
    jk_board_connection *connection = &self->connection;
    if (!self->has_project) {
        self->has_project = jk_project_open(project, self->folder, JK_PROJECT_READ, error);
    }
    return self->has_project &&
           jk_board_connection_open(connection, project, self->port, self->baud, error) &&
           jk_capture_session_open(&self->capture, project,
                                   jk_link_board(connection->link)->simulated, error) &&
           follow_model(self, error) &&
           jk_board_connection_play(connection, self->scene, &self->posed_hand,
                                    &self->capture.recorder, error);
}

/* A changed signature is only a hint, so the settings themselves are compared. */
static bool settings_have_changed(jk_board_thread *self)
{
    jk_project latest;
    jk_error ignored;
    if (!self->has_project ||
        !jk_file_signature_update(&self->settings_signature, self->folder, JK_SETTINGS_FILE)) {
        return false;
    }
    if (!jk_project_open(&latest, self->folder, JK_PROJECT_READ, &ignored)) {
        return true;
    }
    bool is_same = json_equal(latest.settings, self->project.settings);
    jk_project_close(&latest);
    return !is_same;
}

static void poll_files(jk_board_thread *self)
{
    if (self->capture.is_locked || jk_clock_ms() < self->next_poll_ms) {
        return;
    }
    self->next_poll_ms = jk_clock_ms() + POLL_FILES_MS;
    if (settings_have_changed(self)) {
        close_project(self);
    } else if (self->connection.stream &&
               jk_file_signature_update(&self->model_signature, self->folder, JK_CONTRACT_FILE) &&
               !follow_model(self, &self->fault)) {
        disconnect(self);
    }
}

/* Returns whether a frame arrived or the stream ended. */
static bool receive(jk_board_thread *self)
{
    jk_frame frame;
    jk_stream_state state =
        jk_stream_next(self->connection.stream, &frame, FRAME_TIMEOUT_MS, &self->fault);
    if (state == JK_STREAM_FRAME) {
        jk_capture_session_offer(&self->capture, &frame);
        json_decref(self->frame);
        self->frame = jk_board_connection_describe(&self->connection, &frame);
    } else if (state != JK_STREAM_WAITING) {
        disconnect(self);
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
static bool await_change(jk_board_thread *self, const struct timespec *deadline)
{
    return pthread_cond_clockwait(&self->changed, &self->lock, CLOCK_MONOTONIC, deadline) == 0;
}

static void idle(jk_board_thread *self)
{
    struct timespec deadline = time_after_ms(IDLE_MS);
    pthread_mutex_lock(&self->lock);
    while (!self->pending && await_change(self, &deadline)) {
    }
    pthread_mutex_unlock(&self->lock);
}

static bool try_to_connect(jk_board_thread *self)
{
    if (self->is_off || self->is_lent || jk_clock_ms() < self->next_try_ms) {
        idle(self);
        return false;
    }
    if (connect_board(self, &self->fault)) {
        self->fault.message[0] = 0;
    } else {
        disconnect(self);
    }
    return true;
}

/* Commands ---------------------------------------------------------------------------------- */

static bool need_board(const jk_board_thread *self, jk_error *error)
{
    return self->connection.stream || jk_fail(error, "There is no board. Connect one first.");
}

static bool run_connect(jk_board_thread *self, const json_t *arguments, jk_error *error)
{
    const char *to = jk_json_get_text(arguments, "to", "");
    const char *const choices[][2] = {
        {"given", self->initial_port}, {"emu", "emu"}, {"host", "host"}, {"nothing", self->port}};
    for (size_t i = 0; i < JK_COUNT(choices); i++) {
        if (strcmp(to, choices[i][0]) == 0) {
            disconnect(self);
            self->port = choices[i][1];
            self->is_off = strcmp(to, "nothing") == 0;
            self->fault.message[0] = 0;
            self->next_try_ms = 0;
            return true;
        }
    }
    return jk_fail_usage(error, "\"to\" is given, emu, host or nothing.");
}

static bool run_load(jk_board_thread *self, const json_t *arguments, jk_error *error)
{
    (void)arguments;
    if (!need_board(self, error)) {
        return false;
    }
    jk_recorder_stop(&self->capture.recorder);
    if (!jk_board_connection_stream(&self->connection, true, error)) {
        self->fault = *error;
        disconnect(self);
        return false;
    }
    const char *fault = jk_json_get_text(self->connection.board, "load_fault", "");
    return !*fault || jk_fail(error, "%s", fault);
}

static bool run_pose(jk_board_thread *self, const json_t *arguments, jk_error *error)
{
    return jk_posed_hand_set(&self->posed_hand, json_object_get(arguments, "pose"), error);
}

static bool read_label(size_t *label, const jk_board_thread *self, const json_t *arguments,
                       jk_error *error)
{
    const json_t *number = json_object_get(arguments, "label");
    *label = (size_t)json_integer_value(number);
    return need_board(self, error) &&
           ((json_is_integer(number) && *label < self->capture.recorder.labels.count) ||
            jk_fail_usage(error, "\"label\" is not the number of a class or a motion."));
}

static bool run_perform(jk_board_thread *self, const json_t *arguments, jk_error *error)
{
    size_t label;
    return read_label(&label, self, arguments, error) &&
           (self->connection.emulated_sensor ||
            jk_fail(error, "This board has no simulated hand.")) &&
           jk_posed_hand_perform(&self->posed_hand, self->capture.recorder.labels.items[label],
                                 error);
}

static bool run_select(jk_board_thread *self, const json_t *arguments, jk_error *error)
{
    size_t label;
    if (!read_label(&label, self, arguments, error)) {
        return false;
    }
    jk_recorder_select(&self->capture.recorder, label);
    self->capture.notice.message[0] = 0;
    return true;
}

static bool run_start(jk_board_thread *self, const json_t *arguments, jk_error *error)
{
    const char *person = jk_json_get_text(arguments, "person", "");
    return need_board(self, error) &&
           (!self->connection.emulated_sensor ||
            jk_simulated_user_check(&self->project, self->capture.recorder.label, error)) &&
           jk_capture_session_start(&self->capture, *person ? person : NULL, error);
}

static bool run_stop(jk_board_thread *self, const json_t *arguments, jk_error *error)
{
    (void)arguments, (void)error;
    jk_recorder_stop(&self->capture.recorder);
    return true;
}

static bool run_undo(jk_board_thread *self, const json_t *arguments, jk_error *error)
{
    (void)arguments;
    return need_board(self, error) && jk_capture_session_undo(&self->capture, error);
}

/* The thread -------------------------------------------------------------------------------- */

static const char *state_name(const jk_board_thread *self)
{
    return self->connection.stream  ? "connected"
           : self->is_lent          ? "lent"
           : self->is_off           ? "off"
           : self->fault.message[0] ? "waiting"
                                    : "connecting";
}

static json_t *capture_json(const jk_capture_session *capture)
{
    static const char *const phases[] = {
        [JK_RECORDER_IDLE] = "idle",
        [JK_RECORDER_COUNTDOWN] = "countdown",
        [JK_RECORDER_RECORDING] = "recording",
    };
    const jk_recorder *recorder = &capture->recorder;
    json_t *json = json_pack("{ss}", "phase", phases[recorder->phase]);
    jk_json_set_int(json, "label", (int64_t)recorder->label);
    jk_json_set_int(json, "elapsed_ms", recorder->elapsed_ms);
    jk_json_set_int(json, "countdown_ms", JK_COUNTDOWN_MS);
    jk_json_set_int(json, "clip_ms", recorder->clip_ms);
    jk_json_set_int(json, "samples", (int64_t)recorder->burst.samples);
    jk_json_set_int(json, "limit", (int64_t)recorder->burst_limit);
    jk_json_set_text(json, "hint", capture->hint ? capture->hint : "");
    jk_json_set_text(json, "notice", capture->notice.message);
    return json;
}

/* Makes the current state visible to other threads. The sender of `done`, which may be NULL, is
 * woken in the same step, so its next query shows the effect of its command. */
static void publish(jk_board_thread *self, board_command *done)
{
    json_t *live = json_pack("{ss so so? so? sO? so}", "state", state_name(self), "fault",
                             jk_json_string(self->fault.message), "port",
                             self->port ? jk_json_string(self->port) : NULL, "board",
                             json_deep_copy(self->connection.board), "frame", self->frame,
                             "capture", capture_json(&self->capture));
    pthread_mutex_lock(&self->lock);
    jk_json_set_int(live, "sequence", (int64_t)++self->sequence);
    json_decref(self->live);
    self->live = live;
    if (done) {
        done->is_done = true;
        self->pending = NULL;
    }
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

static void *serve(void *context)
{
    jk_board_thread *self = context;
    while (!self->is_stopping) {
        pthread_mutex_lock(&self->lock);
        board_command *next = self->pending;
        pthread_mutex_unlock(&self->lock);

        poll_files(self);
        bool has_changed = true;
        if (next) {
            next->ok = next->run(self, next->arguments, next->error);
        } else {
            has_changed = self->connection.stream ? receive(self) : try_to_connect(self);
        }
        jk_capture_session_unlock_if_idle(&self->capture);
        jk_posed_hand_follow(&self->posed_hand, &self->capture.recorder);
        if (has_changed) {
            publish(self, next);
        }
    }
    close_project(self);
    return NULL;
}

static bool send_and_wait(jk_board_thread *self, board_command command)
{
    pthread_mutex_lock(&self->lock);
    while (self->pending) {
        pthread_cond_wait(&self->changed, &self->lock);
    }
    self->pending = &command;
    pthread_cond_broadcast(&self->changed);
    while (!command.is_done) {
        pthread_cond_wait(&self->changed, &self->lock);
    }
    pthread_mutex_unlock(&self->lock);
    return command.ok; /* NOLINT(clang-analyzer-core.StackAddressEscape): cleared by publish() */
}

bool jk_board_thread_command(jk_board_thread *self, const json_t *arguments, jk_error *error)
{
    static const struct {
        const char *name;
        command_function *run;
    } commands[] = {
        {"connect", run_connect}, {"load", run_load},     {"pose", run_pose},
        {"perform", run_perform}, {"select", run_select}, {"start", run_start},
        {"stop", run_stop},       {"undo", run_undo},
    };
    for (size_t i = 0; i < JK_COUNT(commands); i++) {
        if (jk_json_has_text(arguments, "command", commands[i].name)) {
            return send_and_wait(
                self,
                (board_command){.run = commands[i].run, .arguments = arguments, .error = error});
        }
    }
    return jk_fail_usage(error, "There is no such command.");
}

static bool run_lend(jk_board_thread *self, const json_t *arguments, jk_error *error)
{
    (void)arguments, (void)error;
    self->is_lent = true;
    self->lent_port = self->port;
    disconnect(self);
    return true;
}

const char *jk_board_thread_lend(jk_board_thread *self)
{
    send_and_wait(self, (board_command){.run = run_lend});
    return self->lent_port;
}

void jk_board_thread_reclaim(jk_board_thread *self)
{
    self->is_lent = false;
}

json_t *jk_board_thread_live(jk_board_thread *self, uint64_t seen)
{
    struct timespec deadline = time_after_ms(LIVE_TIMEOUT_MS);
    pthread_mutex_lock(&self->lock);
    while (self->sequence == seen && await_change(self, &deadline)) {
    }
    json_t *live = json_deep_copy(self->live);
    pthread_mutex_unlock(&self->lock);
    return live;
}

jk_board_thread *jk_board_thread_start(const char *folder, const char *port, uint32_t baud,
                                       jk_playback_choice scene)
{
    const jk_board_thread initial = {
        .folder = folder,
        .initial_port = port,
        .port = port,
        .baud = baud,
        .scene = scene,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .posed_hand = JK_POSED_HAND_INITIALIZER,
    };
    jk_board_thread *self = jk_copy(&initial, sizeof initial);
    publish(self, NULL);
    if (pthread_create(&self->thread, NULL, serve, self) != 0) {
        abort(); /* as when memory runs out */
    }
    return self;
}

void jk_board_thread_stop(jk_board_thread *self)
{
    self->is_stopping = true;
    pthread_join(self->thread, NULL);
    json_decref(self->live);
    free(self);
}
