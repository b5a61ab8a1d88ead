//! The gait, against the figures of measured adults.

use super::mannequin::{plain, rigged};
use super::walker::{Ground, LEVEL, Walker};
use glam::{Vec2, Vec3};
use liveling_anim::{Body, Clip, Effects, Joint, SpringBone, Tuning};
use liveling_formula::Dice;
use std::ops::RangeInclusive;

const STATURES: [f32; 3] = [1.5, 1.75, 2.0];
const UPHILL: Ground = |at| 0.25 * at.y;
const DOWNHILL: Ground = |at| -0.25 * at.y;
const HILLSIDE: Ground = |at| 0.25 * at.x;
const HILLS: Ground = |at| 0.7 * libm::sinf(0.35 * at.x) * libm::cosf(0.3 * at.y);
const STAIRS: [Ground; 3] = [
    |at| 0.17 * ((at.y - 1.0) / 0.3).floor().max(0.0),
    |at| -0.17 * ((at.y - 1.0) / 0.3).floor().max(0.0),
    |at| 0.3 * ((at.y + 0.5) / 2.3).floor().rem_euclid(2.0),
];

#[track_caller]
fn assert_within(value: f32, range: RangeInclusive<f32>, what: &str) {
    assert!(range.contains(&value), "{what}: {value} is not in {range:?}");
}

fn span(values: impl Iterator<Item = f32> + Clone) -> f32 {
    values.clone().fold(f32::MIN, f32::max) - values.fold(f32::MAX, f32::min)
}

/// What four seconds of a steady pace show.
struct Steady {
    /// Steps a minute.
    cadence: f32,
    /// The shares of the time that the right foot is down, and that neither is.
    duty: f32,
    flight: f32,
    /// Of the pelvis over the ground.
    bob: f32,
    walker: Walker,
}

fn steady(body: Body, ground: Ground, speed: f32, turning: f32) -> Steady {
    let mut walker = Walker::new(body, ground);
    walker.go([0.0, speed], turning, 2.5, |_| {});
    walker.landings.clear();
    let mut frames = Vec::new();
    walker.go([0.0, speed], turning, 4.0, |it| {
        let height = it.posed().joint(Joint::Hips).y - ground(it.position);
        frames.push((it.time, [it.is_down(0), it.is_down(1)], height));
    });
    let steps = (walker.landings.len() - 1) / 2 * 2;
    let [first, last] = [0, steps].map(|at| walker.landings[at].0);
    frames.retain(|frame| (first..last).contains(&frame.0));
    let share = |test: fn([bool; 2]) -> bool| {
        frames.iter().filter(|frame| test(frame.1)).count() as f32 / frames.len() as f32
    };
    Steady {
        cadence: 60.0 * steps as f32 / (last - first),
        duty: share(|down| down[1]),
        flight: share(|down| down == [false; 2]),
        bob: span(frames.iter().map(|frame| frame.2)),
        walker,
    }
}

#[test]
fn a_usual_walk_has_the_figures_of_measured_adults() {
    let Steady { cadence, duty, bob, .. } = steady(plain(1.7), LEVEL, 1.25, 0.0);
    assert_within(cadence, 116.0..=122.0, "cadence");
    assert_within(duty, 0.6..=0.64, "duty");
    assert_within(bob, 0.034..=0.042, "bob");
}

#[test]
fn strides_and_cadences_hold_at_every_stature_and_speed_on_slopes_and_in_turns() {
    let ways = [(LEVEL, 0.0), (UPHILL, 0.0), (DOWNHILL, 0.0), (HILLSIDE, 0.0), (LEVEL, 0.8)];
    for (way, (ground, turning)) in ways.into_iter().enumerate() {
        for stature in STATURES {
            for speed in [0.5, 1.25, 2.0, 2.3, 3.0, 4.0] {
                let what = format!("{stature} m at {speed} m/s, way {way}");
                let Steady { cadence, duty, flight, walker, .. } =
                    steady(plain(stature), ground, speed, turning);
                assert!(walker.slide < 0.01 && walker.sunk < 0.005, "{what}: {}", walker.slide);
                if speed <= 2.0 {
                    let stride = 1.374 * libm::powf(speed / (9.81 * stature).sqrt(), 0.517);
                    assert_within(120.0 * speed / cadence / stature / stride, 0.97..=1.03, &what);
                    assert_within(duty, 0.53..=0.7, &what);
                    assert_eq!(flight, 0.0, "{what}");
                } else {
                    assert_within(cadence, 150.0..=190.0, &what);
                    assert_within(flight, 0.1..=0.55, &what);
                }
            }
        }
    }
}

