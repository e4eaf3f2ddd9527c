/* A UDP port on loopback, for a test to hear what a program sends. */
#pragma once

#include "transport/datagram.h"

typedef struct listening_post {
    datagram_socket socket;
    const char *address; /* as HOST:PORT */
} listening_post;

listening_post listening_post_open(void);

/* An address that nothing listens on, for a program to take. */
const char *free_address(void);

/* The next packet's size, or 0 if none comes in time. */
size_t listening_post_hear(const listening_post *self, void *bytes, size_t capacity, double limit_s);
