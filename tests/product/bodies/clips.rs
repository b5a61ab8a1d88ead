//! Every shipped clip, on the shortest, tallest, thinnest and heaviest people.

use super::overlap::{Figure, Surface};
use glam::{Affine3A, Quat, Vec3};
use liveling::{Options, Rules, World};
use liveling_anim::humanoid::{JOINTS, Landmarks};
use liveling_anim::{Body, Gesture, Grip, Joint, Layer, Mesh, Poser, Stance, Surroundings, Vertex};
use liveling_engine::{compiled, observed};
use liveling_looks::Looks;
use liveling_recipes::BodyMaker;
use std::collections::BTreeMap;
use std::sync::Arc;

const BUILDS: [(&str, f32, u32); 6] = [
    ("female", 1.41, 42),
    ("male", 2.0, 95),
    ("female", 1.48, 36),
    ("male", 1.8, 52),
    ("female", 1.62, 115),
    ("male", 1.8, 140),
];
const STEP: f32 = 1.0 / 30.0;

fn people() -> (Arc<Rules>, Vec<(String, Body, Surface)>) {
    let person = |(index, (sex, stature, mass)): (usize, &(&str, f32, u32))| {
        format!(
            "cast.p{index} = {{ kind = 'person', fields = {{ sex = '{sex}', build = {{ stature = '{stature} m', mass = '{mass} kg' }} }} }}\n"
        )
    };
    let cast: String = BUILDS.iter().enumerate().map(person).collect();
    let rules =
        liveling::load_text("builds", &format!("use = ['people', 'repertoire']\n{cast}")).unwrap();
    let world = World::spawn(rules.clone(), Options::default()).unwrap();
    let designs = observed(&world).all().filter_map(|it| it.design());
    let made = designs.zip(BUILDS).map(|(design, (_, stature, mass))| {
        let body = Looks.make(&design);
        let surface = Surface::of_being(&body, &design);
        (format!("{stature} m, {mass} kg"), body, surface)
    });
    (rules, made.collect())
}

fn stance(speed: f32, time: f32) -> Stance<'static> {
    let velocity = Vec3::Z * speed;
    Stance {
        position: velocity * time,
        heading: 0.0,
        velocity,
        altitude: 0.0,
        gaze: None,
        channels: &[],
        terrain: &|_| 0.0,
    }
}

/// The seat of a swing, or a twin who faces the player.
fn target(body: &Body, gesture: &Gesture) -> Landmarks {
    if gesture.name == "swing" {
        return Landmarks::default().moved(Affine3A::from_translation(Vec3::new(0.0, 0.55, -0.35)));
    }
    let mut twin = Poser::new(body, 1);
    twin.advance(body, &stance(0.0, 0.0), STEP);
    let (turn, at) = match gesture.name.as_str() {
        "hand_in_hand" => (0.0, Vec3::X * -0.7),
        "stroke" => (std::f32::consts::PI, Vec3::new(0.0, 0.55 - body.height, 0.65)),
        name => (std::f32::consts::PI, Vec3::Z * if name == "hug" { 0.55 } else { 0.85 }),
    };
    twin.landmarks(body).moved(Affine3A::from_rotation_translation(Quat::from_rotation_y(turn), at))
}

/// Its layer in each frame, from its start through one round of its loop to its end.
fn frames<'a>(body: &Body, gesture: &'a Gesture) -> Vec<Option<Layer<'a>>> {
    let ([opening, round, ending], target) = (gesture.seconds(), Some(target(body, gesture)));
    let layer = |frame: u32| {
        let elapsed = frame as f32 * STEP;
        let released = Some(elapsed - opening - round).filter(|&it| it > 0.0);
        Some(Layer { elapsed, released, target, serial: 1, ..Layer::of(gesture) })
    };
    (0..((opening + round + ending) / STEP) as u32).map(layer).collect()
}

