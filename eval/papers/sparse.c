/* src: the face y is Ax + e, where A holds every enrolled face and |x|_1 + |e|_1 is least. Solved
 * by ADMM for many faces at once, in floats, because three matrix products are all of its cost. */
#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "core/vector.h"
#include "eval/papers/family.h"

enum { ITERATIONS = 100 };

static const float shrinkage = 1.0F / 30; /* 1 / rho */

struct sparse {
    float *atoms;   /* A': a row of length 1 for each enrolled face */
    float *inverse; /* of A'A + I */
};

/* A row for each face. */
struct solution {
    float *faces; /* y, of length 1 */
    float *coefficients, *errors;
};

static float *unit_rows(const struct image *faces, int count, int length)
{
    float *rows = allocate((size_t)count * (size_t)length, sizeof *rows);
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < length; j++)
            rows[i * length + j] = faces[i].pixels[j];
        vector_normalise(rows + i * length, (size_t)length);
    }
    return rows;
}

static void forget(struct classic *classic)
{
    struct sparse *sparse = classic->learned;
    free(sparse->atoms);
    free(sparse->inverse);
}

static bool learn(struct classic *classic)
{
    struct sparse *sparse = classic->learned;
    int count = classic->first[classic->people];
    forget(classic);
    sparse->atoms = unit_rows(classic->faces, count, classic->length);
    sparse->inverse = allocate((size_t)count * (size_t)count, sizeof(float));

    struct matrix atoms = matrix_new(count, classic->length), inverse = matrix_new(count, count);
    for (int i = 0; i < count * classic->length; i++)
        atoms.values[i] = sparse->atoms[i];
    struct matrix gram = matrix_dots(atoms, atoms);
    matrix_add_to_diagonal(gram, 1);
    matrix_add_to_diagonal(inverse, 1);
    bool learned = matrix_factorise(gram);
    matrix_solve(gram, inverse);
    for (int i = 0; i < count * count; i++)
        sparse->inverse[i] = (float)inverse.values[i];
    matrix_free(&gram);
    matrix_free(&inverse);
    matrix_free(&atoms);
    return learned;
}

/* ADMM's shrinking and dual steps, from the projected `values`. Sets the next point to project. */
static void shrink(const float *values, float *duals, float *targets, size_t count)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        float sum = values[i] + duals[i];
        float dual = sum < shrinkage ? sum : shrinkage;
        duals[i] = dual > -shrinkage ? dual : -shrinkage;
        targets[i] = sum - 2 * duals[i];
    }
}

/* The nearest point to (x0, e0) with y = Ax + e has x = (A'A + I)^-1 (x0 + A'(y - e0)). */
static struct solution solve(const struct classic *classic, const struct image *faces, int count)
{
    const struct sparse *sparse = classic->learned;
    int atoms = classic->first[classic->people], length = classic->length;
    size_t x_size = (size_t)count * (size_t)atoms, e_size = (size_t)count * (size_t)length;
    float *y = unit_rows(faces, count, length), *x = allocate(x_size + e_size, sizeof *x);
    float *e = x + x_size, *duals = allocate(x_size + e_size, sizeof *duals);
    float *targets = allocate(x_size + e_size, sizeof *targets);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        memcpy(e, y, e_size * sizeof *e);
        vector_add(e, -1, targets + x_size, e_size);
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, count, atoms, length, 1, e, length,
                    sparse->atoms, length, 1, targets, atoms);
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, count, atoms, atoms, 1, targets,
                    atoms, sparse->inverse, atoms, 0, x, atoms);
        memcpy(e, y, e_size * sizeof *e);
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, count, length, atoms, -1, x, atoms,
                    sparse->atoms, length, 1, e, length);
        shrink(x, duals, targets, x_size + e_size);
    }
    free(targets);
    free(duals);
    return (struct solution){y, x, e};
}

static void solution_free(struct solution *solution)
{
    free(solution->faces);
    free(solution->coefficients); /* and with them the errors */
}

/* Adds one person's share of Ax, times `scale`. */
static void add_person(const struct classic *classic, int person, const float *coefficients,
                       float scale, float *sum)
{
    const struct sparse *sparse = classic->learned;
    for (int i = classic->first[person]; i < classic->first[person + 1]; i++)
        vector_add(sum, scale * coefficients[i], sparse->atoms + i * classic->length,
                   (size_t)classic->length);
}

/* The person whose coefficients leave the least of y - e. */
static int decide(const struct classic *classic, struct solution solution, int index)
{
    size_t length = (size_t)classic->length, row = (size_t)index * length;
    float *rest = allocate(length, sizeof *rest);
    double *residuals = allocate((size_t)classic->people, sizeof *residuals);
    for (int person = 0; person < classic->people; person++) {
        memcpy(rest, solution.faces + row, length * sizeof *rest);
        vector_add(rest, -1, solution.errors + row, length);
        add_person(classic, person, solution.coefficients + index * classic->first[classic->people],
                   -1, rest);
        residuals[person] = vector_norm(rest, length);
    }
    int person = index_of_least(residuals, classic->people);
    free(residuals);
    free(rest);
    return person;
}

static void identify(struct classic *classic, const struct image *faces, int count, int *people)
{
    struct solution solution = solve(classic, faces, count);
    for (int i = 0; i < count; i++)
        people[i] = decide(classic, solution, i);
    solution_free(&solution);
}

static void explain(struct classic *classic, const struct image *face,
                    struct explanation *explanation)
{
    struct solution solution = solve(classic, face, 1);
    float norm = 0;
    for (int i = 0; i < classic->length; i++)
        norm += solution.faces[i] * (float)face->pixels[i];
    for (int i = 0; i < classic->length; i++) {
        float error = norm * solution.errors[i];
        explanation->evidence.pixels[i] = level_of(fabsf(error));
        explanation->reconstruction.pixels[i] = level_of((float)face->pixels[i] - error);
    }
    solution_free(&solution);
}

const struct family sparse_family = {sizeof(struct sparse), learn, forget, identify, explain};
