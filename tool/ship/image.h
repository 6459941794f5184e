/* The images that go into packages and onto new boards. */
#ifndef JK_SHIP_IMAGE_H
#define JK_SHIP_IMAGE_H

#include "base/bytes.h"
#include "janken/stm32_image.h"

/* Sets `image` to an STM32 image of the file at `path`, which is a raw binary that starts with its
 * vectors, or is such an image already. Unless `address` is 0, the code must have been linked for
 * the header to lie there. A `bundle`, if not NULL, replaces the model that the file carries. */
bool jk_image_read(jk_bytes *image, const char *path, jk_stm32_type type, uint32_t address,
                   const jk_bytes *bundle, jk_error *error);

/* Sets `bundle` to the .jkm at `path` with its header, for which it runs the model. */
bool jk_bundle_read(jk_bytes *bundle, const char *path, jk_error *error);

#endif
