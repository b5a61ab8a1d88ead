//! Smooth noise whose values are spread evenly over 0 to 1.

use crate::Dice;

/// Value noise, passed through its own distribution. Plain noise crowds round its middle, which
/// would favour one direction when it is read as an angle.
pub fn even_noise(dice: Dice, at: [f64; 3]) -> f64 {
    let cell = at.map(f64::floor);
    let ease = [0, 1, 2].map(|axis| {
        let part = at[axis] - cell[axis];
        part * part * (3.0 - 2.0 * part)
    });
    let corner = |offset: [i64; 3]| {
        let [x, y, z] = [0, 1, 2].map(|axis| (cell[axis] as i64 + offset[axis]) as u64);
        let key = x.wrapping_mul(0x1_0000_01b3) ^ y.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        dice.with(key ^ z.wrapping_mul(0xd6e8_feb8_6659_fd93)).unit()
    };
    let blend = |from: f64, to: f64, axis: usize| from + (to - from) * ease[axis];
    let line = |y, z| blend(corner([0, y, z]), corner([1, y, z]), 0);
    let plane = |z| blend(line(0, z), line(1, z), 1);
    let plain = blend(plane(0), plane(1), 2);

    // A blend of even draws is nearly normal, with a variance and a kurtosis that follow from its
    // weights. One term of the Cornish-Fisher expansion makes up for the kurtosis.
    let squares = ease.map(|share| [share * share, (1.0 - share) * (1.0 - share)]);
    let second: f64 = squares.iter().map(|[near, far]| near + far).product();
    let fourth: f64 = squares.iter().map(|[near, far]| near * near + far * far).product();
    let (plain, kurtosis) =
        ((plain - 0.5) / (second / 12.0).sqrt(), -1.2 * fourth / (second * second));
    let deviations = plain - kurtosis / 24.0 * plain * (plain * plain - 3.0);
    0.5 + 0.5 * libm::erf(deviations / std::f64::consts::SQRT_2)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(index: u64) -> [f64; 3] {
        [0, 1, 2].map(|axis| Dice::new(index).with(axis).unit() * 200.0 - 100.0)
    }

    #[test]
    fn every_tenth_of_the_range_is_about_as_likely() {
        let mut tenths = [0; 10];
        for index in 0..50_000 {
            tenths[(even_noise(Dice::new(1), sample(index)) * 10.0) as usize] += 1;
        }
        assert!(tenths.iter().all(|count| (4400..5600).contains(count)), "{tenths:?}");
    }

    #[test]
    fn a_small_move_makes_a_small_change() {
        for index in 0..5000 {
            let [here, near] = [0.0, 1e-3].map(|by| sample(index).map(|part| part + by));
            assert!((even_noise(Dice::new(1), here) - even_noise(Dice::new(1), near)).abs() < 0.01);
        }
    }
}
