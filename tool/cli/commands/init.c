#include <string.h>

#include "base/progress.h"
#include "cli/cli.h"
#include "cli/cpu_option.h"
#include "data/synth/motion_kinds.h"
#include "learn/recipe/conflicts.h"
#include "learn/recipe/sensor.h"
#include "project/project.h"

/* Above this many, postures on a coarse sensor score near the default gate or under it. */
#define MOST_COARSE_POSTURES 4

static void split_at_commas(jk_string_list *names, const char *list)
{
    char *copy = jk_text_copy(list), *rest = copy;
    while (rest) {
        char *name = strsep(&rest, ",");
        jk_string_list_add(names, name + strspn(name, " "));
    }
    free(copy);
}

/* A line to paste into the settings. Takes `postures`. */
static void say_postures(jk_cli *cli, json_t *postures)
{
    char *text = json_dumps(postures, 0);
    jk_say(cli, "\n  \"postures\": %s\n\n", text);
    free(text);
    json_decref(postures);
}

static void say_near_names(jk_cli *cli, const jk_string_list *missing,
                           const jk_string_list *built_in)
{
    json_t *postures = json_object();
    for (size_t i = 0; i < missing->count; i++) {
        const char *near = jk_nearest_choice(missing->items[i],
                                             (const char *const *)built_in->items, built_in->count);
        if (near) {
            jk_json_set_text(postures, missing->items[i], near);
        }
    }
    if (json_object_size(postures) > 0) {
        jk_say(cli, "Did you mean built-in ones? Correct the names, or keep them with:\n");
        say_postures(cli, json_incref(postures));
    }
    json_decref(postures);
}

static void say_how_to_describe(jk_cli *cli, const jk_string_list *missing)
{
    jk_string_list built_in = jk_built_in_posture_names();
    char *classes = jk_string_list_join(missing, ", ");
    char *names = jk_string_list_join(&built_in, ", ");
    const char *first = missing->items[0];
    jk_say(cli,
           "Before `janken build`, these classes need a posture or recordings: %s.\n"
           "Postures go into the empty \"postures\" that the file already has.\n",
           classes);
    say_near_names(cli, missing, &built_in);
    jk_say(cli, "A posture tells the simulator which fingers are not folded:\n");
    say_postures(cli, json_pack("{s{ss ss}}", first, "index", "straight", "little", "straight"));
    jk_say(cli, "Or it starts from a built-in one, and may give a direction:\n");
    say_postures(cli, json_pack("{s{ss ss}}", first, "like", "point", "direction", "left"));
    jk_say(cli,
           "Built in: %s.\n"
           "`janken studio` lets you pose the hand instead.\n"
           "Add recordings with",
           names);
    free(classes);
    free(names);
    jk_string_list_free(&built_in);
}

/* Returns whether `build` may fail although the simulator covers the classes. */
static bool warn_of_obstacles(const jk_project *project)
{
    const jk_recipe *recipe = &project->recipe;
    jk_error conflict;
    const bool has_conflict = !jk_recipe_check_conflicts(recipe, &conflict);
    if (has_conflict) {
        jk_warn("`janken build` will stop at this: %s", conflict.message);
    }
    const size_t postures = project->classes.count - (recipe->decision.none_class != JK_NO_CLASS);
    const bool is_crowded =
        jk_sensor_is_coarse(&project->sensor) && postures > MOST_COARSE_POSTURES;
    if (is_crowded) {
        jk_warn("%ux%u zones tell few postures apart, so with %zu `janken build` may miss its "
                "gates. Use %d or fewer, or a sensor with more zones.",
                project->sensor.width, project->sensor.height, postures, MOST_COARSE_POSTURES);
    }
    return has_conflict || is_crowded;
}

/* Names the classes that the simulator does not cover, which `build` would stop at. */
static void say_next_step(jk_cli *cli, const jk_project *project, bool may_fail)
{
    jk_string_list missing = jk_recipe_class_names(&project->recipe, false);
    if (missing.count == 0) {
        jk_say(cli, "Every class can be simulated%s.\nRecordings make it better: add them with",
               may_fail ? "" : ", so `janken build` works in that folder now");
    } else if (project->recipe.synth.frames == 0) {
        jk_say(cli, "In that folder, add recordings of every class before `janken build`, with");
    } else {
        say_how_to_describe(cli, &missing);
    }
    jk_say(cli, " `janken import PATH` or `janken capture`.\n");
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
    const bool may_fail = warn_of_obstacles(project);
    const bool needs_clips = say_how_to_record_motions(cli, project);
    jk_string_list missing = jk_recipe_class_names(&project->recipe, false);
    if (!jk_project_has_postures(project)) {
        jk_say(cli, "%s",
               needs_clips ? ""
                           : "Every motion is built in, so `janken build` works in that folder "
                             "now.\n");
    } else if (missing.count > 0 || !needs_clips) {
        say_next_step(cli, project, may_fail);
    }
    if (project->recipe.decision.none_class == JK_NO_CLASS) {
        jk_say(cli, "Without \"none\", a hand in any other posture may fire the nearest class.\n"
                    "To reject such hands, add \"none\" to \"classes\" in that file.\n");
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
