#include "project/project.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "data/dataset/store.h"
#include "project/settings.h"

#define IGNORE_FILE ".gitignore"
#define PREVIEWS_RULE "previews/"

bool jk_project_exists(const char *folder)
{
    return jk_path_exists(jk_path_join(folder, JK_SETTINGS_FILE).text);
}

jk_path jk_project_path(const jk_project *project, const char *name)
{
    return jk_path_join(project->folder.text, name);
}

jk_path jk_project_model_path(const jk_project *project, const char *name)
{
    if (!project->run.text[0]) {
        return jk_project_path(project, name);
    }
    const jk_path folder = jk_path_join(JK_RUNS_FOLDER, project->run.text);
    return jk_project_path(project, jk_path_join(folder.text, jk_path_name(name)).text);
}

jk_string_list jk_project_recorded_names(const jk_project *project, const jk_task *task)
{
    jk_string_list names = {0};
    for (int label = 0; label < jk_task_name_count(task); label++) {
        const char *name = jk_task_class_name(task, label);
        const int posture = jk_string_list_find(&project->classes, name);
        const int motion = jk_string_list_find(&project->clip_labels, name);
        jk_string_list_add(&names, posture >= 0  ? project->recorded_classes.items[posture]
                                   : motion >= 0 ? project->recorded_clip_labels.items[motion]
                                                 : name);
    }
    return names;
}

json_t *jk_project_section(const jk_project *project, const char *name)
{
    return json_object_get(project->settings, name);
}

bool jk_project_blame_settings(const jk_project *project, jk_error *error)
{
    return jk_fail(error, "%s: %s", jk_project_path(project, JK_SETTINGS_FILE).text,
                   error->message);
}

bool jk_project_need_postures(const jk_project *project, const char *work, jk_error *error)
{
    return jk_project_has_postures(project) ||
           jk_fail(error,
                   "%s: has motions but no postures, and %s is for postures. To add one, list it "
                   "in \"classes\".",
                   jk_project_path(project, JK_SETTINGS_FILE).text, work);
}

static bool take_lock(jk_project *project, jk_error *error)
{
    jk_path path = jk_project_path(project, ".lock");
    project->lock = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (project->lock >= 0 && flock(project->lock, LOCK_EX | LOCK_NB) == 0) {
        return true;
    }
    if (errno == EWOULDBLOCK) {
        return jk_fail(error,
                       "%s: another janken command is changing this project. "
                       "Wait for it to end, then try again.",
                       project->folder.text);
    }
    return jk_fail_errno(error, "lock", path.text);
}

/* Release 0.1 wrote no such rule. Any rule that names previews is taken for the user's choice. */
static bool hide_previews_from_git(const jk_project *project, jk_error *error)
{
    const jk_path path = jk_project_path(project, IGNORE_FILE);
    jk_bytes rules = {0};
    bool ok = !jk_path_exists(path.text) || jk_file_read(&rules, path.text, JK_MIB, error);
    if (ok && !strstr(jk_bytes_text(&rules), "previews") &&
        jk_path_exists(jk_project_path(project, JK_SESSIONS_FOLDER).text)) {
        const bool lacks_ending = rules.size > 0 && rules.data[rules.size - 1] != '\n';
        jk_bytes_printf(&rules, "%s" PREVIEWS_RULE "\n", lacks_ending ? "\n" : "");
        ok = jk_file_replace(path.text, rules.data, rules.size, error);
    }
    jk_bytes_free(&rules);
    return ok;
}

bool jk_project_open(jk_project *project, const char *folder, jk_project_access access,
                     jk_error *error)
{
    *project = (jk_project){.folder = jk_path_join(".", folder), .lock = -1};
    if (!jk_project_exists(folder)) {
        return jk_fail(error,
                       "%s: no such file, so this is not a project. Make one with "
                       "`janken init DIR`, or name one with -C DIR.",
                       jk_project_path(project, JK_SETTINGS_FILE).text);
    }
    /* The lock comes first, since its holder may be changing the settings. */
    bool ok = access == JK_PROJECT_READ || take_lock(project, error);
    jk_path path = jk_project_path(project, JK_SETTINGS_FILE);
    json_t *written = ok ? jk_json_read(path.text, JK_MIB, error) : NULL;
    ok = written &&
         (jk_settings_read(project, written, error) || jk_project_blame_settings(project, error)) &&
         (access == JK_PROJECT_READ || hide_previews_from_git(project, error));
    json_decref(written);
    if (!ok) {
        jk_project_close(project);
    }
    return ok;
}

void jk_project_close(jk_project *project)
{
    if (project->lock >= 0) {
        close(project->lock);
    }
    jk_settings_free(project);
    *project = (jk_project){.lock = -1};
}

bool jk_project_set(jk_project *project, const char *section, const char *key, json_t *value,
                    jk_error *error)
{
    jk_path path = jk_project_path(project, JK_SETTINGS_FILE);
    json_t *written = jk_json_read(path.text, JK_MIB, error);
    if (!written) {
        json_decref(value);
        return false;
    }
    json_t *parent = section ? json_object_get(written, section) : written;
    if (!value) {
        json_object_del(parent, key);
    } else if (json_is_object(parent)) {
        json_object_set_new(parent, key, value);
    } else {
        json_object_set_new(written, section, json_pack("{so}", key, value));
    }
    bool ok = jk_settings_read(project, written, error) && jk_json_write(path.text, written, error);
    json_decref(written);
    return ok;
}

bool jk_project_create(const char *folder, const jk_project_choices *choices, jk_error *error)
{
    jk_project project = {.folder = jk_path_join(".", folder), .lock = -1};
    jk_path path = jk_project_path(&project, JK_SETTINGS_FILE);
    if (jk_project_exists(folder)) {
        return jk_fail(error, "%s: already exists. Edit it, or choose another folder.", path.text);
    }
    json_t *motions = choices->motions.count > 0 ? jk_json_string_list(&choices->motions) : NULL;
    json_t *chosen = json_pack("{si so so* so so si}", "format", JK_SETTINGS_FORMAT, "classes",
                               jk_json_string_list(&choices->classes), "motions", motions, "sensor",
                               json_deep_copy(choices->sensor), "recipe",
                               jk_json_string(choices->recipe), "seed", JK_DEFAULT_SEED);
    jk_json_set_text(chosen, "cpu", (choices->cpu ? choices->cpu : jk_cpu_default())->name);
    static const char ignored[] = "/build/\n/.lock\n/keys/signing.pem\n" PREVIEWS_RULE "\n";
    jk_path ignore_path = jk_project_path(&project, IGNORE_FILE);
    /* The recipe's defaults are written out too: they are there to be read and changed, and a
     * later release's defaults then leave this project's model alone. */
    bool ok =
        (jk_settings_read(&project, chosen, error) || jk_fail_usage(error, "%s", error->message)) &&
        (jk_path_exists(ignore_path.text) ||
         jk_file_replace(ignore_path.text, ignored, strlen(ignored), error)) &&
        jk_json_write(path.text, project.settings, error);
    json_decref(chosen);
    jk_project_close(&project);
    return ok;
}
