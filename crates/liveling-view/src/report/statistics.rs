//! Means and correlations.

/// Any two points lie on a line, so a correlation needs more.
const FEWEST: usize = 3;

pub(super) fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

pub(super) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0), |(sum, count), x| (sum + x, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

/// Pearson's. Nothing for too few points, or if either side never varies.
pub(super) fn correlation(points: &[[f64; 2]]) -> Option<f64> {
    let varies = |side: usize| points.iter().any(|point| point[side] != points[0][side]);
    if points.len() < FEWEST || !varies(0) || !varies(1) {
        return None;
    }
    let middle = [mean(points.iter().map(|p| p[0]))?, mean(points.iter().map(|p| p[1]))?];
    let moment = |one: usize, other: usize| -> f64 {
        points.iter().map(|p| (p[one] - middle[one]) * (p[other] - middle[other])).sum()
    };
    let correlation = moment(0, 1) / (moment(0, 0) * moment(1, 1)).sqrt();
    correlation.is_finite().then(|| correlation.clamp(-1.0, 1.0))
}

/// Spearman's, in which equal values share the mean of their ranks.
pub(super) fn rank_correlation(points: &[[f64; 2]]) -> Option<f64> {
    let mut ranked = points.to_vec();
    for side in 0..2 {
        ranked.sort_by(|one, other| one[side].total_cmp(&other[side]));
        let mut below = 0.0;
        for tied in ranked.chunk_by_mut(|one, other| one[side] == other[side]) {
            let count = tied.len() as f64;
            tied.iter_mut().for_each(|point| point[side] = below + (count + 1.0) / 2.0);
            below += count;
        }
    }
    correlation(&ranked)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_ignore_the_shape_of_a_rise() {
        let points = [[1.0, 1.0], [2.0, 2.0], [3.0, 1000.0]];
        assert_eq!(rank_correlation(&points), Some(1.0));
        assert!((correlation(&points).unwrap() - 0.86646).abs() < 1e-5);
    }

    #[test]
    fn ties_share_their_ranks() {
        // Ranks 1, 2, 3, 4 against 1.5, 1.5, 4, 3 give 3.5 / sqrt(5 * 4.5).
        let found = rank_correlation(&[[1.0, 0.0], [2.0, 0.0], [3.0, 9.0], [4.0, 5.0]]).unwrap();
        assert!((found - 3.5 / 22.5_f64.sqrt()).abs() < 1e-12);
    }

    #[test]
    fn what_never_varies_has_no_correlation() {
        assert_eq!(correlation(&[[1.0, 0.1], [2.0, 0.1], [3.0, 0.1]]), None);
        assert_eq!(correlation(&[[1.0, 1.0], [2.0, 2.0]]), None);
    }
}
