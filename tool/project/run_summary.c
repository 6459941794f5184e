#include "project/run_summary.h"

#include <stdio.h>
#include <string.h>

#include "learn/eval/statistics.h"
#include "project/later_names.h"

#define LONGEST_SHOWN_VALUE 40

/* Changes -------------------------------------------------------------------------------------- */

/* Takes over `phrase`. A person may be in several parts, so it may be there already. */
static void add_phrase(jk_string_list *changes, char *phrase)
{
    jk_string_list_intern(changes, phrase);
    free(phrase);
}

static char *value_text(const json_t *value)
{
    return value ? json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(6))
                 : jk_text_copy("unset");
}

static void add_setting_changes(jk_string_list *changes, const char *name, json_t *from, json_t *to)
{
    if (json_is_object(from) && json_is_object(to)) {
        json_t *both = json_copy(to), *value;
        json_object_update_missing(both, from);
        const char *key;
        json_object_foreach (both, key, value) {
            char *inner = jk_text_format("%s%s%s", name, *name ? "." : "", key);
            add_setting_changes(changes, inner, json_object_get(from, key),
                                json_object_get(to, key));
            free(inner);
        }
        json_decref(both);
        return;
    }
    char *before = value_text(from), *after = value_text(to);
    if (strcmp(before, after) != 0) {
        add_phrase(changes, JK_MAX(strlen(before), strlen(after)) > LONGEST_SHOWN_VALUE
                                ? jk_text_format("%s changed", name)
                                : jk_text_format("%s %s -> %s", name, before, after));
    }
    free(before);
    free(after);
}

/* The names in a list of the run `of`, as they are at the time of the run `at`. `renames` is the
 * key of the records' renames of such names. */
static jk_string_list names_at(const jk_kept_run *at, const jk_kept_run *of, const json_t *names,
                               const char *renames)
{
    jk_string_list list = {0};
    size_t i;
    const json_t *name;
    json_array_foreach (names, i, name) {
        jk_string_list_add(&list, jk_later_name(json_is_string(name) ? json_string_value(name) : "",
                                                json_object_get(of->record, renames),
                                                json_object_get(at->record, renames)));
    }
    return list;
}

static void add_renames(jk_string_list *changes, const json_t *names, const jk_string_list *later)
{
    for (size_t i = 0; i < later->count; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (name && strcmp(name, later->items[i]) != 0) {
            add_phrase(changes, jk_text_format("%s is now called %s", name, later->items[i]));
        }
    }
}

/* The people of one list who are not in the other. */
static void add_people(jk_string_list *changes, const char *verb, const char *part,
                       const jk_string_list *of, const jk_string_list *but_not)
{
    jk_string_list people = {0};
    for (size_t i = 0; i < of->count; i++) {
        if (jk_string_list_find(but_not, of->items[i]) < 0) {
            jk_string_list_intern(&people, of->items[i]);
        }
    }
    if (people.count > 0) {
        char *names = people.count > 3 ? jk_text_format("%zu people", people.count)
                                       : jk_string_list_join(&people, ", ");
        add_phrase(changes, jk_text_format("%s %s %s", names, verb, part));
        free(names);
    }
    jk_string_list_free(&people);
}

static const json_t *part_of(const jk_kept_run *run, const char *noun, jk_part part)
{
    return json_object_get(json_object_get(json_object_get(run->record, "data"), noun),
                           jk_part_name(part));
}

static void add_part_changes(jk_string_list *changes, const char *noun, const jk_kept_run *from,
                             const jk_kept_run *to)
{
    for (jk_part part = 0; part < JK_PART_COUNT; part++) {
        const json_t *before = part_of(from, noun, part), *after = part_of(to, noun, part);
        const json_int_t had = jk_json_get_int(before, noun);
        const json_int_t has = jk_json_get_int(after, noun);
        char *what = jk_text_format("%s %s", jk_part_name(part), noun);
        if (had != has) {
            add_phrase(changes, jk_text_format("%s %lld -> %lld", what, had, has));
        }
        const json_t *people = json_object_get(before, "people");
        jk_string_list earlier = names_at(to, from, people, "person_renames");
        jk_string_list later = names_at(to, to, json_object_get(after, "people"), "person_renames");
        add_renames(changes, people, &earlier);
        add_people(changes, "joined the", what, &later, &earlier);
        add_people(changes, "left the", what, &earlier, &later);
        jk_string_list_free(&earlier);
        jk_string_list_free(&later);
        free(what);
    }
}

/* Also gives those gestures their later names in `settings`, a copy of the first run's. */
static void add_gesture_renames(jk_string_list *changes, json_t *settings, const char *key,
                                const jk_kept_run *from, const jk_kept_run *to)
{
    const json_t *names = json_object_get(settings, key);
    jk_string_list later = names_at(to, from, names, "renames");
    add_renames(changes, names, &later);
    if (json_is_array(names)) {
        json_object_set_new(settings, key, jk_json_string_list(&later));
    }
    jk_string_list_free(&later);
}

