#include "base/progress.h"
#include "cli/cli.h"
#include "project/scoring/simulation.h"

enum {
    TRAINING_FRAMES = 200000,
    FOLDER_FRAMES = 400,
    MAX_FOLDER_FRAMES = 20000,
    MAX_MINUTES = 6000,
};

/* The project's own number, or else its recipe's, or else one for a recipe that simulates nothing.
 */
static int64_t usual_frames(const jk_project *project, jk_error *error)
{
    if (project->recipe.synth.frames > 0) {
        return project->recipe.synth.frames;
    }
    const char *recipe = jk_json_get_text(project->settings, "recipe", "hand");
    json_t *defaults = jk_recipe_defaults(recipe, &project->sensor, error);
    int64_t frames =
        json_integer_value(json_object_get(json_object_get(defaults, "synth"), "frames"));
    json_decref(defaults);
    return frames > 0 ? frames : TRAINING_FRAMES;
}

static bool set_frames(jk_cli *cli, jk_project *project, jk_error *error)
{
    int64_t frames = usual_frames(project, error);
    if (!jk_cli_int(cli, "frames", 0, JK_SYNTH_MAX_FRAMES, &frames, error) ||
        (frames > 0 && !jk_simulation_is_possible(project, error)) ||
        !jk_project_set(project, "synth", "frames", json_integer(frames), error)) {
        return false;
    }
    jk_json_set_int(cli->result, "added", frames);
    if (frames == 0) {
        jk_say(cli, "Training will use recordings alone.\n");
        return true;
    }
    jk_string_list simulated = jk_recipe_class_names(&project->recipe, true);
    jk_string_list others = jk_recipe_class_names(&project->recipe, false);
    for (size_t i = 0; i < others.count; i++) {
        jk_note("\"%s\" has no posture, so it needs recordings.", others.items[i]);
    }
    jk_string_list_free(&others);
    char *list = jk_string_list_join(&simulated, ", ");
    jk_say(cli,
           "`janken build` will draw on up to %s simulated frames of %s.\n"
           "They are made from the seed as it trains, and never count in a real score.\n",
           jk_commas((uint64_t)frames).text, list);
    json_object_set_new(cli->result, "classes", jk_json_string_list(&simulated));
    free(list);
    jk_string_list_free(&simulated);
    return true;
}

static bool write_folder(jk_cli *cli, const jk_project *project, jk_error *error)
{
    const char *folder = jk_cli_text(cli, "output", NULL);
    int64_t frames = FOLDER_FRAMES;
    static const char *const views[] = {
        [JK_VIEW_MIXED] = "mixed", [JK_VIEW_FRONTAL] = "frontal", [JK_VIEW_WIDE] = "wide"};
    size_t view = JK_VIEW_MIXED;
    if (!jk_cli_int(cli, "frames", 1, MAX_FOLDER_FRAMES, &frames, error) ||
        !jk_cli_choice(cli, "view", views, JK_COUNT(views), &view, error) ||
        !jk_simulation_write(project, folder, (size_t)frames, (jk_view)view, error)) {
        return false;
    }
    jk_json_set_int(cli->result, "added", 0);
    jk_json_set_int(cli->result, "written", frames);
    jk_say(cli,
           "Wrote %s simulated frames, which training never sees, under %s.\n"
           "Look at the previews there, or score them with `janken eval %s`.\n",
           jk_commas((uint64_t)frames).text, folder, folder);
    return true;
}

