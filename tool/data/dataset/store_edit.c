/* Checks a user's edit against the recordings before it goes into the log. */
#include <string.h>

#include "base/names.h"
#include "data/dataset/person.h"
#include "data/dataset/rows.h"
#include "data/dataset/store.h"

/* Messages name a sample by the path of its file, so that is accepted for its id. */
static void add_target(json_t *targets, const char *given)
{
    static const char *const endings[] = {".npz", ".depth.png", "/"};
    const char *folder = strstr(given, JK_SESSIONS_FOLDER "/");
    const char *start = folder ? folder + strlen(JK_SESSIONS_FOLDER "/") : given;
    char *target = jk_text_copy(start);
    for (size_t i = 0; i < JK_COUNT(endings); i++) {
        if (jk_text_ends(target, endings[i])) {
            target[strlen(target) - strlen(endings[i])] = '\0';
        }
    }
    json_object_set_new_nocheck(targets, target, json_integer(0));
    free(target);
}

/* Both kinds of a project's rows. */
typedef struct {
    jk_rows of_kind[JK_SAMPLE_KINDS];
} project_rows;

/* Free them in any case. */
static bool read_rows(project_rows *rows, const char *folder, jk_error *error)
{
    *rows = (project_rows){.of_kind[JK_SAMPLE_CLIP].kind = JK_SAMPLE_CLIP};
    return jk_rows_read_project(&rows->of_kind[JK_SAMPLE_FRAME], folder, error) &&
           jk_rows_read_project(&rows->of_kind[JK_SAMPLE_CLIP], folder, error);
}

static void free_rows(project_rows *rows)
{
    jk_rows_free(&rows->of_kind[JK_SAMPLE_FRAME]);
    jk_rows_free(&rows->of_kind[JK_SAMPLE_CLIP]);
}

static bool passes(const jk_edit_filter *filter, const jk_rows *rows, const jk_row *row)
{
    const char *person = row->person ? row->person : rows->sessions.items[row->session];
    return (!filter->label || jk_names_match(filter->label, row->label)) &&
           (!filter->person || jk_names_match(filter->person, person));
}

static void count_rows(size_t counts[JK_SAMPLE_KINDS], const project_rows *all,
                       const jk_edit_filter *filter)
{
    for (jk_sample_kind kind = 0; kind < JK_SAMPLE_KINDS; kind++) {
        const jk_rows *rows = &all->of_kind[kind];
        counts[kind] = 0;
        for (size_t i = 0; i < rows->count; i++) {
            counts[kind] += passes(filter, rows, &rows->items[i]);
        }
    }
}

bool jk_store_count(size_t counts[JK_SAMPLE_KINDS], const char *folder,
                    const jk_edit_filter *filter, jk_error *error)
{
    project_rows rows;
    bool ok = read_rows(&rows, folder, error);
    count_rows(counts, &rows, filter);
    free_rows(&rows);
    return ok;
}

bool jk_store_rename(jk_edit_result *result, const char *folder, jk_edit edit, jk_error *error)
{
    *result = (jk_edit_result){0};
    project_rows rows;
    bool ok = read_rows(&rows, folder, error);
    jk_edit_filter filter = {0};
    *(edit.action == JK_EDIT_RENAME ? &filter.label : &filter.person) = edit.old_name;
    count_rows(result->samples, &rows, &filter);
    /* A session without the name is listed too, since an undo could bring the name back there. */
    jk_string_list *sessions = &rows.of_kind[JK_SAMPLE_FRAME].sessions;
    edit.targets = sessions;
    ok = ok && jk_edits_add(&result->id, folder, &edit, error);
    free_rows(&rows);
    return ok;
}

/* Works out which samples an edit covers. */
typedef struct {
    const jk_edit_filter *filter; /* NULL if there is none */
    bool is_relabel;
    bool suits[JK_SAMPLE_KINDS]; /* whether the edit's value can be given to that kind */
    json_t *given;               /* from each target to a target_match */
    jk_string_list resolved;     /* the targets for the log */
    size_t *counts;
    bool filter_finds_other_kind; /* samples that the value cannot be given to */
} resolver;

typedef enum {
    NAMES_NOTHING,
    NAMES_OTHER_KIND,
    NAMES_SAMPLES,
} target_match;

/* Marks the targets that name this row, and returns the widest of them, or NULL. */
static const char *match_row(resolver *work, const jk_rows *rows, const jk_row *row)
{
    const char *session = rows->sessions.items[row->session], *widest = NULL;
    char *burst = jk_text_format("%s/%s", session, row->burst_id);
    const char *const names[] = {row->sample.id, burst, session};
    for (size_t i = 0; i < JK_COUNT(names); i++) {
        void *entry = json_object_iter_at(work->given, names[i]);
        if (entry) {
            json_t *match = json_object_iter_value(entry);
            json_int_t found = work->suits[rows->kind] ? NAMES_SAMPLES : NAMES_OTHER_KIND;
            json_integer_set(match, JK_MAX(json_integer_value(match), found));
            widest = json_object_iter_key(entry);
        }
    }
    free(burst);
    return widest;
}

