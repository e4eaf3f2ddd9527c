/* Where a rig's screens stand, as its rig file keeps it. Plain data: the renderer makes its views from it. */
#pragma once

/* A field that is zero was never set, and the renderer chooses. */
typedef struct screen_layout {
    int count;               /* 1 or 3 */
    int width_px, height_px; /* of one screen */
    double width_m;          /* of one screen's picture, without its frame */
    double bezel_m;          /* the gap between two neighbouring pictures: both frames together */
    double distance_m;       /* from the eyes to the middle of the centre screen */
    double side_angle_deg;   /* how far each side screen is turned in from flat; zero: until it faces the eyes */
    double fov_deg;          /* one screen's, horizontal; when set, it overrides what width and distance give */
    int first_display;       /* the number of the leftmost display to use, from 1 */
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
