// Pieces are compressed apart by libdeflate, and joined into one stream (RFC 1950 and 1951).
#include "image/deflate.h"

#define ZLIB_CONST
#include <libdeflate.h>
#include <stdatomic.h>
#include <string.h>
#include <zlib.h>

#include "base/memory.h"
#include "base/parallel.h"

enum { PIECE_BYTES = 256 << 10, BLOCK_HEADER_BITS = 3 };

static const uint8_t ZLIB_HEADER[] = {0x78, 0x01};
static const uint8_t EMPTY_BLOCK_LENGTHS[] = {0, 0, 0xff, 0xff};

typedef struct {
    const uint8_t *data;
    size_t size;
    uint8_t *slots; // Each piece is compressed into its own.
    size_t slot_bytes;
    size_t *sizes;
    atomic_bool failed;
} Pieces;

typedef struct {
    size_t start, end; // In bits.
} Block;

// libdeflate does not say where its blocks are, but zlib's decoder stops after each.
static bool find_last_block(const uint8_t *compressed, size_t size, Block *block) {
    enum { SPARE_BITS = 63, IN_LAST_BLOCK = 64, BETWEEN_BLOCKS = 128 };
    z_stream decoder = {.next_in = compressed, .avail_in = (uInt)size};
    int result = inflateInit2(&decoder, -MAX_WBITS);
    *block = (Block){0};
    for (bool found = false; result == Z_OK && !found;) {
        uint8_t discarded[32 << 10];
        decoder.next_out = discarded;
        decoder.avail_out = sizeof discarded;
        result = inflate(&decoder, Z_BLOCK);
        if (decoder.data_type & BETWEEN_BLOCKS) {
            *block = (Block){block->end,
                             8 * decoder.total_in - (size_t)(decoder.data_type & SPARE_BITS)};
            found = decoder.data_type & IN_LAST_BLOCK;
        }
    }
    inflateEnd(&decoder);
    return result == Z_OK;
}

// Lets another piece follow: clears the last block's "final" bit, and reaches a byte boundary with
// an empty stored block. That block's header is all zero bits.
static bool leave_open(uint8_t *compressed, size_t *size) {
    Block last;
    if (!find_last_block(compressed, *size, &last))
        return false;
    compressed[last.start / 8] &= (uint8_t) ~(1u << last.start % 8);
    compressed[last.end / 8] &= (uint8_t)((1u << last.end % 8) - 1);
    compressed[last.end / 8 + 1] = 0;
    *size = (last.end + BLOCK_HEADER_BITS + 7) / 8;
    memcpy(compressed + *size, EMPTY_BLOCK_LENGTHS, sizeof EMPTY_BLOCK_LENGTHS);
    *size += sizeof EMPTY_BLOCK_LENGTHS;
    return true;
}

static void compress_piece(void *context, size_t begin, size_t end) {
    Pieces *pieces = context;
    uint8_t *slot = pieces->slots + begin / PIECE_BYTES * pieces->slot_bytes;
    size_t *size = &pieces->sizes[begin / PIECE_BYTES];
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    if (compressor)
        *size = libdeflate_deflate_compress(compressor, pieces->data + begin, end - begin, slot,
                                            pieces->slot_bytes);
    libdeflate_free_compressor(compressor);
    if (*size == 0 || (end < pieces->size && !leave_open(slot, size)))
        pieces->failed = true;
}

static size_t join(const Pieces *pieces, size_t count, uint8_t *stream) {
    uint8_t *out = mempcpy(stream, ZLIB_HEADER, sizeof ZLIB_HEADER);
    for (size_t i = 0; i < count; out += pieces->sizes[i++])
        memmove(out, pieces->slots + i * pieces->slot_bytes, pieces->sizes[i]);
    const uint32_t checksum = libdeflate_adler32(1, pieces->data, pieces->size);
    for (int shift = 24; shift >= 0; shift -= 8)
        *out++ = (uint8_t)(checksum >> shift);
    return (size_t)(out - stream);
}

bool deflate_parallel(const uint8_t *data, size_t size, uint32_t threads, Bytes *stream) {
    enum { SLACK_BYTES = 16 }; // For the empty block, or for the header and the checksum.
    const size_t count = (size + PIECE_BYTES - 1) / PIECE_BYTES;
    const size_t slot_bytes = libdeflate_deflate_compress_bound(NULL, PIECE_BYTES) + SLACK_BYTES;
    rt_error out_of_memory;
    *stream = (Bytes){ALLOCATE(uint8_t, count * slot_bytes + SLACK_BYTES, &out_of_memory), 0};
    size_t *sizes = ALLOCATE(size_t, count, &out_of_memory);
    if (stream->data && sizes) {
        Pieces pieces = {data, size, stream->data + sizeof ZLIB_HEADER, slot_bytes, sizes, false};
        parallel_ranges(threads, size, PIECE_BYTES, compress_piece, &pieces);
        stream->size = pieces.failed ? 0 : join(&pieces, count, stream->data);
    }
    free(sizes);
    if (stream->size == 0) {
        free(stream->data);
        stream->data = NULL;
    }
    return stream->data;
}
