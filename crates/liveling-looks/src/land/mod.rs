//! The ground, the walls that stand on it, and the cover scattered over it.

mod country;
mod map;

use crate::sculpt::{Coat, direction, place, ramp, roll};
use country::Country;
use fastnoise_lite::{FastNoiseLite, FractalType};
use fastrand::Rng;
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use liveling_anim::{Mesh, Vertex};
use liveling_formula::Colour;
use liveling_recipes::{BodyMaker, Cover, Design, Look, Panel, Placement, Scenery, Site};
use std::f32::consts::TAU;

/// The ground fades into the haze over this many metres beyond the site.
const FRINGE: f32 = 7.0;
/// Under a fixed sun it does not fade, and goes on for this many before the country begins.
const VERGE: f32 = 16.0;
/// The ground's cells are this wide, unless that would take more than [`MOST_CELLS`] a side.
const CELL: f32 = 0.6;
const MOST_CELLS: f32 = 250.0;
/// A site so large that one cover would have more copies than this gets a thinner scatter.
const MOST_COPIES: f32 = 40_000.0;
/// Each cover is made this many times, from different seeds.
const VARIANTS: u32 = 2;

struct Land<'a> {
    site: &'a Site<'a>,
    noise: FastNoiseLite,
    /// Whether the ground fades into the haze.
    fades: bool,
}

pub fn scenery(maker: &impl BodyMaker, look: &Look, site: &Site) -> Scenery {
    let mut dice = Rng::with_seed(site.seed);
    let mut noise = FastNoiseLite::with_seed(dice.i32(..));
    noise.set_frequency(Some(0.13));
    noise.set_fractal_type(Some(FractalType::FBm));
    noise.set_fractal_octaves(Some(2));
    let land = Land { site, noise, fades: look.daylight.is_none() };
    let mut cover = Vec::new();
    for entry in &look.cover {
        for _ in 0..VARIANTS {
            let body = maker.make(&Design { seed: dice.u32(..), ..entry.design.clone() });
            cover.push((body.mesh, land.scatter(entry, body.radius, &mut dice.fork())));
        }
    }
    let (mut fixtures, mut beyond) = (Vec::new(), Mesh::default());
    fixtures.extend((!site.level.is_empty()).then(|| level(site.level, look)));
    fixtures.extend(site.panels.iter().map(|panel| land.panel(maker, panel)));
    if let Some(daylight) = look.daylight {
        let country = Country { land: &land, hills: daylight.hills };
        beyond = country.fields(look.ground);
        fixtures.extend(daylight.woods.map(|colour| country.woods(colour, &mut dice)));
    }
    let map = map::survey(site, land.reach(), !land.fades);
    Scenery { ground: land.ground(look), beyond, map, fixtures, cover }
}

/// An author's triangles, with floors in the colour of the ground's patches and walls paler.
fn level(triangles: &[[Vec3; 3]], look: &Look) -> Mesh {
    faceted(triangles, |normal| look.haze.mix(look.patches, 0.25 + 0.75 * normal.y.max(0.0)))
}

/// A box with no underside, which stands on the origin and runs along x.
fn slab(design: &Design) -> Mesh {
    let size =
        Vec3::from(["length", "height", "thickness"].map(|it| design.number(it).unwrap_or(0.1)));
    let foot = [[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5]];
    let [low, high] = [0.0, 1.0].map(|y| foot.map(|[x, z]| size * Vec3::new(x, y, z)));
    let sides = (0..4).map(|at| [low[at], low[(at + 1) % 4], high[(at + 1) % 4], high[at]]);
    let triangles = sides.chain([high]).flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    let colour = design.colour("colour").unwrap_or(Colour([200, 190, 175]));
    faceted(&triangles.collect::<Vec<_>>(), |_| colour)
}

/// Flat faces, each coloured by its normal.
fn faceted(triangles: &[[Vec3; 3]], colour: impl Fn(Vec3) -> Colour) -> Mesh {
    let mut mesh = Mesh::default();
    for (&[a, b, c], index) in triangles.iter().zip(0..) {
        let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
        let coat = Coat::plain(colour(normal));
        mesh.vertices.extend([a, b, c].map(|corner| coat.vertex(corner, normal)));
        mesh.triangles.push([0, 1, 2].map(|corner| 3 * index + corner));
    }
    mesh
}

