//! The part of the dummy that hangs from the hips round both legs, and the bones that swing it.

use super::dummy::{Dummy, DummyPoint};
use super::pattern::Pattern;
use crate::person::figure::{Figure, Frame, Shares, Slice, TOPOLOGY, hull};
use crate::sculpt::ramp;
use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};
use liveling_anim::{Body, Bone, BoneId, Joint, Skin, SpringBone, Transform, Tuning};

/// From the hips to the ankles.
const RINGS: usize = 14;
/// Half the width over which a skirt passes from one leg to the other, against the hips' own.
const GUSSET: f32 = 0.36;
pub(crate) const THIGHS: [Joint; 2] = [Joint::LeftUpperLeg, Joint::RightUpperLeg];
pub(crate) const SHINS: [Joint; 2] = [Joint::LeftLowerLeg, Joint::RightLowerLeg];

/// Adds the bell. Falling cloth never turns inward, so each ring is the hull of all above it.
pub fn hang(dummy: &mut Dummy, figure: &Figure) {
    let Frame { ankle, scale, hips, .. } = dummy.frame;
    let point = |index: &u32| figure.points[*index as usize];
    let (girdle, lowest) = (&TOPOLOGY.girdle, ankle.y + 0.06 * scale);
    let centre = Vec2::Y * hips.front.midpoint(hips.back);
    let mut outline: Vec<Vec2> = girdle.iter().map(|it| point(it).xz()).collect();
    let rays: Vec<Vec2> = outline.iter().map(|at| (*at - centre).normalize()).collect();
    let (mut last, mut above) = (girdle.clone(), dummy.girdle);
    for ring in 1..=RINGS {
        let down = ring as f32 / RINGS as f32;
        let y = dummy.girdle.lerp(lowest, down * (0.5 + 0.5 * down));
        let near = |it: &u32| (y - 0.02 * scale..above).contains(&dummy.places[*it as usize].level);
        let band: Vec<u32> = (0..figure.points.len() as u32).filter(near).collect();
        outline.extend(band.iter().map(|it| point(it).xz()));
        outline = hull(outline);
        let legs = Slice {
            y,
            side: band.iter().map(|it| point(it).x).fold(0.0, f32::max),
            front: band.iter().map(|it| point(it).z).fold(0.0, f32::max),
            back: band.iter().map(|it| point(it).z).fold(0.0, f32::min),
        };
        dummy.legs.push(legs);
        let first = dummy.places.len() as u32;
        for (&ray, &top) in rays.iter().zip(girdle) {
            let (distance, normal) = exit(&outline, centre, ray);
            let at = (centre + ray * distance).extend(y).xzy();
            let nearest = band.iter().min_by_key(|it| point(it).distance_squared(at).to_bits());
            dummy.beneath.push(nearest.copied().unwrap_or(top));
            dummy.places.push(DummyPoint {
                at,
                level: y,
                chart: figure.charts[top as usize],
                hangs: true,
            });
            dummy.outward.push((ray / ray.dot(normal).max(0.8)).extend(0.0).xzy());
            let gained = distance - point(&top).xz().distance(centre);
            dummy.hollows.push(dummy.hollows[top as usize].map(|depth| (depth - gained).max(0.0)));
            dummy.skins.push(figure.skins[top as usize]);
        }
        let next: Vec<u32> = (first..dummy.places.len() as u32).collect();
        for column in 0..next.len() {
            let after = (column + 1) % next.len();
            let [a, b, c, d] = [next[column], next[after], last[after], last[column]];
            dummy.skirted.push(if column < next.len() / 2 { [a, b, c, d] } else { [b, c, d, a] });
        }
        (last, above) = (next, y);
    }
}

/// How far a ray runs within a convex outline, and the normal of the side that it leaves by.
fn exit(outline: &[Vec2], from: Vec2, ray: Vec2) -> (f32, Vec2) {
    let sides = outline.iter().zip(outline.iter().cycle().skip(1));
    let crossings = sides.filter_map(|(&a, &b)| {
        let normal = -(b - a).perp().try_normalize()?;
        (normal.dot(ray) > 1e-3).then(|| (normal.dot(a - from) / normal.dot(ray), normal))
    });
    crossings.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, ray))
}

/// How the bell moves. All skirts of an outfit share it, so that none swings through another.
pub struct Swing<'a> {
    /// What stands for each thigh below the `pivot`: a loose bone, or the thigh itself.
    pub bones: [BoneId; 2],
    pivot: f32,
    /// The innermost skirt.
    pub skirt: Option<Pattern<'a>>,
}

impl<'a> Swing<'a> {
    /// Gives each thigh a loose bone, if anything hangs low enough to swing.
    pub fn new(frame: &Frame, patterns: &[Pattern<'a>], body: &mut Body) -> Self {
        let pivot = frame.crotch - 0.06 * frame.scale;
        let mut bones = THIGHS.map(|thigh| BoneId(thigh.index() as u16));
        let hanging = || patterns.iter().filter(|it| it.hangs && it.bottom < pivot - 0.05);
        let (Some(innermost), Some(length)) =
            (hanging().next(), hanging().map(|it| pivot - it.bottom).reduce(f32::max))
        else {
            return Self { bones, pivot, skirt: None };
        };

        for (bone, name) in bones.iter_mut().zip(["leftSkirt", "rightSkirt"]) {
            let (thigh, rest) = (*bone, Transform::at(Vec3::Y * (pivot - frame.hip.y)));
            *bone = BoneId(body.rig.bones.len() as u16);
            body.rig.bones.push(Bone { name: name.into(), parent: Some(thigh), rest });
            body.spring_bones.push(SpringBone::new(
                *bone,
                Vec3::NEG_Y * length,
                Tuning { frequency: 1.7, damping: 0.35, response: 0.0 },
                (0.33 * (innermost.flare + innermost.ease) / length).min(0.3),
            ));
        }
        Self { bones, pivot, skirt: Some(*innermost) }
    }

    /// The bones that carry a point of the dummy.
    pub fn skin(&self, dummy: &Dummy, point: usize) -> Skin {
        let (DummyPoint { at, hangs, .. }, own) = (dummy.places[point], dummy.skins[point]);
        if !hangs {
            return own;
        }
        let Frame { crotch, knee, scale, hips, .. } = dummy.frame;
        let below =
            |level: f32, from: f32, to: f32| ramp(level - from * scale, level - to * scale, at.y);
        let front = ramp(-0.7, 0.35, dummy.outward[point].z);
        let legs = ramp(dummy.girdle + 0.02 * scale, crotch - 0.105 * scale, at.y);
        // A bent knee gathers the back of a skirt up over the calf, and the front falls over the shin.
        let gathered = 0.45 * below(knee.y, -0.2, 0.02) + 0.55 * below(knee.y, 0.06, 0.34);
        let shin = gathered.lerp(below(knee.y, 0.06, 0.22), front);
        let loose = below(self.pivot, 0.0, 0.06);

        let mut shares = Shares::default();
        shares.blend(own, 1.0 - legs);
        let gusset = hips.side * (2.0 * GUSSET).lerp(GUSSET, below(crotch, 0.0, 0.2));
        let left = ramp(-gusset, gusset, at.x);
        for (side, share) in [left, 1.0 - left].into_iter().enumerate() {
            let leg = legs * share;
            shares.add(SHINS[side].index() as u16, leg * shin);
            shares.add(self.bones[side].0, leg * (1.0 - shin) * loose);
            shares.add(THIGHS[side].index() as u16, leg * (1.0 - shin) * (1.0 - loose));
        }
        shares.skin()
    }
}
