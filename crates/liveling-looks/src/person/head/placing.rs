//! Sets the head on a neck, and turns its carvings into skinned meshes with morphs.

use super::Neck;
use super::carving::{Carving, Point, Tissue, corners, facing};
use super::form::{CROWN, HeadForm, Stem};
use super::morphs::{MorphSite, shapes};
use glam::Vec3;
use liveling_anim::{BoneId, Joint, Mesh, Morph, Shift, Skin, Vertex};

/// A usual head's girth, and its height from the middle of the neck's ring, in its own millimetres.
const USUAL: (f32, f32) = (552.0, 246.0);
/// A smaller movement of a point, or change in its normal, is left out of a morph.
const UNSEEN: (f32, f32) = (0.03, 0.02);

/// From the head's space to the body's.
pub struct Placing {
    origin: Vec3,
    /// Metres for each of the head's millimetres.
    pub scale: f32,
}

impl Placing {
    pub fn on(neck: &Neck) -> Self {
        let (by_girth, by_height) = (neck.girth / USUAL.0, (neck.crown - neck.centre.y) / USUAL.1);
        // However large the skull, the chin must clear the ring.
        let scale = (0.7 * by_girth + 0.3 * by_height).min(1.06 * by_height);
        let origin = Vec3::new(0.0, neck.crown - CROWN * scale, neck.centre.z + 20.0 * scale);
        Self { origin, scale }
    }

    pub fn body(&self, at: Vec3) -> Vec3 {
        self.origin + at * self.scale
    }

    pub fn local(&self, at: Vec3) -> Vec3 {
        (at - self.origin) / self.scale
    }

    pub fn stem(&self, neck: &Neck) -> Stem {
        let reach: f32 = neck.ring.iter().map(|vertex| vertex.position.distance(neck.centre)).sum();
        let radius = reach / neck.ring.len() as f32 / self.scale;
        Stem { centre: self.local(neck.centre), axis: neck.axis, radius }
    }

    pub fn mesh(&self, carving: &Carving, form: &HeadForm) -> Mesh {
        let sums = carving.normal_sums();
        let sites: Vec<MorphSite> =
            carving.points.iter().map(|point| MorphSite::new(form, point)).collect();
        let vertex = |index: usize| {
            let point = &carving.points[index];
            Vertex {
                position: self.body(point.at),
                normal: sums[index].normalize_or(Vec3::Z),
                colour: point.colour,
                finish: carving.finish,
                sway: 0.0,
                skin: weights(point, sites[index].jaw),
            }
        };
        Mesh {
            models: Vec::new(),
            vertices: (0..sites.len()).map(vertex).collect(),
            triangles: carving.triangles().collect(),
            morphs: self.morphs(carving, &sites, &sums),
        }
    }

    /// Those that move any of it. Only the faces that move are worked out again.
    fn morphs(&self, carving: &Carving, sites: &[MorphSite], sums: &[Vec3]) -> Vec<Morph> {
        let mobile: Vec<usize> =
            (0..sites.len()).filter(|&index| sites[index].is_mobile()).collect();
        let quads = carving
            .quads
            .iter()
            .filter(|quad| quad.iter().any(|&it| sites[it as usize].is_mobile()));
        let quads: Vec<_> =
            quads.map(|quad| (quad, facing(quad.map(|it| carving.at(it))))).collect();
        let mut moves = vec![None; sites.len()];
        let mut turns = vec![Vec3::ZERO; sites.len()];
        let mut morphs = Vec::new();
        for (name, field) in shapes() {
            for &index in &mobile {
                let by = field(&sites[index]);
                moves[index] = (by.length_squared() > UNSEEN.0 * UNSEEN.0).then_some(by);
            }
            for (quad, before) in &quads {
                if quad.iter().any(|&corner| moves[corner as usize].is_some()) {
                    let moved =
                        quad.map(|it| carving.at(it) + moves[it as usize].unwrap_or_default());
                    let turn = facing(moved) - before;
                    corners(quad).iter().for_each(|&corner| turns[corner as usize] += turn);
                }
            }
            let shift = |&index: &usize| {
                if moves[index].is_none() && turns[index] == Vec3::ZERO {
                    return None;
                }
                let normal = (sums[index] + turns[index]).normalize_or_zero()
                    - sums[index].normalize_or_zero();
                let by = moves[index].or((normal.length() > UNSEEN.1).then_some(Vec3::ZERO))?;
                Some(Shift { vertex: index as u32, position: by * self.scale, normal })
            };
            let shifts: Vec<Shift> = mobile.iter().filter_map(shift).collect();
            turns.fill(Vec3::ZERO);
            if !shifts.is_empty() {
                morphs.push(Morph { name: name.into(), shifts });
            }
        }
        morphs
    }
}

fn weights(point: &Point, jaw: f32) -> Skin {
    let bone = |joint: Joint| BoneId(joint.index() as u16);
    let others = match point.tissue {
        Tissue::Eyeball => {
            return Skin::rigid(bone(if point.at.x > 0.0 {
                Joint::LeftEye
            } else {
                Joint::RightEye
            }));
        }
        Tissue::Loose(bones) => bones,
        _ => [(bone(Joint::Jaw), jaw * (1.0 - point.neck)), (bone(Joint::Neck), point.neck)],
    };
    let [first, second] = others.map(|(bone, share)| ((share * 255.0) as u8, bone.0));
    let mut shares = [(255 - first.0 - second.0, bone(Joint::Head).0), first, second, (0, 0)];
    shares.sort_by_key(|share| std::cmp::Reverse(share.0));
    Skin {
        bones: shares.map(|(weight, bone)| if weight > 0 { bone } else { 0 }),
        weights: shares.map(|it| it.0),
    }
}
