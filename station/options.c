#include "station/options.h"

#include "base/cli.h"
#include "transport/join_code.h"

#include <glib.h>

#define FARTHEST_START_M 250e3 /* within what a record can hold */
#define FASTEST_START_M_S 70.0
#define LONGEST_DELAY_MS 5000.0
#define LONGEST_DURATION_S 1e7

enum {
    MOST_SCREENS = 7,
    LEAST_PIXELS = 64,
    MOST_PIXELS = 8192
};

enum {
    KEY_HUB = CLI_FIRST_KEY,
    KEY_CODE,
    KEY_NAME,
    KEY_SPECTATE,
    KEY_CITY,
    KEY_SCENARIO,
    KEY_TRAFFIC,
    KEY_SEED,
    KEY_HOUR,
    KEY_RAIN,
    KEY_FOG,
    KEY_TIME,
    KEY_RECKONING,
    KEY_LINK,
    KEY_RIG,
    KEY_PROFILE,
    KEY_VEHICLE,
    KEY_GEARBOX,
    KEY_AUTOPILOT,
    KEY_INPUTS,
    KEY_START,
    KEY_DURATION,
    KEY_HEADLESS,
    KEY_SCREENS,
    KEY_SIZE,
    KEY_QUALITY,
    KEY_MIRRORS,
    KEY_FOV,
    KEY_DRAW_DISTANCE,
    KEY_VSYNC,
    KEY_VIEW,
    KEY_CAMERA,
    KEY_OVERLAY,
    KEY_EXPLAIN,
    KEY_SCREENSHOT,
    KEY_DEBRIEF,
    KEY_TELEMETRY,
    KEY_OBSERVED,
    KEY_STATS,
    KEY_WAIT,
    KEY_OUTGAUGE,
    KEY_OUTSIM,
    KEY_PHOTODIODE,
};

