//! Notices when each foot of a posed body comes down, for footprints and footsteps.

use glam::{Affine3A, Vec3, Vec3Swizzles};
use liveling_anim::{Body, Joint, Sole, Stance};
use serde::Serialize;

/// A foot is down within the first height of the ground, and up again past the second. Both are
/// shares of the body's height.
const CLEARANCE: [f32; 2] = [0.006, 0.014];
/// A paw's length, as a share of the body's height.
const PAW: f32 = 0.14;

/// A foot that has come down.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Footfall {
    /// Its middle, on the ground.
    pub at: [f32; 3],
    /// Its turn about +y.
    pub heading: f32,
    /// From heel to toe.
    pub length: f32,
}

/// Which feet of one body are off the ground, a bit for each.
#[derive(Default)]
pub(super) struct Feet(u32);

impl Feet {
    pub fn advance(
        &mut self,
        body: &Body,
        bones: &[Affine3A],
        stance: &Stance,
        falls: &mut Vec<Footfall>,
    ) {
        let root = stance.root();
        for (foot, (bone, ends)) in soles(body).into_iter().enumerate().take(32) {
            let [heel, toe] = ends.map(|end| (root * bones[bone]).transform_point3(end));
            let lowest = if heel.y < toe.y { heel } else { toe };
            let height = (lowest.y - (stance.terrain)(lowest.xz())) / body.height;
            if height > CLEARANCE[1] {
                self.0 |= 1 << foot;
            } else if height < CLEARANCE[0] && self.0 & 1 << foot != 0 {
                self.0 &= !(1 << foot);
                let (middle, along) = (heel.midpoint(toe), toe - heel);
                let at = middle.with_y((stance.terrain)(middle.xz())).into();
                falls.push(Footfall {
                    at,
                    heading: libm::atan2f(along.x, along.z),
                    length: along.length(),
                });
            }
        }
    }
}

/// Each foot's bone, and its heel and toe at rest.
fn soles(body: &Body) -> Vec<(usize, [Vec3; 2])> {
    if let Some(humanoid) = &body.humanoid {
        let feet = [Joint::LeftFoot, Joint::RightFoot].into_iter().zip(humanoid.soles);
        let sole =
            |(joint, sole): (_, Sole)| Some((humanoid.bone(joint)?.index(), [sole.heel, sole.toe]));
        return feet.filter_map(sole).collect();
    }
    let (rest, half) = (body.rig.bind_pose(), Vec3::Z * PAW * body.height / 2.0);
    let paws = body.gait.legs.iter().map(|leg| leg.bones[2].index());
    let middle = |bone: usize| Vec3::from(rest[bone].translation).with_y(0.0);
    paws.map(|bone| (bone, [middle(bone) - half, middle(bone) + half])).collect()
}
