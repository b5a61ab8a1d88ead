//! Reads the faces of a Wavefront OBJ file. An error starts with the number of its line.

use crate::navigation::Level;
use glam::Vec3;

/// More corners than this in one face would take long to cut into triangles.
const MOST_CORNERS: usize = 256;

pub(super) fn triangles(text: &str) -> Result<Vec<[Vec3; 3]>, String> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut vertices, mut faces, mut corners) = (Vec::new(), Vec::new(), Vec::new());
    let (mut statement, mut count) = (String::new(), 0);
    for (line, number) in text.split('\n').zip(1_usize..) {
        let line = line.split('#').next().unwrap_or(line).trim_end();
        statement += line.strip_suffix('\\').unwrap_or(line);
        statement.push(' ');
        if line.ends_with('\\') {
            continue;
        }
        let placed = |why: String| format!("{number}: {why}");
        // Files that were joined together have a byte order mark in the middle.
        let mut words = statement.trim_start_matches('\u{feff}').split_whitespace();
        match words.next() {
            Some("v" | "V") => vertices.push(vertex(words).map_err(placed)?),
            Some("f" | "F") => {
                let first = corners.len();
                for word in words {
                    corners.push(index(word, vertices.len()).map_err(placed)?);
                }
                let sides = corners.len() - first;
                if !(3..=MOST_CORNERS).contains(&sides) {
                    return Err(placed(format!(
                        "a face has 3 to {MOST_CORNERS} corners, not {sides}"
                    )));
                }
                count += sides - 2;
                Level::check_count(count).map_err(placed)?;
                faces.push((number, first..corners.len()));
            }
            _ => {}
        }
        statement.clear();
    }
    let mut triangles = Vec::with_capacity(count);
    for (number, face) in faces {
        let corner = |&index: &usize| {
            let (index, count) = (index + 1, vertices.len());
            let missing =
                || format!("{number}: this face names vertex {index}, but there are only {count}");
            vertices.get(index - 1).copied().ok_or_else(missing)
        };
        cut(corners[face].iter().map(corner).collect::<Result<_, _>>()?, &mut triangles);
    }
    Ok(triangles)
}

fn vertex<'a>(mut words: impl Iterator<Item = &'a str>) -> Result<Vec3, String> {
    let mut number = || {
        let word = words.next().ok_or("a vertex needs three numbers, with spaces between")?;
        let hint = if word.contains(',') { ": write decimals with a point" } else { "" };
        let number = word.parse::<f32>().ok().filter(|number| number.is_finite());
        number.ok_or_else(|| format!("`{}` is not a number{hint}", shown(word)))
    };
    Ok(Vec3::new(number()?, number()?, number()?))
}

/// From 0. A negative one in the file counts back from the last vertex so far.
fn index(word: &str, so_far: usize) -> Result<usize, String> {
    let index = match word.split('/').next().and_then(|digits| digits.parse::<isize>().ok()) {
        Some(back @ ..=-1) => so_far.checked_add_signed(back),
        Some(number @ 1..) => Some(number as usize - 1),
        _ => None,
    };
    index
        .ok_or_else(|| format!("`{}` is not the index of a vertex: they count from 1", shown(word)))
}

fn shown(word: &str) -> String {
    word.chars().take(40).flat_map(char::escape_debug).collect()
}

/// Cuts off one ear after another, so that an L-shaped floor does not grow across its corner.
/// A convex face comes out as a fan from its first corner.
fn cut(mut face: Vec<Vec3>, triangles: &mut Vec<[Vec3; 3]>) {
    let spokes = face.windows(2).map(|pair| (pair[0] - face[0]).cross(pair[1] - face[0]));
    let normal: Vec3 = spokes.sum();
    let turn = |from: Vec3, to: Vec3, point: Vec3| (to - from).cross(point - from).dot(normal);
    while face.len() > 2 {
        let ear = |tip: usize| [tip - 1, tip, tip + 1].map(|at| face[at % face.len()]);
        let is_ear = |&tip: &usize| {
            let [a, b, c] = ear(tip);
            let inside = |&point: &Vec3| {
                ![a, b, c].contains(&point)
                    && turn(a, b, point).min(turn(b, c, point)).min(turn(c, a, point)) >= 0.0
            };
            turn(a, b, c) > 0.0 && !face.iter().any(inside)
        };
        let tip = (1..=face.len()).find(is_ear).unwrap_or(1);
        triangles.push(ear(tip));
        face.remove(tip % face.len());
    }
}