static const struct argp_option flags[] = {
    {NULL, 0, NULL, 0, "Joining a hub:", 1},
    {"hub", KEY_HUB, "HOST:PORT", 0, "The hub to join; remembered for next time", 0},
    {"code", KEY_CODE, "CODE", 0, "The join code that the hub shows; remembered for next time", 0},
    {"name", KEY_NAME, "NAME", 0, "What the others see this station as; remembered for next time", 0},
    {"wait", KEY_WAIT, NULL, 0, "Keep trying until the hub answers, as a rig that starts by itself must", 0},
    {"spectate", KEY_SPECTATE, NULL, 0, "Join without a car", 0},
    {NULL, 0, NULL, 0, "Driving alone:", 2},
    {"city", KEY_CITY, "CITY", 0, "A .city, a map, harbour (the default) or pad", 0},
    {"scenario", KEY_SCENARIO, "FILE|NAME", 0, "The lesson to drive", 0},
    {"traffic", KEY_TRAFFIC, "N", 0, "How many other road users there are", 0},
    {"seed", KEY_SEED, "N", 0, "Decides all chance, the autopilot's way included", 0},
    {"hour", KEY_HOUR, "0..24", 0, "The time of day", 0},
    {"rain", KEY_RAIN, "0..1", 0, "How hard it rains", 0},
    {"fog", KEY_FOG, "0..1", 0, "How thick the fog is", 0},
    {NULL, 0, NULL, 0, "The car and its controls:", 3},
    {"rig", KEY_RIG, "FILE", 0, "Default: the calibrated rig, a known wheel, a game pad, the keyboard", 0},
    {"profile", KEY_PROFILE, "FILE|NAME", 0, "A driver's personal settings", 0},
    {"vehicle", KEY_VEHICLE, "NAME", 0, "hatchback (the default), saloon, van, or a vehicle file", 0},
    {"gearbox", KEY_GEARBOX, "KIND", 0, "automatic, paddles or manual; default: manual with an H-shifter", 0},
    {"autopilot", KEY_AUTOPILOT, NULL, 0, "Let the driver model drive", 0},
    {"inputs", KEY_INPUTS, "FILE.csv", 0, "Controls from a file with t,steer,throttle,brake", 0},
    {"start", KEY_START, "X,Y,HEADING[,SPEED]", 0, "Where the car appears, in metres, radians and m/s", 0},
    {"duration", KEY_DURATION, "S", 0, "Stop this long after the car appeared", 0},
    {NULL, 0, NULL, 0, "The picture:", 4},
    {"headless", KEY_HEADLESS, NULL, 0, "No picture or sound; wheel and force still work", 0},
    {"screens", KEY_SCREENS, "N", 0, "How many screens stand round the driver, such as 1 or 3", 0},
    {"size", KEY_SIZE, "WxH", 0, "One screen's size in pixels", 0},
    {"quality", KEY_QUALITY, "low|medium|high", 0, "Default: chosen at the first start", 0},
    {"mirrors", KEY_MIRRORS, "on|off", 0, "Draw the three mirrors", 0},
    {"fov", KEY_FOV, "DEGREES", 0, "One screen's horizontal field of view", 0},
    {"draw-distance", KEY_DRAW_DISTANCE, "M", 0, "How far the city is drawn", 0},
    {"vsync", KEY_VSYNC, "on|off", 0, "Keep in step with the monitor", 0},
    {"view", KEY_VIEW, "seat|chase|free", 0, "The camera to start with", 0},
    {"camera", KEY_CAMERA, "X,Y,Z,HEADING,PITCH", 0, "Start with the free camera here, in metres and radians", 0},
    {"overlay", KEY_OVERLAY, NULL, 0, "Show frame time, latency and the link", 0},
    {NULL, 0, NULL, 0, "The network:", 5},
    {"time", KEY_TIME, "MODE", 0, "causal (the default), causal-strict, synchronised or unsynchronised", 0},
    {"reckoning", KEY_RECKONING, "SCHEME", 0, "The dead-reckoning scheme; default: vehicle", 0},
    {"link", KEY_LINK, "DELAY_MS[,JITTER_MS[,LOSS_PERCENT]]", 0, "A simulated channel to the hub, each way", 0},
    {"explain", KEY_EXPLAIN, NULL, 0, "Draw the causal surface, ghosts, thresholds and areas of interest", 0},
    {NULL, 0, NULL, 0, "Files to write:", 6},
    {"screenshot", KEY_SCREENSHOT, "FILE.png", 0, "The last frame, with all screens side by side", 0},
    {"telemetry", KEY_TELEMETRY, "FILE.csv", 0, "This car, 100 times a second", 0},
    {"observed", KEY_OBSERVED, "FILE.csv", 0, "Every other moving thing, as shown in each frame", 0},
    {"debrief", KEY_DEBRIEF, "FILE.html", 0, "The debrief of a drive alone (default: beside its recording)", 0},
    {"stats", KEY_STATS, "FILE.json", 0, "Timing and traffic on the wire, at exit", 0},
    {NULL, 0, NULL, 0, "Instruments:", 7},
    {"outgauge", KEY_OUTGAUGE, "HOST:PORT", 0, "Feed a dashboard, 100 times a second", 0},
    {"outsim", KEY_OUTSIM, "HOST:PORT", 0, "Feed a motion platform, 100 times a second", 0},
    {"photodiode", KEY_PHOTODIODE, NULL, 0, "Flash a patch in the centre screen's corner at each marked event", 0},
    {0},
};

static void parse_link(const struct argp_state *state, const char *text, station_options *self)
{
    double numbers[3] = {0};
    cli_numbers(state, "--link", text, "DELAY_MS[,JITTER_MS[,LOSS_PERCENT]]", numbers, 1, 3);
    if (numbers[0] < 0 || numbers[0] > LONGEST_DELAY_MS || numbers[1] < 0 || numbers[1] > LONGEST_DELAY_MS ||
        numbers[2] < 0 || numbers[2] >= 100)
        cli_refuse(state, "--link takes a delay and a jitter from 0 to %.0f ms, and a loss of under 100%%, not \"%s\"",
                   LONGEST_DELAY_MS, text);
    self->link_quality = (channel_quality){numbers[0] / 1000, numbers[1] / 1000, numbers[2] / 100};
}

static void parse_start(const struct argp_state *state, const char *text, station_options *self)
{
    double numbers[4] = {0};
    cli_numbers(state, "--start", text, "X,Y,HEADING[,SPEED]", numbers, 3, 4);
    self->has_start = true;
    self->start = (xy){numbers[0], numbers[1]};
    self->start_heading_rad = angle_wrap(numbers[2]);
    self->start_speed_m_s = numbers[3];
    if (xy_length(self->start) > FARTHEST_START_M || numbers[3] < 0 || numbers[3] > FASTEST_START_M_S)
        cli_refuse(state, "--start takes a place within %.0f km and a speed from 0 to %.0f m/s, not \"%s\"",
                   FARTHEST_START_M / 1000, FASTEST_START_M_S, text);
}