#[test]
fn hip_knee_and_ankle_follow_the_measured_curves() {
    let rows = include_str!("gait.csv").lines().skip(1);
    let rows: Vec<Vec<f32>> =
        rows.map(|row| row.split(',').map(|it| it.parse().unwrap()).collect()).collect();
    let mut walker = Walker::new(plain(1.7), LEVEL);
    walker.go([0.0, 1.25], 0.0, 3.0, |_| {});
    walker.seconds = 0.005;
    let (mut frames, known) = (Vec::new(), walker.landings.len());
    walker.go([0.0, 1.25], 0.0, 2.2, |it| frames.push((it.time, it.angles())));
    let strikes: Vec<_> = walker.landings[known..].iter().filter(|it| it.1 == 1).collect();
    frames.retain(|frame| (strikes[0].0..=strikes[1].0).contains(&frame.0));
    for (joint, name) in ["hip", "knee", "ankle"].into_iter().enumerate() {
        let ours = (0..=100).map(|percent| frames[percent * (frames.len() - 1) / 100].1[joint]);
        let theirs = rows.iter().map(|row| row[1 + 2 * joint]);
        let errors = ours
            .clone()
            .zip(theirs.clone())
            .map(|(ours, theirs)| (ours - theirs) * (ours - theirs));
        let (error, range) = ((errors.sum::<f32>() / 101.0).sqrt(), span(ours) / span(theirs));
        // On the whole it is nearer the mean than the measured people are themselves.
        let spread = rows.iter().map(|row| row[2 + 2 * joint]).sum::<f32>() / 101.0;
        println!("{name}: off by {error:.1} where people are by {spread:.1}, range {range:.2}");
        assert_within(error, 0.0..=spread, name);
        assert_within(range, 0.85..=1.2, name);
    }
}

#[test]
fn heels_strike_toes_leave_last_and_arms_oppose_legs() {
    let mut walker = Walker::new(plain(1.7), LEVEL);
    walker.go([0.0, 1.25], 0.0, 2.0, |_| {});
    let (mut was_down, mut changes) = (walker.is_down(0), 0);
    walker.go([0.0, 1.25], 0.0, 3.0, |it| {
        let (posed, down) = (it.posed(), it.is_down(0));
        let [heel, _, toe] = posed.sole(0);
        if std::mem::replace(&mut was_down, down) != down {
            let lead = posed.joint(Joint::RightHand).z - posed.joint(Joint::LeftHand).z;
            assert!(if down { toe.y - heel.y > 0.04 } else { heel.y - toe.y > 0.12 });
            assert!(if down { lead > 0.2 } else { lead < -0.15 }, "{lead}");
            changes += 1;
        }
    });
    assert!(changes >= 5);
}

#[test]
fn a_stop_takes_two_closing_steps_and_ends_on_flat_feet() {
    for stature in STATURES {
        for (turn, speed) in [0.5, 1.25, 2.0, 4.0].into_iter().cycle().take(16).enumerate() {
            let mut walker = Walker::new(plain(stature), HILLSIDE);
            walker.go([0.0, speed], 0.0, 1.5 + 0.07 * turn as f32, |_| {});
            while walker.velocity != Vec2::ZERO {
                walker.steer(Vec2::ZERO, 0.0);
            }
            // A foot that is well on its way down by then lands where it was going.
            let (mut aloft, stopped) = ([0, 1].map(|side| !walker.is_down(side)), walker.time);
            walker.go([0.0; 2], 0.0, 4.0, |_| {});
            let after: Vec<_> = walker.landings.iter().filter(|it| it.0 > stopped).collect();
            let (early, closing) = after.split_at(after.len() - 2);
            let what = format!("{stature} m at {speed} m/s: {after:?} after {stopped}");
            assert!(early.iter().all(|it| std::mem::take(&mut aloft[it.1])), "{what}");
            assert!(closing[0].1 != closing[1].1 && closing[1].0 < stopped + 2.0, "{what}");
            let [left, right] = [0, 1].map(|side| walker.posed().sole(side)[0]);
            assert!(
                walker.is_flat(0) && walker.is_flat(1) && (left.z - right.z).abs() < 0.03,
                "{what}"
            );
            assert!(walker.slide < 0.01, "{what}");
        }
    }
}

#[test]
fn one_who_stands_breathes_and_changes_legs_without_stepping() {
    let (mut walker, mut frames) = (Walker::new(plain(1.7), LEVEL), Vec::new());
    walker.go([0.0; 2], 0.0, 20.0, |it| {
        let chest = it.posed().carry(Joint::UpperChest).transform_vector3(Vec3::Y).z;
        frames.push([it.posed().joint(Joint::Hips).x, it.angles()[1], chest]);
    });
    let range = |column: usize| span(frames.iter().map(|frame| frame[column]));
    assert!(range(0) > 0.05 && range(1) > 8.0 && range(2) > 0.02, "{:?}", [0, 1, 2].map(range));
    let rising: Vec<_> = frames.windows(2).map(|pair| pair[1][2] > pair[0][2]).collect();
    assert_within(
        rising.windows(2).filter(|pair| pair[0] && !pair[1]).count() as f32,
        4.0..=7.0,
        "breaths",
    );
    assert!(walker.landings.is_empty() && walker.slide < 1e-3);
}

