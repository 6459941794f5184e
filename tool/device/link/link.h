/* A connection to a board: a serial device, an emulated Cortex-M, or the host board. One thread
 * at a time may use it. Commands in a project open theirs through workflow/board/connect.h.
 *
 * device/link/probe.h loads models and runs tensors; device/link/stream.h receives frames;
 * device/link/emulated_sensor.h supplies an emulated board's sensor. */
#ifndef JK_DEVICE_LINK_LINK_H
#define JK_DEVICE_LINK_LINK_H

#include "base/bytes.h"
#include "base/text.h"
#include "device/link/emulator.h"
#include "device/link/reply.h"
#include "janken/sensor.h"

typedef struct jk_link jk_link;

typedef struct {
    /* "emu", "host", the path of a serial device, or NULL for the one board on USB. */
    const char *port;

    /* For "emu" and "host": the board to start, if none is running in `emulator.home`. All zeros
     * gives a private board with blank flash. */
    jk_emulator_options emulator;

    /* Unless it is NULL, a serial device may also be a board that only prints frames of this size
     * as text; a width of 0 takes any. A `baud` other than 0 says that it is one. */
    const jk_sensor *printed_sensor;
    const jk_string_list *printed_classes; /* names that it may print between frames; or NULL */
    uint32_t baud;

    /* Unless it is NULL, gets the text that the port sent while it was being greeted. */
    jk_bytes *heard;
} jk_link_options;

/* What a kind of firmware can do, and how to talk to it. janken's application and its agent are in
 * console.c, the original firmware in original.c, and any other in printing.c. */
typedef struct {
    const char *name; /* for messages */

    bool prints_text; /* it prints its frames unasked, and has no console */
    bool has_probe;   /* it loads and runs models, and reports their hashes */
    bool is_agent;  /* it is a user's own: no self-test, no updates, and no count of lost frames */
    bool has_slots; /* it takes every type of package, and reports what its flash holds */
    bool has_decisions;                  /* it can stream JKDF records */
    const char *const *built_in_classes; /* without a probe: its model's, ending with NULL */

    const char *line_end, *prompt;
    uint32_t reply_ms;   /* the longest that a reply takes on a real board */
    uint32_t silence_ms; /* unless 0, the prompt is optional, and this pause also ends a reply */
    uint32_t reset_ms, trial_ms; /* without slots: how long to wait for each, after an update */
} jk_firmware;

/* What the board said when the link was opened. */
typedef struct {
    const jk_firmware *firmware;
    jk_short_text kind;    /* "an547", "host", "stm32n6", "original", or an agent's name */
    jk_short_text version; /* of its firmware; "" if it gave none */
    jk_short_text id;      /* of this unit; "" if it gave none */
    bool emulated;         /* the tool supplies its sensor's frames */
    bool simulated;        /* it is an emulator, even if it was opened as a serial device */
    bool started_here;     /* it is an emulator that this process started */
    bool counts_instructions;
    uint16_t sensor_width, sensor_height;
    uint32_t max_zones; /* of a sensor whose frames it can stream */
    uint32_t model_capacity_bytes, arena_capacity_bytes, exchange_bytes;
} jk_board_info;

/* Opens the port exclusively, turns the board's streams off and asks for its version. */
jk_link *jk_link_open(const jk_link_options *options, jk_error *error);

/* The same for a board that the caller started, and still owns. */
jk_link *jk_link_open_emulator(jk_emulator *emulator, jk_error *error);

/* Warns if a board that it started had crashed. Accepts NULL. */
void jk_link_close(jk_link *link);

const jk_board_info *jk_link_board(const jk_link *link);

/* NULL unless the board is `emulated`. */
jk_emulator *jk_link_emulator(const jk_link *link);

/* What to call it in messages: the port as the user gave it, or the device that was found. */
const char *jk_link_name(const jk_link *link);

/* Sends one console line, and returns the reply: lines that end in "\n", without echo or prompt. It
 * holds until the next call on the link. Frames that arrive meanwhile are dropped. */
const char *jk_link_ask(jk_link *link, jk_error *error, const char *format, ...) JK_PRINTF(3, 4);

/* The two halves of that, for a command that takes raw bytes. Receiving stops at the prompt, or
 * after the line `until` if that is not NULL and comes first. */
bool jk_link_send_line(jk_link *link, const char *line, jk_error *error);
const char *jk_link_receive_reply(jk_link *link, const char *until, jk_error *error);

/* Raw bytes, for another protocol on the same line. Reading waits up to `timeout_ms` for the first
 * byte; silence is not a failure, but sets `*size` to 0. Both fail if the board is gone. */
bool jk_link_write(jk_link *link, const void *data, size_t size, jk_error *error);
bool jk_link_read(jk_link *link, void *data, size_t capacity, size_t *size, uint32_t timeout_ms,
                  jk_error *error);

/* Waits for a board that is resetting, whose device may vanish and return, and greets it again. */
bool jk_link_reconnect(jk_link *link, uint32_t timeout_ms, jk_error *error);

#endif