static void parse_camera(const struct argp_state *state, const char *text, station_options *self)
{
    double numbers[5];
    cli_numbers(state, "--camera", text, "X,Y,Z,HEADING,PITCH", numbers, 5, 5);
    self->camera = (scene_camera){.kind = CAMERA_FREE,
                                  .position = {numbers[0], numbers[1], numbers[2]},
                                  .heading_rad = angle_wrap(numbers[3]),
                                  .pitch_rad = clamp(numbers[4], -M_PI_2, M_PI_2)};
    self->has_camera_place = true;
    if (xyz_length(self->camera.position) > FARTHEST_START_M)
        cli_refuse(state, "--camera takes a place within %.0f km, not \"%s\"", FARTHEST_START_M / 1000, text);
}

static void parse_size(const struct argp_state *state, const char *text, station_options *self)
{
    g_auto(GStrv) sides = g_strsplit_set(text, "xX", -1);
    if (g_strv_length(sides) != 2)
        cli_refuse(state, "--size takes WxH, such as 1920x1080, not \"%s\"", text);
    self->picture.width_px = (int)cli_integer(state, "the width of --size", sides[0], LEAST_PIXELS, MOST_PIXELS);
    self->picture.height_px = (int)cli_integer(state, "the height of --size", sides[1], LEAST_PIXELS, MOST_PIXELS);
}

static picture_switch parse_switch(const struct argp_state *state, const char *flag, const char *text)
{
    return cli_on_or_off(state, flag, text) ? PICTURE_SWITCH_ON : PICTURE_SWITCH_OFF;
}

/* Wipes the text, which any user of this machine can read in the list of processes. */
static const char *take_code(const struct argp_state *state, char *text)
{
    join_code code;
    error err;
    if (!join_code_parse(&code, text, &err))
        cli_refuse(state, "--code: %s", err.message);
    const char *kept = g_intern_string(text);
    memset(text, '*', strlen(text));
    return kept;
}

/* The private hub takes these as text, but a mistake in one is this command's wrong usage. */
static const char *checked_number(const struct argp_state *state, const char *flag, const char *text, double high)
{
    cli_number(state, flag, text, 0, high);
    return text;
}

static bool parse_world(int key, char *text, const struct argp_state *state, station_options *self)
{
    switch (key) {
    case KEY_HUB:
        self->where.hub = text;
        break;
    case KEY_CODE:
        self->where.code = take_code(state, text);
        break;
    case KEY_NAME:
        self->where.name = text;
        break;
    case KEY_WAIT:
        self->waits_for_hub = true;
        break;
    case KEY_SPECTATE:
        self->is_spectator = true;
        break;
    case KEY_CITY:
        self->where.city = text;
        break;
    case KEY_SCENARIO:
        self->where.scenario = text;
        break;
    case KEY_TRAFFIC:
        cli_integer(state, "--traffic", text, 0, INT32_MAX);
        self->where.traffic = text;
        break;
    case KEY_SEED:
        self->seed = (uint64_t)cli_integer(state, "--seed", text, 0, INT64_MAX);
        self->where.seed = text;
        break;
    case KEY_HOUR:
        self->where.hour = checked_number(state, "--hour", text, 24);
        break;
    case KEY_RAIN:
        self->where.rain = checked_number(state, "--rain", text, 1);
        break;
    case KEY_FOG:
        self->where.fog = checked_number(state, "--fog", text, 1);
        break;
    case KEY_TIME:
        self->time_mode = (time_mode)cli_choice(state, "--time", text, time_mode_names);
        break;
    case KEY_RECKONING:
        self->scheme = (reckoning_scheme)cli_choice(state, "--reckoning", text, reckoning_scheme_names);
        break;
    case KEY_LINK:
        parse_link(state, text, self);
        break;
    default:
        return false;
    }
    return true;
}

static bool parse_car(int key, const char *text, const struct argp_state *state, station_options *self)
{
    static const char *const gearboxes[] = {"automatic", "paddles", "manual", NULL};
    switch (key) {
    case KEY_RIG:
        self->rig_path = text;
        break;
    case KEY_PROFILE:
        self->profile = text;
        break;
    case KEY_VEHICLE:
        self->where.vehicle = text;
        break;
    case KEY_GEARBOX:
        self->gearbox = (gearbox_kind)(GEARBOX_AUTOMATIC + cli_choice(state, "--gearbox", text, gearboxes));
        break;
    case KEY_AUTOPILOT:
        self->has_autopilot = true;
        break;
    case KEY_INPUTS:
        self->inputs_path = text;
        break;
    case KEY_START:
        parse_start(state, text, self);
        break;
    case KEY_DURATION:
        self->duration_s = cli_number(state, "--duration", text, 0, LONGEST_DURATION_S);
        break;
    default:
        return false;
    }
    return true;
}

