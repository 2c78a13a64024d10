// Saves pictures on other threads while the next ones render, and reports them in order.
#pragma once

#include <semaphore.h>

#include "delivery.h"

typedef struct Parcel Parcel;

typedef struct {
    sem_t room;    // Bounds the memory of the pictures that wait.
    Parcel *last;  // Each waits for the one before it, and frees it.
    ExitCode code; // Of the first that failed.
} Outbox;

void outbox_open(Outbox *outbox);

// Takes the delivery's contents. Waits while the outbox is full.
void outbox_post(Outbox *outbox, const Delivery *delivery);

// Waits until all is saved and reported.
ExitCode outbox_close(Outbox *outbox);
