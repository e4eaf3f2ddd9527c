/* The station's command line. Its strings point into argv. */
#pragma once

#include "link/link.h"
#include "menu/destination.h"
#include "motion/vehicle.h"
#include "render/renderer.h"
#include "rig/screen_layout.h"
#include "sync/reckoner.h"
#include "sync/time_mode.h"

typedef struct station_options {
    bool shows_menu;
    destination where;
    bool is_spectator;
    channel_quality link_quality;
    time_mode time_mode;
    reckoning_scheme scheme;

    const char *rig_path, *profile, *inputs_path;
    gearbox_kind gearbox;
    bool has_autopilot;
    uint64_t seed;
    bool has_start;
    xy start;
    double start_heading_rad, start_speed_m_s;
    double duration_s; /* infinite when none was given */

    bool is_headless, shows_figures, explains_network;
    renderer_options picture;
    picture_settings settings;
    scene_camera camera;
    bool has_camera_place;

    bool waits_for_hub, shows_patch;
    const char *outgauge, *outsim;
    const char *screenshot_path, *telemetry_path, *observed_path, *stats_path, *debrief_path;
} station_options;

/* Exits for --help, --version and wrong usage. */
station_options station_options_parse(int argc, char **argv);

bool destination_is_alone_by_choice(const destination *self);
