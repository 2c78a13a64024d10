#include "image/bands.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"

enum { BAND_BYTES = 256 << 10 };

typedef struct {
    const Bands *bands;
    atomic_size_t next_to_encode;
    pthread_mutex_t lock; // Guards the rest.
    pthread_cond_t turn_changed;
    size_t next_to_write;
    bool failed;
    rt_error *error;
} Queue;

// False if another band has failed.
static bool wait_for_turn(Queue *queue, size_t band) {
    pthread_mutex_lock(&queue->lock);
    while (queue->next_to_write != band && !queue->failed)
        pthread_cond_wait(&queue->turn_changed, &queue->lock);
    const bool failed = queue->failed;
    pthread_mutex_unlock(&queue->lock);
    return !failed;
}

static void end_turn(Queue *queue, const rt_error *failure) {
    pthread_mutex_lock(&queue->lock);
    queue->next_to_write++;
    if (failure) {
        queue->failed = true;
        *queue->error = *failure;
    }
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_broadcast(&queue->turn_changed);
}

// Bands are taken in order, so the one whose turn it is always has a worker.
static void work(void *context, size_t worker) {
    (void)worker;
    Queue *queue = context;
    const Bands *bands = queue->bands;
    uint8_t *buffer = NULL;
    for (size_t band; (band = queue->next_to_encode++) < bands->count;) {
        rt_error error;
        size_t size = 0;
        if (!buffer)
            buffer = ALLOCATE(uint8_t, bands->buffer_bytes, &error);
        const bool encoded = buffer && bands->encode(bands->context, band, buffer, &size, &error);
        if (!wait_for_turn(queue, band))
            break;
        const bool written = encoded && bands->write(bands->context, band, buffer, size, &error);
        end_turn(queue, written ? NULL : &error);
    }
    free(buffer);
}

bool bands_write(const Bands *bands, uint32_t threads, rt_error *error) {
    Queue queue = {.bands = bands,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .turn_changed = PTHREAD_COND_INITIALIZER,
                   .error = error};
    threads = thread_count(threads);
    parallel_for(threads, threads < bands->count ? threads : bands->count, work, &queue);
    pthread_cond_destroy(&queue.turn_changed);
    pthread_mutex_destroy(&queue.lock);
    return !queue.failed;
}

typedef struct {
    const Rows *rows;
    size_t rows_per_band;
    Output *output;
} RowBands;

static bool encode_rows(void *context, size_t band, uint8_t *buffer, size_t *size,
                        rt_error *error) {
    (void)error;
    const RowBands *job = context;
    const size_t first = band * job->rows_per_band;
    uint8_t *end = buffer;
    for (size_t row = first; row < first + job->rows_per_band && row < job->rows->count; row++)
        end = job->rows->encode(job->rows->context, row, end);
    *size = (size_t)(end - buffer);
    return true;
}

static bool write_rows(void *context, size_t band, const uint8_t *data, size_t size,
                       rt_error *error) {
    (void)band;
    const RowBands *job = context;
    return output_write(job->output, data, size, error);
}

bool rows_write(const Rows *rows, Output *output, uint32_t threads, rt_error *error) {
    RowBands job = {rows, BAND_BYTES / rows->buffer_bytes + 1, output};
    const Bands bands = {.count = (rows->count + job.rows_per_band - 1) / job.rows_per_band,
                         .buffer_bytes = job.rows_per_band * rows->buffer_bytes,
                         .encode = encode_rows,
                         .write = write_rows,
                         .context = &job};
    return output_write(output, rows->header, strlen(rows->header), error) &&
           bands_write(&bands, threads, error);
}
