#include "cli/dispatch.h"

#include <stdio.h>
#include <string.h>

#include "cli/help.h"
#include "cli/paths.h"

#define JK_COMMAND(name) extern const jk_command jk_command_##name;
#include "command_list.inc"
#undef JK_COMMAND

static const jk_command *const commands[] = {
#define JK_COMMAND(name) &jk_command_##name,
#include "command_list.inc"
#undef JK_COMMAND
};

static bool is(const char *word, const char *text)
{
    return word && strcmp(word, text) == 0;
}

static const jk_command *find_command(const char *name, jk_error *error)
{
    const char *names[JK_COUNT(commands)];
    for (size_t i = 0; i < JK_COUNT(commands); i++) {
        names[i] = commands[i]->name;
        if (is(name, names[i])) {
            return commands[i];
        }
    }
    jk_error_set(error, true, "unknown command \"%s\".%s `janken --help` lists them.", name,
                 jk_did_you_mean(name, names, JK_COUNT(names)).text);
    return NULL;
}

static void print_help(FILE *file, jk_bytes *text)
{
    fputs(jk_bytes_text(text), file);
    jk_bytes_free(text);
}

bool jk_cli_dispatch(jk_cli *cli, char *const *words, jk_error *error)
{
    const jk_command_list all = {commands, JK_COUNT(commands)};
    jk_bytes help = {0};
    bool wants_help = false;
    for (; *words; words++) {
        if (is(*words, "-C")) {
            if (!jk_cli_name_folder(cli, *++words, error)) {
                return false;
            }
        } else if (is(*words, "--json")) {
            cli->json = true;
        } else if (is(*words, "--help") || is(*words, "-h") || is(*words, "help")) {
            wants_help = true;
        } else if (is(*words, "--manual=man") || is(*words, "--manual=markdown")) {
            (is(*words, "--manual=man") ? jk_help_man_page : jk_help_markdown)(&help, all);
            print_help(stdout, &help);
            return true;
        } else if (is(*words, "--version")) {
            jk_json_set_text(cli->result, "version", JK_VERSION);
            jk_say(cli, "janken %s\n", JK_VERSION);
            return true;
        } else {
            break;
        }
    }
    if (!*words) {
        jk_help_overview(&help, all);
        print_help(wants_help && !cli->json ? stdout : stderr, &help);
        return wants_help || jk_fail_usage(error, "name a command.");
    }
    cli->command = find_command(*words, error);
    if (!cli->command || !jk_cli_parse(cli, words + 1, &wants_help, error)) {
        /* Parsing stopped early, but a program that asked for JSON must still get it. */
        for (; *words; words++) {
            cli->json |= is(*words, "--json");
        }
        return false;
    }
    if (wants_help) {
        jk_help_command(&help, cli->command);
        print_help(cli->json ? stderr : stdout, &help);
        return true;
    }
    return jk_cli_place_paths(cli, error) && cli->command->run(cli, error);
}
