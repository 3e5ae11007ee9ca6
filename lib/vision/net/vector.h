/* What kernels are written in. The including file defines LANES, the floats in a vector, and
 * TARGET, the attribute that allows its instructions. */
#pragma once

#include "vision/net/step.h"

typedef float vector __attribute__((vector_size(LANES * sizeof(float))));
/* For loads and stores alone: gcc 14 for arm64 crashes when such a type is passed by value. */
typedef vector unaligned_vector __attribute__((aligned(4), may_alias));
typedef int32_t vector_bits __attribute__((vector_size(sizeof(vector))));
typedef uint32_t vector_words __attribute__((vector_size(sizeof(vector))));

/* Inlined, so that constant arguments unroll loops and arrays of vectors stay in registers. */
#define INLINE static inline __attribute__((always_inline)) TARGET
#define UNROLLED _Pragma("GCC unroll 32")

/* Kernels take their step by value, so that the compiler knows that no store changes it. */
#define KERNEL static TARGET

INLINE vector load(const float *from)
{
    return *(const unaligned_vector *)from;
}

INLINE void store(float *to, vector value)
{
    *(unaligned_vector *)to = value;
}

INLINE vector negative_part(vector value)
{
    vector_bits bits = (vector_bits)value;
    return (vector)(bits & (bits >> 31));
}

/* PReLU. A slope of 0 makes it ReLU, and a slope of 1 leaves the value alone. */
INLINE vector activate(vector value, vector slope)
{
    return value + negative_part(value) * (slope - 1);
}

INLINE vector greater(vector one, vector another)
{
    vector_bits first = one > another;
    return (vector)(((vector_bits)one & first) | ((vector_bits)another & ~first));
}

/* One of the integers of so many `bits` that fill each lane, counted from the lowest. */
INLINE vector signed_field(vector words, int field, int bits)
{
    vector_bits topmost = (vector_bits)((vector_words)words << (32 - bits * (field + 1)));
    return __builtin_convertvector(topmost >> (32 - bits), vector);
}

INLINE float *cell_at(const struct map *map, ptrdiff_t row, ptrdiff_t column)
{
    return map->values + (row * map->width + column) * map->pitch;
}

INLINE int cell_count(const struct map *map)
{
    return map->height * map->width;
}

struct span {
    int first, end;
};

/* The step's half of `count` things. The cut is at a multiple of `unit`. */
INLINE struct span half_of(const struct step *step, int count, int unit)
{
    int middle = count / 2 / unit * unit;
    return step->half ? (struct span){middle, count} : (struct span){0, middle};
}

/* The last tile of a row steps back over cells already done, rather than be ragged. */
INLINE int tile_start(int next, int cells, int width)
{
    return next + cells <= width ? next : width - cells;
}
