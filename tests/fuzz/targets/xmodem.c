/* Both ends of XMODEM hear the input, in pieces and with pauses. Each must then come to an end. */
#include "janken/xmodem.h"
#include "fuzz.h"
#include "update/xmodem_frame.h"

#define MAX_QUIET_MS 600000
#define PAUSE 0xFE /* between frames, this byte stands for a second of silence */

static const uint8_t payload[1100] = {1, 2, 3};

static void keep(void *context, const uint8_t *bytes, size_t size)
{
    jk_bytes_append(context, bytes, size);
}

static jk_status take_block(void *context, const uint8_t *data, size_t size)
{
    fuzz_require(size == SHORT_BLOCK_BYTES || size == LONG_BLOCK_BYTES);
    keep(context, data, size);
    return data[0] == CAN ? JK_ERR_TOO_LARGE : JK_OK;
}

static jk_status finish(void *context)
{
    (void)context;
    return JK_OK;
}

/* The size of a whole frame at `data`, whose CRC is then right three times in four; or else 1. */
static size_t repair_piece(uint8_t *data, size_t size)
{
    size_t block = data[0] == SOH ? SHORT_BLOCK_BYTES : LONG_BLOCK_BYTES;
    if ((data[0] != SOH && data[0] != STX) || size < HEAD_BYTES + block + CRC_BYTES) {
        return 1;
    }
    if (data[HEAD_BYTES] % 4 != 3) {
        uint16_t crc = jk_xmodem_crc(data + HEAD_BYTES, block);
        data[HEAD_BYTES + block] = (uint8_t)(crc >> 8);
        data[HEAD_BYTES + block + 1] = (uint8_t)crc;
    }
    return HEAD_BYTES + block + CRC_BYTES;
}

static bool run(uint8_t *data, size_t size)
{
    jk_bytes heard = {0};
    jk_xmodem_receiver receiver;
    jk_xmodem_sender sender;
    const jk_xmodem_line line = {&heard, keep};
    jk_xmodem_receive_start(&receiver, line, (jk_xmodem_sink){&heard, take_block, finish});
    jk_xmodem_send_start(&sender, line, payload, sizeof payload);

    jk_status received = JK_ERR_BUSY, sent = JK_ERR_BUSY;
    uint32_t now_ms = UINT32_MAX - 2000, quiet_ms = 0;
    for (size_t at = 0, piece = 0; received == JK_ERR_BUSY || sent == JK_ERR_BUSY; at += piece) {
        piece = at < size ? repair_piece(data + at, size - at) : 0;
        bool is_quiet = piece == 0 || data[at] == PAUSE;
        now_ms += is_quiet ? 1000 : 1;
        quiet_ms += piece == 0 ? 1000 : 0;
        fuzz_require(quiet_ms < MAX_QUIET_MS);
        if (received == JK_ERR_BUSY) {
            jk_xmodem_receive_feed(&receiver, data + at, is_quiet ? 0 : piece);
            received = jk_xmodem_receive_poll(&receiver, now_ms);
        }
        if (sent == JK_ERR_BUSY) {
            fuzz_require(jk_xmodem_send_feed(&sender, data + at, is_quiet ? 0 : piece) <= piece);
            sent = jk_xmodem_send_poll(&sender, now_ms);
        }
    }
    jk_bytes_free(&heard);
    return received == JK_OK || sent == JK_OK;
}

/* The two sides of a clean transfer. */
static void add_seeds(fuzz_seeds *seeds)
{
    static const uint8_t replies[] = {INVITATION, NAK, ACK, ACK, ACK, ACK};
    jk_bytes frames = {0};
    jk_xmodem_sender sender;
    jk_xmodem_send_start(&sender, (jk_xmodem_line){&frames, keep}, payload, sizeof payload);
    for (uint32_t i = 0; i < sizeof replies; i++) {
        jk_xmodem_send_feed(&sender, &replies[i], 1);
        jk_xmodem_send_poll(&sender, i);
    }
    fuzz_add(seeds, frames);
    fuzz_add_copy(seeds, replies, sizeof replies);
}

const fuzz_target fuzz_target_xmodem = {run, add_seeds, 2000};
