//! Colours as authors write them.

use std::fmt;

/// Red, green and blue in sRGB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    /// Reads `#rgb` or `#rrggbb`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#')?.chars().map(|c| c.to_digit(16).map(|d| d as u8));
        match digits.take(7).collect::<Option<Vec<_>>>()?[..] {
            [r, g, b] => Some(Self([r * 17, g * 17, b * 17])),
            [r1, r0, g1, g0, b1, b0] => Some(Self([r1 * 16 + r0, g1 * 16 + g0, b1 * 16 + b0])),
            _ => None,
        }
    }

    /// From red, green and blue in 0 to 1.
    pub fn from_unit(parts: [f32; 3]) -> Self {
        Self(parts.map(|part| (part.clamp(0.0, 1.0) * 255.0 + 0.5) as u8))
    }

    /// Red, green and blue in 0 to 1.
    pub fn unit(self) -> [f32; 3] {
        self.0.map(|part| f32::from(part) / 255.0)
    }

    /// From red, green and blue in linear light, as glTF has them.
    pub fn from_linear(parts: [f32; 3]) -> Self {
        Self::from_unit(parts.map(|part| match part {
            ..=0.003_130_8 => part * 12.92,
            _ => 1.055 * libm::powf(part, 1.0 / 2.4) - 0.055,
        }))
    }

    /// Red, green and blue in linear light.
    pub fn linear(self) -> [f32; 3] {
        self.unit().map(|part| match part {
            ..=0.04045 => part / 12.92,
            _ => libm::powf((part + 0.055) / 1.055, 2.4),
        })
    }

    /// The colour `share` of the way to `other`.
    pub fn mix(self, other: Self, share: f32) -> Self {
        let (from, to) = (self.unit(), other.unit());
        Self::from_unit([0, 1, 2].map(|i| from[i] + (to[i] - from[i]) * share))
    }

    /// Hue in turns, then saturation and lightness in 0 to 1.
    pub fn hsl(self) -> [f32; 3] {
        let [red, green, blue] = self.unit();
        let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
        let (chroma, lightness) = (most - least, (most + least) / 2.0);
        if chroma == 0.0 {
            return [0.0, 0.0, lightness];
        }
        let sixths = if most == red {
            (green - blue) / chroma
        } else if most == green {
            (blue - red) / chroma + 2.0
        } else {
            (red - green) / chroma + 4.0
        };
        [(sixths / 6.0).rem_euclid(1.0), chroma / (1.0 - (2.0 * lightness - 1.0).abs()), lightness]
    }

    /// Adds to hue (in turns), saturation and lightness.
    pub fn shift(self, by: [f32; 3]) -> Self {
        let [hue, saturation, lightness] = self.hsl();
        let lightness = (lightness + by[2]).clamp(0.0, 1.0);
        let reach = (saturation + by[1]).clamp(0.0, 1.0) * lightness.min(1.0 - lightness);
        Self::from_unit([0.0, 8.0, 4.0].map(|offset: f32| {
            let twelfths = (offset + (hue + by[0]) * 12.0).rem_euclid(12.0);
            lightness - reach * (twelfths - 3.0).min(9.0 - twelfths).clamp(-1.0, 1.0)
        }))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_survives_text_and_a_shift_of_nothing() {
        for code in (0..1u32 << 24).step_by(4099) {
            let [red, green, blue, _] = code.to_le_bytes();
            let colour = Colour([red, green, blue]);
            assert_eq!(Colour::parse(&colour.to_string()), Some(colour));
            assert_eq!(colour.shift([0.0; 3]), colour);
            assert_eq!(Colour::from_linear(colour.linear()), colour);
        }
    }

    #[test]
    fn a_third_of_a_turn_takes_red_to_green() {
        assert_eq!(Colour([255, 0, 0]).shift([1.0 / 3.0, 0.0, 0.0]), Colour([0, 255, 0]));
    }
}