static bool play_postures(jk_cli *cli, const jk_project *project, int64_t minutes, jk_error *error)
{
    jk_play_style style = jk_cli_flag(cli, "hard") ? JK_PLAY_HARD : JK_PLAY_ORDINARY;
    jk_event_score score;
    if (!jk_simulation_play(&score, project, style, (uint32_t)minutes, error)) {
        return false;
    }
    double on_time = (double)score.on_time / JK_MAX(score.total.gestures, 1);
    double false_rate = 10.0 * score.total.false_events / (double)minutes;
    json_object_update_new(
        cli->result,
        json_pack("{si sI si sf si si si si sf}", "added", 0, "minutes", (json_int_t)minutes,
                  "holds", score.total.gestures, "on_time", on_time, "late", score.late, "missed",
                  score.missed, "repeated", score.repeated, "false_events",
                  score.total.false_events, "false_events_per_10_minutes", false_rate));
    json_object_set_new(cli->result, "interval",
                        jk_interval_json(jk_share_interval(score.on_time, score.total.gestures)));
    jk_json_set_int(cli->result, "deadline_ms", score.deadline_ms);
    jk_say(cli,
           "%u holds in simulated play: %s fired exactly once within %u ms.\n"
           "%u fired later, %u never and %u more than once.\n"
           "False events: %u, or %.2f in 10 minutes.\n",
           score.total.gestures, jk_share_text(score.on_time, score.total.gestures).text,
           score.deadline_ms, score.late, score.missed, score.repeated, score.total.false_events,
           false_rate);
    jk_event_score_free(&score);
    return true;
}

static bool play_motions(jk_cli *cli, const jk_project *project, int64_t minutes, jk_error *error)
{
    json_t *rows = jk_simulation_play_motions(project, (uint32_t)minutes, error);
    if (!rows) {
        return false;
    }
    jk_bytes text = {0};
    jk_event_rows_print(&text, rows, true);
    jk_say(cli, "%s", text.size ? jk_bytes_text(&text) : "None of the motions is built in.\n");
    jk_bytes_free(&text);
    json_object_set_new(cli->result, "events", rows);
    return true;
}

static bool play(jk_cli *cli, const jk_project *project, jk_error *error)
{
    int64_t minutes = 0;
    bool has_motions = jk_project_has_motions(project);
    bool has_postures = jk_posture_set_size(&project->recipe.synth.posture_set) > 0;
    return jk_cli_int(cli, "play", 1, MAX_MINUTES, &minutes, error) &&
           ((has_motions && !has_postures) || play_postures(cli, project, minutes, error)) &&
           (!has_motions || play_motions(cli, project, minutes, error));
}

static bool run(jk_cli *cli, jk_error *error)
{
    bool writes = jk_cli_text(cli, "output", NULL), plays = jk_cli_text(cli, "play", NULL);
    if (plays && (writes || jk_cli_text(cli, "frames", NULL))) {
        return jk_fail_usage(error, "--play takes neither --output nor --frames.");
    }
    if (!writes && jk_cli_text(cli, "view", NULL)) {
        return jk_fail_usage(error, "--view needs --output. For training, set synth.wide_share.");
    }
    if (!plays && jk_cli_flag(cli, "hard")) {
        return jk_fail_usage(error, "--hard needs --play.");
    }
    return jk_cli_open_project(cli, writes || plays ? JK_PROJECT_READ : JK_PROJECT_WRITE, error) &&
           (plays    ? play(cli, cli->project, error)
            : writes ? write_folder(cli, cli->project, error)
                     : set_frames(cli, cli->project, error));
}

static const jk_option options[] = {
    {.name = "frames", .value = "N", .help = "how many (as set, or 400 with --output); 0 for none"},
    JK_OUTPUT_OPTION("DIR", "write fresh frames to a new folder instead"),
    {.name = "view", .value = "NAME", .help = "of those frames: mixed (default), frontal or wide"},
    {.name = "play",
     .value = "MINUTES",
     .help = "count the model's events in simulated play instead"},
    {.name = "hard", .help = "play at any distance and roll, through poor sensors too"},
    {0},
};

const jk_command jk_command_synth = {
    .name = "synth",
    .group = JK_GROUP_DATA,
    .rank = 30,
    .summary = "Add simulated hands",
    .usage = "[--frames N] [-o DIR [--view NAME]] [--play MINUTES [--hard]]",
    .description =
        "Sets how many simulated frames training draws on. They are not stored, and the hand\n"
        "recipe uses them unasked. Built in are rock or fist, paper or open, scissors or\n"
        "victory, point, ok, thumbs_up and thumbs_down. Describe other classes in\n"
        "janken.json, where fingers that you leave out are folded:\n\n"
        "  \"postures\": {\"stop\": \"open\", \"call\": {\"thumb\": 0, \"little\": "
        "\"straight\"}}\n\n"
        "  janken synth -o sideways --view wide && janken eval sideways\n"
        "  janken synth --play 60\n",
    .options = options,
    .run = run,
};
