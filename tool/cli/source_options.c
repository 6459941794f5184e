#include "cli/source_options.h"

#include <float.h>
#include <string.h>

#include "data/import/roles.h"

static bool read_unit(double *mm, const char *text, jk_error *error)
{
    char none[] = "", *end = none;
    *mm = jk_unit_mm(text, strlen(text));
    *mm = *mm > 0 ? *mm : strtod(text, &end);
    *mm /= *end == '/' ? strtod(end + 1, &end) : 1;
    return (*mm >= 1e-6 && *mm <= 1e6 && (!*end || strcmp(end, "mm") == 0)) ||
           jk_fail_usage(
               error,
               "--unit takes mm, cm, m, in, or a number of millimetres such as 0.25, not \"%s\".",
               text);
}

static bool read_statuses(bool valid[UINT8_MAX + 1], const char *text, jk_error *error)
{
    for (const char *at = text;;) {
        char *end;
        unsigned long status = strtoul(at, &end, 10);
        if (end == at || status > UINT8_MAX || (*end && *end != ',')) {
            return jk_fail_usage(
                error, "--valid-status takes numbers from 0 to 255, as in 5,9, not \"%s\".", text);
        }
        valid[status] = true;
        if (!*end) {
            return true;
        }
        at = end + 1;
    }
}

bool jk_cli_source_options(jk_source_options *options, const jk_cli *cli, jk_error *error)
{
    *options = (jk_source_options){
        .person = jk_cli_text(cli, "person", NULL),
        .label = jk_cli_text(cli, "label", NULL),
        .renames = jk_cli_list(cli, "map"),
        .key = jk_cli_text(cli, "array", NULL),
        .label_field = jk_cli_text(cli, "label-field", NULL),
        .person_field = jk_cli_text(cli, "person-field", NULL),
        .transpose = jk_cli_flag(cli, "transpose"),
        .unchecked = jk_cli_flag(cli, "unchecked"),
        .skip_bad = jk_cli_flag(cli, "skip-bad"),
    };
    options->all_fields = options->key && strcmp(options->key, "all") == 0;
    options->key = options->all_fields ? NULL : options->key;
    const char *unit = jk_cli_text(cli, "unit", NULL),
               *statuses = jk_cli_text(cli, "valid-status", NULL);
    int64_t from_column = 0, frame_axis = 0, level = JK_PERSON_LEVEL_UNSTATED;
    bool ok = (!unit || read_unit(&options->mm_per_unit, unit, error)) &&
              (!statuses || read_statuses(options->valid_statuses, statuses, error)) &&
              jk_cli_real(cli, "no-return", -FLT_MAX, FLT_MAX, &options->no_return, error) &&
              jk_cli_int(cli, "from-column", 1, 100000, &from_column, error) &&
              jk_cli_int(cli, "frame-axis", 2, 3, &frame_axis, error) &&
              jk_cli_int(cli, "person-level", 0, 100, &level, error);
    options->from_column = (size_t)from_column;
    options->frame_axis = (size_t)frame_axis;
    bool has_level = jk_cli_flag(cli, "person-level");
    options->person_level = has_level && level == 0 ? JK_PERSON_LEVEL_NONE : (int)level;
    return ok && (!has_level || !options->person ||
                  jk_fail_usage(error, "--person and --person-level contradict each other."));
}

bool jk_cli_refuse_source_options(const jk_cli *cli, jk_error *error)
{
    static const jk_option options[] = {JK_SOURCE_OPTIONS};
    for (size_t i = 0; i < JK_COUNT(options); i++) {
        if (jk_cli_flag(cli, options[i].name)) {
            return jk_fail_usage(error, "--%s describes the files at a PATH, and none is given.",
                                 options[i].name);
        }
    }
    return true;
}
