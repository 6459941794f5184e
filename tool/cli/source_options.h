/* The options of every command that reads other people's files. */
#ifndef JK_CLI_SOURCE_OPTIONS_H
#define JK_CLI_SOURCE_OPTIONS_H

#include "cli/cli.h"
#include "data/import/source.h"

/* Entries for a command's jk_option array. */
/* clang-format off */
#define JK_SOURCE_OPTIONS                                                                          \
    {.name = "person", .value = "NAME", .help = "who was recorded"},                               \
    {.name = "person-level", .value = "N",                                                         \
     .help = "the folder N levels below PATH names the person (0: none does)"},                    \
    {.name = "label", .value = "CLASS", .help = "the class of every frame"},                       \
    {.name = "map", .value = "THEIRS=OURS", .help = "the class that a label means",                \
     .repeats = true},                                                                             \
    {.name = "unit", .value = "mm|cm|m|in|N",                                                      \
     .help = "what the numbers measure; N is in millimetres"},                                     \
    {.name = "no-return", .value = "N", .help = "one more value that means no return"},            \
    {.name = "transpose", .help = "frames are stored column by column"},                           \
    {.name = "frame-axis", .value = "2|3", .help = "frames are stacked as (H,N,W) or (H,W,N)"},    \
    {.name = "array", .value = "NAME", .help = "which field holds the distances, or all"},         \
    {.name = "label-field", .value = "NAME", .help = "which field holds the classes"},             \
    {.name = "person-field", .value = "NAME", .help = "which field holds the people"},             \
    {.name = "from-column", .value = "N", .help = "the column where a row's distances start"},     \
    {.name = "valid-status", .value = "N,...", .help = "the statuses of a valid zone (5,9)"},      \
    {.name = "unchecked", .help = "take frames even if they do not look like depth"},              \
    {.name = "skip-bad", .help = "leave out what cannot be read or has no class"}
/* clang-format on */

/* The result borrows from `cli`. */
bool jk_cli_source_options(jk_source_options *options, const jk_cli *cli, jk_error *error);

/* For a command that was given no file: fails if it was given one of these options all the same. */
bool jk_cli_refuse_source_options(const jk_cli *cli, jk_error *error);

#endif
