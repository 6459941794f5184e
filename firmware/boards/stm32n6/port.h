/* The application's peripherals, with nothing of ST's showing. cube/app/ supplies them. Each group
 * is used by one thread, which a call may block. */
#ifndef JK_STM32N6_PORT_H
#define JK_STM32N6_PORT_H

#include "boards/stm32n6/os.h"
#include "janken/vl53l9.h"

#define JK_N6_CACHE_LINE_BYTES 32

/* Starts the RTOS and the application. The port's main() ends with it. */
_Noreturn void jk_n6_run(void);

/* Writes back and then drops the CPU's cache lines over the range. Any thread may call it. */
void jk_n6_cache_flush(void *start, size_t size);

/* The sensor. It signals JK_EVENT_SENSOR when a frame is ready. */
#define JK_N6_FRAME_PERIOD_MS 100

/* Resets it, loads its firmware and reads its calibration, into whole cache lines. */
bool jk_n6_sensor_boot(uint8_t calibration[JK_VL53L9_CALIBRATION_BYTES]);
bool jk_n6_sensor_set_ranging(bool ranging);
bool jk_n6_sensor_read(uint8_t raw[JK_VL53L9_RAW_BYTES]);

/* USB. */
#define JK_N6_USB_PACKET_BYTES 512
#define JK_N6_USB_FULL_SPEED_PACKET_BYTES 64

void jk_n6_usb_start(void);

/* Waits for one packet. Fails at once if no host has configured the device. */
bool jk_n6_usb_read(uint8_t packet[JK_N6_USB_PACKET_BYTES], size_t *size);

/* Returns when the host has taken the bytes, or at once if it does not have the port open. */
void jk_n6_usb_write(uint8_t *data, size_t size);

/* The display's wires. Starting them leaves the panel just reset. */
void jk_n6_display_start(void);
void jk_n6_display_send(uint8_t command, const uint8_t *data, size_t size);

#endif
