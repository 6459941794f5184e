/* The options of the commands that score files as streams or as clips. */
#ifndef JK_CLI_STREAM_OPTIONS_H
#define JK_CLI_STREAM_OPTIONS_H

/* Entries for a command's jk_option array. */
/* clang-format off */
#define JK_STREAM_OPTIONS                                                                          \
    {.name = "events", .help = "each PATH is one stream: score its events, not its frames"},       \
    {.name = "clips", .help = "each file is one performance of a motion, or of none"},             \
    {.name = "rate", .value = "HZ", .help = "frames a second, for streams and clips"},             \
    {.name = "ignore", .value = "LABEL", .repeats = true,                                          \
     .help = "count no event in spans of this label; * matches anything"}
/* clang-format on */

#endif
