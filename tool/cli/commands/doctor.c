#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/process.h"
#include "cli/cli.h"
#include "link/link.h"
#include "link/serial.h"
#include "stm32n6/vendor.h"

/* Each of these sets `found` to where the thing is, or says how to get it. */

static bool find_package(jk_path *found, const char *program, const char *package, jk_error *error)
{
    return jk_program_find(found, program) ||
           jk_fail(error, "%s is not on the PATH. On Debian: sudo apt install %s", program,
                   package);
}

static bool find_qemu(jk_path *found, jk_error *error)
{
    return find_package(found, "qemu-system-arm", "qemu-system-arm", error);
}

static bool boot_emulator(jk_path *found, jk_error *error)
{
    jk_link *link = jk_link_open(&(jk_link_options){.port = "emu"}, error);
    jk_link_close(link);
    return link && jk_emulator_find_firmware(found, error);
}

static bool find_board(jk_path *found, jk_error *error)
{
    if (!jk_serial_find(found, error)) {
        return false;
    }
    if (access(found->text, R_OK | W_OK) == 0) {
        return true;
    }
    struct stat status;
    const struct group *owners = stat(found->text, &status) == 0 ? getgrgid(status.st_gid) : NULL;
    return jk_fail(error,
                   "%s: you may not open it. Run `sudo usermod -aG %s $USER`, then log in again.",
                   found->text, owners ? owners->gr_name : "dialout");
}

static bool find_cross_compiler(jk_path *found, jk_error *error)
{
    return find_package(found, "arm-none-eabi-gcc", "gcc-arm-none-eabi", error);
}

static bool find_debugger(jk_path *found, jk_error *error)
{
    return find_package(found, "gdb-multiarch", "gdb-multiarch", error);
}

static bool find_stedgeai(jk_path *found, jk_error *error)
{
    return jk_vendor_find(found, &jk_stedgeai, NULL, error);
}

static bool find_programmer(jk_path *found, jk_error *error)
{
    return jk_vendor_find(found, &jk_cube_programmer, NULL, error);
}

static const struct {
    const char *name, *purpose;
    bool required;
    bool (*find)(jk_path *found, jk_error *error);
} needs[] = {
    {"qemu", "the emulated board", true, find_qemu},
    {"firmware", "the emulated board, which was booted to check it", true, boot_emulator},
    {"board", "real hands", false, find_board},
    {"cross_compiler", "your own firmware", false, find_cross_compiler},
    {"debugger", "emu --gdb", false, find_debugger},
    {"stedgeai", "the STM32N6's NPU", false, find_stedgeai},
    {"programmer", "bootstrap of an STM32N6", false, find_programmer},
};

static bool run(jk_cli *cli, jk_error *error)
{
    json_t *checks = json_object();
    json_object_set_new(cli->result, "checks", checks);
    bool ready = true;
    for (size_t i = 0; i < JK_COUNT(needs); i++) {
        jk_path found;
        jk_error lack;
        bool ok = needs[i].find(&found, &lack);
        const char *detail = ok ? found.text : lack.message;
        ready &= ok || !needs[i].required;
        json_object_set_new(checks, needs[i].name,
                            json_pack("{sb sb so}", "ok", ok, "required", needs[i].required,
                                      "detail", jk_json_string(detail)));
        jk_say(cli, "%-9s%s, for %s\n         %s\n",
               ok                  ? "ok"
               : needs[i].required ? "MISSING"
                                   : "optional",
               needs[i].name, needs[i].purpose, detail);
    }
    jk_json_set_bool(cli->result, "ok", ready);
    if (ready) {
        jk_say(cli, "\nThis machine has all that `janken demo` needs.\n");
    }
    return ready ||
           jk_fail(error, "the emulated board cannot run here. Training and compiling still can.");
}

const jk_command jk_command_doctor = {
    .name = "doctor",
    .group = JK_GROUP_START,
    .rank = 50,
    .summary = "Say what this machine lacks, and how to get it",
    .usage = "",
    .description =
        "Looks for QEMU, a board on USB and permission to open it, a cross compiler and ST's\n"
        "programs. It fails only if the emulated board cannot run.\n",
    .run = run,
};
