/* A menu on the screen: how it is drawn, and what the keyboard and the mouse do to it. */
#pragma once

#include "draw/canvas.h"
#include "menu/menu.h"

union SDL_Event;

void menu_draw(const menu *self, canvas *page);

/* `pointer` is where a mouse event lies on a page of `size`. */
menu_action menu_take_event(menu *self, const union SDL_Event *event, xy pointer, xy size);
