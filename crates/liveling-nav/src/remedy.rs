//! Finds the setting that keeps a level from being walked, by baking it with each changed in turn.

use crate::bake::{Site, Surface};
use crate::{Level, NavMesh, Settings};
use glam::{Vec3, Vec3Swizzles};

/// A site of more columns of cells than this would take too long to bake again and again.
const MOST_COLUMNS: f32 = 1e6;

/// Each change of one setting, the least drastic first, with its cause and how to make it.
fn changes(usual: Settings) -> Vec<(Settings, String)> {
    let Settings { radius, height, step, slope, cell_width, cell_height, .. } = usual;
    let finer = [2.0, 4.0].map(|by| {
        let (cell_width, cell_height) = (cell_width / by, cell_height / by);
        let fix =
            format!("`cell.width` (`--cell`) to {cell_width} m and `cell.height` to half of that");
        (
            Settings { cell_width, cell_height, ..usual },
            format!("the cells are too coarse for its floors or steps: lower {fix}"),
        )
    });
    let higher = [1.5, 2.0, 3.0].map(|by| {
        let step = (step.max(0.1) * by * 100.0).round() / 100.0;
        (
            Settings { step, ..usual },
            format!("its steps are too steep: raise `agent.step` (`--step`) to {step} m"),
        )
    });
    let steeper =
        [50_f32, 60.0, 75.0].into_iter().filter(|it| it.to_radians() > slope).map(|degrees| {
            let fix = format!("raise `agent.slope` (`--slope`) to {degrees} deg");
            (
                Settings { slope: degrees.to_radians(), ..usual },
                format!("its slopes are too steep: {fix}"),
            )
        });
    let others = [
        (
            Settings { radius: radius / 2.0, ..usual },
            format!(
                "it is too narrow for a radius of {radius} m: lower the `radius` (`--radius`) to {} m",
                radius / 2.0
            ),
        ),
        (
            Settings { height: height / 2.0, ..usual },
            format!("it has less than {height} m of headroom: lower `agent.height` (`--height`)"),
        ),
    ];
    let [half, quarter] = finer;
    [half].into_iter().chain(higher).chain(steeper).chain([quarter]).chain(others).collect()
}

fn remedy(site: &Site, works: impl Fn(&NavMesh) -> bool) -> Option<String> {
    let size = (site.bounds()[1] - site.bounds()[0]).xz();
    let helps = |&(settings, _): &(Settings, String)| {
        (size / settings.cell_width).element_product() <= MOST_COLUMNS
            && NavMesh::whole(&Site { settings, ..*site }).is_ok_and(|mesh| works(&mesh))
    };
    changes(site.settings).into_iter().find(helps).map(|(_, words)| words)
}

impl Level {
    /// Why there is no route between two points, and what to change, if one setting is the cause.
    pub fn why_unreached(&self, settings: Settings, from: Vec3, to: Vec3) -> Option<String> {
        remedy(&Site::of_level(self, settings), |mesh| mesh.path(self, from, to).reached)
    }
}

pub(crate) fn no_ground(site: &Site) -> String {
    let Settings { radius, height, slope, .. } = site.settings;
    let triangles = if let Surface::Level(level) = site.surface { level.triangles() } else { &[] };
    let faces = |way: Vec3| {
        let mut normals = triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a));
        normals.any(|normal| normal.dot(way) > libm::cosf(slope) * normal.length())
    };
    let cause = match remedy(site, |mesh| !mesh.is_empty()) {
        Some(cause) => cause,
        None if faces(Vec3::Y) || triangles.is_empty() => {
            format!(
                "no floor is wide enough for a radius of {radius} m, with {height} m of headroom"
            )
        }
        None if faces(Vec3::NEG_Y) => "every level face points down, so flip them".into(),
        None => format!("every face is steeper than {:.0}°, and y must be up", slope.to_degrees()),
    };
    format!("there is no walkable ground: {cause}")
}
