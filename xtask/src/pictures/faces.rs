//! Sheets of people. Each picture is the first frame of a small world with one sitter, before they
//! have had time to blink or look away.

use crate::shell::root;
use anyhow::{Context, Result};
use glam::Vec3;
use liveling_anim::{Joint, Poser, Stance};
use liveling_compiler::Source;
use liveling_engine::{Options, World, compile, observed};
use liveling_looks::{Looks, RECIPES};
use liveling_recipes::BodyMaker;
use liveling_view::{Control, MeshCache, ObservedBeing, Orbit, View};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

/// A sheet's name, its columns, a picture's width and height in pixels, and who sits for it.
pub type Sheet = (&'static str, u32, [u32; 2], fn() -> Result<Vec<Sitting>>);

pub const SHEETS: [Sheet; 6] = [
    ("cast", 7, [215, 430], super::people::cast),
    ("strangers", 8, [200, 420], super::people::strangers),
    ("faces", 4, [400; 2], faces),
    ("hair", 8, [220; 2], hair),
    ("expressions", 9, [200; 2], expressions),
    ("morphs", 9, [180; 2], morphs),
];

/// The camera stands so many metres back, as for any portrait.
const DISTANCE: f32 = 1.3;

/// The sun is the village's, and stands before the sitter and to their right.
const STUDIO: &str = r##"
use = ["people"]
ground.radius = "3 m"

[look]
sky = "#a9cfe6"
haze = "#e4e4d6"
ground = "#c5cfa0"
shade = "#a3abcb"
sun = { bearing = "215 deg", height = "26 deg", colour = "#ffe9c2" }
"##;

pub struct Sitting {
    /// What the world says of the kind `sitter`.
    text: String,
    caption: String,
    /// Radians to the left of straight in front.
    round: f32,
    /// The metres from the bottom of the picture to the top.
    span: f32,
}

pub fn sitting(like: &str, fields: &str, caption: &str, round: f32, span: f32) -> Sitting {
    let text = format!(
        r#"kinds.sitter = {{ like = "{like}", count = 1, at = "centre", facing = "vector(0 m, 5 m)", fields = {{ {fields} }} }}"#
    );
    Sitting { text, caption: caption.into(), round, span }
}

pub const CAST: [&str; 7] =
    ["tall_man", "young_woman", "broad_man", "old_woman", "tall_woman", "old_man", "stout_woman"];

fn faces() -> Result<Vec<Sitting>> {
    let cast = CAST.map(|name| (name, String::new()));
    let strangers = [3, 8, 5, 14, 31].map(|seed| ("stranger", format!("seed = {seed},")));
    let sit = |(index, (like, fields)): (usize, (&str, String))| {
        let mood = ["contentment = 0.4", "happiness = 0.85", "contentment = 0.0"][index % 3];
        sitting(like, &(fields + mood), "", [-0.3, 0.2, 0.0, -0.5, 0.4][index % 5], 0.36)
    };
    Ok(cast.into_iter().chain(strangers).enumerate().map(sit).collect())
}

fn hair() -> Result<Vec<Sitting>> {
    let styles = [
        ("bald", 5),
        ("crop", 0),
        ("short", 0),
        ("curls", 4),
        ("bob", 6),
        ("bun", 3),
        ("ponytail", 1),
        ("long", 1),
    ];
    let row = |round: f32| {
        styles.map(|(style, who)| {
            let caption = if round == 0.0 { style } else { "" };
            sitting(CAST[who], &format!(r#"look.hair = "{style}""#), caption, round, 0.44)
        })
    };
    Ok([0.0, 1.57, 2.6].into_iter().flat_map(row).collect())
}

fn expressions() -> Result<Vec<Sitting>> {
    let package = fs::read_to_string(root().join("worlds/packages/faces.toml"))?;
    let names = package
        .lines()
        .filter_map(|line| line.strip_prefix("[catalogues.expressions.")?.strip_suffix(']'));
    let row = |like| {
        names.clone().map(move |name| sitting(like, &format!("{name} = 1.0"), name, 0.15, 0.26))
    };
    Ok(["young_woman", "tall_man", "tall_woman"].into_iter().flat_map(row).collect())
}

fn morphs() -> Result<Vec<Sitting>> {
    let plain = sitting("young_woman", "trial = 1.0", "at rest", 0.2, 0.2);
    let world = studio(&plain)?;
    let design =
        observed(&world).all().next().and_then(|sitter| sitter.design()).context("nobody sits")?;
    let mut names: Vec<_> = Looks.make(&design).mesh.morphs.into_iter().map(|it| it.name).collect();
    names.sort();
    let shaped = names.into_iter().map(|name| {
        let with = if name == "mouthClose" { ", jawOpen = 1" } else { "" };
        let text = format!("{}\ncatalogues.expressions.trial = {{ {name} = 1{with} }}", plain.text);
        Sitting { text, caption: name, ..plain }
    });
    let shaped: Vec<_> = shaped.collect();
    Ok([plain].into_iter().chain(shaped).collect())
}

fn studio(sitting: &Sitting) -> Result<World> {
    let text = format!("{}{STUDIO}", sitting.text);
    let source = Source::new("studio", vec![("world.toml".into(), text)], liveling_worlds::FILES);
    Ok(World::spawn(compile(&source, RECIPES)?, Options::default())?)
}

/// As they first stand, which is with their weight on one leg.
fn between_eyes(sitter: ObservedBeing) -> Option<Vec3> {
    let design = sitter.design()?;
    let body = Looks.make(&design);
    let stance = Stance {
        position: sitter.position().into(),
        heading: 0.0,
        velocity: Vec3::ZERO,
        altitude: 0.0,
        gaze: None,
        channels: &[],
        terrain: &|_| 0.0,
    };
    let mut poser = Poser::new(&body, design.seed);
    poser.advance(&body, &stance, 0.0);
    let eye = body.humanoid.as_ref()?.bone(Joint::LeftEye)?.index();
    let rest = Vec3::from(body.rig.bind_pose()[eye].translation).with_x(0.0);
    Some(stance.position + poser.bones()[eye].transform_point3(rest))
}

/// Writes a sheet's frames into `folder`, and gives the job of drawing them.
pub fn record((name, columns, cell, sittings): Sheet, folder: &Path) -> Result<Value> {
    let mut reel = Vec::new();
    for (index, sitting) in sittings()?.into_iter().enumerate() {
        let world = studio(&sitting)?;
        let sitter = world.all().next().context("nobody sits")?;
        let eyes = between_eyes(observed(&world).get(sitter.id()).context("nobody sits")?)
            .context("the sitter has no face")?;
        // A picture that is tall enough takes in the whole figure, from further back.
        let (target, distance) = if sitting.span > eyes.y {
            (
                Vec3::from(sitter.position()) + Vec3::new(0.0, 0.46 * sitting.span, 0.03),
                5.0 * DISTANCE,
            )
        } else {
            (eyes + Vec3::new(0.0, -0.02, -0.04), DISTANCE)
        };
        let orbit = Orbit { target: target.into(), yaw: sitting.round, pitch: 0.04, distance };
        let mut view = View::new(observed(&world));
        view.control(observed(&world), Control::Take { orbit, pans: true, serial: 0 });
        let file = format!("{name}-{index}.frame");
        fs::write(
            folder.join(&file),
            view.frame(observed(&world), &mut MeshCache::new(&Looks)).to_bytes(),
        )?;
        reel.push(json!({ "file": file, "orbits": [orbit], "fieldOfView": sitting.span / distance, "caption": sitting.caption }));
    }
    let file = root().join("docs/pictures").join(name).with_extension("jpg");
    Ok(json!({ "file": file, "columns": columns, "cell": cell, "reel": reel }))
}
