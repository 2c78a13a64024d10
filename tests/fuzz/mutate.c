#include "fuzz/mutate.h"

#include <string.h>

#include "base/memory.h"
#include "support/check.h"

typedef struct {
    size_t begin, end;
} Stretch;

static size_t below(size_t count, uint64_t *random) {
    return (size_t)(random_unit(random) * (double)count);
}

static bool is_one_of(uint8_t byte, const char *set) {
    return byte && strchr(set, byte);
}

// The run of bytes of `set` that is next from a random place on.
static Stretch pick_run(const uint8_t *data, size_t size, const char *set, uint64_t *random) {
    size_t begin = below(size, random);
    while (begin < size && !is_one_of(data[begin], set))
        begin++;
    size_t end = begin;
    while (begin > 0 && is_one_of(data[begin - 1], set))
        begin--;
    while (end < size && is_one_of(data[end], set))
        end++;
    return (Stretch){begin, end};
}

static Stretch pick_line(const uint8_t *data, size_t size, uint64_t *random) {
    const size_t begin = pick_run(data, size, "\n", random).end;
    const uint8_t *feed = memchr(data + begin, '\n', size - begin);
    return (Stretch){begin, feed ? (size_t)(feed + 1 - data) : size};
}

static size_t splice(uint8_t *data, size_t size, size_t capacity, Stretch old, const void *text,
                     size_t length) {
    uint8_t copy[256];
    const size_t new_size = size - (old.end - old.begin) + length;
    if (new_size > capacity || length > sizeof copy)
        return size;
    memcpy(copy, text, length);
    memmove(data + old.begin + length, data + old.end, size - old.end);
    memcpy(data + old.begin, copy, length);
    return new_size;
}

static size_t change_number(uint8_t *data, size_t size, size_t capacity, uint64_t *random) {
    static const char *const numbers[] = {
        "0",     "1",     "2",     "3",     "4",          "5",          "-1",   "0.5",
        "255",   "65536", "1e7",   "1e15",  "-1e15",      "9e14",       "1e38", "1e308",
        "1e-7",  "1e-20", "1e-37", "1e-44", "1e-300",     "0.99999999", "nan",  "180",
        "16384", "5121",  "5123",  "5126",  "2147483648", "4294967295"};
    const char *number = numbers[below(COUNT_OF(numbers), random)];
    return splice(data, size, capacity, pick_run(data, size, "-.0123456789", random), number,
                  strlen(number));
}

static size_t change_binary_word(uint8_t *data, size_t size, size_t capacity, uint64_t *random) {
    // As integers, and as floats: NaN, infinity, the largest, 1e15, -1e15, 1e-20.
    static const uint32_t words[] = {0,          1,          0xffff,     0x80000000, 0xffffffff,
                                     0x7f800000, 0x7f7fffff, 0x58635fa0, 0xd8635fa0, 0x1e3ce508};
    const size_t begin = below(size, random), end = begin + 4 < size ? begin + 4 : size;
    return splice(data, size, capacity, (Stretch){begin, end},
                  &words[below(COUNT_OF(words), random)], end - begin);
}

size_t mutate(uint8_t *data, size_t size, size_t capacity, uint64_t *random) {
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";
    const Stretch word = pick_run(data, size, letters, random),
                  line = pick_line(data, size, random);
    const size_t place = below(size, random);
    switch (size ? below(12, random) : SIZE_MAX) {
    case 0: return place;
    case 1: data[place] ^= (uint8_t)(1 << below(8, random)); return size;
    case 2: return change_binary_word(data, size, capacity, random);
    case 3: return splice(data, size, capacity, line, "", 0);
    case 4:
        return splice(data, size, capacity, pick_line(data, size, random), data + line.begin,
                      line.end - line.begin);
    case 5:
        return splice(data, size, capacity, pick_run(data, size, letters, random),
                      data + word.begin, word.end - word.begin);
    default: return change_number(data, size, capacity, random);
    }
}