#[test]
fn no_limb_sinks_into_its_own_body_in_any_clip_or_gait() {
    let (rules, people) = people();
    let (mut faults, mut all) = (BTreeMap::<_, (u32, f32, u32)>::new(), 0);
    for (build, body, surface) in &people {
        let clips =
            compiled(&rules).rules.clips.iter().map(|it| (it.name.as_str(), 0.0, frames(body, it)));
        let gaits = [("idle", 0.0), ("walk", 1.3), ("run", 3.2), ("sprint", 5.0)]
            .map(|(name, speed)| (name, speed, vec![None; 90]));
        for (name, speed, layers) in clips.chain(gaits) {
            let mut poser = Poser::new(body, 3);
            for (layer, frame) in [None; 5].into_iter().chain(layers).chain([None; 25]).zip(0..) {
                poser.perform(
                    body,
                    &stance(speed, frame as f32 * STEP),
                    &[layer],
                    Surroundings::default(),
                    STEP,
                );
                all += 1;
                if let Some(found) = Figure::new(surface, body, Affine3A::IDENTITY, poser.bones())
                    .overlap_with_itself()
                {
                    let fault = faults
                        .entry(format!("{name} {:?} at {build}", found.parts))
                        .or_insert((0, 0.0, frame));
                    *fault = (fault.0 + 1, fault.1.max(found.depth), fault.2);
                }
            }
        }
    }
    faults.iter().for_each(|(what, (frames, depth, first))| {
        println!("{frames:4} from {first:3}, {depth:.3} m: {what}")
    });
    let faulty: u32 = faults.values().map(|it| it.0).sum();
    println!("{faulty} of {all} frames");
    assert!(faulty * 1000 <= all, "{faulty} of {all} frames");
}

#[test]
fn the_measure_finds_one_person_in_another_and_none_in_one_who_is_beside_them() {
    let (_, people) = people();
    let (_, body, surface) = &people[5];
    let mut poser = Poser::new(body, 0);
    poser.advance(body, &stance(0.0, 0.0), STEP);
    let at = |ahead: f32| {
        Figure::new(surface, body, Affine3A::from_translation(Vec3::Z * ahead), poser.bones())
    };
    assert!(at(0.0).overlap(&at(0.25)).is_some_and(|it| it.depth > 0.06));
    assert!(at(0.0).overlap(&at(0.5)).is_none());
}

#[test]
fn any_clip_can_be_broken_off_at_any_frame_without_a_jolt() {
    let (rules, people) = people();
    let (gestures, mut faults) = (&compiled(&rules).rules.clips, BTreeMap::new());
    for (build, body, _) in [0, 1, 5].map(|it| &people[it]) {
        let (rest, humanoid) = (body.rig.bind_pose(), body.humanoid.as_ref().unwrap());
        let step = |poser: &mut Poser, layer| {
            poser.perform(body, &stance(0.0, 0.0), &[layer], Surroundings::default(), STEP);
            let bones = Joint::all().take(JOINTS).map(|it| humanoid.bone(it).unwrap().index());
            bones
                .map(|it| poser.bones()[it].transform_point3(rest[it].translation.into()))
                .collect::<Vec<_>>()
        };
        let clips: Vec<_> = gestures.iter().map(|it| frames(body, it)).collect();
        for (index, layers) in clips.iter().enumerate() {
            let mut poser = Poser::new(body, 0);
            let mut past = [(); 2].map(|()| step(&mut poser, None));
            for (frame, &layer) in layers.iter().enumerate() {
                past = [past[1].clone(), step(&mut poser, layer)];
                // It gives way to standing, and to each other clip in turn.
                for next in [None, Some((index + frame) % clips.len())] {
                    let (mut poser, [mut before, mut last]) = (poser.clone(), past.clone());
                    for later in 0..24 {
                        let layer = next.and_then(|it| {
                            clips[it].get(later)?.map(|it| Layer { serial: 2, ..it })
                        });
                        let now = step(&mut poser, layer);
                        for (joint, ((is, was), earlier)) in
                            Joint::all().zip(now.iter().zip(&last).zip(&before))
                        {
                            let figures =
                                [is.distance(*was), is.distance(2.0 * was - earlier), is.y];
                            if figures[0] >= 0.2 || figures[1] >= 0.08 || figures[2] <= -0.002 {
                                let pair = format!(
                                    "{} to {:?} at {build}",
                                    gestures[index].name,
                                    next.map(|it| &gestures[it].name)
                                );
                                faults.entry(pair).or_insert((frame, later, joint, figures));
                            }
                        }
                        (before, last) = (last, now);
                    }
                }
            }
        }
    }
    faults.iter().for_each(|fault| println!("{fault:.3?}"));
    assert!(faults.is_empty(), "{} faults", faults.len());
}

