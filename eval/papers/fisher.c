/* ikfda: a kernel Fisher discriminant on each of three strips of the face.
 *
 * The discriminants that maximise w'Sb w / w'(Sw + ridge)w span the same space as the kernel ridge
 * regressions of the people's indicators Y. So a strip keeps L, where L L' = K + ridge, and L^-1 Y.
 * A new person only appends rows to both, and leaves an eigenproblem of a row a person. The
 * kernel's width and the ridge do not depend on who is enrolled, which is what makes that update
 * exact. */
#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "eval/papers/family.h"

enum { STRIPS = 3, LEVELS = 256 };

static const double ridge = 0.01;

/* The kernel's width for each value of a strip: the variance of an equalised level. */
static const double level_variance = 1.0 / 12;

/* Eigenvalues lie between 0 and 1; less than this separates nobody. */
static const double least_eigenvalue = 1e-9;

struct strip {
    struct matrix faces;  /* a row each */
    struct matrix factor; /* L */
    struct matrix solved; /* rows: L^-1 1, then L^-1 Y for each person */
    /* A face with the kernel values k lies at directions L^-1 k + origin. */
    struct matrix directions, origin;
    struct matrix means; /* of each person's faces there */
};

struct fisher {
    int people;
    struct strip strips[STRIPS];
};

/* Equalises the histogram of each whole face, and cuts out one strip. */
static struct matrix strip_rows(const struct image *faces, int count, int strip)
{
    int width = faces->width * faces->channels, length = width * faces->height;
    int start = strip * faces->height / STRIPS * width;
    struct matrix rows = matrix_new(count, (strip + 1) * faces->height / STRIPS * width - start);
    for (int i = 0; i < count; i++) {
        int counts[LEVELS] = {0};
        double ranks[LEVELS];
        for (int j = 0; j < length; j++)
            counts[faces[i].pixels[j]]++;
        for (int level = 0, below = 0; level < LEVELS; below += counts[level++])
            ranks[level] = (below + counts[level] / 2.0) / length;
        for (int j = 0; j < rows.columns; j++)
            matrix_row(rows, i)[j] = ranks[faces[i].pixels[start + j]];
    }
    return rows;
}

static struct matrix kernel(struct matrix a, struct matrix b)
{
    struct matrix values = matrix_distances(a, b);
    for (int i = 0; i < values.rows * values.columns; i++)
        values.values[i] = exp(-values.values[i] / (level_variance * a.columns));
    return values;
}

/* Copies `block` into `matrix`, with its top left corner at the given place. */
static void place(struct matrix matrix, int row, int column, struct matrix block)
{
    for (int i = 0; i < block.rows; i++)
        memcpy(matrix_row(matrix, row + i) + column, matrix_row(block, i),
               (size_t)block.columns * sizeof(double));
}

/* matrix -= A B', where A may have fewer rows. */
static void subtract_dots(struct matrix matrix, struct matrix a, struct matrix b)
{
    struct matrix dots = matrix_dots(a, b);
    cblas_daxpy(dots.rows * dots.columns, -1, dots.values, 1, matrix.values, 1);
    matrix_free(&dots);
}

static int face_count(const struct classic *classic, int person)
{
    return classic->first[person + 1] - classic->first[person];
}

/* One block step of Cholesky's factorisation, for the faces of the people from `newcomer` on. */
static bool extend(struct strip *strip, const struct classic *classic, int newcomer,
                   struct matrix added)
{
    int old = strip->faces.rows, all = old + added.rows;
    struct matrix cross = kernel(added, strip->faces), corner = kernel(added, added);
    matrix_solve_lower(strip->factor, cross);
    matrix_add_to_diagonal(corner, ridge);
    subtract_dots(corner, cross, cross);
    bool extended = matrix_factorise(corner);

    struct matrix targets = matrix_new(1 + classic->people, added.rows);
    for (int person = newcomer; person < classic->people; person++) {
        for (int i = classic->first[person]; i < classic->first[person + 1]; i++) {
            targets.values[i - old] = 1;
            matrix_row(targets, 1 + person)[i - old] = 1 / sqrt(face_count(classic, person));
        }
    }
    subtract_dots(targets, strip->solved, cross);
    matrix_solve_lower(corner, targets);

    matrix_resize(&strip->faces, all, added.columns);
    matrix_resize(&strip->factor, all, all);
    matrix_resize(&strip->solved, targets.rows, all);
    place(strip->faces, old, 0, added);
    place(strip->factor, old, 0, cross);
    place(strip->factor, old, old, corner);
    place(strip->solved, 0, old, targets);
    matrix_free(&targets);
    matrix_free(&corner);
    matrix_free(&cross);
    return extended;
}

static void forget_discriminants(struct strip *strip)
{
    matrix_free(&strip->directions);
    matrix_free(&strip->origin);
    matrix_free(&strip->means);
}