static bool parse_picture(int key, const char *text, const struct argp_state *state, station_options *self)
{
    static const char *const qualities[] = {"low", "medium", "high", NULL};
    static const char *const views[] = {"seat", "chase", "free", NULL};
    switch (key) {
    case KEY_HEADLESS:
        self->is_headless = true;
        break;
    case KEY_SCREENS:
        self->picture.screen_count = (int)cli_integer(state, "--screens", text, 1, MOST_SCREENS);
        break;
    case KEY_SIZE:
        parse_size(state, text, self);
        break;
    case KEY_QUALITY:
        self->settings.quality =
            (picture_quality)(PICTURE_QUALITY_LOW + cli_choice(state, "--quality", text, qualities));
        break;
    case KEY_MIRRORS:
        self->settings.mirrors = parse_switch(state, "--mirrors", text);
        break;
    case KEY_VSYNC:
        self->settings.vsync = parse_switch(state, "--vsync", text);
        break;
    case KEY_FOV:
        self->picture.fov_deg = cli_number(state, "--fov", text, 10, 140);
        break;
    case KEY_DRAW_DISTANCE:
        self->settings.draw_distance_m = cli_number(state, "--draw-distance", text, 50, 50000);
        break;
    case KEY_VIEW:
        self->camera.kind = (camera_kind)cli_choice(state, "--view", text, views);
        break;
    case KEY_CAMERA:
        parse_camera(state, text, self);
        break;
    case KEY_OVERLAY:
        self->shows_figures = true;
        break;
    case KEY_EXPLAIN:
        self->explains_network = true;
        break;
    default:
        return false;
    }
    return true;
}

static bool parse_outputs(int key, const char *text, station_options *self)
{
    switch (key) {
    case KEY_DEBRIEF:
        self->debrief_path = text;
        break;
    case KEY_SCREENSHOT:
        self->screenshot_path = text;
        break;
    case KEY_TELEMETRY:
        self->telemetry_path = text;
        break;
    case KEY_OBSERVED:
        self->observed_path = text;
        break;
    case KEY_OUTGAUGE:
        self->outgauge = text;
        break;
    case KEY_OUTSIM:
        self->outsim = text;
        break;
    case KEY_PHOTODIODE:
        self->shows_patch = true;
        break;
    case KEY_STATS:
        self->stats_path = text;
        break;
    default:
        return false;
    }
    return true;
}

bool destination_is_alone_by_choice(const destination *self)
{
    return self->city != NULL || self->scenario != NULL || self->traffic != NULL || self->hour != NULL ||
           self->rain != NULL || self->fog != NULL;
}

static void refuse_conflicts(const struct argp_state *state, const station_options *self)
{
    if (self->where.hub != NULL && destination_is_alone_by_choice(&self->where))
        cli_refuse(state, "with --hub, it is the hub that chooses the city, lesson, traffic and weather");
    if (self->has_autopilot && self->inputs_path != NULL)
        cli_refuse(state, "--autopilot and --inputs cannot both drive");
    if (self->debrief_path != NULL && self->where.hub != NULL)
        cli_refuse(state, "--debrief is for driving alone; in a class the hub's console has the debriefs");
    if (self->is_headless && self->screenshot_path != NULL)
        cli_refuse(state, "--headless draws nothing for --screenshot; set SDL_VIDEODRIVER=offscreen instead");
    if (self->is_spectator && (self->has_autopilot || self->inputs_path != NULL || self->telemetry_path != NULL))
        cli_refuse(state, "with --spectate there is no car for --autopilot, --inputs or --telemetry");
}

static error_t parse(int key, char *text, struct argp_state *state)
{
    station_options *self = state->input;
    if (key == ARGP_KEY_END)
        refuse_conflicts(state, self);
    bool is_known = parse_world(key, text, state, self) || parse_car(key, text, state, self) ||
                    parse_picture(key, text, state, self) || parse_outputs(key, text, self);
    return is_known ? 0 : ARGP_ERR_UNKNOWN;
}

station_options station_options_parse(int argc, char **argv)
{
    const struct argp parser = {
        .options = flags,
        .parser = parse,
        .doc = "Drives one car, alone or in a class. With no flags it shows a menu.\vExamples:\n  causeway-station "
               "--city harbour --screens 3\n  causeway-station --hub desk --code 7K3QM-0XW2D-RT9BH-4CZ6N --name "
               "\"Rig 2\""};
    station_options self = {.shows_menu = argc == 1, .duration_s = INFINITY};
    argv[0] = "causeway-station";
    cli_parse(&parser, argc, argv, &self);
    return self;
}
