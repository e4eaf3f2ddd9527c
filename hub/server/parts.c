#include "server/parts.h"

#include "demo/causal_demo.h"
#include "lesson/lesson_part.h"
#include "marking/marking.h"
#include "record/sample_feed.h"
#include "referee/referee.h"
#include "server/flashes.h"
#include "study/runner.h"
#include "traffic/traffic_part.h"

void school_add_usual_parts(school *host)
{
    marking_join_school(host, sample_feed_join_school(host));
    causal_demo_join_school(host);
    traffic_join_school(host);
    lessons_join_school(host);
    study_join_school(host);
    referee_join_school(host);
    flashes_join_school(host);
}