#[test]
fn feet_stand_wholly_on_the_treads_of_stairs() {
    for (stature, speed) in STATURES.into_iter().flat_map(|it| [(it, 0.5), (it, 0.9), (it, 1.3)]) {
        for (flight, stairs) in STAIRS.into_iter().enumerate() {
            let (mut walker, mut flat) = (Walker::new(plain(stature), stairs), 0);
            walker
                .go([0.0, speed], 0.0, 6.0, |it| flat += i32::from(it.is_flat(0) || it.is_flat(1)));
            let Walker { slide, sunk, .. } = walker;
            let what = format!("{stature} m at {speed} m/s on {flight}: {slide} {sunk} {flat}");
            assert!(slide < 0.01 && sunk < 0.01 && flat > 60, "{what}");
        }
    }
}

#[test]
fn turning_on_the_spot_and_going_sideways_or_backward_are_done_in_steps() {
    for (travel, turning) in [
        ([0.0; 2], 2.0),
        ([0.0; 2], -9.4),
        ([0.5, 0.0], 0.0),
        ([-1.2, 0.0], 0.0),
        ([0.0, -0.7], 0.0),
    ] {
        let mut walker = Walker::new(plain(1.7), LEVEL);
        walker.go(travel, turning, if turning < 0.0 { 0.33 } else { 2.0 }, |it| {
            let [left, right] =
                [Joint::LeftFoot, Joint::RightFoot].map(|foot| it.posed().joint(foot));
            assert!(left.distance(right) > 0.07, "{travel:?} {turning}: the feet collide");
        });
        walker.go([0.0; 2], 0.0, 3.0, |_| {});
        let [heel, _, toe] = walker.posed().sole(0);
        let facing = Vec3::new(libm::sinf(walker.heading), 0.0, libm::cosf(walker.heading));
        assert!(walker.slide < 0.01 && walker.landings.len() >= 3, "{travel:?} {turning}");
        assert!((toe - heel).normalize().dot(facing) > 0.9, "{travel:?} {turning}");
    }
}

#[test]
fn feet_hold_and_legs_never_flip_however_a_body_is_driven() {
    for seed in 0..24 {
        let roll = |name: u64| Dice::new(seed).with(name).unit() as f32;
        let mut walker = Walker::new(plain(1.5 + 0.5 * roll(0)), HILLS);
        for turn in 1..16 {
            let [way, speed, time, jostled] = [0, 1, 2, 3].map(|it| roll(4 * turn + it));
            let (way, speed) = (way * std::f32::consts::TAU, (5.0 * speed - 1.0).max(0.0));
            for _ in 0..3 + (time * 40.0) as u32 {
                // A walker turns before it runs, but may be jostled any way.
                let off = liveling_anim::ease::shortest(way - walker.heading);
                let (speed, turning) = match jostled < 0.3 {
                    true => (speed / 4.0, 0.0),
                    false => (speed * libm::cosf(off).max(0.0), (off * 30.0).clamp(-9.4, 9.4)),
                };
                walker.steer(Vec2::from(libm::sincosf(way)) * speed, turning);
            }
        }
        let Walker { slide, sunk, whirl, jolt, .. } = walker;
        // In a frame, a thigh turns by under a radian, and the pelvis jolts by under a decimetre.
        assert!(
            slide < 0.01 && sunk < 0.005 && whirl < 30.0 && jolt < 90.0,
            "{seed}: {slide} {sunk} {whirl} {jolt}"
        );
    }
}

#[test]
fn an_artists_rig_moves_as_a_plain_one_does() {
    let mut walkers = [plain(1.8), rigged(1.8, &[])].map(|body| Walker::new(body, HILLS));
    for speed in [0.0, 1.2, 3.0].into_iter().flat_map(|speed| [speed; 10]) {
        walkers.iter_mut().for_each(|walker| walker.go([0.0, speed], 0.3, 0.1, |_| {}));
        for joint in Joint::all() {
            let [one, other] = walkers.each_ref().map(|walker| walker.posed().joint(joint));
            assert!(one.distance(other) < 2e-3, "{joint:?} at {speed} m/s");
        }
    }
}

