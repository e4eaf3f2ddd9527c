/* News on its way from the link's thread to one reader. When the reader falls too far behind, what is waiting is thrown
 * away and the present is told instead. Orders that last are kept, since the present does not hold them. Private to
 * this folder. */
#pragma once

#include "protocol/news.h"

typedef struct news_queue news_queue;

news_queue *news_queue_create(void);
void news_queue_free(news_queue *self);

/* For the writer. `self` is a news_queue, as a news_outlet needs it. */
void news_queue_push(void *self, const news *item);

/* For the writer: true once after each overflow, when it must push everything that it knows. */
bool news_queue_wants_present(news_queue *self);

/* For the writer, while nobody reads: throws everything away. It must then push all that it knows. */
void news_queue_start_afresh(news_queue *self);

/* For the reader. Never waits or allocates. */
bool news_queue_pop(news_queue *self, news *item);
