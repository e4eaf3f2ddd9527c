/* Feeds a shader from records that are made of vectors of four floats. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Ties each vector of the bound buffer's records to one attribute of the bound vertex array, from `first` onwards. */
void attributes_take_vectors(unsigned first, size_t record_size, bool is_per_instance);
