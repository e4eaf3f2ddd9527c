/* Typed growing arrays. The zero value is empty. Like GLib, they abort when memory runs out.
 *
 *     typedef ARRAY(xy) xy_array;
 *     xy_array ring = {0};
 *     ARRAY_PUSH(&ring, (xy){1, 2});
 *     ARRAY_FREE(&ring);
 */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define ARRAY(type)                                                                                                    \
    struct {                                                                                                           \
        __typeof__(type) *items;                                                                                       \
        size_t count, capacity;                                                                                        \
    }

void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_size) __attribute__((returns_nonnull));

/* Makes room for `needed` items in all. */
#define ARRAY_RESERVE(array, needed)                                                                                   \
    ((void)((array)->items != NULL && (needed) <= (array)->capacity                                                    \
                ? NULL                                                                                                 \
                : ((array)->items = array_grow((array)->items, &(array)->capacity, (needed),                           \
                                               sizeof(__typeof__(*(array)->items))))))

/* The item is evaluated first, so it may be read from the same array. */
#define ARRAY_PUSH(array, ...)                                                                                         \
    do {                                                                                                               \
        __typeof__(*(array)->items) pushed_item = (__VA_ARGS__);                                                       \
        ARRAY_RESERVE((array), (array)->count + 1);                                                                    \
        (array)->items[(array)->count++] = pushed_item;                                                                \
    } while (0)

#define ARRAY_LAST(array) ((array)->items[(array)->count - 1])

#define ARRAY_FREE(array) (free((array)->items), (array)->items = NULL, (void)((array)->count = (array)->capacity = 0))

/* By bisection, the first index below `count` for which `is_before` is false, or else `count`. That is an expression of
 * `index`, which is true up to some point and false from there on.
 *
 *     size_t first_late = BISECT(i, times.count, times.items[i] < noon_s);
 */
#define BISECT(index, count, is_before)                                                                                \
    __extension__({                                                                                                    \
        size_t bisect_low = 0;                                                                                         \
        for (size_t bisect_high = (count); bisect_low < bisect_high;) {                                                \
            size_t index = (bisect_low + bisect_high) / 2;                                                             \
            if (is_before)                                                                                             \
                bisect_low = (index) + 1;                                                                              \
            else                                                                                                       \
                bisect_high = (index);                                                                                 \
        }                                                                                                              \
        bisect_low;                                                                                                    \
    })

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))
