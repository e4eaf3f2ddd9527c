#include "traffic/paint.h"

#include "base/array.h"

uint32_t paint_for(body_model model, random_source *random)
{
    static const uint32_t cars[] = {0xE8E9EA, 0xE8E9EA, 0xB4B8BC, 0xB4B8BC, 0x6C7075, 0x45484D, 0x1C1D20,
                                    0x1C1D20, 0x1F3A68, 0x4F7BA6, 0x8E1C1C, 0x2F4F3A, 0xB9A888};
    static const uint32_t buses[] = {0xC8281E, 0x1E6AB4, 0xE6B422};
    static const uint32_t clothes[] = {0x2B3A55, 0x8C2F39, 0x3E5C46, 0xD9A441, 0x5A5A5F,
                                       0x202226, 0xC7CBD1, 0x2F7F8F, 0x7A4E8A, 0xB5651D};
    if (model == BODY_BUS)
        return buses[random_below(random, COUNT_OF(buses))];
    return model < BODY_BUS ? cars[random_below(random, COUNT_OF(cars))]
                            : clothes[random_below(random, COUNT_OF(clothes))];
}
