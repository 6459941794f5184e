#include "secure/ram_flash.h"

#include <string.h>

#define SECTOR_BYTES 4096u

static bool is_inside(uint32_t address, uint32_t size)
{
    return address <= jk_standard_layout.end && size <= jk_standard_layout.end - address;
}

static jk_status read_bytes(void *memory, uint32_t address, void *data, uint32_t size)
{
    if (!is_inside(address, size)) {
        return JK_ERR_IO;
    }
    memcpy(data, (uint8_t *)memory + address, size);
    return JK_OK;
}

static jk_status program(void *memory, uint32_t address, const uint8_t page[JK_FLASH_PAGE_BYTES])
{
    if (!is_inside(address, JK_FLASH_PAGE_BYTES) || address % JK_FLASH_PAGE_BYTES != 0) {
        return JK_ERR_IO;
    }
    uint8_t *cells = (uint8_t *)memory + address;
    for (size_t i = 0; i < JK_FLASH_PAGE_BYTES; i++) {
        if (cells[i] != JK_FLASH_ERASED) {
            return JK_ERR_IO;
        }
    }
    memcpy(cells, page, JK_FLASH_PAGE_BYTES);
    return JK_OK;
}

static jk_status erase(void *memory, uint32_t address)
{
    if (!is_inside(address, SECTOR_BYTES) || address % SECTOR_BYTES != 0) {
        return JK_ERR_IO;
    }
    memset((uint8_t *)memory + address, JK_FLASH_ERASED, SECTOR_BYTES);
    return JK_OK;
}

jk_flash jk_ram_flash(uint8_t *memory)
{
    return (jk_flash){memory, SECTOR_BYTES, read_bytes, program, erase};
}
