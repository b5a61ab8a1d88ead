//! Reads `[walls]` and `[areas]`.

use super::navigation::{self, BUILT, COST, FLOOR};
use crate::reader::{Reader, Table};
use crate::syntax::tree::{Entry, Node};
use glam::Vec2;
use liveling_formula::{Dims, Type};
use liveling_nav::{Area, AreaShape, Gap, MOST_AREAS, Wall};

const MOST_POINTS: usize = 256;
const MOST_GAPS: usize = 64;
/// In metres, for all the walls together.
const LONGEST_WALLS: f32 = 50_000.0;
/// In metres from the origin.
const FURTHEST: f32 = 200_000.0;
/// In metres.
const USUAL_WALL: [f32; 2] = [2.5, 0.2];

pub(crate) fn read_walls(reader: &mut Reader, node: Option<&Node>) {
    let mut length = 0.0;
    for entry in reader.named(node) {
        navigation::needs_navigation(reader, &entry.node, "a wall");
        let Some(wall) = wall(reader, entry) else { continue };
        length += wall.length();
        if length > LONGEST_WALLS {
            return reader
                .fail(entry.place, format!("a world has at most {LONGEST_WALLS} m of walls"));
        }
        reader.rules.walls.push(wall);
    }
}

fn wall(reader: &mut Reader, entry: &Entry) -> Option<Wall> {
    let table = reader.table(&entry.node, "wall");
    let mut length = |key| navigation::read_single(reader, table.get(key), Dims::LENGTH, BUILT);
    let (height, thickness, roof) = (length("height"), length("thickness"), length("roof"));
    let mut wall = Wall {
        name: entry.key.clone(),
        points: Vec::new(),
        closed: reader.switch(table.get("closed")) || table.get("around").is_some(),
        height: height.unwrap_or(USUAL_WALL[0]),
        thickness: thickness.unwrap_or(USUAL_WALL[1]),
        gaps: Vec::new(),
        opaque: reader.switch(table.get("opaque")),
        levelled: reader.switch(table.get("levelled")),
        roof,
        floor: navigation::read_single(reader, table.get("floor"), Dims::LENGTH, FLOOR)
            .unwrap_or(0.0),
    };
    if let Some(node) = table.get("roof").filter(|_| roof.is_some_and(|top| top <= wall.height)) {
        reader.fail(
            node.place,
            "`roof` is the height of the roof's top, so it is more than `height`",
        );
    }
    wall.points = match (table.get("along"), table.get("around")) {
        (Some(along), None) => read_points(reader, along, if wall.closed { 3 } else { 2 })?,
        (None, Some(around)) => read_rectangle(reader, around)?,
        _ => {
            reader.fail(entry.place, "a wall has either `along`, a list of points, or `around`");
            return None;
        }
    };
    let gaps = table.get("gaps").map_or(&[][..], Node::items);
    if let Some(extra) = gaps.get(MOST_GAPS) {
        reader.fail(extra.place, format!("a wall has at most {MOST_GAPS} gaps"));
    }
    wall.gaps = gaps.iter().filter_map(|gap| read_gap(reader, gap, &wall)).collect();
    Some(wall)
}

fn read_gap(reader: &mut Reader, node: &Node, wall: &Wall) -> Option<Gap> {
    let table = reader.table(node, "gap");
    let [at, width] = ["at", "width"].map(|key| reader.required(table, key));
    let [width, height] = [width, table.get("height")]
        .map(|it| navigation::read_single(reader, it, Dims::LENGTH, BUILT));
    let point = read_point(reader, at?)?;
    if !wall.passes(point) {
        reader.fail(at?.place, "this point is not on the wall");
    }
    Some(Gap { at: point, width: width?, height })
}

