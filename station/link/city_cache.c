#include "link/city_cache.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/paths.h"
#include "base/stop.h"
#include "base/translate.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sodium.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#define LOCK_RETRY_S 0.02

enum {
    BYTES_AHEAD = 5 * CITY_PIECE_BYTES
};

static bool is_intact(const char *path, const city_offer *offer)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (file == NULL || g_mapped_file_get_length(file) != offer->size)
        return false;
    city_digest digest = city_digest_of(g_mapped_file_get_contents(file), offer->size);
    return city_digests_match(&digest, &offer->digest);
}

static bool fail_on_file(const char *path, error *err)
{
    return error_set(err, "%s: cannot keep the hub's city here: %s", path, g_strerror(errno));
}

typedef struct download {
    const enquirer *desk;
    const city_offer *offer;
    uint64_t asked_until; /* an offset */
} download;

static desk_request request_for(const download *self, uint64_t offset)
{
    return (desk_request){.topic = DESK_CITY_PIECE, .offset = offset, .city = self->offer->digest};
}

/* Asks for the next few too, so that a slow link does not stand idle between them. */
static bool fetch_piece(download *self, uint64_t offset, city_piece *piece, error *err)
{
    const enquirer *desk = self->desk;
    const city_offer *offer = self->offer;
    desk_reply reply;
    bool was_asked = offset < self->asked_until;
    if (!enquirer_await(desk, request_for(self, offset), &was_asked, &reply, err))
        return false;
    if (!was_asked)
        self->asked_until = offset + CITY_PIECE_BYTES;
    for (; self->asked_until < MIN(offer->size, offset + BYTES_AHEAD); self->asked_until += CITY_PIECE_BYTES)
        enquirer_post(desk, request_for(self, self->asked_until));
    *piece = reply.piece;
    return (piece->size > 0 && piece->size <= offer->size - offset) ||
           enquirer_explain_refusal(desk, &(desk_reply){.refusal = REFUSAL_OTHER_CITY}, err);
}

/* Appends what the partial file lacks. */
static bool fetch_rest(const enquirer *desk, const city_offer *offer, const char *part_path, error *err)
{
    FILE *part = fopen(part_path, "abe");
    if (part == NULL)
        return fail_on_file(part_path, err);
    progress shown = progress_begin();
    download coming = {desk, offer, 0};
    city_piece piece = {0};
    bool is_well = true;
    for (uint64_t offset = (uint64_t)ftello(part); is_well && offset < offer->size; offset += piece.size) {
        progress_show(&shown, TR_LATER("Fetching the city"), (double)offset / (double)offer->size);
        is_well = fetch_piece(&coming, offset, &piece, err) &&
                  (fwrite(piece.bytes, piece.size, 1, part) == 1 || fail_on_file(part_path, err));
    }
    progress_end(&shown);
    bool is_closed = fclose(part) == 0;
    return is_well && (is_closed || fail_on_file(part_path, err));
}

static bool fetch(const enquirer *desk, const city_offer *offer, const char *path, error *err)
{
    g_autofree char *part_path = g_strconcat(path, ".part", NULL);
    /* The first try may have built on a damaged beginning. */
    for (int tries = 0; tries < 2; tries++) {
        if (!fetch_rest(desk, offer, part_path, err))
            return false;
        if (is_intact(part_path, offer))
            return rename(part_path, path) == 0 || fail_on_file(path, err);
        unlink(part_path);
    }
    return error_set(err, "the city from %s:%u does not match its hash; restart the hub", desk->address.host,
                     desk->address.port);
}

static bool fetch_alone(const enquirer *desk, const city_offer *offer, const char *path, error *err)
{
    g_autofree char *folder_path = g_path_get_dirname(path);
    int folder = open(folder_path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return fail_on_file(folder_path, err);
    while (flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK && !stop_is_requested())
        clock_sleep(LOCK_RETRY_S);
    bool is_there = stop_is_requested() ? hub_address_explain_silence(&desk->address, err)
                                        : is_intact(path, offer) || fetch(desk, offer, path, err);
    close(folder);
    return is_there;
}

char *city_cache_get(const enquirer *desk, const city_offer *offer, error *err)
{
    if (offer->size == 0 || offer->size > LARGEST_CITY_BYTES) {
        enquirer_explain_refusal(desk, &(desk_reply){.refusal = REFUSAL_MALFORMED}, err);
        return NULL;
    }
    char hash[2 * CITY_HASH_BYTES + 1];
    sodium_bin2hex(hash, sizeof hash, offer->digest.bytes, sizeof offer->digest.bytes);
    g_autofree char *name = g_strdup_printf("fetched/%s.city", hash);
    g_autofree char *path = path_in_cache(name);
    if (!is_intact(path, offer) && !fetch_alone(desk, offer, path, err))
        return NULL;
    g_utime(path, NULL);
    forget_unused_beside(path);
    return g_steal_pointer(&path);
}
