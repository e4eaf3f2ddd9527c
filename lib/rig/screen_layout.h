/* Where a rig's screens stand, as its rig file keeps it. Plain data: the renderer makes its views from it. */
#pragma once

enum {
    SCREEN_LAYOUT_MOST_SCREENS = 7
};

typedef enum screen_windows {
    SCREEN_WINDOWS_UNSET,
    SCREEN_WINDOWS_PLAIN,       /* one ordinary window */
    SCREEN_WINDOWS_SPANNING,    /* one borderless window across the desktop */
    SCREEN_WINDOWS_PER_MONITOR, /* a full-screen window on each monitor */
} screen_windows;

/* A field that is zero was never set, and the renderer chooses. */
typedef struct screen_layout {
    int count;               /* from 1 to SCREEN_LAYOUT_MOST_SCREENS */
    int width_px, height_px; /* of one screen */
    double width_m;          /* of one screen's picture, without its frame */
    double bezel_m;          /* the gap between two neighbouring pictures: both frames together */
    double distance_m;       /* from the eyes to the middle of the centre screen */
    double side_angle_deg;   /* how far each side screen is turned in from flat; zero: until it faces the eyes */
    double fov_deg;          /* one screen's, horizontal; when set, it overrides what width and distance give */
    double eye_above_m, eye_right_m; /* where the eyes are, from the middle of the centre screen */
    screen_windows windows;
} screen_layout;

typedef enum picture_quality {
    PICTURE_QUALITY_UNSET,
    PICTURE_QUALITY_LOW,
    PICTURE_QUALITY_MEDIUM,
    PICTURE_QUALITY_HIGH,
} picture_quality;

typedef enum picture_switch {
    PICTURE_SWITCH_UNSET,
    PICTURE_SWITCH_ON,
    PICTURE_SWITCH_OFF,
} picture_switch;

/* The rig file's defaults for the station's flags of the same names. */
typedef struct picture_settings {
    picture_quality quality;
    picture_switch mirrors, vsync;
    double draw_distance_m; /* zero: unset */
} picture_settings;
