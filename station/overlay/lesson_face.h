/* Draws what a lesson shows over the centre screen: the next direction, advice, stimuli and the sickness rating. */
#pragma once

#include "draw/canvas.h"
#include "tutor/tutor.h"

void lesson_face_draw(const tutor_display *shown, canvas *page);