static bool differ_in(const json_t *a, const json_t *b, const char *key)
{
    return !json_equal(json_object_get(a, key), json_object_get(b, key));
}

static void add_changes(jk_string_list *changes, const jk_kept_run *from, const jk_kept_run *to)
{
    const json_t *had = json_object_get(from->record, "data");
    const json_t *has = json_object_get(to->record, "data");
    json_t *before = json_copy(json_object_get(from->contract, "settings"));
    json_t *after = json_object_get(to->contract, "settings");
    add_gesture_renames(changes, before, "classes", from, to);
    add_gesture_renames(changes, before, "motions", from, to);
    if (had && has) {
        add_part_changes(changes, "frames", from, to);
        add_part_changes(changes, "clips", from, to);
        if (changes->count == 0 && differ_in(had, has, "sha256")) {
            add_phrase(changes, jk_text_copy("recordings were relabelled, replaced or moved"));
        }
    }
    if (before && after) {
        add_setting_changes(changes, "", before, after);
    }
    json_decref(before);
    if (!had || !has || differ_in(from->record, to->record, "janken")) {
        add_phrase(changes, jk_text_copy("another version of janken"));
    }
    if (changes->count == 0 && differ_in(from->record, to->record, "model_sha256")) {
        add_phrase(changes, jk_text_copy("other weights, from the same recordings and settings"));
    }
    if (changes->count == 0 && differ_in(from->record, to->record, "contract_sha256")) {
        add_phrase(changes, jk_text_copy("the same model, scored on other recordings"));
    }
}

json_t *jk_run_changes(const jk_kept_run *from, const jk_kept_run *to)
{
    jk_string_list changes = {0};
    add_changes(&changes, from, to);
    json_t *json = jk_json_string_list(&changes);
    jk_string_list_free(&changes);
    return json;
}

/* Rows ----------------------------------------------------------------------------------------- */

static json_t *packages_of(const jk_kept_runs *runs, const jk_kept_run *run)
{
    json_t *packages = json_array();
    size_t i;
    const json_t *record;
    json_array_foreach (runs->packages, i, record) {
        if (!differ_in(record, run->record, "model_sha256")) {
            json_array_append_new(
                packages, json_pack("{ss ss sI}", "type", jk_json_get_text(record, "type", ""),
                                    "target", jk_json_get_text(record, "target", ""), "version",
                                    jk_json_get_int(record, "version")));
        }
    }
    return packages;
}

/* The kinds of board on which its latest `hil` passed. */
static json_t *boards_of(const jk_kept_run *run)
{
    json_t *boards = json_array(), *line;
    const char *topic;
    json_object_foreach (run->notes, topic, line) {
        if (jk_text_starts(topic, JK_NOTE_HIL) && json_is_object(jk_kept_run_note(run, topic))) {
            json_array_append_new(boards, json_string(topic + strlen(JK_NOTE_HIL)));
        }
    }
    return boards;
}

static void copy_key(json_t *row, const char *key, const json_t *from, const char *from_key)
{
    json_t *value = json_object_get(from, from_key);
    json_object_set(row, key, value ? value : json_null());
}

static json_t *row_of(const jk_kept_runs *runs, const jk_kept_run *run)
{
    static const char *const from_record[] = {"created_utc", "model_sha256", "data", "cost"};
    static const char *const from_contract[][2] = {
        {"classes", "classes"},
        {"motions", "motions"},
        {"balanced_accuracy", "test_macro_accuracy"},
        {"interval", "test_interval"},
        {"frames", "test_frames"},
        {"part", "test_part"},
        {"events", "events"},
    };
    json_t *row = json_object(), *packages = packages_of(runs, run);
    jk_json_set_text(row, "id", run->id.text);
    jk_json_set_text(row, "name", json_string_value(jk_kept_run_note(run, JK_NOTE_NAME)));
    jk_json_set_text(row, "fault", run->fault);
    jk_json_set_bool(row, "passed", json_is_true(jk_kept_run_note(run, JK_NOTE_PASSED)));
    jk_json_set_bool(row, "packaged",
                     json_array_size(packages) > 0 || jk_kept_run_note(run, JK_NOTE_PACKAGED));
    json_object_set_new(row, "packages", packages);
    json_object_set_new(row, "hil", boards_of(run));
    for (size_t i = 0; i < JK_COUNT(from_record); i++) {
        copy_key(row, from_record[i], run->record, from_record[i]);
    }
    for (size_t i = 0; i < JK_COUNT(from_contract); i++) {
        copy_key(row, from_contract[i][0], run->contract, from_contract[i][1]);
    }
    jk_json_set_text(row, "score", run->fault ? NULL : jk_contract_score_text(run->contract).text);
    return row;
}

