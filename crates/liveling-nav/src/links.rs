//! Off-mesh links: the ladders, drops and jumps that join one part of a mesh to another.

use crate::bake::{Obstacles, Site, Surface};
use crate::mesh::{NOWHERE, NavMesh, Spot};
use crate::query::Gate;
use crate::{Level, Sought};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// The end of a placed link may be this many metres from the mesh, beyond the walker's radius.
const SNAP: f32 = 1.0;
/// Drops and jumps are sought this many metres apart along a ledge.
const SPACING: f32 = 2.0;
/// A drop lands at most this many metres further out than it must.
const DROP_REACH: f32 = 0.5;
/// What taking a link costs beyond its length, in metres of ground.
const EFFORT: f32 = 2.0;

/// How a link is crossed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LinkKind {
    /// Straight up or down at its lower end, and across at its upper.
    Ladder,
    /// Off an edge, and down.
    Drop,
    /// In an arc.
    Jump,
}

/// A link that an author has placed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LinkPlan {
    /// Where it starts and where it ends.
    pub ends: [Vec3; 2],
    /// How it is crossed.
    pub kind: LinkKind,
    /// Whether it can be crossed backward too.
    pub both_ways: bool,
    /// What [`Gate::Link`] calls it.
    pub key: u32,
}

/// The links that are found along a level's ledges. At 0 there are none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ledges {
    /// The highest drop, in metres.
    pub drop: f32,
    /// The widest gap to jump, in metres.
    pub jump: f32,
}

/// One way across a link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Link {
    pub ends: [Spot; 2],
    pub kind: LinkKind,
    pub gate: Gate,
    pub cost: f32,
}

impl NavMesh {
    pub(crate) fn links_from(&self, polygon: u32) -> impl Iterator<Item = &Link> {
        let first = self.links.partition_point(|link| link.ends[0].polygon < polygon);
        self.links[first..].iter().take_while(move |link| link.ends[0].polygon == polygon)
    }

    /// Where the end of a placed link meets the mesh.
    pub fn link_end(&self, point: Vec3) -> Option<Spot> {
        let sought = Sought { at: point.xz(), height: point.y, sure: true };
        let is_level = |spot| (self.height(spot) - point.y).abs() < self.settings.height / 2.0;
        self.nearest_of_all(sought, SNAP + self.settings.radius, |_| true, is_level)
    }

    fn link(&self, ends: [Spot; 2], kind: LinkKind, gate: Gate) -> Link {
        let length = self.place(ends[0]).distance(self.place(ends[1]));
        Link { ends, kind, gate, cost: (length + EFFORT) * self.settings.cost }
    }

    /// Places every link anew, and finds anew those that may start or end in these tiles.
    pub(crate) fn relink(&mut self, site: &Site, obstacles: &Obstacles, changed: &[u32]) {
        let reach = self.ledge_reach(site.ledges);
        let around = |&tile: &u32| {
            let [low, high] = self.grid.bounds(tile, 0);
            self.grid.within([low - reach, high + reach])
        };
        let mut links = self.links.clone();
        if let (Surface::Level(level), true) = (site.surface, site.ledges != Ledges::default()) {
            let mut tiles: Vec<_> = changed.iter().flat_map(around).collect();
            tiles.sort_unstable();
            tiles.dedup();
            let tile_of = |link: &Link| crate::mesh::split(link.ends[0].polygon).0 as u32;
            links.retain(|link| tiles.binary_search(&tile_of(link)).is_err());
            let finder = LedgeFinder { mesh: self, level, obstacles, ledges: site.ledges };
            tiles.iter().for_each(|&tile| finder.search(tile, &mut links));
        }
        links.retain(|link| link.gate == Gate::Ledge);
        for plan in site.links {
            if let [Some(from), Some(to)] = plan.ends.map(|end| self.link_end(end)) {
                let ways =
                    [[from, to], [to, from]].into_iter().take(1 + usize::from(plan.both_ways));
                links.extend(ways.map(|ends| self.link(ends, plan.kind, Gate::Link(plan.key))));
            }
        }
        links.sort_by_key(|link| link.ends[0].polygon);
        self.links = links;
    }

