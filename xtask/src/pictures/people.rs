//! Who sits for the sheets of whole figures.

use super::faces::{CAST, Sitting, sitting};
use anyhow::Result;

/// The metres from the bottom of a picture to the top.
const SPAN: f32 = 2.2;

/// From the front, the side and behind.
pub fn cast() -> Result<Vec<Sitting>> {
    let row = |round: f32| {
        CAST.map(|name| {
            sitting(name, "contentment = 0.5", if round < 0.0 { name } else { "" }, round, SPAN)
        })
    };
    Ok([-0.2, 1.4, 2.8].into_iter().flat_map(row).collect())
}

pub fn strangers() -> Result<Vec<Sitting>> {
    let stranger =
        |seed| sitting("stranger", &format!("seed = {seed}"), &format!("seed {seed}"), 0.2, SPAN);
    Ok((11..19).map(stranger).collect())
}
