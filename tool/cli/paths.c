#include "cli/paths.h"

#include "base/progress.h"

typedef struct {
    const char *folder;
    bool has_noted;
} placer;

static bool works(const char *path, jk_path_use use)
{
    return jk_path_exists(use == JK_PATH_OUT ? jk_path_parent(path).text : path);
}

static bool fail_ambiguous(const char *path, const char *inside, jk_error *error)
{
    char *here = realpath(".", NULL);
    const char *base = here ? here : ".";
    jk_error_set(error, true, "with -C, \"%s\" could be %s or %s. Give the one you mean in full.",
                 path, jk_path_join(base, inside).text, jk_path_join(base, path).text);
    free(here);
    return false;
}

static bool place(placer *from, char **path, jk_path_use use, jk_error *error)
{
    jk_path inside = jk_path_join(from->folder, *path);
    if (use == JK_NOT_A_PATH || (*path)[0] == '/' || jk_path_is_same(inside.text, *path)) {
        return true;
    }
    if (!works(inside.text, use) && works(*path, use)) {
        if (!from->has_noted) {
            jk_note("Taking %s from the current folder, since there is no %s.", *path,
                    use == JK_PATH_OUT ? jk_path_parent(inside.text).text : inside.text);
        }
        from->has_noted = true;
        return true;
    }
    if (jk_path_exists(*path)) {
        return fail_ambiguous(*path, inside.text, error);
    }
    free(*path);
    *path = jk_text_copy(inside.text);
    return true;
}

bool jk_cli_place_paths(jk_cli *cli, jk_error *error)
{
    const jk_command *command = cli->command;
    placer from = {.folder = cli->named_folder.text};
    if (!from.folder[0]) {
        return true;
    }
    bool ok = true;
    for (size_t i = command->starts_with_action; ok && i < cli->operands.count; i++) {
        ok = place(&from, &cli->operands.items[i], command->operand_path, error);
    }
    for (size_t option = 0; command->options && command->options[option].name; option++) {
        const jk_names *given = &cli->values[option];
        for (size_t i = 0; ok && i < given->count; i++) {
            ok = place(&from, &given->items[i], command->options[option].path, error);
        }
    }
    return ok;
}