/// An upright cylinder with a neck, 30 cm tall.
fn bottle(radius: f32, like: Vertex) -> Body {
    let rings = [(0.0, radius), (0.19, radius), (0.23, 0.013), (0.3, 0.013)];
    let point = |(y, radius): (f32, f32), side: u32| {
        Quat::from_rotation_y(side as f32 * std::f32::consts::TAU / 12.0)
            * Vec3::new(radius, y, 0.0)
    };
    let vertices = rings
        .into_iter()
        .flat_map(|ring| (0..12).map(move |side| Vertex { position: point(ring, side), ..like }))
        .collect();
    let triangles = (0..36).map(|it| [it, it / 12 * 12 + (it + 1) % 12, it + 12]).collect();
    Body {
        mesh: Mesh { vertices, triangles, ..Mesh::default() },
        radius,
        height: 0.3,
        ..Body::default()
    }
}

#[test]
fn fingers_rest_curled_close_in_a_run_and_wrap_round_a_bottle() {
    let (rules, people) = people();
    let carry = compiled(&rules).rules.clips.iter().find(|it| it.name == "carry").unwrap();
    for (build, body, _) in &people {
        let humanoid = body.humanoid.as_ref().unwrap();
        let (hand, owners) =
            (humanoid.bone(Joint::RightHand).unwrap().index(), humanoid.owners(&body.rig));
        let tip = humanoid.finger(body, 1, 2)[2].index();
        let posed = |speed: f32, layer: Option<Layer>, load| {
            let mut poser = Poser::new(body, 0);
            for frame in 0..60 {
                poser.perform(
                    body,
                    &stance(speed, frame as f32 * STEP),
                    &[layer],
                    Surroundings { solids: &[], load },
                    STEP,
                );
            }
            poser
        };
        let curl = |poser: Poser| {
            Quat::from_affine3a(&poser.bones()[hand])
                .angle_between(Quat::from_affine3a(&poser.bones()[tip]))
        };
        let [resting, running] = [0.0, 3.5].map(|speed| curl(posed(speed, None, None)));
        assert!((0.5..1.2).contains(&resting) && running > 2.2, "{build}: {resting} and {running}");

        for (radius, at) in
            [(0.03, None), (0.042, None), (0.08, None), (0.03, Some(Vec3::Y * 0.265))]
        {
            let grip = Grip::on(&bottle(radius, body.mesh.vertices[0]), at, None);
            let is_by_neck = radius > 0.05 || at.is_some();
            assert_eq!(grip.at.y > 0.19, is_by_neck, "{grip:?}");
            let poser = posed(0.0, Some(Layer::of(carry)), Some(grip));
            let into_bottle = poser.socket(grip).inverse();
            assert!(into_bottle.transform_vector3(Vec3::Y).y > 0.85, "{build}: it spills");
            let gap = |bone: usize| {
                let own =
                    body.mesh.vertices.iter().filter(|it| {
                        usize::from(it.skin.bones[0]) == bone && it.skin.weights[0] > 200
                    });
                let points =
                    own.map(|it| (into_bottle * poser.bones()[bone]).transform_point3(it.position));
                points.map(|at| at.with_y(0.0).length() - grip.radius).fold(f32::MAX, f32::min)
            };
            let deepest = (0..owners.len())
                .filter(|&it| owners[it] == Joint::RightHand)
                .map(gap)
                .fold(0.0, f32::min);
            assert!(
                deepest > -0.012 && gap(tip) < 0.012,
                "{build}, {radius} m: {deepest} and {}",
                gap(tip)
            );
        }
    }
}
