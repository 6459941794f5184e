/* What both ends of XMODEM know. A frame is SOH or STX, the block's number and its complement,
 * 128 or 1,024 bytes, and their CRC-16 with the high byte first. */
#ifndef JK_UPDATE_XMODEM_FRAME_H
#define JK_UPDATE_XMODEM_FRAME_H

#include "janken/xmodem.h"

enum {
    SOH = 0x01,
    STX = 0x02,
    EOT = 0x04,
    ACK = 0x06,
    NAK = 0x15,
    CAN = 0x18,
    INVITATION = 'C',
};

enum {
    SHORT_BLOCK_BYTES = 128,
    LONG_BLOCK_BYTES = 1024,
    HEAD_BYTES = 3,
    CRC_BYTES = 2,
    MAX_RETRIES = 10,
};

static inline uint16_t jk_xmodem_crc(const uint8_t *data, size_t size)
{
    uint16_t crc = 0;
    for (size_t i = 0; i < size; i++) {
        crc ^= (uint16_t)(data[i] << 8);
        for (int bit = 0; bit < 8; bit++) {
            crc = (uint16_t)(crc << 1 ^ (crc & 0x8000 ? 0x1021 : 0));
        }
    }
    return crc;
}

static inline void jk_xmodem_put(const jk_xmodem_line *line, uint8_t byte)
{
    line->send(line->context, &byte, 1);
}

/* Two in a row would do; the others stand in for any that are lost. */
static inline void jk_xmodem_put_cancel(const jk_xmodem_line *line)
{
    static const uint8_t cancel[] = {CAN, CAN, CAN, CAN};
    line->send(line->context, cancel, sizeof cancel);
}

#endif
