#include "cli/stages.h"

static bool run(jk_cli *cli, jk_error *error)
{
    return jk_cli_stage_command(cli, JK_STAGE_QUANTIZE, error);
}

const jk_command jk_command_quantize = {
    .name = "quantize",
    .group = JK_GROUP_MODEL,
    .rank = 40,
    .summary = "Turn the trained network into an int8 .tflite, and judge it",
    .usage = "[--force]",
    .description =
        "Writes build/model.tflite and build/model_contract.json, after any earlier stage that\n"
        "is stale. Fails if the model misses one of the \"gates\" of janken.json.\n",
    .options = (const jk_option[]){JK_FORCE_OPTION, {0}},
    .run = run,
};
