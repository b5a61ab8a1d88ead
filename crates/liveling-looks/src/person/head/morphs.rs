//! The 52 shapes of Apple's ARKit, each as a smooth field of movement over the head at rest.
//! Left and right are the face's own.

use super::carving::{Point, Tissue, bump};
use super::form::HeadForm;
use crate::sculpt::ramp;
use glam::{FloatExt, Quat, Vec2, Vec3, Vec3Swizzles, vec3};

/// The middle of the jaw's hinge.
pub(crate) const HINGE: Vec3 = vec3(0.0, -20.0, -8.0);

/// A point, with what the fields need to know of it. For a shape of the right side it is mirrored.
#[derive(Clone, Copy)]
pub struct MorphSite<'a> {
    form: &'a HeadForm,
    at: Vec3,
    tissue: Tissue,
    /// The share of it that the jaw carries.
    pub jaw: f32,
    /// 1 in the middle of the upper lip and above, −1 on the lower and below, and 0 out from the corners.
    level: f32,
}

type Field = fn(&MorphSite) -> Vec3;

/// A name alone, for the left and for the right.
macro_rules! sided {
    ($name:literal) => {
        [$name, concat!($name, "Left"), concat!($name, "Right")]
    };
}

/// Shapes that have a `Left` and a `Right`. Each field is the left one.
pub(crate) const PAIRED: [([&str; 3], Field); 20] = [
    (sided!("eyeBlink"), |it| it.lids(1.0, 1.0)),
    (sided!("eyeLookDown"), |it| it.look(Vec3::X * 0.42) + it.lids(0.52, -0.4)),
    (sided!("eyeLookIn"), |it| it.look(Vec3::Y * -0.48)),
    (sided!("eyeLookOut"), |it| it.look(Vec3::Y * 0.48)),
    (sided!("eyeLookUp"), |it| it.look(Vec3::X * -0.36) + it.lids(-0.17, 0.6)),
    (sided!("eyeSquint"), |it| {
        it.lids(0.1, 1.6 * ramp(19.0, 3.0, (it.at.x - it.form.eye.centre.x).abs()))
            + it.beside_eye([36.0, -19.0, 74.0], [26.0, 16.0, 30.0]) * vec3(0.0, 1.4, 0.5)
    }),
    (sided!("eyeWide"), |it| it.lids(-0.23, -0.4)),
    (sided!("jaw"), |it| Vec3::X * 8.0 * it.sliding() * ramp(-20.0, 80.0, it.at.z)),
    (sided!("mouth"), |it| it.round_mouth([58.0, 36.0]) * vec3(8.0, 0.0, -0.11 * it.at.x)),
    (sided!("mouthSmile"), smile),
    (sided!("mouthFrown"), |it| it.round_corner([27.0, 30.0]) * vec3(1.0, -6.0, -0.8)),
    (sided!("mouthDimple"), |it| it.round_corner([21.0, 20.0]) * vec3(3.0, 0.6, -4.0)),
    (sided!("mouthStretch"), |it| {
        it.round_corner([34.0, 32.0]) * vec3(6.5, -2.2 + 1.2 * it.level, -3.8)
    }),
    (sided!("mouthPress"), |it| {
        it.half() * it.lip() * it.level.abs() * vec3(0.6, -0.42 * it.over_line(), -1.1)
    }),
    (sided!("mouthLowerDown"), |it| {
        it.half() * it.lower() * it.round_mouth([60.0, 36.0]) * vec3(0.4, -5.5, 0.8)
    }),
    (sided!("mouthUpperUp"), |it| {
        it.half() * it.upper() * it.round_mouth([60.0, 29.0]) * vec3(0.3, 5.0, 0.8)
    }),
    (sided!("browDown"), |it| {
        it.beside_eye([19.0, 25.0, 84.0], [46.0, 30.0, 50.0]) * it.half() * vec3(-2.4, -6.0, 0.9)
    }),
    (sided!("browOuterUp"), |it| {
        it.beside_eye([45.0, 28.0, 72.0], [38.0, 38.0, 50.0]) * vec3(0.0, 7.0, 0.3)
    }),
    (sided!("cheekSquint"), |it| {
        it.beside_eye([42.0, -27.0, 72.0], [32.0, 28.0, 40.0]) * vec3(0.6, 3.6, 2.0)
            + it.lids(0.0, 0.6)
    }),
    (sided!("noseSneer"), sneer),
];

pub(crate) const SINGLE: [(&str, Field); 12] = [
    ("jawOpen", open),
    ("jawForward", |it| Vec3::Z * 6.5 * it.sliding()),
    ("mouthClose", close),
    ("mouthFunnel", |it| {
        it.purse(0.24, 5.5)
            + 0.15 * open(it)
            + it.round_mouth([44.0, 27.0]) * it.level * Vec3::Y * 4.2
    }),
    ("mouthPucker", |it| it.purse(0.39, 8.0) + it.lip() * Vec3::Y * 0.25 * it.over_line()),
    ("mouthRollLower", |it| it.lower() * it.roll()),
    ("mouthRollUpper", |it| it.upper() * it.roll()),
    ("mouthShrugLower", shrug),
    ("mouthShrugUpper", |it| it.upper() * it.round_mouth([40.0, 25.0]) * vec3(0.0, 2.4, 2.8)),
    ("browInnerUp", |it| {
        it.folded().beside_eye([11.0, 29.0, 87.0], [38.0, 38.0, 50.0]) * vec3(0.0, 7.5, 0.0)
    }),
    ("cheekPuff", puff),
    ("tongueOut", tongue),
];

