/* The display's wires: SPI5 at 25 MHz, sending only. */
#include "boards/stm32n6/cube/pins.h"
#include "boards/stm32n6/port.h"

#define TIMEOUT_MS 1000

static SPI_HandleTypeDef spi = {
    .Instance = SPI5,
    .Init = {.Mode = SPI_MODE_MASTER,
             .Direction = SPI_DIRECTION_2LINES_TXONLY,
             .DataSize = SPI_DATASIZE_8BIT,
             .NSS = SPI_NSS_SOFT,
             .BaudRatePrescaler = SPI_BAUDRATEPRESCALER_8,
             .MasterKeepIOState = SPI_MASTER_KEEP_IO_STATE_ENABLE},
};

void jk_n6_display_start(void)
{
    __HAL_RCC_SPI5_CLK_ENABLE();
    jk_n6_pins_set_up(DISPLAY_CLOCK, GPIO_MODE_AF_PP, GPIO_NOPULL, GPIO_AF5_SPI5);
    jk_n6_pins_set_up(DISPLAY_DATA, GPIO_MODE_AF_PP, GPIO_NOPULL, GPIO_AF5_SPI5);
    jk_n6_pins_set_up(DISPLAY_SELECT, GPIO_MODE_OUTPUT_PP, GPIO_NOPULL, 0);
    jk_n6_pins_set_up(DISPLAY_IS_DATA, GPIO_MODE_OUTPUT_PP, GPIO_NOPULL, 0);
    jk_n6_pins_set_up(DISPLAY_RESET, GPIO_MODE_OUTPUT_PP, GPIO_NOPULL, 0);
    HAL_SPI_Init(&spi);

    HAL_GPIO_WritePin(DISPLAY_SELECT, GPIO_PIN_SET);
    HAL_GPIO_WritePin(DISPLAY_RESET, GPIO_PIN_RESET);
    jk_os_sleep_ms(10);
    HAL_GPIO_WritePin(DISPLAY_RESET, GPIO_PIN_SET);
}

void jk_n6_display_send(uint8_t command, const uint8_t *data, size_t size)
{
    HAL_GPIO_WritePin(DISPLAY_SELECT, GPIO_PIN_RESET);
    HAL_GPIO_WritePin(DISPLAY_IS_DATA, GPIO_PIN_RESET);
    HAL_SPI_Transmit(&spi, &command, 1, TIMEOUT_MS);
    HAL_GPIO_WritePin(DISPLAY_IS_DATA, GPIO_PIN_SET);
    if (size > 0) {
        HAL_SPI_Transmit(&spi, data, (uint16_t)size, TIMEOUT_MS);
    }
    HAL_GPIO_WritePin(DISPLAY_SELECT, GPIO_PIN_SET);
}
