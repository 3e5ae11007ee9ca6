/* Products in 16-bit integers, of which one instruction multiplies twice as many as of floats.
 *
 * Multiplying is still what limits the speed, so half of it is traded for adding (Winograd, 1968):
 *     a0 w0 + a1 w1 = (a0 + w1)(a1 + w0) - a0 a1 - w0 w1
 * The last two terms, the cross terms, are summed only once for each cell and for each channel. */
#pragma once

#include <immintrin.h>
#include <string.h>

#include "vision/net/convolution.h"

/* Eight sums, four weights and two inputs leave two of the sixteen registers to work in. */
enum { PRODUCT_CELLS = 4 };

/* A group of weights serves this many tiles while it is in the fastest cache. */
enum { BLOCK_TILES = 4 };

/* Not a power of two, so that cells do not compete for the same sets of the cache. */
enum { CELL_PAIRS = CHANNEL_LIMIT / 2 + CHANNEL_GROUP };

/* A few cells of the input, rounded to integers and paired as the weights are. */
struct rounded {
    _Alignas(WEIGHTS_ALIGNMENT) uint32_t pairs[PRODUCT_CELLS * CELL_PAIRS];
    uint32_t cross_terms[PRODUCT_CELLS];
    float unit;
};

INLINE vector_words multiply_pairs(vector_words one, vector_words another)
{
    return (vector_words)_mm256_madd_epi16((__m256i)one, (__m256i)another);
}

INLINE vector_words add_pairs(vector_words one, vector_words another)
{
    return (vector_words)_mm256_add_epi16((__m256i)one, (__m256i)another);
}

/* Never zero. `count` is a multiple of CHANNEL_GROUP. */
INLINE float greatest_magnitude(const float *values, int count)
{
    vector high = _mm256_set1_ps(1e-20F), low = high;
    for (int at = 0; at < count; at += CHANNEL_GROUP) {
        high = _mm256_max_ps(high, _mm256_max_ps(load(values + at), load(values + at + LANES)));
        low = _mm256_min_ps(low, _mm256_min_ps(load(values + at), load(values + at + LANES)));
    }
    high = _mm256_max_ps(high, -low);
    high = _mm256_max_ps(high, __builtin_shufflevector(high, high, 4, 5, 6, 7, 0, 1, 2, 3));
    high = _mm256_max_ps(high, __builtin_shufflevector(high, high, 2, 3, 0, 1, 6, 7, 4, 5));
    return MAX(high[0], high[1]);
}

INLINE void round_cells(struct rounded *rounded, const float *values, int pitch, const int cells)
{
    rounded->unit = greatest_magnitude(values, cells * pitch) * (1.0F / PRODUCT_FACTOR_MAX);
    /* Adding `rounder` leaves the nearest integer in a float's lowest bits. */
    const float scale = 1 / rounded->unit, rounder = 0x1.8p23F;
    UNROLLED
    for (int cell = 0; cell < cells; cell++) {
        vector_words cross = {0};
        for (int at = 0; at < pitch / 2; at += GROUP_PAIRS, values += CHANNEL_GROUP) {
            vector_words low = (vector_words)(load(values) * scale + rounder);
            vector_words high = (vector_words)(load(values + GROUP_PAIRS) * scale + rounder);
            vector_words pairs = (low & UINT16_MAX) | high << 16;
            memcpy(rounded->pairs + cell * CELL_PAIRS + at, &pairs, sizeof pairs);
            cross += multiply_pairs(pairs, (vector_words)_mm256_srli_epi64((__m256i)pairs, 32));
        }
        rounded->cross_terms[cell] = cross[0] + cross[2] + cross[4] + cross[6];
    }
}

/* `at` is the place of the first cell's first result. */
INLINE void multiply_tile(const struct step *step, const struct rounded *rounded, ptrdiff_t at,
                          ptrdiff_t channel, const int cells)
{
    ptrdiff_t depth = step->input.pitch / 2, pitch = step->result.pitch;
    const float *units = step->numbers.weights, *cross_terms = units + pitch;
    const float *weights = cross_terms + pitch + channel * depth;

    vector_words sums[PRODUCT_CELLS][GROUP_VECTORS];
    UNROLLED
    for (int cell = 0; cell < cells; cell++) {
        UNROLLED
        for (int part = 0; part < GROUP_VECTORS; part++)
            sums[cell][part] = -rounded->cross_terms[cell] -
                               (vector_words)load(cross_terms + channel + part * LANES);
    }

    for (const uint32_t *pair = rounded->pairs, *end = pair + depth; pair < end;
         pair += 2, weights += 2 * CHANNEL_GROUP) {
        UNROLLED
        for (int cell = 0; cell < cells; cell++) {
            vector_words a0 = (vector_words){0} + pair[cell * CELL_PAIRS];
            vector_words a1 = (vector_words){0} + pair[cell * CELL_PAIRS + 1];
            UNROLLED
            for (int part = 0; part < GROUP_VECTORS; part++) {
                vector_words w0 = (vector_words)load(weights + part * LANES);
                vector_words w1 = (vector_words)load(weights + CHANNEL_GROUP + part * LANES);
                vector_words products = multiply_pairs(add_pairs(a0, w1), add_pairs(a1, w0));
                /* Given `+=`, GCC puts off the additions and runs out of registers. */
                __asm__ volatile("vpaddd %1, %0, %0" : "+x"(sums[cell][part]) : "x"(products));
            }
        }
    }

    UNROLLED
    for (int part = 0; part < GROUP_VECTORS; part++, channel += LANES) {
        vector scale = load(units + channel) * rounded->unit;
        vector slope = load(step->numbers.slopes + channel);
        UNROLLED
        for (int cell = 0; cell < cells; cell++) {
            vector sum = __builtin_convertvector((vector_bits)sums[cell][part], vector) * scale +
                         first_term(step, at + cell * pitch, channel);
            store(step->result.values + at + cell * pitch + channel, activate(sum, slope));
        }
    }
}

/* Does as many whole tiles as there are from `cell` on, and returns the first cell that is left. */
INLINE int multiply_tiles(const struct step *step, int cell, const int cells)
{
    struct rounded rounded[BLOCK_TILES];
    ptrdiff_t pitch = step->result.pitch;
    for (int tiles; (tiles = MIN(BLOCK_TILES, (cell_count(&step->result) - cell) / cells)) > 0;
         cell += tiles * cells) {
        for (int tile = 0; tile < tiles; tile++)
            round_cells(&rounded[tile], cell_at(&step->input, 0, cell + tile * cells),
                        step->input.pitch, cells);
        for (ptrdiff_t channel = 0; channel < pitch; channel += CHANNEL_GROUP)
            for (int tile = 0; tile < tiles; tile++)
                multiply_tile(step, &rounded[tile], (cell + tile * cells) * pitch, channel, cells);
    }
    return cell;
}

KERNEL void product(const struct step step)
{
    const struct step row = as_half_row(step, PRODUCT_CELLS);
    multiply_tiles(&row, multiply_tiles(&row, 0, PRODUCT_CELLS), 1);
}
