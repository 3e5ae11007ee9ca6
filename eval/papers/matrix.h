/* Matrices of doubles, row by row, on BLAS and LAPACK. A function that returns one has allocated
 * it. Those that return false have met a matrix that LAPACK could not factorise. */
#pragma once

#include "common/base/error.h"

struct matrix {
    int rows, columns;
    double *values;
};

/* Must precede any other use of BLAS. OpenBLAS maps its work area on first use, and tries for ever
 * if memory is short; this fails instead. */
bool matrix_start(struct error *error);

/* Of zeros. */
struct matrix matrix_new(int rows, int columns);

/* Also safe on a zeroed or already freed matrix. */
void matrix_free(struct matrix *matrix);

static inline double *matrix_row(struct matrix matrix, int row)
{
    return matrix.values + (long)row * matrix.columns;
}

/* Some rows in place: not to be freed. */
struct matrix matrix_rows(struct matrix matrix, int first, int count);

/* Keeps the top left corner; what is new is zero. */
void matrix_resize(struct matrix *matrix, int rows, int columns);

void matrix_add_to_diagonal(struct matrix square, double value);

/* A B, and A B'. */
struct matrix matrix_product(struct matrix a, struct matrix b);
struct matrix matrix_dots(struct matrix a, struct matrix b);

/* A' B. */
struct matrix matrix_moments(struct matrix a, struct matrix b);

/* The squared distance from each row of A to each row of B. */
struct matrix matrix_distances(struct matrix a, struct matrix b);

/* Replaces the lower triangle of a positive definite matrix with L, where L L' is the matrix. */
bool matrix_factorise(struct matrix square);

/* Replace each row r with the solution of L x = r, of L' x = r, and of L L' x = r. */
void matrix_solve_lower(struct matrix factor, struct matrix rows);
void matrix_solve_upper(struct matrix factor, struct matrix rows);
void matrix_solve(struct matrix factor, struct matrix rows);

/* Replaces a symmetric matrix with its eigenvectors, as rows, by rising eigenvalue. */
bool matrix_eigen(struct matrix square, double *eigenvalues);
