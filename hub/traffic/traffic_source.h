/* Puts a city's traffic and parked cars into a world, among its drivers. */
#pragma once

#include "traffic/traffic.h"
#include "world/source.h"

/* `users` is how many vehicles, cyclists and pedestrians there are in all; with none, nothing is parked either.
 * The city and its roads must outlive the source. */
entity_source traffic_source_create(const city *town, const struct network *roads, size_t users, uint64_t seed);

/* `source` is the context of one. The numbers change out of the drivers' sight. */
void traffic_source_set_users(void *source, size_t users);
size_t traffic_source_users(const void *source);

/* Before the first step: the traffic gathers round this place, and keeps it free until a driver comes. */
void traffic_source_begin_at(void *source, city_place start);

void traffic_source_make_room(void *source, xy place, double radius_m);

/* Nothing happens unless `struck_id` is the entity of one of its moving vehicles. */
void traffic_source_knock(void *source, uint32_t struck_id, const traffic_outsider *striker, double closing_m_s);

/* Each holds for the next step only: one more thing to reckon with, and a place where no car is to be parked. */
void traffic_source_expect(void *source, traffic_outsider guest);
void traffic_source_forbid_parking(void *source, xy place, double radius_m);
