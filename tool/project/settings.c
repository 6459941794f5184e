#include "project/settings.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/names.h"
#include "base/section.h"

#define NONE "none"

enum {
    CHECK = 1 << JK_STAGE_CHECK,
    SPLIT = 1 << JK_STAGE_SPLIT,
    QUANTIZE = 1 << JK_STAGE_QUANTIZE,
    COMPILE = 1 << JK_STAGE_COMPILE,
    /* The contract records what the model was trained with, so it depends on those settings too. */
    LEARN = 1 << JK_STAGE_TRAIN | QUANTIZE,
    MOTION = 1 << JK_STAGE_MOTION | QUANTIZE,
};

/* Every top-level key of janken.json, and the stages that become stale when it changes. A key that
 * is not here is refused. */
static const struct {
    const char *name;
    unsigned stages;
} top_level_keys[] = {
    {"format", 0},
    {"classes", CHECK | SPLIT | LEARN},
    {"motions", CHECK | SPLIT | MOTION},
    {"sensor", CHECK | SPLIT | LEARN | MOTION},
    {"check", CHECK},
    {"seed", SPLIT | LEARN | MOTION},
    {"split", SPLIT},
    {"recipe", LEARN},
    {"model", LEARN},
    {"preprocess", LEARN | MOTION},
    {"augment", LEARN},
    {"synth", LEARN},
    {"postures", LEARN},
    {"network", LEARN},
    {"train", LEARN},
    {"motion", MOTION},
    {"quantize", QUANTIZE},
    {"decision", QUANTIZE},
    {"cpu", QUANTIZE},
    {"compile", COMPILE},
    {"gates", 0}, /* applied anew after every build */
    {"npu", 0},
    {"board", 0},
    {"product", 0},
};

json_t *jk_settings_of_stage(const jk_project *project, jk_stage_id stage)
{
    json_t *settings = json_object();
    for (size_t i = 0; i < JK_COUNT(top_level_keys); i++) {
        json_t *value = jk_project_section(project, top_level_keys[i].name);
        if (value && top_level_keys[i].stages & 1u << stage) {
            json_object_set(settings, top_level_keys[i].name, value);
        }
    }
    return settings;
}

/* A class name becomes a folder's name, on any system that the recordings travel to. */
static bool is_class_name(const char *name)
{
    size_t length = strlen(name);
    return length > 0 && length <= JK_MAX_CLASS_NAME_BYTES && jk_text_is_plain(name) &&
           name[0] != '.' && name[0] != ' ' && name[length - 1] != ' ' && !strpbrk(name, "/\\");
}

static bool is_reserved(const char *name)
{
    return strcasecmp(name, "previews") == 0 || jk_text_ends(name, ".json") ||
           jk_text_ends(name, ".jsonl");
}

static void read_names(jk_string_list *names, jk_section *top, const char *key)
{
    size_t i;
    const json_t *list = jk_section_value(top, key), *item;
    json_array_foreach (list, i, item) {
        const char *name = json_string_value(item);
        if (!name || !is_class_name(name)) {
            jk_section_reject(top, key,
                              "name %zu must be 1 to %d bytes of plain text with no "
                              "slash, no leading dot and no space at either end.",
                              i + 1, JK_MAX_CLASS_NAME_BYTES);
            return;
        }
        if (is_reserved(name)) {
            jk_section_reject(
                top, key, "\"%s\" has another meaning in a session's folder. Choose another name.",
                name);
        }
        /* Labels match whatever their case or width, so they could not tell the two apart. */
        if (jk_name_match(names, name) >= 0) {
            jk_section_reject(top, key, "\"%s\" is listed twice. Remove one.", name);
        }
        jk_string_list_add(names, name);
    }
}

static void read_classes(jk_string_list *classes, jk_section *top)
{
    const json_t *list = jk_section_value(top, "classes");
    const size_t count = json_array_size(list);
    const char *first = json_string_value(json_array_get(list, 0));
    const bool is_only_none = count == 1 && first && strcmp(first, NONE) == 0;
    if (is_only_none && json_array_size(jk_section_value(top, "motions")) == 0) {
        jk_section_reject(top, "classes",
                          "\"none\" alone leaves nothing to recognise. Add a posture, or motions.");
    } else if (!is_only_none && (count < 2 || count > JK_MAX_CLASSES)) {
        jk_section_reject(top, "classes",
                          "must list 2 to %d names, or only \"none\" if there are motions.",
                          JK_MAX_CLASSES);
    } else {
        read_names(classes, top, "classes");
    }
}

