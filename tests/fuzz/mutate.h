// Damage that leaves a file readable more often than random bytes do.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Changes one number, word, line or byte of `data`, and gives the new size, at most `capacity`.
size_t mutate(uint8_t *data, size_t size, size_t capacity, uint64_t *random);
