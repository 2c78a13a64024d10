// Random numbers. Each is a pure function of seed, pixel, sample and dimension.
#ifndef KERNEL_SAMPLER_H
#define KERNEL_SAMPLER_H

#include "kernel/geometry.h"

// The dimensions of the camera.
#define DIMENSION_PIXEL 0u // Two
#define DIMENSION_LENS 2u  // Two
#define DIMENSION_TIME 4u
#define CAMERA_DIMENSIONS 5u

// The dimensions of each bounce.
#define DIMENSION_DIRECTION 0u   // Two
#define DIMENSION_LIGHT_POINT 2u // Two
#define DIMENSION_LOBE 4u
#define DIMENSION_LIGHT_CHOICE 5u
#define DIMENSION_ROULETTE 6u
#define DIMENSION_FOG 7u
#define BOUNCE_DIMENSIONS 8u

STRUCT(Sampler) {
    uint pixel; // A hash of the seed and the pixel.
    uint index;
};

// Chris Wellons's "lowbias32".
KERNEL uint hash(uint x) {
    x = (x ^ (x >> 16)) * 0x21f0aaadu;
    x = (x ^ (x >> 15)) * 0x735a2d97u;
    return x ^ (x >> 15);
}

KERNEL float unit_float(uint bits) {
    return to_float(bits >> 8) * (1.0f / 16777216.0f);
}

KERNEL uint sampler_pixel(uint seed, uint pixel) {
    return hash(hash(seed + 0x9e3779b9u) + pixel);
}

KERNEL Sampler sampler_start(uint pixel, uint sample_index) {
    Sampler random;
    random.pixel = pixel;
    random.index = reverse_bits(sample_index);
    return random;
}

KERNEL uint bounce_dimension(uint bounce, uint dimension) {
    return CAMERA_DIMENSIONS + bounce * BOUNCE_DIMENSIONS + dimension;
}

KERNEL uint owen(uint x, uint seed) {
    x ^= x * 0x3d20adeau;
    x += seed;
    x *= (seed >> 16) | 1u;
    x ^= x * 0x05526c56u;
    x ^= x * 0x53a22864u;
    return x;
}

KERNEL float sample_1d(Sampler random, uint dimension) {
    uint seed = hash(random.pixel + dimension * 0x9e3779b9u);
    uint i = reverse_bits(owen(random.index, seed));
    return unit_float(reverse_bits(owen(i, seed * 0x2c9277b5u)));
}

KERNEL vec2 sample_2d(Sampler random, uint dimension) {
    uint seed = hash(random.pixel + dimension * 0x9e3779b9u);
    uint i = reverse_bits(owen(random.index, seed));
    uint j = i;
    j ^= (j & 0xaaaaaaaau) >> 1;
    j ^= (j & 0xccccccccu) >> 2;
    j ^= (j & 0xf0f0f0f0u) >> 4;
    j ^= (j & 0xff00ff00u) >> 8;
    j ^= j >> 16;
    return vec2(unit_float(reverse_bits(owen(i, seed * 0x2c9277b5u))),
                unit_float(reverse_bits(owen(j, hash(seed)))));
}

// Unstratified bits, for decisions of which a ray makes any number.
KERNEL uint sample_bits(Sampler random, uint bounce) {
    return hash(hash(random.pixel + bounce) ^ random.index);
}

#endif
