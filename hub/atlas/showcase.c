#include "atlas/showcase.h"

#include "atlas/chart.h"

#include <pthread.h>
#include <string.h>

struct showcase {
    pthread_mutex_t lock;
    shared_city *town;
    char *charted_hash;
    GBytes *chart;
};

showcase *showcase_create(void)
{
    showcase *self = g_new(showcase, 1);
    *self = (showcase){.lock = PTHREAD_MUTEX_INITIALIZER};
    return self;
}

void showcase_free(showcase *self)
{
    g_clear_pointer(&self->town, shared_city_release);
    g_bytes_unref(self->chart);
    g_free(self->charted_hash);
    g_free(self);
}

static void close_city(void *shared)
{
    city_close(((shared_city *)shared)->plan);
}

void shared_city_release(shared_city *self)
{
    g_atomic_rc_box_release_full(self, close_city);
}

static bool is_same_file(const struct stat *one, const struct stat *other)
{
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino && one->st_ctime == other->st_ctime &&
           one->st_ctim.tv_nsec == other->st_ctim.tv_nsec;
}

shared_city *showcase_open(showcase *self, const char *path, error *err)
{
    shared_city wanted = {0};
    stat(path, &wanted.file);
    pthread_mutex_lock(&self->lock);
    if (self->town == NULL || !is_same_file(&self->town->file, &wanted.file)) {
        g_clear_pointer(&self->town, shared_city_release);
        wanted.plan = city_open(path, err);
        self->town = wanted.plan != NULL ? g_atomic_rc_box_dup(sizeof wanted, &wanted) : NULL;
    }
    shared_city *town = self->town != NULL ? g_atomic_rc_box_acquire(self->town) : NULL;
    pthread_mutex_unlock(&self->lock);
    return town;
}

GBytes *showcase_chart(showcase *self, const city *town, error *err)
{
    pthread_mutex_lock(&self->lock);
    if (self->chart == NULL || strcmp(self->charted_hash, town->hash) != 0) {
        g_bytes_unref(self->chart);
        g_free(self->charted_hash);
        self->chart = chart_of_city(town, err);
        self->charted_hash = g_strdup(town->hash);
    }
    GBytes *chart = self->chart != NULL ? g_bytes_ref(self->chart) : NULL;
    pthread_mutex_unlock(&self->lock);
    return chart;
}
