//! Solving a small symmetric system. A linear algebra crate may pick its order of sums by
//! processor, and ratings and weights must come out the same on all.

pub(crate) type Matrix = Vec<Vec<f64>>;

/// The lower triangle `L` with `L·Lᵀ` equal to a matrix.
pub(crate) struct Cholesky(Matrix);

pub(super) fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

impl Cholesky {
    /// `None` unless the matrix is positive definite.
    pub(crate) fn new(matrix: &Matrix) -> Option<Self> {
        let mut lower: Matrix = Vec::new();
        for (index, entries) in matrix.iter().enumerate() {
            let mut row = forward(&lower, &entries[..index]);
            row.push(Some(entries[index] - dot(&row, &row)).filter(|&square| square > 0.0)?.sqrt());
            lower.push(row);
        }
        Some(Self(lower))
    }

    pub(crate) fn solve(&self, right: &[f64]) -> Vec<f64> {
        let mut solution = forward(&self.0, right);
        for (index, row) in self.0.iter().enumerate().rev() {
            let value = solution[index] / row[index];
            solution[index] = value;
            for (earlier, entry) in solution[..index].iter_mut().zip(row) {
                *earlier -= entry * value;
            }
        }
        solution
    }
}

fn forward(lower: &Matrix, right: &[f64]) -> Vec<f64> {
    let mut solution = Vec::with_capacity(right.len() + 1);
    for (row, right) in lower.iter().zip(right) {
        solution.push((right - dot(row, &solution)) / row[solution.len()]);
    }
    solution
}