static void read_motions(jk_project *project, jk_section *top)
{
    const json_t *list = jk_section_value(top, "motions");
    const size_t most = JK_MAX_CLASSES - project->classes.count;
    if (list && (!json_is_array(list) || json_array_size(list) > most)) {
        jk_section_reject(top, "motions",
                          "must list at most %zu names: with the classes, a model has up to %d.",
                          most, JK_MAX_CLASSES);
        return;
    }
    read_names(&project->motions, top, "motions");
    if (jk_name_match(&project->motions, NONE) >= 0) {
        jk_section_reject(top, "motions", "\"none\" means no gesture. Leave it out.");
    }
    jk_string_list_add(&project->clip_labels, NONE);
    for (size_t i = 0; i < project->motions.count; i++) {
        jk_string_list_add(&project->clip_labels, project->motions.items[i]);
        if (jk_name_match(&project->classes, project->motions.items[i]) >= 0) {
            jk_section_reject(top, "motions", "\"%s\" is also a class. Rename one of them.",
                              project->motions.items[i]);
        }
    }
}

static jk_section open_section(const jk_project *project, const char *name, jk_error *error)
{
    return jk_section_open(jk_project_section(project, name), name, error);
}

/* The trainer's own reader takes only a number of epochs. */
static bool read_train(jk_project *project, jk_error *error)
{
    json_t *section = json_copy(jk_project_section(project, "train"));
    const char *word = jk_json_get_text(section, "epochs", NULL);
    project->has_auto_epochs = word && strcmp(word, "auto") == 0;
    if (project->has_auto_epochs) {
        jk_json_set_int(section, "epochs", JK_USUAL_EPOCHS);
    }
    bool ok = (!word || project->has_auto_epochs ||
               jk_fail(error, "train.epochs: must be \"auto\", or a whole number from 1 to %d.",
                       JK_TRAIN_MAX_EPOCHS)) &&
              jk_train_settings_from_json(&project->train, section, error);
    project->train.seed = (int)project->seed;
    json_decref(section);
    return ok;
}

/* With motions, the settings get this section's defaults, as they do the recipe's. Its distances
 * are left out, so that they go on following those of "preprocess". */
static bool read_motion(jk_project *project, jk_error *error)
{
    json_t *written = jk_project_section(project, "motion");
    if (!jk_motion_settings_read(&project->motion, written, &project->sensor,
                                 &project->recipe.preprocess, error)) {
        return false;
    }
    if (jk_project_has_motions(project)) {
        json_t *section = jk_motion_settings_to_json(&project->motion);
        json_object_del(section, "near_mm");
        json_object_del(section, "far_mm");
        json_object_update(section, written);
        json_object_set_new(project->settings, "motion", section);
    }
    return true;
}

static bool read_quantize(jk_project *project, jk_error *error)
{
    jk_section in = open_section(project, "quantize", error);
    project->calibration_frames =
        (uint32_t)jk_section_int(&in, "calibration_frames", 200, 1, 10000);
    return jk_section_close(&in);
}

static bool read_budgets(jk_project *project, jk_error *error)
{
    jk_section in = open_section(project, "compile", error);
    project->budgets.ram_bytes = (size_t)jk_section_int(&in, "ram_budget_bytes", 0, 0, INT32_MAX);
    project->budgets.flash_bytes =
        (size_t)jk_section_int(&in, "flash_budget_bytes", 0, 0, INT32_MAX);
    return jk_section_close(&in);
}

static double read_floor(jk_section *section, const json_t *value)
{
    const char *word = json_string_value(value);
    if (!value || (word && strcmp(word, "auto") == 0)) {
        return NAN;
    }
    if (!json_is_number(value) || json_number_value(value) < 0 || json_number_value(value) > 1) {
        jk_section_reject(section, "min_recall",
                          "must be \"auto\", a number from 0 to 1, or an object that gives one of "
                          "those for some classes.");
    }
    return json_number_value(value);
}

static void read_min_recall(jk_gates *gates, jk_section *section, const jk_string_list *classes)
{
    json_t *setting = jk_section_value(section, "min_recall");
    for (size_t label = 0; label < classes->count; label++) {
        gates->min_recall[label] = read_floor(
            section,
            json_is_object(setting) ? json_object_get(setting, classes->items[label]) : setting);
    }
    const char *name;
    const json_t *value;
    json_object_foreach (setting, name, value) {
        if (jk_string_list_find(classes, name) < 0) {
            jk_section_reject(section, "min_recall", "\"%s\" is not one of the classes.", name);
        }
    }
}

/* NaN for "auto". */
static double read_auto_gate(jk_section *section, const char *key, double high)
{
    const json_t *value = jk_section_value(section, key);
    if (!value || (json_is_string(value) && strcmp(json_string_value(value), "auto") == 0)) {
        return NAN;
    }
    if (!json_is_number(value) || json_number_value(value) < 0 || json_number_value(value) > high) {
        jk_section_reject(section, key, "must be \"auto\", or a number from 0 to %g.", high);
    }
    return json_number_value(value);
}

