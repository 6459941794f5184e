#include "cli/help.h"

static const char *const group_titles[JK_GROUP_COUNT] = {
    [JK_GROUP_START] = "Start", [JK_GROUP_DATA] = "Data", [JK_GROUP_MODEL] = "Model",
    [JK_GROUP_BOARD] = "Board", [JK_GROUP_SHIP] = "Ship",
};

static int compare_commands(const void *first, const void *second)
{
    const jk_command *a = first, *b = second;
    return a->group != b->group ? (int)a->group - (int)b->group : a->rank - b->rank;
}

void jk_help_overview(FILE *out, const jk_command *const *commands, size_t count)
{
    jk_command *sorted = jk_alloc(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = *commands[i];
    }
    qsort(sorted, count, sizeof *sorted, compare_commands);

    fputs("janken: from depth recordings of hands to a verified int8 model on a Cortex-M55\n\n"
          "usage: janken [-C DIR] COMMAND [ARGUMENTS] [--json]\n",
          out);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || sorted[i].group != sorted[i - 1].group) {
            fprintf(out, "\n%s\n", group_titles[sorted[i].group]);
        }
        fprintf(out, "  %-10s %s\n", sorted[i].name, sorted[i].summary);
    }
    fputs("\nNew here? Run `janken demo`. `janken COMMAND --help` explains a command.\n", out);
    free(sorted);
}

static void print_option(FILE *out, const char *spelling, const char *help)
{
    fprintf(out, "  %-24s %s\n", spelling, help);
}

void jk_help_command(FILE *out, const jk_command *command)
{
    fprintf(out, "%s.\n\nusage: janken %s %s\n\n%s\nOptions\n", command->summary, command->name,
            command->usage, command->description);
    for (const jk_option *option = command->options; option && option->name; option++) {
        const char short_form[] = {'-', option->letter, ',', ' ', '\0'};
        char *spelling = jk_text_format("%s--%s %s", option->letter ? short_form : "", option->name,
                                        option->value ? option->value : "");
        print_option(out, spelling, option->help);
        free(spelling);
    }
    print_option(out, "-C DIR", "the project folder (default: the current one)");
    print_option(out, "--json", "print one JSON object on stdout");
}
