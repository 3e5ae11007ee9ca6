#include "vision/nod/least_squares.h"

double terms_value(const struct terms *terms, const double *unknowns)
{
    double sum = 0;
    for (int i = 0; i < terms->count; i++)
        sum += terms->factors[i] * unknowns[terms->unknowns[i]];
    return sum;
}

void normal_add(struct normal_matrix *matrix, const struct terms *terms, float weight)
{
    for (int i = 0; i < terms->count; i++) {
        double *row = matrix->sums[terms->unknowns[i]], factor = (double)weight * terms->factors[i];
        for (int k = i; k < terms->count; k++)
            row[terms->unknowns[k]] += factor * terms->factors[k];
    }
}

void normal_eliminate(struct normal_matrix *matrix, int count, double ridge)
{
    for (int pivot = 0; pivot < count; pivot++) {
        double *above = matrix->sums[pivot];
        above[pivot] += ridge;
        for (int row = pivot + 1; row < matrix->size; row++) {
            if (above[row] == 0)
                continue;
            double factor = above[row] / above[pivot];
#pragma omp simd
            for (int column = row; column < matrix->size; column++)
                matrix->sums[row][column] -= factor * above[column];
        }
    }
}

void normal_solve(const struct normal_matrix *matrix, int count, double *unknowns)
{
    for (int row = count - 1; row >= 0; row--) {
        double sum = 0;
        for (int column = row + 1; column < matrix->size; column++)
            sum += matrix->sums[row][column] * unknowns[column];
        unknowns[row] = -sum / matrix->sums[row][row];
    }
}
