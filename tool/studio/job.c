#include "studio/job.h"

#include <string.h>

#include "project/built_model.h"
#include "workflow/release/model_packages.h"

/* In a job's words, these stand for the version that it is given, and for that package's file. */
static const char VERSION[] = "VERSION", PACKAGE[] = "PACKAGE";

struct jk_job_kind {
    const char *name;
    const char *words[8]; /* after `janken`; the project's folder is the current one */
    bool needs_board;
};

static const struct jk_job_kind kinds[] = {
    {"build", {"build"}, false},
    {"hil", {"hil"}, true},
    {"profile", {"run", JK_MODEL_FILE, "--port", "emu", "--profile", "--json"}, false},
    {"keygen", {"keygen"}, false},
    {"package", {"package", "model", "--version", VERSION, "-o", PACKAGE}, false},
    {"update", {"update", PACKAGE}, true},
};

static void reap(jk_job *job)
{
    jk_process *process = &job->child.process;
    if (process->id != 0 && !jk_process_is_running(process) && job->kind->needs_board) {
        jk_board_thread_reclaim(job->board_thread);
    }
}

static bool list_words(jk_string_list *words, const struct jk_job_kind *kind, jk_job_order order,
                       jk_error *error)
{
    char *number = jk_text_format("%u", (unsigned)order.version);
    const jk_short_text package = jk_model_package_name(order.version);
    bool needs_version = false;
    for (const char *const *word = kind->words; *word; word++) {
        needs_version |= *word == PACKAGE;
        jk_string_list_add(words, *word == VERSION   ? number
                                  : *word == PACKAGE ? package.text
                                                     : *word);
    }
    free(number);
    if (order.run) {
        jk_string_list_add(words, "--run");
        jk_string_list_add(words, order.run);
    }
    if (order.allows_worse) {
        jk_string_list_add(words, "--allow-worse");
    }
    return !needs_version || order.version > 0 ||
           jk_fail_usage(error, "A version is a whole number from 1 to %u.", UINT32_MAX);
}

static bool launch(jk_job *job, const struct jk_job_kind *kind, jk_string_list *words,
                   jk_error *error)
{
    const char *port = kind->needs_board ? jk_board_thread_lend(job->board_thread) : NULL;
    if (port) {
        jk_path device;
        jk_string_list_add(words, "--port");
        jk_string_list_add(words,
                           strchr(port, '/') && realpath(port, device.text) ? device.text : port);
    }
    jk_child child;
    if (!jk_child_start(&child, job->folder, words, error)) {
        jk_board_thread_reclaim(job->board_thread);
        return false;
    }
    if (job->kind) {
        jk_child_close(&job->child);
    }
    job->kind = kind;
    job->child = child;
    job->number++;
    job->is_cancelled = false;
    return true;
}

bool jk_job_start(jk_job *job, jk_job_order order, jk_error *error)
{
    const struct jk_job_kind *kind = NULL;
    for (size_t i = 0; i < JK_COUNT(kinds); i++) {
        kind = strcmp(kinds[i].name, order.name) == 0 ? &kinds[i] : kind;
    }
    if (!kind) {
        return jk_fail_usage(error, "There is no such job.");
    }
    jk_string_list words = {0};
    pthread_mutex_lock(&job->lock);
    reap(job);
    bool ok = list_words(&words, kind, order, error) &&
              (job->child.process.id == 0 ||
               jk_fail(error, "`janken %s` is still running. Wait for it, or cancel it.",
                       job->kind->words[0])) &&
              launch(job, kind, &words, error);
    pthread_mutex_unlock(&job->lock);
    jk_string_list_free(&words);
    return ok;
}

void jk_job_cancel(jk_job *job)
{
    pthread_mutex_lock(&job->lock);
    if (job->child.process.id != 0) {
        job->is_cancelled = jk_process_stop(&job->child.process) != 0;
        jk_board_thread_reclaim(job->board_thread);
    }
    pthread_mutex_unlock(&job->lock);
}

void jk_job_poll(jk_job *job)
{
    pthread_mutex_lock(&job->lock);
    reap(job);
    pthread_mutex_unlock(&job->lock);
}

json_t *jk_job_json(jk_job *job)
{
    pthread_mutex_lock(&job->lock);
    json_t *json = json_null();
    if (job->kind) {
        reap(job);
        const char *state = job->child.process.id != 0       ? "running"
                            : job->is_cancelled              ? "cancelled"
                            : job->child.process.status == 0 ? "done"
                                                             : "failed";
        json =
            json_pack("{ss ss si}", "name", job->kind->name, "state", state, "number", job->number);
        json_object_update_new(json, jk_child_report(&job->child));
    }
    pthread_mutex_unlock(&job->lock);
    return json;
}

void jk_job_close(jk_job *job)
{
    jk_job_cancel(job);
    if (job->kind) {
        jk_child_close(&job->child);
    }
}
