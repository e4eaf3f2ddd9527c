/* The code that a hub shows and a person types at each station, such as 7K3QM-0XW2D-RT9BH-4CZ6N. Its first half is a
 * secret, and its second half pins the hub's key. The letters are Crockford's base 32. */
#pragma once

#include "base/error.h"

#include <stdint.h>

enum {
    JOIN_CODE_HALF_LETTERS = 10,
    JOIN_CODE_TEXT_CAPACITY = 24,
};

/* Gives the code to a program without showing it in the list of processes. */
#define JOIN_CODE_VARIABLE "CAUSEWAY_CODE"

/* Each byte is one letter's value, from 0 to 31. */
typedef struct join_code {
    uint8_t secret[JOIN_CODE_HALF_LETTERS], pin[JOIN_CODE_HALF_LETTERS];
} join_code;

/* Letter case, spaces and dashes of any kind do not matter; O is read as 0, and I and L as 1. The message never repeats
 * the text. */
bool join_code_parse(join_code *self, const char *text, error *err);

void join_code_format(const join_code *self, char text[JOIN_CODE_TEXT_CAPACITY]);

/* Fills one half from as many random bytes. */
void join_code_fill_half(uint8_t half[JOIN_CODE_HALF_LETTERS], const uint8_t random[JOIN_CODE_HALF_LETTERS]);
