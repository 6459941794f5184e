/* Boards that only print their frames as text, as the sensors' example sketches do. Nothing is sent
 * to one, since some take single letters as commands. */
#include <string.h>

#include "base/clock.h"
#include "base/terminal.h"
#include "device/link/private.h"

#define SILENCE_MS 1500 /* a sketch's slowest usual pace is a frame a second */
#define START_MS 20000  /* it first loads the sensor's firmware, which can take 10 s */
#define GATHER_MS 20    /* between readings of the text */

static const char *const no_classes[] = {NULL};

static const jk_firmware printing = {
    .name = "a program that prints frames as text",
    .prints_text = true,
    .built_in_classes = no_classes,
};

bool jk_printing_fill(jk_link *link, uint32_t timeout_ms, jk_bytes *arrived, jk_error *error)
{
    jk_clock_sleep_ms(JK_MIN(timeout_ms, GATHER_MS));
    jk_inbox *inbox = &link->inbox;
    if (!jk_link_fill(link, timeout_ms - JK_MIN(timeout_ms, GATHER_MS), error)) {
        return false;
    }
    size_t size = inbox->bytes.size - inbox->start;
    const char *bytes = jk_bytes_text(&inbox->bytes) + inbox->start;
    inbox->start += size;
    jk_bytes_append(arrived, bytes, size);
    jk_text_stream_add(&link->printed, bytes, size);
    jk_text_stream_read(&link->printed);
    return true;
}

/* At the wrong baud rate, most bytes are no text. */
static bool is_legible(const jk_bytes *heard)
{
    size_t plain = 0;
    for (size_t i = 0; i < heard->size; i++) {
        plain += (heard->data[i] >= ' ' && heard->data[i] < 0x7F) || heard->data[i] == '\n' ||
                 heard->data[i] == '\t' || heard->data[i] == '\r' || heard->data[i] == 0xE2;
    }
    return 2 * plain > heard->size;
}

static bool has_console(const jk_bytes *heard)
{
    static const char *const signs[] = {
        JK_CONSOLE_PROMPT, JK_EVENT_LABEL, "n6> ", "boot: ", "fault: ", "N6DF", "JKDF"};
    for (size_t i = 0; i < JK_COUNT(signs); i++) {
        /* An ESP32's start also has lines with "boot: " in them, but not at their start. */
        const char *text = jk_bytes_text(heard),
                   *at = memmem(text, heard->size, signs[i], strlen(signs[i]));
        if (at && (!strchr(signs[i], ':') || at == text || at[-1] == '\n')) {
            return true;
        }
    }
    return false;
}

static bool fail_unreadable(const jk_link *link, const jk_bytes *heard, uint32_t baud,
                            jk_error *error)
{
    const char *name = link->name.text, *trouble = link->printed.trouble.message,
               *advice = strstr(trouble, ". ");
    if (has_console(heard) || heard->size == 0) {
        return jk_fail(
            error, "%s: prints no frames as text. If it runs janken's firmware, leave out --baud.",
            name);
    }
    if (!is_legible(heard)) {
        return jk_fail(error,
                       "%s: sends no text at %u baud. Give --baud the rate that its program sets.",
                       name, baud);
    }
    /* The reader's own advice names options of `import`. */
    return jk_fail(
        error,
        "%s: prints no frames that can be read%s%.*s. Make it print each frame on one line, in "
        "millimetres and with commas between them, and check \"sensor\" in janken.json.",
        name, trouble[0] ? "; " : "", (int)(advice ? advice - trouble : (int)strcspn(trouble, ".")),
        trouble);
}

bool jk_printing_detect(jk_link *link, const jk_link_options *options, jk_error *error)
{
    jk_bytes heard = {0};
    uint64_t started_ms = jk_clock_ms();
    bool ok = true, is_expected = options->baud > 0;
    jk_text_stream_close(&link->printed);
    link->printed = jk_text_stream_open(options->printed_sensor, options->printed_classes);
    while (ok && !link->printed.has_started && !has_console(&heard) && !jk_stop_is_requested() &&
           jk_clock_ms() - started_ms < (is_expected ? START_MS : SILENCE_MS)) {
        ok = jk_printing_fill(link, 100, &heard, error);
        is_expected |= is_legible(&heard) && memchr(heard.data, '\n', heard.size);
        /* More of what could not be read will not help. */
        if (jk_clock_ms() - started_ms > 2 * SILENCE_MS &&
            heard.size > 400 * jk_sensor_zones(&link->printed.sensor) + 10000) {
            break;
        }
    }
    /* Until it has been greeted at both rates, noise may be from a console at the other. */
    bool is_unreadable = link->printed.trouble.message[0] ||
                         (link->board.firmware && heard.size > 0 && !is_legible(&heard));
    if (link->printed.has_started) {
        const jk_sensor *sensor = &link->printed.sensor;
        link->board = (jk_board_info){&printing,
                                      {"serial"},
                                      .sensor_width = sensor->width,
                                      .sensor_height = sensor->height,
                                      .max_zones = (uint32_t)jk_sensor_zones(sensor)};
    } else if (ok && (options->baud > 0 || (is_unreadable && !has_console(&heard)))) {
        ok = fail_unreadable(link, &heard, options->baud ? options->baud : JK_USUAL_BAUD, error);
    } else {
        /* What a console said meanwhile is for the greeting to read. */
        link->inbox.start = link->inbox.bytes.size;
        jk_inbox_add(&link->inbox, heard.data, heard.size);
    }
    jk_bytes_free(&heard);
    return ok;
}