impl Land<'_> {
    /// Half the extent of the ground that is drawn in full.
    fn reach(&self) -> Vec2 {
        self.site.reach + if self.fades { FRINGE } else { VERGE }
    }

    /// How far a point is outside the site.
    fn beyond(&self, at: Vec2) -> f32 {
        let Site { centre, reach, round, .. } = *self.site;
        if round {
            (((at - centre) / reach).length() - 1.0) * reach.min_element()
        } else {
            ((at - centre).abs() - reach).max(Vec2::ZERO).length()
        }
    }

    /// 1 on the site, falling to 0 across the fringe.
    fn presence(&self, at: Vec2) -> f32 {
        if self.fades { ramp(FRINGE, 0.0, self.beyond(at)) } else { 1.0 }
    }

    /// From 0 to 1. Patches show where it is over a half.
    fn lushness(&self, at: Vec2) -> f32 {
        (0.46 + 0.6 * self.noise.get_noise_2d(at.x, at.y)).clamp(0.0, 1.0)
            * self.presence(at).sqrt()
    }

    fn point(&self, at: Vec2) -> Vec3 {
        Vec3::new(at.x, (self.site.terrain)(at), at.y)
    }

    fn ground(&self, look: &Look) -> Mesh {
        let reach = self.reach();
        let cells = (reach * 2.0 / CELL).ceil().min(Vec2::splat(MOST_CELLS));
        let (step, [columns, rows]) = (reach * 2.0 / cells, cells.as_uvec2().to_array());
        let mut mesh = Mesh::default();
        for (row, column) in
            (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column)))
        {
            let at = self.site.centre - reach + step * Vec2::new(column as f32, row as f32);
            let across = |axis: Vec2| self.point(at + axis * step) - self.point(at - axis * step);
            let normal = across(Vec2::Y).cross(across(Vec2::X)).normalize_or(Vec3::Y);
            // A slope's shade fades with its colour.
            let normal = Vec3::Y.lerp(normal, self.presence(at)).normalize();
            let coat = Coat::plain(look.haze.mix(look.ground, self.presence(at)));
            mesh.vertices
                .push(Vertex { sway: self.lushness(at), ..coat.vertex(self.point(at), normal) });
            if row < rows && column < columns {
                let (near, far) =
                    (row * (columns + 1) + column, (row + 1) * (columns + 1) + column);
                mesh.triangles.extend([[near, far, far + 1], [near, far + 1, near + 1]]);
            }
        }
        mesh
    }

    /// Stands a piece of wall between its ends, and bends it over the ground.
    fn panel(&self, maker: &impl BodyMaker, panel: &Panel) -> Mesh {
        let Panel { ends: [from, to], ref design, plain, .. } = *panel;
        let mesh = if plain { slab(design) } else { maker.make(design).mesh };
        let turn = Quat::from_rotation_y(libm::atan2f(from.y - to.y, to.x - from.x));
        let middle = from.midpoint(to).extend(panel.bottom).xzy();
        let mut mesh = place(mesh, Affine3A::from_rotation_translation(turn, middle), None);
        // The ground is sounded at even steps, since a wall has many vertices.
        const SOUNDINGS: usize = 8;
        let sounding = |at: usize| (self.site.terrain)(from.lerp(to, at as f32 / SOUNDINGS as f32));
        let heights: [f32; SOUNDINGS + 1] = std::array::from_fn(sounding);
        for vertex in &mut mesh.vertices {
            let share = (vertex.position.xz() - from).dot(to - from) / from.distance_squared(to);
            let along = share.clamp(0.0, 1.0) * SOUNDINGS as f32;
            let last = (along as usize).min(SOUNDINGS - 1);
            vertex.position.y +=
                heights[last] + (heights[last + 1] - heights[last]) * (along - last as f32);
        }
        mesh
    }

    /// Whether a plant of this radius may stand there.
    fn has_room(&self, at: Vec2, radius: f32) -> bool {
        self.site.barriers.iter().all(|barrier| barrier.distance(at) > radius)
            && self.site.areas.iter().all(|area| (area.distance)(at) > radius)
    }

    /// Drops clusters at random, and keeps more of them where the ground is lush.
    fn scatter(&self, cover: &Cover, radius: f32, dice: &mut Rng) -> Vec<Placement> {
        let reach = self.reach();
        let copies = (cover.density * 4.0 * reach.element_product()).min(MOST_COPIES);
        // About half of the tries are kept.
        let tries = 2.0 * copies / (VARIANTS * cover.cluster) as f32;
        let mut placements = Vec::new();
        for _ in 0..tries.round() as u32 {
            let middle =
                self.site.centre + reach * Vec2::from([(); 2].map(|()| roll(dice, -1.0, 1.0)));
            let chance =
                (0.25 + 0.75 * ramp(0.38, 0.58, self.lushness(middle))) * self.presence(middle);
            if dice.f32() >= chance {
                continue;
            }
            let start = roll(dice, 0.0, TAU);
            for member in (0..cover.cluster).map(|member| member as f32) {
                // Small plants stand apart, and large ones run together.
                let out = (radius * roll(dice, 1.5, 2.6)).min(radius + 0.2) * member.sqrt();
                let at = middle + direction(start + member * 2.4, 0.0).xz() * out;
                let scale = roll(dice, 0.85, 1.25) * if member == 0.0 { 1.0 } else { 0.78 };
                let allowed = !cover.outside || self.beyond(at) > radius * scale;
                if allowed && self.has_room(at, radius * scale) {
                    placements.push(Placement {
                        position: self.point(at),
                        heading: roll(dice, 0.0, TAU),
                        scale,
                    });
                }
            }
        }
        placements
    }
}
