//! Measures how far one posed surface is inside another, on the meshes themselves.

use glam::{Affine3A, Quat, Vec3};
use liveling_anim::humanoid::{ARMS, LEGS};
use liveling_anim::{Body, Finish, Joint, Mesh, Solid, Vertex};
use liveling_looks::person::Person;
use liveling_recipes::Design;
use std::cell::OnceCell;

/// Nothing may be further inside anything than this many metres.
pub const ALLOWED: f32 = 0.03;

/// A body's surface at rest, as points with their normals.
pub struct Surface {
    points: Vec<Vertex>,
    /// For each bone of a person, the joint that it goes with.
    owners: Vec<Joint>,
}

impl Surface {
    /// A person's whole skin, or a creature's mesh.
    pub fn of_being(body: &Body, design: &Design) -> Self {
        match &body.humanoid {
            Some(it) => Self {
                points: Person::new(design).skin.mesh.vertices,
                owners: it.owners(&body.rig),
            },
            None => Self { points: body.mesh.vertices.clone(), owners: Vec::new() },
        }
    }

    /// Points 3 cm apart on all of a thing but its leaves and its water.
    pub fn of_thing(Mesh { vertices, triangles, .. }: &Mesh) -> Self {
        let mut points = Vec::new();
        for [a, b, c] in triangles.iter().map(|it| it.map(|corner| vertices[corner as usize])) {
            if a.finish == Finish::Water || a.sway.max(b.sway).max(c.sway) > 0.1 {
                continue;
            }
            let sides = [b, c].map(|it| it.position - a.position);
            let [across, along] = sides.map(|it| (it.length() / 0.03).ceil().max(1.0));
            for (i, j) in (0..across as u32).flat_map(|i| (0..along as u32).map(move |j| (i, j))) {
                let shares = [(i as f32 + 0.33) / across, (j as f32 + 0.33) / along];
                let position = a.position + sides[0] * shares[0] + sides[1] * shares[1];
                points.extend((shares[0] + shares[1] <= 1.0).then_some(Vertex { position, ..a }));
            }
        }
        Self { points, owners: Vec::new() }
    }
}

/// A surface in one pose, in the world's space.
pub struct Figure<'a> {
    surface: &'a Surface,
    root: Affine3A,
    bones: &'a [Affine3A],
    /// They hold all of a being, so they only save looking at what is nowhere near.
    solids: Vec<Solid>,
    middle: Vec3,
    reach: f32,
    points: OnceCell<Vec<[Vec3; 2]>>,
}

/// The deepest point, and the joint of a person that it is in.
#[derive(Clone, Copy, Debug)]
pub struct Overlap {
    pub depth: f32,
    pub parts: [Option<Joint>; 2],
}

impl<'a> Figure<'a> {
    pub fn new(surface: &'a Surface, body: &Body, root: Affine3A, bones: &'a [Affine3A]) -> Self {
        let (turn, at) = (Quat::from_affine3a(&root), Vec3::from(root.translation));
        let solids: Vec<_> = body.solids.iter().map(|it| it.posed(bones).moved(turn, at)).collect();
        let middle = solids.first().map_or(at, |it| it.centre);
        let reach =
            solids.iter().map(|it| it.centre.distance(middle) + it.bound()).fold(0.0, f32::max);
        Self { surface, root, bones, solids, middle, reach, points: OnceCell::new() }
    }

    /// A point and its normal.
    fn posed(&self, Vertex { position, normal, skin, .. }: &Vertex) -> [Vec3; 2] {
        let slots = skin.bones.into_iter().zip(skin.weights).filter(|it| it.1 > 0);
        let [at, out] = slots.fold([Vec3::ZERO; 2], |[at, out], (bone, weight)| {
            let (bone, share) = (
                self.bones.get(usize::from(bone)).unwrap_or(&Affine3A::IDENTITY),
                f32::from(weight) / 255.0,
            );
            [
                at + bone.transform_point3(*position) * share,
                out + bone.transform_vector3(*normal) * share,
            ]
        });
        [self.root.transform_point3(at), self.root.transform_vector3(out)]
    }

    fn points(&self) -> &[[Vec3; 2]] {
        self.points.get_or_init(|| self.surface.points.iter().map(|it| self.posed(it)).collect())
    }

    fn part(&self, point: usize) -> Option<Joint> {
        self.surface.owners.get(usize::from(self.surface.points[point].skin.bones[0])).copied()
    }

