//! Plots the speed of walkers in a corridor against their density, over Weidmann's curve.

use crate::shell::root;
use anyhow::Result;
use liveling_compiler::Source;
use liveling_engine::{Options, World, compile};
use std::fmt::Write;
use std::fs;

pub const NAME: &str = "weidmann";
const CORRIDOR: &str = include_str!("../../../crates/liveling-engine/tests/data/corridor.toml");
/// Pixels for one walker to a square metre, and for one metre a second.
const SCALE: [f32; 2] = [100.0, 160.0];

/// The density and the mean speed in 14 m of the corridor, for 5 s after the crowd has settled.
fn measure(walkers: u32) -> Result<(f32, f32)> {
    let source = Source::new(NAME, vec![("world.toml".into(), CORRIDOR.into())], &[]);
    let options = Options::default().with_seed(1).with_dial("walkers", f64::from(walkers));
    let (mut world, mut speeds) = (World::spawn(compile(&source, &[])?, options)?, Vec::new());
    for step in 0..270 {
        world.step();
        let counted =
            world.beings().filter(|it| step >= 120 && (16.0..30.0).contains(&it.position()[0]));
        speeds.extend(counted.map(|it| it.velocity()[0]));
    }
    let samples = speeds.len() as f32;
    Ok((samples / 150.0 / (14.0 * 4.0), speeds.iter().sum::<f32>() / samples))
}

pub fn draw() -> Result<()> {
    let place = |(density, speed): (f32, f32)| (density * SCALE[0], (1.5 - speed) * SCALE[1]);
    let mut svg = String::from(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 640 310' width='640' font-family='sans-serif' font-size='12'>\n\
         <rect width='640' height='310' fill='#fff'/>\n<g transform='translate(66 16)'>\n",
    );
    for speed in [0.0, 0.5, 1.0, 1.5] {
        let y = place((0.0, speed)).1;
        writeln!(
            svg,
            "<path d='M0 {y}H550' stroke='#e6e6e6'/><text x='-6' y='{y}' dy='4' text-anchor='end'>{speed} m/s</text>"
        )?;
    }
    for density in 0..=5 {
        writeln!(
            svg,
            "<text x='{}' y='258' text-anchor='middle'>{density}</text>",
            density as f32 * SCALE[0]
        )?;
    }
    svg += "<polyline fill='none' stroke='#3d6787' stroke-dasharray='4 3' points='";
    for density in (1..=108).map(|it| it as f32 / 20.0) {
        let (x, y) = place((density, 1.34 * (1.0 - (-1.913 * (1.0 / density - 1.0 / 5.4)).exp())));
        write!(svg, "{x:.1},{y:.1} ")?;
    }
    svg += "'/>\n";
    for walkers in [40, 80, 120, 160, 240, 320, 400, 480, 560] {
        let (x, y) = place(measure(walkers)?);
        writeln!(svg, "<circle cx='{x:.1}' cy='{y:.1}' r='4' fill='#c8452c'/>")?;
    }
    svg += "<text x='275' y='282' text-anchor='middle'>Walkers to a square metre. Points: ours. Dashed: Weidmann (1993).</text>\n</g>\n</svg>\n";
    Ok(fs::write(root().join("docs/pictures/weidmann.svg"), svg)?)
}