fn read_rectangle(reader: &mut Reader, node: &Node) -> Option<Vec<Vec2>> {
    let table = reader.table(node, "rectangle");
    let [centre, size] = ["centre", "size"].map(|key| reader.required(table, key));
    let facing =
        table.get("facing").and_then(|it| reader.fixed(it, &Type::Vector(Dims::PLAIN))?.vector());
    let across = -facing.and_then(Vec2::try_normalize).unwrap_or(Vec2::Y).perp();
    let (centre, half) =
        (read_point(reader, centre?)?, navigation::read_sides(reader, size?)? / 2.0);
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    Some(corners.map(|corner| centre + across.rotate(Vec2::from(corner) * half)).into())
}

fn read_point(reader: &mut Reader, node: &Node) -> Option<Vec2> {
    let point = reader.fixed(node, &Type::POINT)?.vector()?;
    if point.abs().max_element() > FURTHEST {
        reader.fail(node.place, format!("a point must be within {FURTHEST} m of the origin"));
        return None;
    }
    Some(point)
}

fn read_points(reader: &mut Reader, node: &Node, least: usize) -> Option<Vec<Vec2>> {
    let points: Vec<_> =
        node.items().iter().take(MOST_POINTS + 1).map(|it| read_point(reader, it)).collect();
    let mut points: Vec<_> = points.into_iter().collect::<Option<_>>()?;
    points.dedup();
    let fits = points.len() >= least && node.items().len() <= MOST_POINTS;
    if !fits {
        reader.fail(
            node.place,
            format!("expected {least} to {MOST_POINTS} different points, each as `[x, z]`"),
        );
    }
    fits.then_some(points)
}

pub(crate) fn read_areas(reader: &mut Reader, node: Option<&Node>) {
    let entries = reader.named(node);
    if let Some(extra) = entries.get(MOST_AREAS) {
        reader.fail(extra.place, format!("a world has at most {MOST_AREAS} areas"));
    }
    for entry in entries.into_iter().take(MOST_AREAS) {
        navigation::needs_navigation(reader, &entry.node, "an area");
        if reader.kind_named(&entry.key).is_some() {
            reader.fail(entry.place, format!("`{}` is the name of a kind already", entry.key));
        }
        let table = reader.table(&entry.node, "area");
        let usual = reader.rules.navigation.as_ref().map_or(1.0, |it| it.settings.cost);
        let cost =
            navigation::read_single(reader, table.get("cost"), Dims::PLAIN, COST).unwrap_or(usual);
        // One with a mistake keeps its name, so that formulas do not report it as well.
        let outline = read_outline(reader, table).unwrap_or(AreaShape::Polygon(Vec::new()));
        let floor = navigation::read_floor(reader, table.get("floor"));
        reader.rules.areas.push(Area { name: entry.key.clone(), outline, cost, floor });
    }
}

fn read_outline(reader: &mut Reader, table: Table) -> Option<AreaShape> {
    let lines = match ["path", "paths", "polygon"].map(|key| table.get(key)) {
        [Some(path), None, None] => std::slice::from_ref(path),
        [None, Some(paths), None] if !paths.items().is_empty() => paths.items(),
        [None, None, Some(corners)] => {
            if let Some(width) = table.get("width") {
                reader.fail(width.place, "only a path has a `width`");
            }
            return read_points(reader, corners, 3).map(AreaShape::Polygon);
        }
        _ => {
            reader.fail(table.0.place, "an area has one of `path`, `paths` and `polygon`");
            return None;
        }
    };
    let width = reader.required(table, "width");
    let width = navigation::read_single(reader, width, Dims::LENGTH, BUILT);
    if lines.iter().map(|line| line.items().len()).sum::<usize>() > MOST_POINTS {
        reader.fail(table.0.place, format!("an area has at most {MOST_POINTS} points"));
        return None;
    }
    let lines: Vec<_> = lines.iter().map(|line| read_points(reader, line, 2)).collect();
    Some(AreaShape::Paths { lines: lines.into_iter().collect::<Option<_>>()?, width: width? })
}
