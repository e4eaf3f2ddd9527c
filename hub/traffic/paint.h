/* The colours that a street has. Each is 0xRRGGBB. */
#pragma once

#include "base/random.h"
#include "motion/body.h"

uint32_t paint_for(body_model model, random_source *random);
