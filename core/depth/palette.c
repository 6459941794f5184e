#include "janken/palette.h"

#include "janken/sensor.h"

void jk_depth_colour(uint8_t rgb[3], uint16_t depth_mm)
{
    /* The stops crowd where hands are. Brightness falls all the way, so the order can be read
     * without seeing colour. */
    static const struct {
        int mm;
        uint8_t rgb[3];
    } stops[] = {
        {0, {255, 255, 235}},      {150, {255, 236, 140}}, {300, {255, 172, 64}},
        {450, {238, 104, 76}},     {650, {186, 58, 122}},  {1000, {108, 48, 150}},
        {2000, {44, 52, 120}},     {4000, {22, 34, 66}},   {JK_NO_RETURN - 1, {22, 34, 66}},
        {JK_NO_RETURN, {0, 0, 0}},
    };
    size_t far = 1;
    while (stops[far].mm < depth_mm) {
        far++;
    }
    int beyond = depth_mm - stops[far - 1].mm, span = stops[far].mm - stops[far - 1].mm;
    for (size_t i = 0; i < 3; i++) {
        int from = stops[far - 1].rgb[i];
        rgb[i] = (uint8_t)(from + (stops[far].rgb[i] - from) * beyond / span);
    }
}
