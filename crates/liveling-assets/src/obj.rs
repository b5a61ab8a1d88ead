//! Reads the faces of a Wavefront OBJ file.

use glam::Vec3;
use liveling_nav::Level;
use tobj::{LoadError, LoadOptions, Mesh};

/// More corners than this in one face would take long to cut into triangles.
const MOST_CORNERS: usize = 256;

/// `text` is the whole file. An error names its line, where that is known.
pub(super) fn triangles(text: &str) -> Result<Vec<[Vec3; 3]>, String> {
    let text = geometry(text);
    let options = LoadOptions { ignore_points: true, ignore_lines: true, ..LoadOptions::default() };
    let mut unread = text.as_bytes();
    let loaded = tobj::load_obj_buf(&mut unread, &options, |_| Err(LoadError::OpenFileFailed));
    let (models, _) = loaded.map_err(|why| {
        let read = &text[..text.len() - unread.len()];
        let stray = (why == LoadError::FaceVertexOutOfBounds).then(|| stray_index(&text)).flatten();
        stray.unwrap_or_else(|| {
            fault(why, read.lines().count(), read.lines().last().unwrap_or_default())
        })
    })?;
    let mut triangles = Vec::new();
    for Mesh { positions, indices, face_arities, .. } in models.into_iter().map(|model| model.mesh)
    {
        let corner = |&index: &u32| Vec3::from_slice(&positions[3 * index as usize..]);
        let (mut rest, mut sides) = (&indices[..], face_arities.into_iter());
        while let Some(face) = rest.split_off(..sides.next().unwrap_or(3) as usize) {
            if face.len() > MOST_CORNERS {
                return Err(format!(
                    " a face has at most {MOST_CORNERS} corners, not {}",
                    face.len()
                ));
            }
            Level::check_count(triangles.len() + face.len() - 2)
                .map_err(|why| format!(" {why}"))?;
            cut(face.iter().map(corner).collect(), &mut triangles);
        }
    }
    Ok(triangles)
}

/// The vertices and faces alone, each on the line where it ends, so that nothing else can be at fault.
fn geometry(text: &str) -> String {
    let (mut kept, mut statement) = (String::new(), String::new());
    for line in text.replace("\r\n", "\n").split(['\n', '\r']) {
        // Files that were joined together have a byte order mark in the middle.
        let line = line.split('#').next().unwrap_or(line).trim_start_matches('\u{feff}').trim_end();
        statement.extend([line.trim_end_matches('\\'), " "]);
        if !line.ends_with('\\') {
            let mut words = statement.split_whitespace().filter_map(|word| word.split('/').next());
            let (verb, most) = match words.next() {
                Some("v" | "V") => ("v", 3),
                Some("f" | "F") => ("f", usize::MAX),
                _ => ("", 0),
            };
            kept.extend([verb].into_iter().chain(words.take(most).flat_map(|word| [" ", word])));
            statement.clear();
        }
        kept.push('\n');
    }
    kept
}

/// The parser finds an index past the end only once it has read every face, and so has no line for it.
fn stray_index(text: &str) -> Option<String> {
    let count = text.lines().filter(|line| line.starts_with('v')).count();
    text.lines().zip(1..).find_map(|(line, number)| {
        let mut indices = line.strip_prefix('f')?.split(' ').flat_map(str::parse::<usize>);
        let index = indices.find(|&index| index > count)?;
        Some(format!("{number}: this face names vertex {index}, but there are only {count}"))
    })
}

/// The parser had got as far as this `line`, whose number is given.
fn fault(why: LoadError, number: usize, line: &str) -> String {
    let line: String = line.chars().take(60).flat_map(char::escape_debug).collect();
    let hint = if line.contains(',') { ": write decimals with a point" } else { "" };
    match why {
        LoadError::PositionParseError => format!("{number}: `{line}` is not three numbers{hint}"),
        LoadError::FaceParseError => format!("{number}: `{line}` is not a list of vertices"),
        LoadError::FaceVertexOutOfBounds => {
            " a face names a vertex that is not there: they count from 1".into()
        }
        why => format!(" {why}"),
    }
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
