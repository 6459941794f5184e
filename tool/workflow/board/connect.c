#include "workflow/board/connect.h"

#include <string.h>

#include "base/progress.h"
#include "base/section.h"
#include "device/link/probe.h"
#include "package/key.h"
#include "project/release_history.h"

#define EMULATOR_HOME "build/emu"

uint32_t jk_board_usual_rate_hz(const jk_project *project)
{
    uint32_t period_ms = project ? project->recipe.decision.period_ms : JK_USUAL_PERIOD_MS;
    return (1000 + period_ms / 2) / period_ms;
}

bool jk_board_settings_read(jk_board_settings *settings, const jk_project *project, jk_error *error)
{
    const jk_cpu *cpu = project ? project->cpu : jk_cpu_default();
    jk_section section =
        jk_section_open(project ? jk_project_section(project, "board") : NULL, "board", error);
    *settings = (jk_board_settings){
        .port = jk_section_text(&section, "port", NULL),
        .clock_mhz = jk_section_real(&section, "clock_mhz", cpu->clock_mhz, 1, 10000),
        .rate_hz = jk_section_real(&section, "rate_hz", jk_board_usual_rate_hz(project), 0.1, 1000),
    };
    return jk_section_close(&section) || jk_project_blame_settings(project, error);
}

void jk_board_setup_init(jk_board_setup *setup, const jk_project *project)
{
    *setup = (jk_board_setup){0};
    if (!project) {
        return;
    }
    setup->home = jk_project_path(project, EMULATOR_HOME);
    setup->public_key = jk_project_path(project, JK_PUBLIC_KEY_FILE);
    setup->recovery_key = jk_project_path(project, JK_RECOVERY_KEY_FILE);
    setup->options = (jk_emulator_options){
        .home = setup->home.text,
        .owner = {setup->public_key.text, setup->recovery_key.text,
                  jk_releases_product_id(project)},
        .sensor_width = project->sensor.width,
        .sensor_height = project->sensor.height,
    };
}

static jk_link *connect_with(const jk_project *project, jk_link_options options, jk_model_need need,
                             jk_error *error)
{
    jk_board_settings settings;
    if (!jk_board_settings_read(&settings, project, error)) {
        return NULL;
    }
    jk_board_setup setup;
    jk_board_setup_init(&setup, project);
    setup.options.cpu = project && need == JK_NEED_BUILT_MODEL ? project->cpu : NULL;
    options.port = options.port ? options.port : settings.port;
    options.emulator = setup.options;
    jk_link *link = jk_link_open(&options, error);
    if (link && !jk_board_provide_model(link, project, need, error)) {
        jk_link_close(link);
        return NULL;
    }
    return link;
}

jk_link *jk_board_connect(const jk_project *project, const char *port, jk_model_need need,
                          jk_error *error)
{
    return connect_with(project, (jk_link_options){.port = port}, need, error);
}

jk_link *jk_board_connect_for_frames(const jk_project *project, const char *port, uint32_t baud,
                                     jk_model_need need, jk_error *error)
{
    const jk_sensor any = {.no_return_mm = JK_NO_RETURN};
    jk_link_options options = {port, .printed_sensor = project ? &project->sensor : &any,
                               .printed_classes = project ? &project->classes : NULL, .baud = baud};
    return connect_with(project, options, need, error);
}

bool jk_board_load(jk_link *link, const jk_project *project, jk_error *error)
{
    jk_built_model built;
    jk_path key = jk_project_path(project, JK_PRIVATE_KEY_FILE);
    bool ok = jk_built_model_open(&built, project, error) &&
              jk_probe_load(link, &built.file.model, key.text, error);
    jk_built_model_close(&built);
    return ok;
}

bool jk_board_follows_project(const jk_link *link, const jk_project *project)
{
    return jk_link_board(link)->started_here && project && jk_built_model_exists(project);
}

bool jk_board_provide_model(jk_link *link, const jk_project *project, jk_model_need need,
                            jk_error *error)
{
    if (need == JK_NEED_NO_MODEL || !jk_board_follows_project(link, project)) {
        return true;
    }
    jk_board_model installed;
    jk_built_model built = {0};
    bool ok =
        jk_probe_model(link, &installed, error) && jk_built_model_open(&built, project, error);
    const char *theirs = installed.sha256.hex, *ours = built.file.sha256.hex;
    bool differs = ok && strcmp(theirs, ours) != 0;
    if (differs && installed.present && need == JK_NEED_ANY_MODEL) {
        jk_note("The board runs model %.12s from its flash, not the project's %.12s.", theirs,
                ours);
    } else if (differs) {
        if (installed.present) {
            jk_warn(
                "This uses the project's model %.12s. The board's flash holds another, %.12s%s, "
                "which runs under `janken emu`.",
                ours, theirs, installed.classes.count ? "" : " (it recognises nothing)");
        }
        ok = jk_probe_load(link, &built.file.model, NULL, error);
    }
    jk_built_model_close(&built);
    jk_string_list_free(&installed.classes);
    return ok;
}