#[test]
fn a_rig_of_any_size_walks_and_runs_without_its_optional_bones() {
    let optional: Vec<_> = Joint::all().filter(|joint| !joint.required()).collect();
    for (stature, speed) in
        [(0.6, 0.7), (0.6, 1.8), (1.7, 1.25), (1.7, 3.0), (5.0, 2.2), (5.0, 5.0)]
    {
        let Steady { walker, cadence, .. } = steady(rigged(stature, &optional), LEVEL, speed, 0.2);
        assert!(
            walker.slide < 0.01 && walker.sunk < 0.005,
            "{stature} m at {speed} m/s: {}",
            walker.slide
        );
        assert_within(cadence * (stature / 1.7).sqrt(), 110.0..=190.0, "cadence");
    }
}

#[test]
fn a_jump_takes_the_feet_along_and_puts_them_down_again() {
    let mut walker = Walker::new(plain(1.7), LEVEL);
    walker.go([0.0, 1.25], 0.0, 1.2, |_| {});
    for frame in 1..=15 {
        walker.altitude = 0.3 * (1.0 - (frame as f32 / 7.5 - 1.0) * (frame as f32 / 7.5 - 1.0));
        walker.go([0.0, 1.25], 0.0, 0.033, |it| {
            let lowest = [0, 1].map(|side| it.posed().sole(side)[2].y);
            assert!(lowest.iter().all(|toe| *toe > it.altitude - 0.01), "{frame}");
        });
    }
    walker.go([0.0, 1.25], 0.0, 2.0, |_| {});
    assert!(walker.slide < 0.01 && walker.sunk < 0.005, "{} {}", walker.slide, walker.sunk);
}

#[test]
fn without_reaching_the_feet_ignore_the_slope() {
    let mut walker = Walker::new(plain(1.7), HILLSIDE);
    let tilt = |walker: &Walker| walker.posed().sole(0)[0].y - walker.posed().sole(1)[0].y;
    assert!(tilt(&walker) > 0.04);
    walker.poser.set_effects(Effects { reaching: false, ..Effects::default() });
    walker.go([0.0; 2], 0.0, 0.1, |_| {});
    assert!(tilt(&walker).abs() < 1e-3);
}

#[test]
fn a_baked_gait_loops_without_a_jump_and_holds_its_feet() {
    let body = rigged(1.8, &[Joint::UpperChest]);
    let toes = body.humanoid.as_ref().unwrap().bone(Joint::LeftToes).unwrap().index();
    for speed in [0.0, 1.3, 3.0] {
        let clip = Clip::of_gait(&body, "gait", speed, 3).unwrap();
        for track in &clip.tracks {
            let turns: Vec<_> =
                track.rotation.windows(2).map(|it| it[0].1.angle_between(it[1].1)).collect();
            let (last, rest) = turns.split_last().unwrap();
            assert!(*last < 1.5 * rest[0].max(rest[rest.len() - 1]) + 0.01, "{speed} {track:?}");
            assert!(track.rotation[0].1.dot(track.rotation[turns.len()].1).abs() > 0.999_999);
        }
        let (mut locals, mut posed) =
            (Vec::from_iter(body.rig.bones.iter().map(|it| it.rest)), body.rig.bind_pose());
        let height = posed[toes].translation.y;
        let along = (0..100).filter_map(|percent| {
            let time = clip.seconds * percent as f32 / 100.0;
            clip.sample(time, &mut locals);
            body.rig.chain(&locals, &mut posed);
            let at = posed[toes].translation;
            (at.y < height + 5e-4).then_some((at.z + speed * time, percent))
        });
        // The left foot's time on the ground may lie across the loop's end.
        let along: Vec<_> = along.collect();
        let stride = (speed * clip.seconds).max(1.0);
        let moved = along.iter().map(|it| (it.0 - along[0].0 + stride / 2.0).rem_euclid(stride));
        assert!(along.len() > 15 && span(moved) < 0.01, "{speed}: {along:?}");
    }
    assert!(Clip::of_gait(&Body::default(), "gait", 1.0, 0).is_none());
}

#[test]
fn without_swinging_a_loose_bone_is_stiff() {
    let [swung, stiff] = [true, false].map(|swinging| {
        let mut body = plain(1.7);
        let bone = body.humanoid.as_ref().unwrap().bone(Joint::Jaw).unwrap();
        let tuning = Tuning { frequency: 2.0, damping: 0.4, response: 0.0 };
        body.spring_bones.push(SpringBone::new(bone, Vec3::NEG_Y * 0.2, tuning, 1.0));
        let mut walker = Walker::new(body, LEVEL);
        walker.poser.set_effects(Effects { swinging, ..Effects::default() });
        walker.go([0.0, 3.0], 0.0, 1.0, |_| {});
        let down = |joint| walker.posed().carry(joint).transform_vector3(Vec3::NEG_Y);
        down(Joint::Jaw).distance(down(Joint::Head))
    });
    assert!(swung > 0.1 && stiff < 1e-4, "{swung} {stiff}");
}
