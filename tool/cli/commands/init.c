#include <string.h>

#include "base/progress.h"
#include "cli/cli.h"
#include "cli/cpu_option.h"
#include "data/synth/motion_kinds.h"
#include "learn/recipe/sensor.h"
#include "project/project.h"

static void split_at_commas(jk_string_list *names, const char *list)
{
    char *copy = jk_text_copy(list), *rest = copy;
    while (rest) {
        char *name = strsep(&rest, ",");
        jk_string_list_add(names, name + strspn(name, " "));
    }
    free(copy);
}

static void say_how_to_describe(jk_cli *cli, const char *classes, const char *first)
{
    jk_string_list names = jk_built_in_posture_names();
    char *built_in = jk_string_list_join(&names, ", ");
    jk_say(cli,
           "Before `janken build`, these classes need a posture or recordings: %s.%s\n"
           "A posture in that file tells the simulator which fingers are not folded:\n\n"
           "  \"postures\": {\"%s\": {\"index\": \"straight\", \"little\": \"straight\"}}\n\n"
           "Or it starts from a built-in one, and may give a direction:\n\n"
           "  \"postures\": {\"%s\": {\"like\": \"point\", \"direction\": \"left\"}}\n\n"
           "Built in: %s.\n"
           "`janken studio` lets you pose the hand instead.\n"
           "Add recordings with",
           classes, jk_did_you_mean(first, (const char *const *)names.items, names.count).text,
           first, first, built_in);
    free(built_in);
    jk_string_list_free(&names);
}

/* Names the classes that the simulator does not cover, which `build` would stop at. */
static void say_next_step(jk_cli *cli, const jk_project *project)
{
    jk_string_list missing = jk_recipe_class_names(&project->recipe, false);
    char *list = jk_string_list_join(&missing, ", ");
    if (missing.count == 0) {
        jk_say(cli, "Every class can be simulated, so `janken build` works in that folder now.\n"
                    "Recordings make it better: add them with");
    } else if (project->recipe.synth.frames == 0) {
        jk_say(cli, "In that folder, add recordings of every class before `janken build`, with");
    } else {
        say_how_to_describe(cli, list, missing.items[0]);
    }
    jk_say(cli, " `janken import PATH` or `janken capture`.\n");
    free(list);
    jk_string_list_free(&missing);
}

/* Returns whether any motion is not built in. */
static bool say_how_to_record_motions(jk_cli *cli, const jk_project *project)
{
    jk_string_list own = {0};
    for (size_t i = 0; i < project->motions.count; i++) {
        if (jk_motion_kind_named(project->motions.items[i]) == JK_MOTION_OTHER) {
            jk_string_list_add(&own, project->motions.items[i]);
        }
    }
    if (own.count == 0) {
        return false;
    }
    char *list = jk_string_list_join(&own, ", ");
    jk_say(
        cli,
        "Before `janken build`, these motions need clips: %s.%s\n"
        "Record ten or more of each with `janken capture --person NAME`, or in `janken studio`.\n"
        "If you have a file for each performance, use `janken import PATH --clips --rate HZ`.\n"
        "These need none:",
        list, jk_did_you_mean(own.items[0], jk_motion_kind_names, JK_MOTION_KINDS).text);
    for (int kind = 0; kind < JK_MOTION_KINDS; kind++) {
        jk_say(cli, " %s%s", jk_motion_kind_names[kind], kind + 1 < JK_MOTION_KINDS ? "," : ".\n");
    }
    free(list);
    jk_string_list_free(&own);
    return true;
}

static void say_what_is_needed(jk_cli *cli, const jk_project *project)
{
    const bool needs_clips = say_how_to_record_motions(cli, project);
    jk_string_list missing = jk_recipe_class_names(&project->recipe, false);
    if (!jk_project_has_postures(project)) {
        jk_say(cli, "%s",
               needs_clips ? ""
                           : "Every motion is built in, so `janken build` works in that folder "
                             "now.\n");
    } else if (missing.count > 0 || !needs_clips) {
        say_next_step(cli, project);
    }
    for (size_t i = 0; i < missing.count; i++) {
        if (jk_motion_kind_named(missing.items[i]) != JK_MOTION_OTHER) {
            jk_warn("\"%s\" is a built-in motion, but classes are still postures. Move it to "
                    "\"motions\" in that file.",
                    missing.items[i]);
        }
    }
    jk_string_list_free(&missing);
}

static bool run(jk_cli *cli, jk_error *error)
{
    jk_path folder = jk_path_join(".", cli->project_folder);
    if (cli->operands.count > 0) {
        folder = jk_path_join(cli->project_folder, cli->operands.items[0]);
    }
    jk_project_choices choices = {
        .sensor = jk_sensor_section(jk_cli_text(cli, "sensor", "54x42"), error),
        .recipe = jk_cli_text(cli, "recipe", "hand"),
    };
    split_at_commas(&choices.classes, jk_cli_text(cli, "classes", "none,rock,paper,scissors"));
    if (jk_cli_flag(cli, "motions")) {
        split_at_commas(&choices.motions, jk_cli_text(cli, "motions", NULL));
    }
    jk_project project;
    bool ok = choices.sensor && jk_cli_cpu(cli, &choices.cpu, error) &&
              jk_project_create(folder.text, &choices, error) &&
              jk_project_open(&project, folder.text, JK_PROJECT_READ, error);
    if (ok) {
        jk_json_set_text(cli->result, "project", folder.text);
        json_object_set_new(cli->result, "classes", jk_json_string_list(&choices.classes));
        json_object_set_new(cli->result, "motions", jk_json_string_list(&choices.motions));
        jk_say(cli, "Made %s.\n", jk_project_path(&project, JK_SETTINGS_FILE).text);
        say_what_is_needed(cli, &project);
        jk_project_close(&project);
    }
    json_decref(choices.sensor);
    jk_string_list_free(&choices.classes);
    jk_string_list_free(&choices.motions);
    return ok;
}

static const jk_option options[] = {
    {.name = "classes", .value = "A,B,C", .help = "still postures (none,rock,paper,scissors)"},
    {.name = "motions", .value = "A,B,C", .help = "moving gestures, such as swipe_left,tap"},
    {.name = "sensor",
     .value = "NAME|WxH",
     .help = "vl53l5cx, vl53l7cx, vl53l8cx, vl53l9cx, or zones (54x42)"},
    {.name = "recipe", .value = "NAME", .help = "hand (default), or classic: the baseline"},
    JK_CPU_OPTION,
    {0},
};

const jk_command jk_command_init = {
    .name = "init",
    .group = JK_GROUP_START,
    .rank = 20,
    .summary = "Make a new project",
    .usage = "DIR [--classes A,B,C] [--motions A,B,C] [--sensor NAME|WxH] [--cpu CORE]",
    .description = "Writes DIR/janken.json, which holds every setting and is yours to edit.\n"
                   "A class named \"none\" means that no gesture is shown; it is optional.\n"
                   "With --motions, `--classes none` means no postures at all. These motions need\n"
                   "no recordings: swipe_left, swipe_right, swipe_up, swipe_down, tap, wave,\n"
                   "circle_clockwise and circle_anticlockwise.\n"
                   "A sensor's name also sets its field of view and range. With WxH, check the\n"
                   "angles that are written: a wrong field of view makes hands the wrong size.\n\n"
                   "  janken init game\n"
                   "  janken init signs --classes none,fist,point --sensor vl53l8cx\n"
                   "  janken init panel --classes none --motions swipe_left,swipe_right,tap\n",
    .options = options,
    .max_operands = 1,
    .run = run,
};
