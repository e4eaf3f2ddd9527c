#include "station/drive.h"

#include "base/clock.h"
#include "base/log.h"
#include "city/lookup.h"
#include "link/unsent.h"
#include "logs/rows.h"
#include "protocol/placing.h"
#include "station/inputs_file.h"
#include "station/remembered.h"

#include <glib.h>

#define VIEWPOINT_PERIOD_S 0.5
#define ON_A_LANE_M 4.0
#define BELOW_ALL_GROUND_M (-1e4)

static bool join(drive *self, const destination *where, error *err)
{
    const char *const flags[][2] = {{"--city", where->city},       {"--scenario", where->scenario},
                                    {"--traffic", where->traffic}, {"--seed", where->seed},
                                    {"--hour", where->hour},       {"--rain", where->rain},
                                    {"--fog", where->fog}};
    const char *words[2 * COUNT_OF(flags) + 1] = {0};
    size_t count = 0;
    for (size_t index = 0; index < COUNT_OF(flags); index++)
        if (flags[index][1] != NULL) {
            words[count++] = flags[index][0];
            words[count++] = flags[index][1];
        }

    self->link = link_open(&(link_options){.hub = where->hub,
                                           .code = where->code,
                                           .private_hub_words = words,
                                           .name = where->name,
                                           .model = self->spec.body,
                                           .is_spectator = self->options->is_spectator,
                                           .quality = self->options->link_quality},
                           err);
    if (self->link == NULL)
        return false;
    self->unsent_files = unsent_count();
    error unremembered;
    if (where->hub != NULL &&
        !remembered_write(link_hub_address(self->link), link_join_code(self->link), where->name, &unremembered))
        log_notice("%s", unremembered.message);
    return true;
}

/* --start gives no height: it is that of the lane there, or else of the lowest ground. */
static bool find_start(drive *self, error *err)
{
    const station_options *options = self->options;
    if (!options->has_start || self->owes_city_report) {
        self->start = city_start_place(self->town, link_seat(self->link));
        return ground_load_around(self->land, xy_of(self->start.at), err);
    }
    if (!ground_load_around(self->land, options->start, err))
        return false;
    xyz at = xyz_at(options->start, ground_at(self->land, xyz_at(options->start, BELOW_ALL_GROUND_M)).height_m);
    lane_match match = city_nearest_lane(
        self->town,
        &(lane_query){.at = at, .forward = xy_from_heading(options->start_heading_rad), .reach_m = ON_A_LANE_M});
    if (match.lane != CITY_NONE)
        at.z = match.foot.pose.at.z;
    self->start = (city_place){at, options->start_heading_rad};
    return true;
}

static bool load_city(drive *self, error *err)
{
    self->town = city_open(link_city_path(self->link), err);
    self->land = self->town != NULL ? ground_open(self->town, err) : NULL;
    self->tutor = self->land != NULL ? tutor_create(self->town, self->land, self->options->has_autopilot) : NULL;
    return self->land != NULL && find_start(self, err);
}

static void build_cockpit(drive *self)
{
    const station_options *options = self->options;
    self->logic = cockpit_create(&(cockpit_options){.town = self->town,
                                                    .land = self->land,
                                                    .spec = &self->spec,
                                                    .gearbox = options->gearbox,
                                                    .start = self->start,
                                                    .start_speed_m_s = options->start_speed_m_s,
                                                    .script = self->script.count > 0 ? &self->script : NULL,
                                                    .has_autopilot = options->has_autopilot,
                                                    .seed = options->seed,
                                                    .time_mode = options->time_mode,
                                                    .scheme = options->scheme});
}

drive *drive_open(const station_options *options, const destination *where, error *err)
{
    drive *self = g_new0(drive, 1);
    self->options = options;
    self->is_alone = where->hub == NULL;
    self->tethers = tethers_create();
    self->others = neighbours_create(&(neighbours_options){.mode = options->time_mode});
    bool is_open = vehicle_spec_load(&self->spec, where->vehicle != NULL ? where->vehicle : "hatchback", err) &&
                   (options->inputs_path == NULL || inputs_file_read(options->inputs_path, &self->script, err)) &&
                   feeds_open(&self->feeds, options->outgauge, options->outsim, err) && join(self, where, err) &&
                   load_city(self, err);
    if (!is_open) {
        drive_close(self);
        return NULL;
    }
    if (!options->is_spectator)
        build_cockpit(self);
    return self;
}