/// Each shape's name, and how far it moves a site.
pub fn shapes() -> impl Iterator<Item = (&'static str, impl Fn(&MorphSite) -> Vec3)> {
    let paired = PAIRED
        .into_iter()
        .flat_map(|([_, left, right], field)| [(left, field, 1.0), (right, field, -1.0)]);
    let single = SINGLE.into_iter().map(|(name, field)| (name, field, 1.0));
    paired.chain(single).map(|(name, field, side)| {
        let mirror = vec3(side, 1.0, 1.0);
        (name, move |site: &MorphSite| field(&MorphSite { at: site.at * mirror, ..*site }) * mirror)
    })
}

/// The line of the lips bends to a bow, the lips thin as they stretch, and the cheek rises.
fn smile(it: &MorphSite) -> Vec3 {
    let out = (it.at.x / it.form.mouth.half_width).max(0.0);
    let near = it.flesh()
        * ramp(2.5, 0.9, out)
        * ramp(30.0, 3.0, it.over_line().abs())
        * ramp(25.0, 60.0, it.at.z);
    let bow = out * out / (0.6 + 0.4 * out * out);
    let cheek = it.beside_eye([41.0, -34.0, 72.0], [34.0, 32.0, 40.0]);
    near * vec3(5.2 * out.min(1.1), 6.0 * bow, -3.6 * bow)
        + cheek * vec3(1.4, 2.2, 2.6)
        + it.half() * it.lip() * vec3(0.0, -0.16 * it.over_line(), -0.9)
}

fn sneer(it: &MorphSite) -> Vec3 {
    let wing = it.form.nose_wing + vec3(5.0, 2.0, 0.0);
    it.half() * it.beside_eye(wing.into(), [24.0, 30.0, 30.0]) * vec3(0.8, 4.2, 0.4)
}

/// The lower lip drops a little more than the jaw, and shows the teeth.
fn open(it: &MorphSite) -> Vec3 {
    it.opening() * it.jaw - Vec3::Y * 3.0 * it.lower() * it.round_mouth([60.0, 36.0])
}

/// Undoes what `jawOpen` does to the lips, so that with both at one weight they stay shut.
fn close(it: &MorphSite) -> Vec3 {
    let near = it.round_mouth([62.0, 38.0]).lerp(1.0, ramp(0.0, 0.7, it.lip()));
    (it.opening() * vec3(0.0, 0.3, 0.05) - open(it)) * near
}

fn shrug(it: &MorphSite) -> Vec3 {
    let chin = it.flesh() * bump(it.at, [0.0, it.form.chin + 20.0, 85.0], [34.0, 26.0, 30.0]);
    it.round_mouth([38.0, 30.0]) * vec3(0.0, 2.6, 1.0 + 2.0 * it.lower())
        + chin * vec3(0.0, 2.2, 1.5)
}

fn puff(it: &MorphSite) -> Vec3 {
    let cheek =
        bump(it.folded().at, [44.0, it.form.mouth.centre.y + 4.0, 62.0], [52.0, 50.0, 60.0]);
    it.flesh() * cheek * vec3(0.15 * it.at.x, 0.0, 5.0) + it.purse(0.1, 1.5)
}

/// The lips part just enough to let it by.
fn tongue(it: &MorphSite) -> Vec3 {
    let out = match it.tissue {
        Tissue::Tongue(along) => vec3(0.0, 6.0 - 9.0 * along * along * along, 16.0 + 17.0 * along),
        _ => Vec3::ZERO,
    };
    out + it.opening() * it.jaw * 0.42
}

/// The share of the jaw's movement that skin follows. The corners stay nearer the upper lip.
fn dropping(level: f32) -> f32 {
    let share = ramp(1.0, -1.0, level);
    share * (0.25 + 0.75 * share)
}

