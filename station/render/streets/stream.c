#include "streets/stream.h"

#include <glib.h>
#include <string.h>

enum {
    MOST_LOADING = 4, /* few, so that the nearest sector is never far down the worker's list */
    UPLOAD_BYTES_A_FRAME = 1 << 19,
    LEVEL_UNREADABLE = LEVEL_NONE + 1,
};

static const double SHARE_KEPT_FOR_FADES = 0.2; /* of the budget: a sector holds two meshes while it fades */

stream *stream_open(const city *town, error *err)
{
    scenery_index index;
    if (!scenery_load_index(town, &index, err))
        return NULL;
    stream *self = g_new0(stream, 1);
    self->index = index;
    self->levels = g_malloc(index.sectors.count + 1);
    memset(self->levels, LEVEL_NONE, index.sectors.count);
    self->by_sector = g_new0(held_sector *, index.sectors.count);
    self->worker = loader_start(town, &self->index);
    return self;
}

static void drop_mesh(stream *self, sector_mesh *mesh)
{
    self->bytes -= mesh->bytes;
    sector_mesh_free(mesh);
}

static void release(stream *self, held_sector *sector)
{
    drop_mesh(self, &sector->arriving);
    drop_mesh(self, &sector->leaving);
    sector_things_free(&sector->things);
    self->by_sector[sector->number] = NULL;
    g_free(sector);
}

void stream_close(stream *self)
{
    if (self == NULL)
        return;
    loader_stop(self->worker);
    for (size_t i = 0; i < self->held.count; i++)
        release(self, self->held.items[i]);
    sector_mesh_free(&self->plain);
    ARRAY_FREE(&self->held);
    ARRAY_FREE(&self->chosen);
    scenery_index_free(&self->index);
    g_free(self->levels);
    g_free(self->by_sector);
    g_free(self);
}

static void begin_fade(stream *self, held_sector *sector, sector_mesh arriving, int level)
{
    sector->leaving = sector->arriving;
    sector->arriving = arriving;
    sector->fade = 0;
    self->levels[sector->number] = (uint8_t)level;
    self->bytes += arriving.bytes;
    self->version++;
}

static size_t bytes_of(const stream *self, uint32_t sector, int level)
{
    scenery_level size = self->index.sectors.items[sector].levels[level];
    return sector_mesh_bytes(size.vertex_count, size.triangle_count);
}

/* Returns the bytes that it sent to the graphics card. */
static size_t take_in(stream *self, sector_load *load)
{
    held_sector *sector = self->by_sector[load->sector];
    sector->is_loading = false;
    self->loading_count--;
    self->loading_bytes -= bytes_of(self, load->sector, load->level);
    if (load->has_failed) {
        if (!self->has_failed)
            self->failure = load->cause;
        self->has_failed = true;
        self->levels[load->sector] = LEVEL_UNREADABLE;
    } else {
        xy origin = scenery_sector_origin(&self->index.sectors.items[load->sector]);
        begin_fade(self, sector, sector_mesh_upload(&load->mesh, &load->chunks, origin), load->level);
        if (load->wants_things) {
            sector->things = load->things;
            load->things = (sector_things){0};
        }
    }
    sector_load_free(load);
    return sector->arriving.bytes;
}

static held_sector *hold(stream *self, uint32_t number)
{
    if (self->by_sector[number] == NULL) {
        held_sector *sector = g_new0(held_sector, 1);
        *sector = (held_sector){.number = number, .fade = 1};
        sector_bounds(&self->index.sectors.items[number], &sector->low, &sector->high);
        self->by_sector[number] = sector;
        ARRAY_PUSH(&self->held, sector);
    }
    return self->by_sector[number];
}

static bool is_settled(const held_sector *sector)
{
    return sector->fade >= 1 && !sector->is_loading;
}

/* The last of the room is kept for coarser meshes, whose arrival frees more than they take. */
static bool has_room_for(const stream *self, level_choice choice)
{
    double share = choice.level > self->levels[choice.sector] ? 1 : 1 - SHARE_KEPT_FOR_FADES / 2;
    size_t bytes = self->bytes + self->loading_bytes + bytes_of(self, choice.sector, choice.level);
    return self->loading_count < MOST_LOADING && (double)bytes <= share * (double)self->budget_bytes;
}

static void ask_for_chosen(stream *self)
{
    for (size_t i = 0; i < self->held.count; i++)
        self->held.items[i]->is_wanted = false;
    for (size_t i = 0; i < self->chosen.count; i++) {
        level_choice choice = self->chosen.items[i];
        held_sector *sector = hold(self, choice.sector);
        int level = self->levels[choice.sector];
        sector->is_wanted = true;
        if (level == choice.level || level == LEVEL_UNREADABLE || !is_settled(sector) || !has_room_for(self, choice))
            continue;
        loader_ask(self->worker, choice.sector, choice.level, sector->things.fixtures == NULL);
        sector->is_loading = true;
        self->loading_count++;
        self->loading_bytes += bytes_of(self, choice.sector, choice.level);
    }
}

/* A sector that is no longer wanted fades out, and is then let go. */
static void advance_fades(stream *self, double fade_step)
{
    for (size_t i = self->held.count; i-- > 0;) {
        held_sector *sector = self->held.items[i];
        if (!sector->is_wanted && is_settled(sector) && sector->arriving.arrays != 0)
            begin_fade(self, sector, (sector_mesh){0}, LEVEL_NONE);
        sector->fade = fmin(sector->fade + fade_step, 1);
        if (sector->fade >= 1)
            drop_mesh(self, &sector->leaving);
        if (!sector->is_wanted && is_settled(sector)) {
            release(self, sector);
            self->held.items[i] = ARRAY_LAST(&self->held);
            self->held.count--;
        }
    }
}

static void choose(stream *self, level_needs needs)
{
    self->budget_bytes = needs.budget_bytes;
    needs.budget_bytes -= (size_t)((double)needs.budget_bytes * SHARE_KEPT_FOR_FADES);
    levels_choose(&self->index, self->levels, &needs, &self->chosen);
    ask_for_chosen(self);

    xy square = {scenery_square_of(needs.eye.x) * SECTOR_SIZE_M, scenery_square_of(needs.eye.y) * SECTOR_SIZE_M};
    if (self->plain_reach_m != needs.range_m || xy_distance(square, self->plain.origin) > 0) {
        sector_mesh_free(&self->plain);
        self->plain = sector_mesh_of_plain(&self->index, xy_of(needs.eye), needs.range_m);
        self->plain_reach_m = needs.range_m;
    }
}

void stream_update(stream *self, const level_needs *needs, double fade_step)
{
    for (size_t sent = 0; sent < UPLOAD_BYTES_A_FRAME;) {
        sector_load *load = loader_take(self->worker, false);
        if (load == NULL)
            break;
        sent += take_in(self, load);
    }
    choose(self, *needs);
    advance_fades(self, fade_step);
}

void stream_catch_up(stream *self, const level_needs *needs, double fade_step)
{
    bool ends_fades = fade_step >= 1;
    advance_fades(self, ends_fades ? 1 : 0);
    for (choose(self, *needs); self->loading_count > 0; ask_for_chosen(self)) {
        take_in(self, loader_take(self->worker, true));
        advance_fades(self, ends_fades ? 1 : 0);
    }
    advance_fades(self, fade_step);
}
