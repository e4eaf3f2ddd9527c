/* The station between drives: the first menu, and the wait while a city loads. */
#pragma once

#include "base/array.h"
#include "station/drive.h"
#include "station/station.h"

/* What the menu offers: the bundled towns and lessons, and the cities and maps in the user's own folder. */
typedef ARRAY(menu_place) place_list;

place_list lobby_list_places(void);
place_list lobby_list_lessons(void); /* those for one driver */

/* Offers to calibrate a wheel that cannot be used otherwise, unless the station runs unattended. Fails as the next. */
bool lobby_offer_wizard(station *self, error *err);

/* Shows the menu until somewhere is chosen or `must_quit` is set. Fails when the station cannot be opened again
 * after a calibration. */
bool lobby_choose(station *self, destination *where, error *err);

/* drive_open, with the windows kept alive meanwhile. */
drive *lobby_open_drive(station *self, const destination *where, error *err);
