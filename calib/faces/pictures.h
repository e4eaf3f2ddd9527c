/* The live pictures on the wizard's page: the wheel, the pedals and the buttons. */
#pragma once

#include "faces/sheet.h"
#include "wizard/page.h"

void pictures_draw(const sheet *paper, const page *shown);