json_t *jk_run_rows(const jk_kept_runs *runs, const jk_project *project)
{
    json_t *rows = json_array();
    const jk_kept_run *built = jk_kept_runs_built(runs, project), *before = NULL;
    for (const jk_kept_run *run = runs->items; run < runs->items + runs->count; run++) {
        json_t *row = row_of(runs, run);
        jk_json_set_bool(row, "built", run == built);
        json_object_set_new(row, "changes",
                            before && !run->fault ? jk_run_changes(before, run) : json_array());
        json_array_append_new(rows, row);
        before = run->fault ? before : run;
    }
    return rows;
}

/* Text ----------------------------------------------------------------------------------------- */

jk_short_text jk_contract_score_text(const json_t *contract)
{
    jk_short_text text = {"no score"};
    const json_t *accuracy = json_object_get(contract, "test_macro_accuracy"), *row;
    if (json_is_number(accuracy)) {
        snprintf(text.text, sizeof text.text, "%.50s on %lld %.12s frames",
                 jk_interval_text(accuracy, json_object_get(contract, "test_interval")).text,
                 jk_json_get_int(contract, "test_frames"),
                 jk_json_get_text(contract, "test_part", "test"));
        return text;
    }
    size_t i;
    json_array_foreach (json_object_get(contract, "events"), i, row) {
        const json_t *hit_rate = json_object_get(row, "hit_rate");
        if (json_is_number(hit_rate)) { /* recorded rows come last, and so prevail */
            snprintf(text.text, sizeof text.text, "%.50s of motions hit in %.30s",
                     jk_interval_text(hit_rate, json_object_get(row, "interval")).text,
                     jk_json_get_text(row, "source", ""));
        }
    }
    return text;
}

static void print_title(jk_bytes *text, const json_t *row)
{
    const char *name = jk_json_get_text(row, "name", NULL);
    const char *date = jk_json_get_text(row, "created_utc", "");
    jk_bytes_printf(text, "%s", jk_json_get_text(row, "id", ""));
    if (strlen(date) >= 16 && jk_text_ends(date, "+00:00")) {
        jk_bytes_printf(text, "  %.10s %.5s UTC", date, date + 11);
    }
    if (name) {
        jk_bytes_printf(text, "  \"%s\"", name);
    }
    jk_bytes_printf(text, "%s\n",
                    json_is_true(json_object_get(row, "built")) ? "  (in build/)" : "");
}

static void print_cost(jk_bytes *text, const json_t *cost)
{
    jk_bytes_printf(text, "  cost      %s B of RAM, %s B of flash, about %.1f ms on a %s\n",
                    jk_commas((uint64_t)jk_json_get_int(cost, "ram_bytes")).text,
                    jk_commas((uint64_t)jk_json_get_int(cost, "total_flash_bytes")).text,
                    json_number_value(json_object_get(cost, "estimated_ms")),
                    jk_json_get_text(cost, "cpu", "?"));
}

static void print_changes(jk_bytes *text, const json_t *changes, size_t most)
{
    const size_t count = json_array_size(changes);
    for (size_t i = 0; i < JK_MIN(count, most); i++) {
        jk_bytes_printf(text, "  %-9s %s\n", i == 0 ? "changed" : "",
                        json_string_value(json_array_get(changes, i)));
    }
    if (count > most && most > 0) {
        jk_bytes_printf(text, "  %-9s and %zu more\n", "", count - most);
    }
}

void jk_run_row_print(jk_bytes *text, const json_t *row, size_t most_changes)
{
    print_title(text, row);
    if (json_is_string(json_object_get(row, "fault"))) {
        jk_bytes_printf(text, "  damaged   %s\n", jk_json_get_text(row, "fault", ""));
        return;
    }
    jk_bytes_printf(text, "  score     %s%s\n", jk_json_get_text(row, "score", ""),
                    json_is_true(json_object_get(row, "passed")) ? ""
                                                                 : "; missed a gate or a budget");
    print_cost(text, json_object_get(row, "cost"));
    print_changes(text, json_object_get(row, "changes"), most_changes);
    size_t i;
    const json_t *package;
    json_array_foreach (json_object_get(row, "packages"), i, package) {
        jk_bytes_printf(text, "  %-9s %s version %lld for %s\n", i == 0 ? "packaged" : "",
                        jk_json_get_text(package, "type", ""), jk_json_get_int(package, "version"),
                        jk_json_get_text(package, "target", ""));
    }
    if (i == 0 && json_is_true(json_object_get(row, "packaged"))) {
        jk_bytes_printf(
            text, "  packaged  by `bootstrap`, or in a package that keys/signed/ no longer has\n");
    }
}
