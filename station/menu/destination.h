/* Where to drive, and in what: from the command line, or from the menu. NULL leaves each to its default. */
#pragma once

typedef struct destination {
    const char *hub, *code, *name;                                    /* with no hub, the drive is alone */
    const char *city, *scenario, *traffic, *seed, *hour, *rain, *fog; /* as the private hub's flags take them */
    const char *vehicle;
} destination;
