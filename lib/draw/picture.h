/* A picture in memory, and its files. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum {
    RGB_SIZE = 3
};

/* 8-bit RGB, top row first. The owner calls g_free on `rgb`. */
typedef struct picture {
    int width, height;
    uint8_t *rgb;
} picture;

/* For the caller to g_free. */
uint8_t *picture_as_jpeg(const picture *self, size_t *size);

bool picture_save_png(const picture *self, const char *path, error *err);
