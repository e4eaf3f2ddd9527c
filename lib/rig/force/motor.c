#include "force/motor.h"

#include "base/clock.h"
#include "base/handover.h"
#include "force/haptic.h"
#include "force/pacer.h"

#include <glib.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>

/* With the effect's length, this keeps the whole under 150 ms. */
#define OLDEST_ORDER_S 0.04

struct motor {
    pacer pacer; /* the sender's */
    latest *orders;
    sem_t has_order;
    atomic_bool is_ending, is_connected;
    pthread_t thread;

    pthread_mutex_t lock; /* over the rest */
    haptic *wheel;
    double served_s;
    histogram input_to_force_ms;
};

static void serve(motor *self, const force_order *order)
{
    self->served_s = order->ordered_s;
    int16_t level = order->level;
    if (clock_now_s() - order->ordered_s > OLDEST_ORDER_S)
        level = 0;
    if (self->wheel != NULL)
        haptic_set(self->wheel, level, order->ordered_s);
    if (order->input_s > 0)
        histogram_add(&self->input_to_force_ms, (clock_now_s() - order->input_s) * 1000);
}

static void *run(void *argument)
{
    motor *self = argument;
    pthread_setname_np(pthread_self(), "motor");
    /* Most users may not have real-time priority, and the thread works without it. */
    pthread_setschedparam(pthread_self(), SCHED_FIFO, &(struct sched_param){sched_get_priority_min(SCHED_FIFO)});
    while (!self->is_ending) {
        sem_wait(&self->has_order);
        pthread_mutex_lock(&self->lock);
        const force_order *order = latest_get(self->orders);
        if (order != NULL && order->ordered_s != self->served_s)
            serve(self, order);
        pthread_mutex_unlock(&self->lock);
    }
    return NULL;
}

motor *motor_create(void)
{
    motor *self = g_new0(motor, 1);
    self->orders = latest_create(sizeof(force_order));
    sem_init(&self->has_order, 0, 0);
    pthread_mutex_init(&self->lock, NULL);
    if (pthread_create(&self->thread, NULL, run, self) != 0)
        g_error("cannot start the motor's thread");
    return self;
}

void motor_free(motor *self)
{
    self->is_ending = true;
    sem_post(&self->has_order);
    pthread_join(self->thread, NULL);
    motor_disconnect(self);
    pthread_mutex_destroy(&self->lock);
    sem_destroy(&self->has_order);
    latest_free(self->orders);
    g_free(self);
}

static haptic *exchange_wheel(motor *self, haptic *wheel)
{
    pthread_mutex_lock(&self->lock);
    haptic *former = self->wheel;
    self->wheel = wheel;
    self->is_connected = wheel != NULL;
    pthread_mutex_unlock(&self->lock);
    return former;
}

bool motor_connect(motor *self, const device_facts *wheel, double resting_centring, error *err)
{
    motor_disconnect(self);
    haptic *opened = haptic_open(wheel, resting_centring, err);
    exchange_wheel(self, opened);
    return opened != NULL;
}

void motor_disconnect(motor *self)
{
    haptic_close(exchange_wheel(self, NULL));
}

void motor_send(motor *self, double force, double input_s, double rate_hz, double now_s)
{
    force_order order;
    if (!pacer_step(&self->pacer, force, input_s, rate_hz, now_s, &order))
        return;
    if (self->is_connected || order.input_s > 0) {
        latest_put(self->orders, &order);
        sem_post(&self->has_order);
    }
}

histogram motor_input_to_force_ms(motor *self)
{
    pthread_mutex_lock(&self->lock);
    histogram copy = self->input_to_force_ms;
    pthread_mutex_unlock(&self->lock);
    return copy;
}
