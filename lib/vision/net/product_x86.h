/* Products in 16-bit integers, of which one instruction multiplies twice as many as of floats.
 *
 * Multiplying is still what limits the speed, so half of it is traded for adding (Winograd, 1968):
 *     a0 w0 + a1 w1 = (a0 + w1)(a1 + w0) - a0 a1 - w0 w1
 * The last two terms, the cross terms, are summed only once for each cell and for each channel.
 *
 * The including file sets PRODUCT_VECTORS, and defines the functions that are only declared here.
 */
#pragma once

#include <immintrin.h>

#include "vision/net/convolution.h"

/* Never zero. `count` is a multiple of CHANNEL_GROUP. */
INLINE float greatest_magnitude(const float *values, int count);

/* Adding this leaves the nearest integer in a float's lowest bits. */
static const float rounder = 0x1.8p23F;

/* A group of values times `scale`, rounded to integers and paired as the weights are. */
INLINE __m256i round_group(const float *values, float scale);

/* Adds both products of each pair to the sum's lane. In assembly, because given the intrinsics GCC
 * puts off the additions and runs out of registers. */
INLINE vector_words add_products(vector_words sum, vector_words one, vector_words another);

/* A tile is PRODUCT_CELLS cells, which are rounded together, by PRODUCT_VECTORS vectors of
 * channels. Its weights serve a block of tiles while they are in the fastest cache. */
enum { PRODUCT_CELLS = 4, BLOCK_TILES = 4 };

/* Not a power of two, so that cells do not compete for the same sets of the cache. */
enum { CELL_PAIRS = CHANNEL_LIMIT / 2 + CHANNEL_GROUP };

/* A tile's cells of the input. */
struct rounded {
    _Alignas(WEIGHTS_ALIGNMENT) uint32_t pairs[PRODUCT_CELLS * CELL_PAIRS];
    uint32_t cross_terms[PRODUCT_CELLS];
    float unit;
};

INLINE vector_words add_pairs(vector_words one, vector_words another)
{
    typedef uint16_t halves __attribute__((vector_size(sizeof(vector))));
    return (vector_words)((halves)one + (halves)another);
}

INLINE void round_cells(struct rounded *rounded, const float *values, int pitch, const int cells)
{
    typedef uint32_t group_words __attribute__((vector_size(sizeof(__m256i))));
    rounded->unit = greatest_magnitude(values, cells * pitch) * (1.0F / PRODUCT_FACTOR_MAX);
    const float scale = 1 / rounded->unit;
    UNROLLED
    for (int cell = 0; cell < cells; cell++) {
        group_words cross = {0};
        for (int at = 0; at < pitch / 2; at += GROUP_PAIRS, values += CHANNEL_GROUP) {
            __m256i pairs = round_group(values, scale);
            _mm256_store_si256((__m256i *)(rounded->pairs + cell * CELL_PAIRS + at), pairs);
            cross += (group_words)_mm256_madd_epi16(pairs, _mm256_srli_epi64(pairs, 32));
        }
        rounded->cross_terms[cell] = cross[0] + cross[2] + cross[4] + cross[6];
    }
}

INLINE void sum_tile(vector_words sums[][PRODUCT_VECTORS], const struct step *step,
                     const struct rounded *rounded, ptrdiff_t channel, const int cells,
                     const int vectors)
{
    ptrdiff_t depth = step->input.pitch / 2;
    const float *cross_terms = (const float *)step->numbers.weights + step->result.pitch;
    const float *weights = cross_terms + step->result.pitch + channel * depth;
    UNROLLED
    for (int cell = 0; cell < cells; cell++) {
        UNROLLED
        for (int part = 0; part < vectors; part++)
            sums[cell][part] = -rounded->cross_terms[cell] -
                               (vector_words)load(cross_terms + channel + part * LANES);
    }

    /* The next vector of channels is in the same group, or is the next group. */
    ptrdiff_t next = GROUP_VECTORS > 1 ? LANES : CHANNEL_GROUP * depth;
    for (const uint32_t *pair = rounded->pairs, *end = pair + depth; pair < end;
         pair += 2, weights += 2 * CHANNEL_GROUP) {
        UNROLLED
        for (int cell = 0; cell < cells; cell++) {
            vector_words a0 = (vector_words){0} + pair[cell * CELL_PAIRS];
            vector_words a1 = (vector_words){0} + pair[cell * CELL_PAIRS + 1];
            UNROLLED
            for (int part = 0; part < vectors; part++) {
                vector_words w0 = (vector_words)load(weights + part * next);
                vector_words w1 = (vector_words)load(weights + part * next + CHANNEL_GROUP);
                sums[cell][part] =
                    add_products(sums[cell][part], add_pairs(a0, w1), add_pairs(a1, w0));
            }
        }
    }
}

/* `at` is the place of the first cell's first result. */
INLINE void multiply_tile(const struct step *step, const struct rounded *rounded, ptrdiff_t at,
                          ptrdiff_t channel, const int cells, const int vectors)
{
    vector_words sums[PRODUCT_CELLS][PRODUCT_VECTORS];
    sum_tile(sums, step, rounded, channel, cells, vectors);
    ptrdiff_t pitch = step->result.pitch;
    const float *units = step->numbers.weights;
    UNROLLED
    for (int part = 0; part < vectors; part++, channel += LANES) {
        vector scale = load(units + channel) * rounded->unit;
        vector slope = load(step->numbers.slopes + channel);
        UNROLLED
        for (int cell = 0; cell < cells; cell++) {
            /* Its branch comes first, so that the next line is always one fused operation. */
            vector sum = first_term(step, at + cell * pitch, channel);
            sum += __builtin_convertvector((vector_bits)sums[cell][part], vector) * scale;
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
        ptrdiff_t channel = 0, at = cell * pitch;
        for (; channel + PRODUCT_VECTORS * LANES <= pitch; channel += PRODUCT_VECTORS * LANES)
            for (int tile = 0; tile < tiles; tile++)
                multiply_tile(step, &rounded[tile], at + tile * cells * pitch, channel, cells,
                              PRODUCT_VECTORS);
        for (; channel < pitch; channel += CHANNEL_GROUP)
            for (int tile = 0; tile < tiles; tile++)
                multiply_tile(step, &rounded[tile], at + tile * cells * pitch, channel, cells,
                              GROUP_VECTORS);
    }
    return cell;
}

KERNEL void product(const struct step step)
{
    const struct step row = as_half_row(step, PRODUCT_CELLS);
    multiply_tiles(&row, multiply_tiles(&row, 0, PRODUCT_CELLS), 1);
}