bool drive_begin(drive *self, rig *devices, error *err)
{
    bool is_first = self->began_s == 0;
    if (is_first && (!csv_stream_open(&self->telemetry, self->options->telemetry_path, TELEMETRY_HEADER, err) ||
                     !csv_stream_open(&self->observed, self->options->observed_path, OBSERVED_HEADER, err)))
        return false;
    double driven_s = is_first ? 0 : clock_now_s() - self->began_s;
    if (self->logic != NULL) {
        control_free(self->control);
        self->control = control_start(self->logic, devices, self->link, self->options->duration_s - driven_s);
        control_hold(self->control, self->is_held);
        self->upkeep = upkeep_start(self->control, self->link, &self->feeds, self->town, self->land, &self->telemetry);
    }
    if (is_first)
        self->began_s = clock_now_s();
    if (self->owes_city_report)
        link_report_city(self->link, &self->loaded_city);
    self->owes_city_report = false;
    return true;
}

bool drive_suspend(drive *self, error *err)
{
    if (self->upkeep == NULL)
        return true;
    control_stop(self->control);
    return upkeep_finish(g_steal_pointer(&self->upkeep), err);
}

static void unload_city(drive *self)
{
    g_clear_pointer(&self->logic, cockpit_free);
    g_clear_pointer(&self->tutor, tutor_free);
    g_clear_pointer(&self->land, ground_free);
    g_clear_pointer(&self->town, city_close);
}

bool drive_change_city(drive *self, error *err)
{
    self->wants_city = false;
    self->owes_city_report = true;
    self->loaded_city = self->ordered_city;
    if (!link_fetch_city(self->link, &self->ordered_city, err))
        return false;
    unload_city(self);
    if (!load_city(self, err))
        return false;
    if (!self->options->is_spectator)
        build_cockpit(self);
    link_retell(self->link, LINK_READER_CONTROL);
    return true;
}

bool drive_is_over(const drive *self, double now_s)
{
    bool has_run_out =
        self->control != NULL ? control_has_run_out(self->control) : now_s - self->began_s >= self->options->duration_s;
    return self->is_left || has_run_out || self->world.link_state >= LINK_REFUSED ||
           (self->upkeep != NULL && upkeep_has_failed(self->upkeep));
}

double drive_catch_up(drive *self, double monotonic_s)
{
    for (news item; link_next_news(self->link, LINK_READER_FRAME, &item);) {
        world_view_take(&self->world, &item);
        if (item.kind == NEWS_ORDER)
            tutor_take_order(self->tutor, &item.order);
        city_offer offer;
        if (item.kind == NEWS_ORDER && city_order_decode(&offer, &item.order)) {
            self->wants_city = true;
            self->ordered_city = offer;
        }
        tethers_take(self->tethers, &item);
        passenger_take(&self->onlooker, &item);
        neighbours_take(self->others, &item, world_view_advance(&self->world, monotonic_s));
    }
    return world_view_advance(&self->world, monotonic_s);
}

bool drive_observe(drive *self, const motion_state *viewer, double monotonic_s, shown_things *things, error *err)
{
    /* The hub sends a spectator what is near the camera. */
    if (self->logic == NULL && monotonic_s - self->viewpoint_sent_s >= VIEWPOINT_PERIOD_S) {
        self->viewpoint_sent_s = monotonic_s;
        entity_record viewpoint = entity_record_quantise(&(entity_record){.state = *viewer});
        link_publish(self->link, &viewpoint);
    }
    *things = neighbours_show(self->others, viewer);
    if (self->observed.file != NULL)
        for (size_t index = 0; index < things->count; index++)
            observed_write_row(self->observed.file, &things->items[index], viewer->t, monotonic_s);
    return csv_stream_flush_if_due(&self->observed, monotonic_s, err);
}

void drive_set_paused(drive *self, bool is_paused)
{
    if (self->is_alone)
        link_ask_pause(self->link, is_paused);
    else if (self->control != NULL)
        control_hold(self->control, is_paused || self->is_held);
}

bool drive_finish(drive *self, error *err)
{
    bool is_well = drive_suspend(self, err);
    is_well = csv_stream_close(&self->telemetry, err) && is_well;
    is_well = csv_stream_close(&self->observed, err) && is_well;
    if (self->world.link_state == LINK_REMOVED)
        return error_set(err, "the instructor has removed this station from the class");
    if (self->world.link_state == LINK_REFUSED)
        return error_set(err, "the hub came back with another clock or version; join it again");
    return is_well;
}

void drive_close(drive *self)
{
    if (self == NULL)
        return;
    error already_reported;
    drive_finish(self, &already_reported);
    feeds_close(&self->feeds);
    control_free(self->control);
    unload_city(self);
    neighbours_free(self->others);
    g_free(self->pupil_name);
    tethers_free(self->tethers);
    link_close(self->link);
    passenger_release(&self->onlooker);
    ARRAY_FREE(&self->script);
    g_free(self);
}
