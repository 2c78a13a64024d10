#include "outbox.h"

#include <stdlib.h>

#include "progress.h"
#include "signals.h"
#include "task.h"

// A large picture takes several places, or all of them.
enum { PLACES = 8, PIXELS_PER_PLACE = 1 << 21 };

struct Parcel {
    Task task;
    Outbox *outbox;
    Parcel *previous;
    size_t places;
    Delivery delivery;
};

static size_t places_for(const rt_image *image) {
    const size_t places = 1 + (image ? (size_t)image->width * image->height / PIXELS_PER_PLACE : 0);
    return places < PLACES ? places : PLACES;
}

static void retire(Parcel **parcel) {
    if (*parcel)
        task_wait(&(*parcel)->task);
    free(*parcel);
    *parcel = NULL;
}

static void *deliver(void *user) {
    Parcel *parcel = user;
    Outbox *outbox = parcel->outbox;
    if (outputs_include_stream(parcel->delivery.arguments))
        retire(&parcel->previous);
    delivery_save(&parcel->delivery);
    retire(&parcel->previous);

    progress_erase();
    const ExitCode code = delivery_finish(&parcel->delivery);
    if (outbox->code == EXIT_DONE)
        outbox->code = code;
    signals_count_writes(-1);
    for (size_t i = 0; i < parcel->places; i++)
        sem_post(&outbox->room);
    return NULL;
}

void outbox_open(Outbox *outbox) {
    *outbox = (Outbox){0};
    sem_init(&outbox->room, 0, PLACES);
}

void outbox_post(Outbox *outbox, const Delivery *delivery) {
    Parcel filled = {.outbox = outbox,
                     .previous = outbox->last,
                     .places = places_for(delivery->image),
                     .delivery = *delivery};
    signals_count_writes(1);
    for (size_t taken = 0; taken < filled.places;)
        taken += sem_wait(&outbox->room) == 0;

    outbox->last = malloc(sizeof filled);
    if (!outbox->last) {
        deliver(&filled);
        return;
    }
    *outbox->last = filled;
    task_start(&outbox->last->task, deliver, outbox->last);
}

ExitCode outbox_close(Outbox *outbox) {
    retire(&outbox->last);
    sem_destroy(&outbox->room);
    return outbox->code;
}
