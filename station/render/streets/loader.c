#include "streets/loader.h"

#include <glib.h>

struct loader {
    const city *town;
    const scenery_index *index;
    GThreadPool *worker;
    GAsyncQueue *done;
};

void sector_things_free(sector_things *self)
{
    if (self->fixtures != NULL)
        fixture_set_free(self->fixtures);
    ARRAY_FREE(&self->occluders);
    self->fixtures = NULL;
}

void sector_load_free(sector_load *self)
{
    scenery_mesh_free(&self->mesh);
    chunk_set_free(&self->chunks);
    sector_things_free(&self->things);
    g_free(self);
}

static bool load_things(const loader *self, sector_load *load, xy origin)
{
    scenery_contents contents;
    if (!scenery_load_contents(self->town, load->sector, &contents, &load->cause))
        return false;
    load->things.fixtures = fixture_set_create(&contents, origin);
    for (size_t i = 0; i < contents.occluders.count; i++)
        ARRAY_PUSH(&load->things.occluders, contents.occluders.items[i]);
    scenery_contents_free(&contents);
    return true;
}

static void work(void *job, void *context)
{
    const loader *self = context;
    sector_load *load = job;
    xy origin = scenery_sector_origin(&self->index->sectors.items[load->sector]);
    load->has_failed = !scenery_load_mesh(self->town, load->sector, load->level, &load->mesh, &load->cause) ||
                       (load->wants_things && !load_things(self, load, origin));
    if (!load->has_failed) {
        mesh_aim_stripes(&load->mesh);
        load->chunks = chunk_set_cut(&load->mesh, origin);
    }
    g_async_queue_push(self->done, load);
}

loader *loader_start(const city *town, const scenery_index *index)
{
    loader *self = g_new0(loader, 1);
    self->town = town;
    self->index = index;
    self->done = g_async_queue_new();
    self->worker = g_thread_pool_new(work, self, 1, TRUE, NULL);
    return self;
}

void loader_stop(loader *self)
{
    g_thread_pool_free(self->worker, FALSE, TRUE);
    for (sector_load *load = loader_take(self, false); load != NULL; load = loader_take(self, false))
        sector_load_free(load);
    g_async_queue_unref(self->done);
    g_free(self);
}

void loader_ask(loader *self, uint32_t sector, int level, bool wants_things)
{
    sector_load *load = g_new0(sector_load, 1);
    load->sector = sector;
    load->level = level;
    load->wants_things = wants_things;
    g_thread_pool_push(self->worker, load, NULL);
}

sector_load *loader_take(loader *self, bool waits)
{
    return waits ? g_async_queue_pop(self->done) : g_async_queue_try_pop(self->done);
}