    /// The furthest from a ledge that its landing can be.
    pub(crate) fn ledge_reach(&self, ledges: Ledges) -> f32 {
        self.ledge_margin() + ledges.jump.max(DROP_REACH)
    }

    /// The most by which the mesh keeps back from the two sides of a ledge together.
    fn ledge_margin(&self) -> f32 {
        2.0 * (self.settings.radius + 2.0 * self.settings.cell_width)
    }
}

struct LedgeFinder<'a> {
    mesh: &'a NavMesh,
    level: &'a Level,
    obstacles: &'a Obstacles<'a>,
    ledges: Ledges,
}

impl LedgeFinder<'_> {
    fn search(&self, tile: u32, links: &mut Vec<Link>) {
        for (polygon, _) in self.mesh.polygons_of(tile) {
            let edges = self.mesh.edges_of(polygon);
            for (place, edge) in edges.iter().filter(|it| it.1.beyond == NOWHERE) {
                let ends = edges.ends(place);
                let count = (ends[0].distance(ends[1]) / SPACING).ceil();
                links.extend((0..count as u32).filter_map(|index| {
                    let at = ends[0].lerp(ends[1], (index as f32 + 0.5) / count);
                    self.leap(Spot { polygon, at }, edge.normal)
                }));
            }
        }
    }

    /// The first landing straight out from a point on the mesh's edge.
    fn leap(&self, from: Spot, way: Vec2) -> Option<Link> {
        let (mesh, Ledges { drop, jump }) = (self.mesh, self.ledges);
        let (settings, start, margin) = (mesh.settings, mesh.place(from), mesh.ledge_margin());
        let mut gap = 0.0;
        for cells in 1..=(mesh.ledge_reach(self.ledges) / settings.cell_width) as u32 {
            let out = cells as f32 * settings.cell_width;
            let at = from.at + way * out;
            let is_over_gap =
                self.level.floor(at, start.y).is_none_or(|it| (start.y - it).abs() > settings.step);
            gap += if is_over_gap { settings.cell_width } else { 0.0 };
            let under = mesh.polygons_within([at, at]).filter(|&it| mesh.contains(it, at));
            let falls =
                under.map(|polygon| Spot { polygon, at }).map(|it| (start.y - mesh.height(it), it));
            let landing =
                falls.filter(|it| it.0 >= -settings.step).min_by(|a, b| a.0.total_cmp(&b.0));
            let kind = match landing {
                Some((fall, _)) if fall <= settings.step && !(gap > 0.0 && jump > 0.0) => {
                    return None;
                }
                Some((fall, _)) if fall <= settings.step => LinkKind::Jump,
                Some((fall, _))
                    if fall <= drop && gap > settings.radius && out <= margin + DROP_REACH =>
                {
                    LinkKind::Drop
                }
                _ => continue,
            };
            let to = landing?.1;
            let is_clear = self.is_clear(start, mesh.place(to));
            return is_clear.then(|| mesh.link([from, to], kind, Gate::Ledge));
        }
        None
    }

    /// Whether a body can go straight out from one point, and then down to the other.
    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let (settings, over) = (self.mesh.settings, to.with_y(from.y.max(to.y)));
        let [knee, waist, head] =
            [settings.step + 0.05, 0.5 * settings.height, 0.9 * settings.height]
                .map(|it| Vec3::Y * it);
        let lines = [
            [from + knee, over + knee],
            [from + waist, over + waist],
            [from + head, over + head],
            [over + head, to + knee],
        ];
        lines
            .into_iter()
            .all(|[from, to]| self.level.ray(from, to).is_none() && !self.obstacles.stop(from, to))
    }
}
