/* LAPACK reads column by column, so our lower triangle is its upper one. */
#include "eval/papers/matrix.h"

#include <cblas.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "common/base/memory.h"

/* LAPACK's Fortran interface, for which FlexiBLAS and OpenBLAS share no header. */
void dpotrf_(const char *triangle, const int *order, double *matrix, const int *pitch, int *failure,
             size_t triangle_length);
void dsyevd_(const char *job, const char *triangle, const int *order, double *matrix,
             const int *pitch, double *eigenvalues, double *work, const int *work_size,
             int *indices, const int *index_size, int *failure, size_t job_length,
             size_t triangle_length);

enum { BLAS_AREA_MIB = 129 }; /* OpenBLAS's BUFFER_SIZE and a page, rounded up */

bool matrix_start(struct error *error)
{
    static bool started;
    if (started)
        return true;
    size_t size = (size_t)BLAS_AREA_MIB << 20;
    void *area = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED)
        return FAIL(error, "out of memory: the papers' methods need %d MiB more", BLAS_AREA_MIB);
    munmap(area, size);
    /* Makes OpenBLAS take the room that was just found. It never gives it back. */
    started = matrix_factorise((struct matrix){1, 1, &(double){1}});
    return true;
}

struct matrix matrix_new(int rows, int columns)
{
    return (struct matrix){rows, columns, allocate((size_t)rows * (size_t)columns, sizeof(double))};
}

void matrix_free(struct matrix *matrix)
{
    free(matrix->values);
    *matrix = (struct matrix){0};
}

struct matrix matrix_rows(struct matrix matrix, int first, int count)
{
    return (struct matrix){count, matrix.columns, matrix_row(matrix, first)};
}

void matrix_resize(struct matrix *matrix, int rows, int columns)
{
    struct matrix resized = matrix_new(rows, columns);
    int kept = columns < matrix->columns ? columns : matrix->columns;
    for (int row = 0; row < rows && row < matrix->rows; row++)
        memcpy(matrix_row(resized, row), matrix_row(*matrix, row), (size_t)kept * sizeof(double));
    matrix_free(matrix);
    *matrix = resized;
}

void matrix_add_to_diagonal(struct matrix square, double value)
{
    for (int i = 0; i < square.rows; i++)
        matrix_row(square, i)[i] += value;
}

static struct matrix multiply(struct matrix a, bool turn_a, struct matrix b, bool turn_b)
{
    struct matrix product = matrix_new(turn_a ? a.columns : a.rows, turn_b ? b.rows : b.columns);
    int inner = turn_a ? a.rows : a.columns;
    if (product.rows > 0 && product.columns > 0 && inner > 0)
        cblas_dgemm(CblasRowMajor, turn_a ? CblasTrans : CblasNoTrans,
                    turn_b ? CblasTrans : CblasNoTrans, product.rows, product.columns, inner, 1,
                    a.values, a.columns, b.values, b.columns, 0, product.values, product.columns);
    return product;
}

struct matrix matrix_product(struct matrix a, struct matrix b)
{
    return multiply(a, false, b, false);
}

struct matrix matrix_dots(struct matrix a, struct matrix b)
{
    return multiply(a, false, b, true);
}

struct matrix matrix_moments(struct matrix a, struct matrix b)
{
    return multiply(a, true, b, false);
}

static double *row_squares(struct matrix matrix)
{
    double *squares = allocate((size_t)matrix.rows, sizeof *squares);
    for (int i = 0; i < matrix.rows; i++)
        squares[i] = cblas_ddot(matrix.columns, matrix_row(matrix, i), 1, matrix_row(matrix, i), 1);
    return squares;
}

struct matrix matrix_distances(struct matrix a, struct matrix b)
{
    struct matrix distances = matrix_dots(a, b);
    double *a_squares = row_squares(a), *b_squares = row_squares(b);
    for (int i = 0; i < a.rows; i++) {
        double *row = matrix_row(distances, i);
        for (int j = 0; j < b.rows; j++) {
            double square = a_squares[i] + b_squares[j] - 2 * row[j];
            row[j] = square > 0 ? square : 0;
        }
    }
    free(a_squares);
    free(b_squares);
    return distances;
}

bool matrix_factorise(struct matrix square)
{
    int failure = 1;
    dpotrf_("U", &square.rows, square.values, &square.columns, &failure, 1);
    return !failure;
}

static void solve_triangle(struct matrix factor, CBLAS_TRANSPOSE transpose, struct matrix rows)
{
    if (rows.columns > 0)
        cblas_dtrsm(CblasRowMajor, CblasRight, CblasLower, transpose, CblasNonUnit, rows.rows,
                    rows.columns, 1, factor.values, factor.columns, rows.values, rows.columns);
}

void matrix_solve_lower(struct matrix factor, struct matrix rows)
{
    solve_triangle(factor, CblasTrans, rows);
}

void matrix_solve_upper(struct matrix factor, struct matrix rows)
{
    solve_triangle(factor, CblasNoTrans, rows);
}

void matrix_solve(struct matrix factor, struct matrix rows)
{
    matrix_solve_lower(factor, rows);
    matrix_solve_upper(factor, rows);
}

bool matrix_eigen(struct matrix square, double *eigenvalues)
{
    /* The sizes that dsyevd's manual asks for. */
    int order = square.rows, work_size = 1 + 6 * order + 2 * order * order;
    int index_size = 3 + 5 * order, failure = 1;
    double *work = allocate((size_t)work_size, sizeof *work);
    int *indices = allocate((size_t)index_size, sizeof *indices);
    dsyevd_("V", "U", &order, square.values, &order, eigenvalues, work, &work_size, indices,
            &index_size, &failure, 1, 1);
    free(work);
    free(indices);
    return !failure;
}
