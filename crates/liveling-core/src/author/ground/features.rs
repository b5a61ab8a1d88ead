//! Reads `[walls]` and `[areas]`.

use super::navigation::{BUILT, COST, FLOOR};
use crate::author::reader::{Reader, Table};
use crate::author::tree::{Entry, Node};
use crate::formula::{Dims, Type};
use crate::navigation::{Area, Gap, MOST_AREAS, Outline, Wall};
use glam::Vec2;

const MOST_POINTS: usize = 256;
const MOST_GAPS: usize = 64;
/// In metres, for all the walls together.
const LONGEST_WALLS: f32 = 50_000.0;
/// In metres from the origin.
const FURTHEST: f32 = 200_000.0;
/// In metres.
const USUAL_WALL: [f32; 2] = [2.5, 0.2];

impl Reader<'_> {
    pub(super) fn read_walls(&mut self, node: Option<&Node>) {
        let mut length = 0.0;
        for entry in self.named(node) {
            self.needs_navigation(&entry.node, "a wall");
            let Some(wall) = self.wall(entry) else { continue };
            length += wall.length();
            if length > LONGEST_WALLS {
                return self
                    .fail(entry.place, format!("a world has at most {LONGEST_WALLS} m of walls"));
            }
            self.rules.walls.push(wall);
        }
    }

    fn wall(&mut self, entry: &Entry) -> Option<Wall> {
        let keys = [
            "along",
            "around",
            "closed",
            "height",
            "thickness",
            "gaps",
            "opaque",
            "levelled",
            "roof",
            "floor",
        ];
        let table = self.table(&entry.node, &keys);
        let mut length = |key| self.single(table.get(key), Dims::LENGTH, BUILT);
        let (height, thickness, roof) = (length("height"), length("thickness"), length("roof"));
        let mut wall = Wall {
            name: entry.key.clone(),
            points: Vec::new(),
            closed: self.switch(table.get("closed")) || table.get("around").is_some(),
            height: height.unwrap_or(USUAL_WALL[0]),
            thickness: thickness.unwrap_or(USUAL_WALL[1]),
            gaps: Vec::new(),
            opaque: self.switch(table.get("opaque")),
            levelled: self.switch(table.get("levelled")),
            roof,
            floor: self.single(table.get("floor"), Dims::LENGTH, FLOOR).unwrap_or(0.0),
        };
        if let Some(node) = table.get("roof").filter(|_| roof.is_some_and(|top| top <= wall.height))
        {
            self.fail(
                node.place,
                "`roof` is the height of the roof's top, so it is more than `height`",
            );
        }
        wall.points = match (table.get("along"), table.get("around")) {
            (Some(along), None) => self.points(along, if wall.closed { 3 } else { 2 })?,
            (None, Some(around)) => self.rectangle(around)?,
            _ => {
                self.fail(entry.place, "a wall has either `along`, a list of points, or `around`");
                return None;
            }
        };
        let gaps = table.get("gaps").map_or(&[][..], Node::items);
        if let Some(extra) = gaps.get(MOST_GAPS) {
            self.fail(extra.place, format!("a wall has at most {MOST_GAPS} gaps"));
        }
        wall.gaps = gaps.iter().filter_map(|gap| self.gap(gap, &wall)).collect();
        Some(wall)
    }

    fn gap(&mut self, node: &Node, wall: &Wall) -> Option<Gap> {
        let table = self.table(node, &["at", "width", "height"]);
        let [at, width] = ["at", "width"].map(|key| self.required(table, key));
        let [width, height] =
            [width, table.get("height")].map(|it| self.single(it, Dims::LENGTH, BUILT));
        let point = self.point(at?)?;
        if !wall.passes(point) {
            self.fail(at?.place, "this point is not on the wall");
        }
        Some(Gap { at: point, width: width?, height })
    }

    fn rectangle(&mut self, node: &Node) -> Option<Vec<Vec2>> {
        let table = self.table(node, &["centre", "size", "facing"]);
        let [centre, size] = ["centre", "size"].map(|key| self.required(table, key));
        let facing =
            table.get("facing").and_then(|it| self.fixed(it, &Type::Vector(Dims::PLAIN))?.vector());
        let across = -facing.and_then(Vec2::try_normalize).unwrap_or(Vec2::Y).perp();
        let (centre, half) = (self.point(centre?)?, self.sides(size?)? / 2.0);
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        Some(corners.map(|corner| centre + across.rotate(Vec2::from(corner) * half)).into())
    }

    fn point(&mut self, node: &Node) -> Option<Vec2> {
        let point = self.fixed(node, &Type::POINT)?.vector()?;
        if point.abs().max_element() > FURTHEST {
            self.fail(node.place, format!("a point must be within {FURTHEST} m of the origin"));
            return None;
        }
        Some(point)
    }

    fn points(&mut self, node: &Node, least: usize) -> Option<Vec<Vec2>> {
        let points: Vec<_> =
            node.items().iter().take(MOST_POINTS + 1).map(|it| self.point(it)).collect();
        let mut points: Vec<_> = points.into_iter().collect::<Option<_>>()?;
        points.dedup();
        let fits = points.len() >= least && node.items().len() <= MOST_POINTS;
        if !fits {
            self.fail(
                node.place,
                format!("expected {least} to {MOST_POINTS} different points, each as `[x, z]`"),
            );
        }
        fits.then_some(points)
    }

    pub(super) fn read_areas(&mut self, node: Option<&Node>) {
        let entries = self.named(node);
        if let Some(extra) = entries.get(MOST_AREAS) {
            self.fail(extra.place, format!("a world has at most {MOST_AREAS} areas"));
        }
        for entry in entries.into_iter().take(MOST_AREAS) {
            self.needs_navigation(&entry.node, "an area");
            if self.kind_named(&entry.key).is_some() {
                self.fail(entry.place, format!("`{}` is the name of a kind already", entry.key));
            }
            let table = self.table(&entry.node, &["path", "paths", "width", "polygon", "cost"]);
            let usual = self.rules.navigation.as_ref().map_or(1.0, |it| it.settings.cost);
            let cost = self.single(table.get("cost"), Dims::PLAIN, COST).unwrap_or(usual);
            // One with a mistake keeps its name, so that formulas do not report it as well.
            let outline = self.outline(table).unwrap_or(Outline::Polygon(Vec::new()));
            self.rules.areas.push(Area { name: entry.key.clone(), outline, cost });
        }
    }

    fn outline(&mut self, table: Table) -> Option<Outline> {
        let lines = match ["path", "paths", "polygon"].map(|key| table.get(key)) {
            [Some(path), None, None] => std::slice::from_ref(path),
            [None, Some(paths), None] if !paths.items().is_empty() => paths.items(),
            [None, None, Some(corners)] => {
                if let Some(width) = table.get("width") {
                    self.fail(width.place, "only a path has a `width`");
                }
                return self.points(corners, 3).map(Outline::Polygon);
            }
            _ => {
                self.fail(table.0.place, "an area has one of `path`, `paths` and `polygon`");
                return None;
            }
        };
        let width = self.required(table, "width");
        let width = self.single(width, Dims::LENGTH, BUILT);
        if lines.iter().map(|line| line.items().len()).sum::<usize>() > MOST_POINTS {
            self.fail(table.0.place, format!("an area has at most {MOST_POINTS} points"));
            return None;
        }
        let lines: Vec<_> = lines.iter().map(|line| self.points(line, 2)).collect();
        Some(Outline::Paths { lines: lines.into_iter().collect::<Option<_>>()?, width: width? })
    }
}
