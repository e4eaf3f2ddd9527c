#include "support/driving/placing.h"

#include "support/testing.h"
#include "traffic/state.h"

size_t traffic_place(traffic *self, const traffic_placing *placing)
{
    ARRAY_PUSH(&self->vehicles, (traffic_vehicle){0});
    traffic_vehicle *placed = &ARRAY_LAST(&self->vehicles);
    vehicle_placing where = {placing->model, placing->lane, placing->along_m, placing->speed_m_s};
    assert_that(population_place(self, placed, &where, STANDING_GAP_M), "there is no room at %.0f m", placing->along_m);
    if (placing->top_speed_m_s > 0)
        placed->temperament.top_speed_m_s = placing->top_speed_m_s;
    if (placing->time_gap_s > 0)
        placed->temperament.time_gap_s = placing->time_gap_s;
    self->wanted_vehicles = self->vehicles.count;
    return self->vehicles.count - 1;
}