static void resolve_kind(resolver *work, const jk_rows *rows)
{
    /* These two cannot be said by a target's name alone, so each sample is listed. */
    bool lists_samples = work->filter || (work->is_relabel && rows->kind == JK_SAMPLE_CLIP);
    json_t *listed = json_object();
    for (const jk_row *row = rows->items; row < rows->items + rows->count; row++) {
        const char *target = match_row(work, rows, row);
        bool is_named = target || (work->filter && json_object_size(work->given) == 0);
        if (!is_named || (work->filter && !passes(work->filter, rows, row))) {
            continue;
        }
        if (!work->suits[rows->kind]) {
            work->filter_finds_other_kind = true;
            continue;
        }
        work->counts[rows->kind]++;
        target = lists_samples || !target ? row->sample.id : target;
        if (!json_object_get(listed, target)) {
            json_object_set_new_nocheck(listed, target, json_true());
            jk_string_list_add(&work->resolved, target);
        }
    }
    json_decref(listed);
}

static bool fail_on_kind(const resolver *work, const char *chosen_by, const char *value,
                         jk_error *error)
{
    return jk_fail_usage(error, "\"%s\" names only %s, but \"%s\" is a %s.", chosen_by,
                         work->suits[JK_SAMPLE_FRAME] ? "clips" : "frames", value,
                         work->suits[JK_SAMPLE_FRAME] ? "posture" : "motion");
}

static bool check_targets(const resolver *work, const char *value, jk_error *error)
{
    const char *target;
    json_t *match;
    json_object_foreach (work->given, target, match) {
        if (json_integer_value(match) == NAMES_NOTHING) {
            return jk_fail_usage(
                error,
                "\"%s\" names no frame or clip. Give its file, a SESSION under %s, "
                "or SESSION/BURST_ID.",
                target, JK_SESSIONS_FOLDER);
        }
        if (json_integer_value(match) == NAMES_OTHER_KIND) {
            return fail_on_kind(work, target, value, error);
        }
    }
    if (jk_samples_total(work->counts) > 0) {
        return true;
    }
    const jk_edit_filter *filter = work->filter;
    if (!filter) {
        return jk_fail_usage(error, "Name the frames, clips, bursts or sessions to edit.");
    }
    if (work->filter_finds_other_kind) {
        return fail_on_kind(work, filter->label ? filter->label : filter->person, value, error);
    }
    const char *noun = !work->suits[JK_SAMPLE_CLIP]    ? "frame"
                       : !work->suits[JK_SAMPLE_FRAME] ? "clip"
                                                       : "frame or clip";
    return filter->label
               ? jk_fail_usage(error, "No such %s is labelled \"%s\".", noun, filter->label)
               : jk_fail_usage(error, "No such %s shows \"%s\".", noun, filter->person);
}

/* Sets `*name` to the spelling of the settings, and says which kinds of sample can have it. */
static bool find_label(const char **name, bool suits[JK_SAMPLE_KINDS], const jk_store *store,
                       jk_error *error)
{
    const jk_string_list *lists[] = {
        [JK_SAMPLE_FRAME] = store->classes,
        [JK_SAMPLE_CLIP] = store->clip_labels,
    };
    jk_string_list choices = {0};
    suits[JK_SAMPLE_CLIP] = false;
    for (jk_sample_kind kind = 0; kind < JK_SAMPLE_KINDS && lists[kind]; kind++) {
        int label = jk_name_match(lists[kind], *name);
        suits[kind] = label >= 0;
        *name = label >= 0 ? lists[kind]->items[label] : *name;
        /* "none" is offered only where it is a class. */
        for (size_t i = kind == JK_SAMPLE_CLIP; i < lists[kind]->count; i++) {
            jk_string_list_add(&choices, lists[kind]->items[i]);
        }
    }
    int unused;
    bool ok = suits[JK_SAMPLE_FRAME] || suits[JK_SAMPLE_CLIP] ||
              jk_class_find(&unused, &choices, *name, "relabel", error);
    jk_string_list_free(&choices);
    return ok;
}

static bool check_value(jk_edit *edit, resolver *work, jk_short_text *person, const jk_store *store,
                        jk_error *error)
{
    if (jk_edit_is_rename(edit->action)) {
        return jk_fail_usage(error, "A rename covers the whole project, and takes no targets.");
    }
    if (edit->action == JK_EDIT_PERSON) {
        *person = jk_person_name_trim(edit->value);
        bool ok = jk_person_name_check(edit->value, error);
        edit->value = person->text;
        return ok;
    }
    return edit->action != JK_EDIT_RELABEL || find_label(&edit->value, work->suits, store, error);
}

bool jk_store_edit(jk_edit_result *result, const jk_store *store, jk_edit edit,
                   const jk_edit_filter *filter, jk_error *error)
{
    *result = (jk_edit_result){0};
    resolver work = {
        .filter = filter && (filter->label || filter->person) ? filter : NULL,
        .is_relabel = edit.action == JK_EDIT_RELABEL,
        .suits = {true, true},
        .given = json_object(),
        .counts = result->samples,
    };
    for (size_t i = 0; i < edit.targets->count; i++) {
        add_target(work.given, edit.targets->items[i]);
    }
    project_rows rows = {0};
    jk_short_text person;
    bool ok =
        check_value(&edit, &work, &person, store, error) && read_rows(&rows, store->folder, error);
    for (jk_sample_kind kind = 0; ok && kind < JK_SAMPLE_KINDS; kind++) {
        resolve_kind(&work, &rows.of_kind[kind]);
    }
    edit.targets = &work.resolved;
    ok = ok && check_targets(&work, edit.value, error) &&
         jk_edits_add(&result->id, store->folder, &edit, error);
    jk_string_list_free(&work.resolved);
    json_decref(work.given);
    free_rows(&rows);
    return ok;
}