    /// How far some parts of `other` are inside some of this being, if that is more than is allowed.
    fn holds(
        &self,
        own: impl Fn(Joint) -> bool,
        other: &Figure,
        its: impl Fn(Joint) -> bool,
    ) -> Option<Overlap> {
        let is_of = |figure: &Figure, solid: &Solid, parts: &dyn Fn(Joint) -> bool| {
            solid
                .bone
                .and_then(|it| figure.surface.owners.get(it.index()))
                .is_none_or(|&it| parts(it))
        };
        let is_met = |solid: &&Solid| {
            let mut others = other
                .solids
                .iter()
                .filter(|it| it.is_within(solid.centre, solid.bound()) && is_of(other, it, &its));
            is_of(self, solid, &own) && others.any(|it| it.distance(solid.centre).0 < solid.bound())
        };
        (self.middle.distance(other.middle) < self.reach + other.reach).then_some(())?;
        let met: Vec<_> = self.solids.iter().filter(is_met).collect();
        met.first()?;
        // Most points are ruled out at rest, by where the bone that mainly carries them has those solids.
        let middle = met.iter().map(|it| it.centre).sum::<Vec3>() / met.len() as f32;
        let reach =
            met.iter().map(|it| it.centre.distance(middle) + it.bound()).fold(0.0, f32::max) + 0.05;
        let bones = other.bones.iter().chain([&Affine3A::IDENTITY]);
        let middles: Vec<_> =
            bones.map(|&bone| (other.root * bone).inverse().transform_point3(middle)).collect();
        let sunk = |(index, point): (usize, &Vertex)| {
            let middle = middles[usize::from(point.skin.bones[0]).min(other.bones.len())];
            (middle.distance_squared(point.position) < reach * reach
                && other.part(index).is_none_or(&its))
            .then_some(())?;
            let at = other.posed(point)[0];
            let depths = met.iter().filter(|it| it.is_within(at, 0.0)).map(|it| -it.distance(at).0);
            Some((depths.reduce(f32::max).filter(|&it| it > ALLOWED / 2.0)?, index, at))
        };
        let mut suspects: Vec<_> =
            other.surface.points.iter().enumerate().filter_map(sunk).collect();
        suspects.sort_by(|one, other| other.0.total_cmp(&one.0));
        let measured = suspects.iter().step_by(6).take(4).filter_map(|&(_, index, at)| {
            let skin =
                self.points().iter().enumerate().filter(|it| self.part(it.0).is_none_or(&own));
            let (nearest, [on, out]) =
                skin.min_by_key(|it| it.1[0].distance_squared(at).to_bits())?;
            Some(Overlap {
                depth: (*on - at).dot(out.normalize()),
                parts: [other.part(index), self.part(nearest)],
            })
        });
        measured
            .filter(|it| it.depth > ALLOWED)
            .max_by(|one, other| one.depth.total_cmp(&other.depth))
    }

    /// Of anything else inside this being.
    pub fn overlap(&self, other: &Figure) -> Option<Overlap> {
        self.holds(|_| true, other, |_| true)
    }

    /// Of a person's forearm, hand, shin or foot inside the rest of them. Where a limb joins the trunk,
    /// and at a knee, flesh is pressed into flesh, so those are left out.
    pub fn overlap_with_itself(&self) -> Option<Overlap> {
        self.surface.owners.first()?;
        let arms = ARMS.iter().map(|arm| (&arm[1..], &arm[2..]));
        let mut limbs = arms.chain(LEGS.iter().map(|leg| (&leg[..], &leg[1..])));
        limbs.find_map(|(limb, end)| {
            self.holds(|it| !limb.contains(&it), self, |it| end.contains(&it))
        })
    }

    /// Whether any of some triangles of its surface lies across a line.
    pub fn crosses(&self, triangles: &[[u32; 3]], [from, to]: [Vec3; 2]) -> bool {
        let is_met = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|it| self.points()[it as usize][0] - from);
            let (normal, way) = ((b - a).cross(c - a), to - from);
            let is_inside = |p: Vec3, q: Vec3| p.cross(q).dot(way) * normal.dot(way) > 0.0;
            (0.0..1.0).contains(&(normal.dot(a) / normal.dot(way)))
                && is_inside(a, b)
                && is_inside(b, c)
                && is_inside(c, a)
        };
        self.solids.iter().any(|it| it.ray(from, to, 0.2).is_some()) && triangles.iter().any(is_met)
    }
}

impl From<&Mesh> for Surface {
    /// Its vertices as they are.
    fn from(mesh: &Mesh) -> Self {
        Self { points: mesh.vertices.clone(), owners: Vec::new() }
    }
}
