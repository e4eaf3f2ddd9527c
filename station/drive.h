/* One drive, from joining a hub to leaving it: the link, the city, the own car with its threads, and the others. */
#pragma once

#include "cockpit/neighbours.h"
#include "cockpit/passenger.h"
#include "cockpit/world_view.h"
#include "feel/tethers.h"
#include "station/options.h"
#include "station/upkeep.h"
#include "tutor/tutor.h"

typedef struct drive {
    const station_options *options;
    bool is_alone;
    bool is_left; /* by its driver, from the menu */
    vehicle_spec spec;
    control_script script;
    hub_link *link;
    size_t unsent_files; /* that earlier drives left, as of the join */
    city *town;
    ground *land;
    cockpit *logic;
    city_place start;

    /* From drive_begin on. A spectator has no threads. */
    control *control;
    upkeep *upkeep;
    csv_stream telemetry, observed;
    feeds feeds;
    double began_s;

    /* The frame loop's own picture of the world. */
    world_view world;
    neighbours *others;
    passenger onlooker; /* for a spectator */
    tethers *tethers;
    tutor *tutor;
    double viewpoint_sent_s, health_sent_s;

    /* As the hub has ordered. */
    bool wants_city, owes_city_report;
    city_offer ordered_city, loaded_city;
    double ordered_delay_s;
    char *pupil_name;
    bool is_held; /* the car may not move */
} drive;

/* Joins, and loads what the car needs. It may take seconds, and may run on any thread. NULL on failure. */
drive *drive_open(const station_options *options, const destination *where, error *err);

/* The car appears, or drives on after drive_suspend. */
bool drive_begin(drive *self, rig *devices, error *err);

/* Stops the car's threads, and leaves the streams open. */
bool drive_suspend(drive *self, error *err);

/* While suspended: fetches and loads the city that was ordered, and makes a new car in it. */
bool drive_change_city(drive *self, error *err);

bool drive_is_over(const drive *self, double now_s);

/* Takes the frame loop's news, and returns the hub's time at `monotonic_s`. */
double drive_catch_up(drive *self, double monotonic_s);

/* The others, as seen from `viewer` in the frame for `monotonic_s`, which also go to --observed. */
bool drive_observe(drive *self, const motion_state *viewer, double monotonic_s, shown_things *things, error *err);

/* Alone, it stops the world. In a class, it brings the car to a halt. */
void drive_set_paused(drive *self, bool is_paused);

/* Stops the threads and closes the streams, and reports what went wrong with any of them. */
bool drive_finish(drive *self, error *err);
void drive_close(drive *self);
