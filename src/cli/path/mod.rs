//! `liveling path`.

mod picture;

use super::overwriting::{Content, Guard};
use super::{Outcome, print};
use crate::disk::LocalDisk;
use glam::Vec3;
use liveling_assets::{LARGEST_MODEL, beside};
use liveling_host::files::read_within;
use liveling_nav::{Level, NavMesh, Settings};
use std::io::Read;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Path {
    /// An .obj, .glb or .gltf file, in metres with y up
    level: PathBuf,
    /// Where the route starts
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    from: Vec3,
    /// Where it should end
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    to: Vec3,
    /// Draw the level, its mesh and the route to this PNG file
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// How far the agent keeps from walls and ledges
    #[arg(long, value_name = "METRES", default_value_t = Settings::default().radius)]
    radius: f32,
    /// The headroom that it needs
    #[arg(long, value_name = "METRES", default_value_t = Settings::default().height)]
    height: f32,
    /// The highest step that it takes
    #[arg(long, value_name = "METRES", default_value_t = Settings::default().step)]
    step: f32,
    /// The steepest slope that it climbs
    #[arg(long, value_name = "DEGREES", default_value_t = 40, value_parser = clap::value_parser!(u8).range(1..=75))]
    slope: u8,
    /// The width of a cell, which is twice its height
    #[arg(long, value_name = "METRES", default_value_t = Settings::default().cell_width)]
    cell: f32,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

fn point(text: &str) -> Result<Vec3, String> {
    let parts = text.trim().trim_matches(['[', ']', '(', ')']).split(',');
    let numbers = parts.map(|part| part.trim().parse::<f32>().ok().filter(|it| it.abs() <= 1e5));
    match numbers.collect::<Option<Vec<_>>>().as_deref() {
        Some(&[x, y, z]) => Ok(Vec3::new(x, y, z)),
        _ => {
            Err("expected three numbers of up to 100000, with commas between, as in -2.5,0,14"
                .into())
        }
    }
}

pub fn run(path: Path) -> Outcome {
    let Path { radius, height, step, cell, .. } = path;
    let (slope, cell_height) = (f32::from(path.slope).to_radians(), cell / 2.0);
    let settings =
        Settings { radius, height, step, slope, cell_width: cell, cell_height, cost: 1.0 };
    settings.check()?;
    if path
        .picture
        .as_ref()
        .is_some_and(|file| !file.extension().is_some_and(|it| it.eq_ignore_ascii_case("png")))
    {
        return Err("--picture takes a file whose name ends in .png".into());
    }
    let level = read(&path.level)?;
    let mesh = NavMesh::of_level(&level, settings)
        .map_err(|why| format!("{}: {why}", path.level.display()))?;
    let route = mesh.path(&level, path.from, path.to);
    if let Some(file) = &path.picture {
        let bytes = picture::draw(&level, &mesh, &route, path.to);
        Guard::reading([&path.level]).write(file, Content::Picture, &bytes)?;
    }

    // To the millimetre, and with no -0.
    let rounded =
        |point: &Vec3| point.to_array().map(|it| (f64::from(it) * 1e3).round() / 1e3 + 0.0);
    let points: Vec<_> = route.points.iter().map(rounded).collect();
    if path.json {
        return print(&format!(
            r#"{{"reached":{},"points":{}}}"#,
            route.reached,
            serde_json::json!(points)
        ));
    }
    let short = route.points.last().map_or(0.0, |end| end.distance(path.to));
    let mut lines = vec![match route.reached {
        true => format!("Reached in {:.2} m.", route.length()),
        false => format!(
            "Not reached: after {:.2} m the route ends {short:.2} m from the goal.",
            route.length()
        ),
    }];
    let cause = (!route.reached).then(|| level.why_unreached(settings, path.from, path.to));
    lines.extend(cause.flatten().map(|cause| format!("It would be, but {cause}.")));
    lines.extend(points.iter().map(|[x, y, z]| format!("{x:10.3} {y:9.3} {z:9.3}")));
    print(&lines.join("\n"))
}

fn read(file: &std::path::Path) -> Result<Level, String> {
    let (mut bytes, most) = (Vec::new(), LARGEST_MODEL as u64 + 1);
    let read = std::fs::File::open(file).and_then(|it| it.take(most).read_to_end(&mut bytes));
    read.map_err(|why| format!("cannot read {}: {why}", file.display()))?;
    let buffer = |name: &str| {
        let bytes = read_within(&LocalDisk, file.parent().unwrap_or(file), &beside("", name)?);
        bytes.map_err(|why| format!("cannot use `{name}`: {why}"))
    };
    liveling_assets::read_level(&file.to_string_lossy(), &bytes, &buffer)
}
