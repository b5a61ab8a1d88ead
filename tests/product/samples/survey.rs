//! People of the ANSUR II survey, exported and measured.

use super::text;
use crate::export::assert_measure_up;

#[test]
#[ignore = "needs LIVELING_SAMPLES"]
fn people_whom_nothing_was_fitted_to_measure_up() {
    let people = text("body/ansur2-unfitted.csv");
    assert_measure_up(&people.lines().take(7).collect::<Vec<_>>().join("\n"), 1.0);
}

/// The tolerances are for 95% of people, which the extremes are not among.
#[test]
#[ignore = "needs LIVELING_SAMPLES"]
fn the_shortest_tallest_thinnest_and_heaviest_measure_up_within_twice_the_tolerances() {
    let people = text("body/ansur2.csv");
    let mut extremes = vec![people.lines().next().unwrap()];
    let keys: [fn(f32, f32) -> f32; 3] =
        [|_, stature| stature, |mass, _| mass, |mass, stature| mass / (stature * stature)];
    for (sex, key) in ["male", "female"].into_iter().flat_map(|sex| keys.map(|key| (sex, key))) {
        let mut rows: Vec<_> = people.lines().filter(|row| row.starts_with(sex)).collect();
        rows.sort_by_cached_key(|row| {
            let cell = |at| row.split(',').nth(at).unwrap().parse().unwrap();
            key(cell(2), cell(3)).to_bits()
        });
        extremes.extend([rows[0], rows[rows.len() - 1]]);
    }
    assert_measure_up(&extremes.join("\n"), 2.0);
}
