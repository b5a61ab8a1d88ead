//! The tutorial's picture, of the world that its reader ends with.

use super::reel::{Recorder, Shot};
use crate::shell::root;
use anyhow::Result;
use glam::Vec3;
use liveling_engine::{Being, World};
use liveling_view::Orbit;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;

/// What `new` writes, and the files that the tutorial adds.
fn files() -> Result<Vec<(String, String)>> {
    let mut files = BTreeMap::<String, String>::new();
    for name in ["world.toml", "looks.toml"] {
        let path = root().join("crates/liveling-host/src/starter").join(name);
        files.insert(name.into(), fs::read_to_string(path)?);
    }
    let tutorial = fs::read_to_string(root().join("docs/tutorial.md"))?;
    let blocks = tutorial.split("```").filter_map(|it| it.strip_prefix("toml file=glade/"));
    for (name, text) in blocks.filter_map(|block| block.split_once('\n')) {
        *files.entry(name.into()).or_default() += text;
    }
    Ok(files.into_iter().collect())
}

/// Whether one stands glaring at the only other who is near, who holds something and is not walking away.
fn glares(world: &World, being: Being) -> bool {
    let is_thief = |other: Being| {
        let offset = Vec3::from(other.position()) - Vec3::from(being.position());
        other.holding().is_some()
            && (1.0..1.8).contains(&offset.length())
            && offset.normalize().dot(being.heading().into()) > 0.95
            && offset.normalize().dot(other.heading().into()) < 0.2
    };
    let is_near =
        |other: &Being| Vec3::from(other.position()).distance(being.position().into()) < 3.0;
    being.activity() == Some("shun")
        && being.speed() < 0.05
        && world.beings().any(is_thief)
        && world.beings().filter(is_near).count() == 2
}

fn camera(being: Being) -> Orbit {
    let ahead = Vec3::from(being.heading());
    let target = (Vec3::from(being.position()) + 0.6 * ahead + 0.6 * Vec3::Y).into();
    Orbit { target, yaw: ahead.x.atan2(ahead.z) + 0.95, pitch: 0.2, distance: 4.2 }
}

pub fn record(recorder: &mut Recorder) -> Result<Vec<Value>> {
    recorder.stage(files()?)?;
    recorder.record(recorder.find(glares)?, &[Shot { after: 10, camera }])
}