static void read_gate_folders(jk_string_list *folders, jk_section *section)
{
    const json_t *value = jk_section_value(section, "recordings");
    const size_t count = json_is_array(value) ? json_array_size(value) : value != NULL;
    for (size_t i = 0; i < count; i++) {
        const char *name =
            json_string_value(json_is_array(value) ? json_array_get(value, i) : value);
        if (!name || !*name || !jk_text_is_plain(name)) {
            jk_section_reject(section, "recordings", "must be a folder's path, or a list of them.");
            return;
        }
        jk_string_list_add(folders, name);
    }
}

static bool read_gates(jk_project *project, jk_error *error)
{
    jk_gates *gates = &project->gates;
    jk_section in = open_section(project, "gates", error);
    gates->accuracy = jk_section_real(&in, "accuracy", 0, 0, 1);
    read_min_recall(gates, &in, &project->classes);
    gates->simulated_allowance = jk_section_real(&in, "simulated_allowance", 0, 0, 1);
    gates->quantization_loss = jk_section_real(&in, "quantization_loss", 1, -1, 1);
    gates->event_hits = read_auto_gate(&in, "event_hits", 1);
    gates->false_events = read_auto_gate(&in, "false_events", 100000);
    read_gate_folders(&project->gate_folders, &in);
    /* Release 0.1 wrote `true` into every classic project, so there it is not the user's choice. */
    gates->warn_on_accuracy = jk_section_bool(&in, "warn_on_accuracy", false) &&
                              project->recipe.preprocess.kind != JK_PREPROCESS_CLASSIC;
    return jk_section_close(&in);
}

void jk_settings_free(jk_project *project)
{
    json_decref(project->settings);
    project->settings = NULL;
    jk_string_list *const lists[] = {
        &project->classes,      &project->motions,          &project->clip_labels,
        &project->gate_folders, &project->recorded_classes, &project->recorded_clip_labels,
    };
    for (size_t i = 0; i < JK_COUNT(lists); i++) {
        jk_string_list_free(lists[i]);
    }
    jk_split_settings_free(&project->split);
}

static void copy_names(jk_string_list *copy, const jk_string_list *names)
{
    for (size_t i = 0; i < names->count; i++) {
        jk_string_list_add(copy, names->items[i]);
    }
}

bool jk_settings_read(jk_project *project, const json_t *written, jk_error *error)
{
    jk_settings_free(project);
    project->settings = json_deep_copy(written);
    jk_section top = jk_section_open(project->settings, "", error);
    if (jk_section_int(&top, "format", JK_SETTINGS_FORMAT, 1, INT32_MAX) > JK_SETTINGS_FORMAT) {
        jk_section_reject(&top, "format", "a newer janken wrote this project. Upgrade to open it.");
    }
    read_classes(&project->classes, &top);
    read_motions(project, &top);
    copy_names(&project->recorded_classes, &project->classes);
    copy_names(&project->recorded_clip_labels, &project->clip_labels);
    project->seed = (uint64_t)jk_section_int(&top, "seed", JK_DEFAULT_SEED, 0, INT32_MAX);
    project->own_model = jk_section_text(&top, "model", NULL);
    if (project->own_model && project->classes.count == 1) {
        jk_section_reject(
            &top, "model",
            "stands in for the posture network, but there are no postures. Remove it.");
    }
    const char *cpu = jk_section_text(&top, "cpu", jk_cpu_default()->name);
    jk_section_text(&top, "recipe", NULL);
    const char *product = jk_section_text(&top, "product", NULL);
    if (product && !(*product && jk_text_is_plain(product))) {
        jk_section_reject(&top, "product", "must be a name in plain text.");
    }
    for (size_t i = 0; i < JK_COUNT(top_level_keys); i++) {
        jk_section_value(&top, top_level_keys[i].name);
    }
    bool ok = jk_section_close(&top) && jk_cpu_parse(&project->cpu, cpu, "cpu", error) &&
              jk_recipe_read(&project->recipe, project->settings, &project->classes,
                             &project->motions, project->seed, error);
    project->sensor = project->recipe.sensor;
    return ok &&
           jk_check_settings_read(&project->check, jk_project_section(project, "check"), error) &&
           jk_split_settings_read(&project->split, jk_project_section(project, "split"), error) &&
           read_train(project, error) && read_motion(project, error) &&
           read_quantize(project, error) && read_budgets(project, error) &&
           read_gates(project, error);
}