static bool find_discriminants(struct strip *strip, const struct classic *classic)
{
    /* An intercept in each regression centres the faces in the kernel's space. */
    int people = classic->people, count = strip->faces.rows;
    const double *ones = strip->solved.values;
    struct matrix centred = matrix_new(people, count), intercepts = matrix_new(1, people);
    place(centred, 0, 0, matrix_rows(strip->solved, 1, people));
    for (int i = 0; i < people; i++) {
        double share = cblas_ddot(count, matrix_row(centred, i), 1, ones, 1) /
                       cblas_ddot(count, ones, 1, ones, 1);
        cblas_daxpy(count, -share, ones, 1, matrix_row(centred, i), 1);
        intercepts.values[i] = share - sqrt(face_count(classic, i)) / count;
    }

    /* Y' times the centred fit of Y. */
    struct matrix vectors = matrix_dots(centred, centred);
    for (int i = 0; i < people; i++)
        for (int j = 0; j < people; j++)
            matrix_row(vectors, i)[j] =
                (i == j) - ridge * matrix_row(vectors, i)[j] -
                sqrt(face_count(classic, i) * face_count(classic, j)) / count;
    double *eigenvalues = allocate((size_t)people, sizeof *eigenvalues);
    bool found = matrix_eigen(vectors, eigenvalues);

    forget_discriminants(strip);
    strip->means = matrix_new(people, people);
    for (int i = 0; i < people; i++) {
        double value = eigenvalues[i], *vector = matrix_row(vectors, i);
        cblas_dscal(people, value > least_eigenvalue ? 1 / sqrt(value * (1 - value)) : 0, vector,
                    1);
        for (int person = 0; person < people; person++)
            matrix_row(strip->means, person)[i] =
                value * vector[person] / sqrt(face_count(classic, person));
    }
    strip->directions = matrix_product(vectors, centred);
    strip->origin = matrix_dots(intercepts, vectors);
    free(eigenvalues);
    matrix_free(&vectors);
    matrix_free(&intercepts);
    matrix_free(&centred);
    return found;
}

static bool learn(struct classic *classic)
{
    struct fisher *fisher = classic->learned;
    int old = classic->first[fisher->people], count = classic->first[classic->people] - old;
    bool learned = true;
    for (int i = 0; i < STRIPS && count > 0; i++) {
        struct matrix added = strip_rows(classic->faces + old, count, i);
        learned &= extend(&fisher->strips[i], classic, fisher->people, added) &&
                   find_discriminants(&fisher->strips[i], classic);
        matrix_free(&added);
    }
    fisher->people = classic->people;
    return learned;
}

static void forget(struct classic *classic)
{
    struct fisher *fisher = classic->learned;
    for (struct strip *strip = fisher->strips; strip < fisher->strips + STRIPS; strip++) {
        forget_discriminants(strip);
        matrix_free(&strip->faces);
        matrix_free(&strip->factor);
        matrix_free(&strip->solved);
    }
}

static double cosine_distance(const double *point, const double *mean, int length)
{
    double norms = cblas_dnrm2(length, point, 1) * cblas_dnrm2(length, mean, 1);
    return norms > 0 ? 1 - cblas_ddot(length, point, 1, mean, 1) / norms : 1;
}

/* Measured only along the way from this person's mean to that of the people whom the point is like.
 */
static double gradient_distance(const double *point, const double *mean, const double *likely_mean,
                                int length)
{
    double along = 0, square = 0;
    for (int i = 0; i < length; i++) {
        along += (point[i] - mean[i]) * (likely_mean[i] - mean[i]);
        square += (likely_mean[i] - mean[i]) * (likely_mean[i] - mean[i]);
    }
    return square > 0 ? fabs(along) / sqrt(square) : 0;
}

/* The sum of p(person | point) times their mean, with the nearest one's distance as the deviation.
 */
static struct matrix likely_mean(struct matrix means, const double *squares)
{
    double variance = squares[index_of_least(squares, means.rows)] + least_eigenvalue, sum = 0;
    struct matrix mean = matrix_new(1, means.columns);
    for (int person = 0; person < means.rows; person++) {
        double likelihood = exp(-squares[person] / (2 * variance));
        cblas_daxpy(means.columns, likelihood, matrix_row(means, person), 1, mean.values, 1);
        sum += likelihood;
    }
    cblas_dscal(means.columns, 1 / sum, mean.values, 1);
    return mean;
}

/* From each of the rows to each person. */
static struct matrix strip_distances(const struct strip *strip, struct matrix rows,
                                     enum distance distance)
{
    struct matrix values = kernel(rows, strip->faces);
    matrix_solve_lower(strip->factor, values);
    struct matrix points = matrix_dots(values, strip->directions);
    for (int i = 0; i < points.rows; i++)
        cblas_daxpy(points.columns, 1, strip->origin.values, 1, matrix_row(points, i), 1);
    struct matrix distances = matrix_distances(points, strip->means);
    for (int i = 0; i < points.rows; i++) {
        double *point = matrix_row(points, i), *row = matrix_row(distances, i);
        struct matrix likely = likely_mean(strip->means, row);
        for (int person = 0; person < distances.columns; person++) {
            const double *mean = matrix_row(strip->means, person);
            if (distance == DISTANCE_COSINE)
                row[person] = cosine_distance(point, mean, points.columns);
            else if (distance == DISTANCE_GRADIENT)
                row[person] = gradient_distance(point, mean, likely.values, points.columns);
            else
                row[person] = sqrt(row[person]);
        }
        matrix_free(&likely);
    }
    matrix_free(&points);
    matrix_free(&values);
    return distances;
}

static void identify(struct classic *classic, const struct image *faces, int count, int *people)
{
    const struct fisher *fisher = classic->learned;
    struct matrix totals = matrix_new(count, classic->people);
    for (int strip = 0; strip < STRIPS; strip++) {
        struct matrix rows = strip_rows(faces, count, strip);
        struct matrix distances =
            strip_distances(&fisher->strips[strip], rows, classic->options.distance);
        for (int i = 0; i < count * classic->people; i++)
            totals.values[i] = strip > 0 && classic->options.strips == STRIPS_LEAST
                                   ? fmin(totals.values[i], distances.values[i])
                                   : totals.values[i] + distances.values[i];
        matrix_free(&distances);
        matrix_free(&rows);
    }
    for (int i = 0; i < count; i++)
        people[i] = index_of_least(matrix_row(totals, i), classic->people);
    matrix_free(&totals);
}

const struct family fisher_family = {sizeof(struct fisher), learn, forget, identify, NULL};
