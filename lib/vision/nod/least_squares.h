/* Small weighted least-squares problems whose equations each have only a few terms. */
#pragma once

enum { UNKNOWNS_MAX = 33, TERMS_MAX = 9 };

/* A linear form: the sum of factors[i] times the unknown numbered unknowns[i], which must rise. */
struct terms {
    int count;
    int unknowns[TERMS_MAX];
    float factors[TERMS_MAX];
};

/* The upper triangle of the sum of weight * terms * terms'. What is to be fitted is included as
 * the last unknowns. Start with zeros and a size. */
struct normal_matrix {
    int size;
    double sums[UNKNOWNS_MAX][UNKNOWNS_MAX];
};

double terms_value(const struct terms *terms, const double *unknowns);

void normal_add(struct normal_matrix *matrix, const struct terms *terms, float weight);

/* Fits the first `count` unknowns away, with a ridge that must be above 0. What remains in the
 * other rows are the sums of products of what that fit leaves of the other columns. */
void normal_eliminate(struct normal_matrix *matrix, int count, double ridge);

/* After that: sets the first `count` unknowns so that the equations come nearest to zero, given the
 * values of the others. */
void normal_solve(const struct normal_matrix *matrix, int count, double *unknowns);