impl<'a> MorphSite<'a> {
    pub fn new(form: &'a HeadForm, point: &Point) -> Self {
        let Point { at, tissue, neck, .. } = *point;
        let mouth = form.mouth;
        // Past the corners, the line between the jaws climbs toward the ears.
        let behind = (mouth.centre.z - 18.0 - at.z).max(0.0);
        let climb = 0.3 * behind;
        let from_line = Vec2::new(at.x, at.y - mouth.line(at.x) - climb);
        // In elliptic coordinates about the corners the lips are apart, and yet the cheeks are whole.
        let [left, right] =
            [1.0, -1.0].map(|side| from_line.distance(Vec2::X * side * mouth.half_width));
        let across = ((right - left) / (2.0 * mouth.half_width)).clamp(-1.0, 1.0);
        let level = (1.0 - across * across).sqrt().copysign(from_line.y);
        let level = match tissue {
            Tissue::Lip(share, rise) => level.lerp(rise, ramp(0.0, 0.6, share)),
            Tissue::Lining(rise) => rise,
            _ => level,
        };
        let level = level * (0.2 + 0.8 * ramp(0.0, 0.55, level.abs()));
        // The throat gives way evenly, from the chin down to the body.
        let height = |at: Vec3| (at - form.stem.centre).dot(form.stem.axis);
        let throat = (height(at) / height(vec3(0.0, form.chin, 72.0))).clamp(0.0, 1.0)
            * ramp(1.0, 0.8, neck);
        let jaw = match tissue {
            Tissue::Jaw | Tissue::Tongue(_) => 1.0,
            Tissue::Flesh | Tissue::Lip(..) | Tissue::Lining(_) => {
                dropping(level) * ramp(-25.0, 25.0, at.z) * ramp(-15.0, -50.0, at.y) * throat
            }
            _ => 0.0,
        };
        Self { form, at, tissue, jaw, level }
    }

    /// Whether any shape can move it.
    pub fn is_mobile(&self) -> bool {
        self.tissue == Tissue::Eyeball
            || self.jaw > 0.0
            || self.flesh() > 0.0 && self.at.z > 15.0 && self.at.y > -120.0
    }

    fn flesh(&self) -> f32 {
        f32::from(matches!(
            self.tissue,
            Tissue::Flesh | Tissue::Lid(_) | Tissue::Lip(..) | Tissue::Lining(_)
        ))
    }

    /// Its share of a jaw that slides, in which the corners of the mouth shear more gently.
    fn sliding(&self) -> f32 {
        let whole = self.jaw / dropping(self.level).max(1e-6);
        if self.flesh() > 0.0 { whole * dropping(self.level * self.level.abs()) } else { self.jaw }
    }

    fn lip(&self) -> f32 {
        if let Tissue::Lip(share, _) = self.tissue { share } else { 0.0 }
    }

    fn upper(&self) -> f32 {
        ramp(0.0, 0.85, self.level)
    }

    fn lower(&self) -> f32 {
        ramp(0.0, -0.85, self.level)
    }

    /// 1 on the left and 0 on the right. The two sides' shares sum to 1.
    fn half(&self) -> f32 {
        ramp(-14.0, 14.0, self.at.x)
    }

    fn folded(&self) -> Self {
        Self { at: self.at.with_x(self.at.x.abs()), ..*self }
    }

    fn over_line(&self) -> f32 {
        self.at.y - self.form.mouth.line(self.at.x)
    }

    fn round_mouth(&self, [wide, high]: [f32; 2]) -> f32 {
        self.flesh() * bump(self.at, self.form.mouth.centre.into(), [wide, high, 75.0])
    }

    fn round_corner(&self, [wide, high]: [f32; 2]) -> f32 {
        let mouth = self.form.mouth;
        let corner = mouth.centre + vec3(mouth.half_width + 4.0, 2.0, -10.0);
        self.flesh() * bump(self.at, corner.into(), [wide, high, 55.0])
    }

    /// A bump that leaves the rims of the lids on the eyeball.
    fn beside_eye(&self, centre: [f32; 3], radii: [f32; 3]) -> f32 {
        let near = self.flesh() * bump(self.at, centre, radii);
        if near == 0.0 {
            return 0.0;
        }
        let from_eye = (self.folded().at - self.form.eye.centre).xy() - Vec2::Y;
        near * ramp(0.95, 1.75, (from_eye / Vec2::new(19.5, 11.5)).length())
    }

    fn about_eye(&self, turn: Vec3) -> Vec3 {
        let spoke = self.at - self.form.eye.centre;
        Quat::from_scaled_axis(turn) * spoke - spoke
    }

    /// Takes the upper and the lower lid these shares of the way to a blink.
    fn lids(&self, upper: f32, lower: f32) -> Vec3 {
        match self.tissue {
            Tissue::Lid(sweep) if self.at.x > 0.0 => {
                self.about_eye(Vec3::X * sweep * if sweep > 0.0 { upper } else { lower })
            }
            _ => Vec3::ZERO,
        }
    }

    fn look(&self, turn: Vec3) -> Vec3 {
        if self.tissue == Tissue::Eyeball && self.at.x > 0.0 {
            self.about_eye(turn)
        } else {
            Vec3::ZERO
        }
    }

    /// How far it would move with the jaw, which slides forward as it drops.
    fn opening(&self) -> Vec3 {
        let spoke = self.at - HINGE;
        Quat::from_rotation_x(0.24) * spoke - spoke + vec3(0.0, 0.0, 7.0)
    }

    /// Narrows the mouth by a share, and pushes it forward.
    fn purse(&self, narrower: f32, forward: f32) -> Vec3 {
        let near = self.round_mouth([74.0, 32.0]);
        near * vec3(
            -narrower * 1.4 * self.at.x,
            0.0,
            forward * (0.75 + 0.35 * self.lip() * self.level.abs()),
        )
    }

    fn roll(&self) -> Vec3 {
        self.lip() * self.level.abs() * vec3(0.0, -0.45 * self.over_line(), -3.4)
    }
}
