/* Finds the command, runs it, and turns its outcome into output and an exit status. */
#include <signal.h>
#include <string.h>

#include "base/progress.h"
#include "cli/help.h"

#define JK_COMMAND(name) extern const jk_command jk_command_##name;
#include "command_list.inc"
#undef JK_COMMAND

static const jk_command *const commands[] = {
#define JK_COMMAND(name) &jk_command_##name,
#include "command_list.inc"
#undef JK_COMMAND
};

enum {
    EXIT_DONE,
    EXIT_FAILED,
    EXIT_USAGE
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

static bool dispatch(jk_cli *cli, char *const *words, jk_error *error)
{
    bool wants_help = false;
    for (; *words; words++) {
        if (is(*words, "-C")) {
            cli->project_folder = *++words;
            if (!cli->project_folder) {
                return jk_fail_usage(error, "-C needs a folder.");
            }
        } else if (is(*words, "--json")) {
            cli->json = true;
        } else if (is(*words, "--help") || is(*words, "-h") || is(*words, "help")) {
            wants_help = true;
        } else if (is(*words, "--version")) {
            jk_json_set_text(cli->result, "version", JK_VERSION);
            jk_say(cli, "janken %s\n", JK_VERSION);
            return true;
        } else {
            break;
        }
    }
    if (!*words) {
        jk_help_overview(wants_help && !cli->json ? stdout : stderr, commands, JK_COUNT(commands));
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
        jk_help_command(cli->json ? stderr : stdout, cli->command);
        return true;
    }
    return cli->command->run(cli, error);
}

int main(int argc, char **argv)
{
    /* A file-size limit should fail the write with a reason, as a full disk does. */
    signal(SIGXFSZ, SIG_IGN);

    jk_cli cli = {.project_folder = ".", .result = json_object()};
    jk_error error = {0};
    bool ok = dispatch(&cli, argv + (argc > 0), &error);
    if (!ok) {
        jk_note("janken: %s", error.message);
        if (error.usage && cli.command) {
            jk_note("usage: janken %s %s", cli.command->name, cli.command->usage);
        }
        jk_json_set_text(cli.result, "error", error.message);
    }
    if (cli.json) {
        char *text = jk_json_text(cli.result);
        fputs(text, stdout);
        free(text);
    }
    jk_cli_free(&cli);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        jk_note("janken: cannot write to standard output. Check where it leads.");
        return EXIT_FAILED;
    }
    return ok ? EXIT_DONE : error.usage ? EXIT_USAGE : EXIT_FAILED;
}
