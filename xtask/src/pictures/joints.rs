//! Plots a generated person's hip, knee and ankle over those of measured adults.

use crate::shell::root;
use anyhow::{Context, Result};
use glam::{Affine3A, Vec3};
use liveling_anim::{Body, Clip, Joint};
use liveling_compiler::Source;
use liveling_engine::{Options, World, compile, observed};
use liveling_looks::{Looks, RECIPES};
use liveling_recipes::BodyMaker;
use std::fmt::Write;
use std::fs;

pub const NAME: &str = "joints";
const WORLD: &str =
    "use = ['people']\ncast.walker = { kind = 'person', fields.build.stature = '1.7 m' }";
/// Each joint with the least and the most degrees that its plot shows.
const PLOTS: [(&str, f32, f32); 3] =
    [("Hip", -20.0, 40.0), ("Knee", -10.0, 70.0), ("Ankle", -20.0, 25.0)];
const WIDTH: f32 = 250.0;
const HEIGHT: f32 = 180.0;

/// The right leg's angles in degrees, and the height of its heel, at one time of a clip.
fn leg(body: &Body, clip: &Clip, time: f32) -> Option<([f32; 3], f32)> {
    let (humanoid, mut rig) = (body.humanoid.as_ref()?, body.rig.clone());
    let mut locals: Vec<_> = rig.bones.iter().map(|bone| bone.rest).collect();
    clip.sample(time.rem_euclid(clip.seconds), &mut locals);
    rig.bones.iter_mut().zip(locals).for_each(|(bone, local)| bone.rest = local);
    let (posed, rest) = (rig.bind_pose(), body.rig.bind_pose());
    let bone = |joint| humanoid.bone(joint).map(|bone| bone.index());
    let carry = |bone: usize| -> Affine3A { posed[bone] * rest[bone].inverse() };
    let [hip, knee, ankle] =
        [Joint::RightUpperLeg, Joint::RightLowerLeg, Joint::RightFoot].map(bone);
    let at = |bone: usize| Vec3::from(posed[bone].translation);
    let forward = |way: Vec3| way.z.atan2(-way.y).to_degrees();
    let (thigh, shin) = (forward(at(knee?) - at(hip?)), forward(at(ankle?) - at(knee?)));
    let [pelvis, foot] =
        [bone(Joint::Hips)?, ankle?].map(|it| forward(carry(it).transform_vector3(Vec3::NEG_Y)));
    // A laboratory counts the pelvis of one who stands straight as tilted by 10 degrees.
    let heel = carry(ankle?).transform_point3(humanoid.soles[1].heel).y - humanoid.soles[1].heel.y;
    Some(([thigh - pelvis + 10.0, thigh - shin, foot - shin], heel))
}

/// The angles at each hundredth of the way from one heel strike to the next.
fn ours() -> Result<Vec<[f32; 3]>> {
    let source =
        Source::new(NAME, vec![("world.toml".into(), WORLD.into())], liveling_worlds::FILES);
    let world = World::spawn(compile(&source, RECIPES)?, Options::default())?;
    let body =
        Looks.make(&observed(&world).beings().find_map(|being| being.design()).context("no body")?);
    let clip = Clip::of_gait(&body, "walk", 1.25, 0).context("no gait")?;
    let at = |share: f32| leg(&body, &clip, share * clip.seconds).context("no leg");
    let heels =
        (0..400).map(|index| Ok(at(index as f32 / 400.0)?.1)).collect::<Result<Vec<_>>>()?;
    let lowest = heels.iter().copied().fold(f32::MAX, f32::min);
    let down = |index: usize| heels[index % 400] < lowest + 0.002;
    let strike = (1..=400).find(|&index| down(index) && !down(index - 1)).context("no strike")?;
    (0..=100).map(|percent| Ok(at(strike as f32 / 400.0 + percent as f32 / 100.0)?.0)).collect()
}

pub fn draw() -> Result<()> {
    let text = fs::read_to_string(root().join("crates/liveling-engine/tests/data/gait.csv"))?;
    let row = |line: &str| line.split(',').map(str::parse).collect::<Result<Vec<f32>, _>>();
    let (rows, ours) = (text.lines().skip(1).map(row).collect::<Result<Vec<_>, _>>()?, ours()?);
    let mut svg = String::from(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 930 262' font-family='sans-serif' font-size='12'>\n<rect width='930' height='262' fill='#fff'/>\n",
    );
    for (joint, (name, least, most)) in PLOTS.into_iter().enumerate() {
        let y = |degrees: f32| HEIGHT * (most - degrees) / (most - least);
        let point = |(percent, degrees): (usize, f32)| {
            format!("{:.1},{:.1} ", percent as f32 * WIDTH / 100.0, y(degrees))
        };
        let measured = |spread: f32| {
            rows.iter().map(move |row| row[1 + 2 * joint] + spread * row[2 + 2 * joint]).enumerate()
        };
        let band: String = measured(1.0).chain(measured(-1.0).rev()).map(point).collect();
        let mean: String = measured(0.0).map(point).collect();
        let own: String = ours.iter().map(|angles| angles[joint]).enumerate().map(point).collect();
        let squares = measured(0.0).map(|(percent, mean)| (ours[percent][joint] - mean).powi(2));
        let error = (squares.sum::<f32>() / 101.0).sqrt();
        writeln!(svg, "<g transform='translate({} 34)'>", 50 + 305 * joint)?;
        writeln!(
            svg,
            "<text y='-14' font-size='14'>{name}: {error:.1}° from the mean, RMS</text>"
        )?;
        for degrees in (least as i32..=most as i32).step_by(10) {
            let y = y(degrees as f32);
            writeln!(
                svg,
                "<path d='M0 {y}H{WIDTH}' stroke='#e6e6e6'/><text x='-6' y='{}' text-anchor='end'>{degrees}°</text>",
                y + 4.0
            )?;
        }
        for percent in [0.0, 25.0, 50.0, 75.0, 100.0] {
            writeln!(
                svg,
                "<text x='{}' y='198' text-anchor='middle'>{percent}%</text>",
                percent * WIDTH / 100.0
            )?;
        }
        writeln!(svg, "<polygon points='{band}' fill='#5b87a8' opacity='0.25'/>")?;
        writeln!(
            svg,
            "<polyline points='{mean}' fill='none' stroke='#3d6787' stroke-dasharray='4 3'/>"
        )?;
        writeln!(
            svg,
            "<polyline points='{own}' fill='none' stroke='#c8452c' stroke-width='2'/></g>"
        )?;
        println!("{name}: {error:.1} degrees from the mean");
    }
    svg += "<text x='465' y='254' text-anchor='middle'>From one heel strike to the next. Solid: the computed gait. Dashed and shaded: the mean and standard deviation of 42 adults.</text>\n</svg>\n";
    Ok(fs::write(root().join("docs/pictures/joints.svg"), svg)?)
}
