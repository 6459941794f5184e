#include "studio/picture.h"
#include "studio/routes.h"

static jk_uploads *uploads_for(jk_api *api, const jk_request *request)
{
    return jk_request_has(request, "for", "streams") ? &api->streams : &api->imports;
}

jk_response jk_route_start_batch(jk_api *api, const jk_request *request)
{
    jk_error error;
    uint64_t batch;
    return jk_uploads_start(&batch, uploads_for(api, request), &error)
               ? jk_response_json(json_pack("{sI}", "batch", (json_int_t)batch))
               : jk_response_failure(&error);
}

jk_response jk_route_upload(jk_api *api, const jk_request *request)
{
    jk_error error;
    const bool ok =
        jk_uploads_add(uploads_for(api, request), jk_request_number(request, "batch"),
                       jk_json_get_text(request->query, "name", ""), request->file, &error);
    return jk_response_outcome(ok, &error);
}

/* Import ------------------------------------------------------------------------------------ */

typedef struct {
    const char *folder;
    jk_string_list words;
} import_command;

/* A value is true, a text, or a list of texts. It is joined to its name, so it is never an option
 * or a path. */
static bool add_option(jk_string_list *words, const char *name, const json_t *value)
{
    if (json_is_array(value)) {
        bool ok = true;
        for (size_t i = 0; ok && i < json_array_size(value); i++) {
            const json_t *item = json_array_get(value, i);
            ok = json_is_string(item) && add_option(words, name, item);
        }
        return ok;
    }
    char *word = json_is_string(value) ? jk_text_format("--%s=%s", name, json_string_value(value))
                                       : jk_text_format("--%s", name);
    jk_string_list_add(words, word);
    free(word);
    return json_is_string(value) || json_is_true(value);
}

static bool add_options(jk_string_list *words, const json_t *options, jk_error *error)
{
    static const struct {
        const char *name;
        bool is_flag;
    } known[] = {
        {"dry-run", true},       {"clips", true},         {"transpose", true},
        {"unchecked", true},     {"skip-bad", true},      {"rate", false},
        {"person", false},       {"person-level", false}, {"label", false},
        {"map", false},          {"unit", false},         {"no-return", false},
        {"frame-axis", false},   {"array", false},        {"from-column", false},
        {"valid-status", false}, {"label-field", false},  {"person-field", false},
    };
    size_t added = 0;
    for (size_t i = 0; i < JK_COUNT(known); i++) {
        const json_t *value = json_object_get(options, known[i].name);
        added += value && json_is_true(value) == known[i].is_flag &&
                 add_option(words, known[i].name, value);
    }
    return added == json_object_size(options) ||
           jk_fail_usage(error, "\"options\" takes those of `janken import`, as true or as text.");
}

static json_t *run_import(void *context, const jk_string_list *paths, jk_error *error)
{
    import_command *command = context;
    for (size_t i = 0; i < paths->count; i++) {
        jk_string_list_add(&command->words, paths->items[i]);
    }
    jk_child child;
    if (!jk_child_start(&child, command->folder, &command->words, error)) {
        return NULL;
    }
    jk_process_wait(&child.process);
    json_t *report = jk_child_report(&child);
    jk_child_close(&child);
    return report;
}

jk_response jk_route_import(jk_api *api, const jk_request *request)
{
    jk_error error;
    import_command command = {.folder = api->folder};
    jk_string_list_add(&command.words, "import");
    jk_string_list_add(&command.words, "--json");
    json_t *report = add_options(&command.words, json_object_get(request->body, "options"), &error)
                         ? jk_uploads_read(&api->imports, jk_request_number(request, "batch"),
                                           run_import, &command, &error)
                         : NULL;
    jk_string_list_free(&command.words);
    if (!report) {
        return jk_response_failure(&error);
    }
    const json_t *understood = json_object_get(json_object_get(report, "result"), "understood");
    json_object_set_new(report, "picture",
                        jk_picture_of_rows(json_object_get(understood, "first_frame_mm")));
    jk_summary_cache_refresh(api->cache);
    return jk_response_json(report);
}
