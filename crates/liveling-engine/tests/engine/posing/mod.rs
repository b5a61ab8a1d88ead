//! Clips from a world's text to the bones that a viewer is sent.

#[path = "../../../../liveling-anim/tests/gait/mannequin.rs"]
mod mannequin;
mod outdoors;
mod repertoire;
#[expect(dead_code, reason = "the tests of the gait use the rest")]
#[path = "../../../../liveling-anim/tests/gait/walker.rs"]
mod walker;

use glam::{Quat, Vec3, Vec3Swizzles};
use liveling_anim::humanoid::{ARMS, JOINTS};
use liveling_anim::{Body, Clip, Effects, Joint, Track};
use liveling_compiler::Source;
use liveling_engine::{Being, Input, Options, World, compile, compiled, observed, simulation};
use liveling_formula::Dice;
use liveling_recipes::{BodyMaker, Design, Look, Param, ParamKind, Recipe, Scenery, Site};
use liveling_sim::space::hills;
use liveling_view::Poses;
use mannequin::Posed;
use std::collections::BTreeMap;
use std::sync::Arc;

const STATURE: &[Param] = &[Param { name: "stature", kind: ParamKind::Length(0.01, 9.0) }];
const RECIPES: &[Recipe] = &[
    Recipe { name: "plain", params: STATURE, channels: &[] },
    Recipe { name: "rigged", params: STATURE, channels: &[] },
    Recipe { name: "beast", params: STATURE, channels: &[] },
    Recipe { name: "ball", params: STATURE, channels: &[] },
];
const CLIPS: [&str; 5] = ["wave", "sit", "kneel", "handshake", "hug"];

struct Mannequins;

impl BodyMaker for Mannequins {
    fn recipes(&self) -> &'static [Recipe] {
        RECIPES
    }

    /// A rigged body has a clip of its own, in which the head turns by a radian. A beast is the same
    /// but for being a humanoid.
    fn make(&self, design: &Design) -> Body {
        let stature = design.number("stature").unwrap_or(1.7);
        let mut body = match design.make {
            "plain" => return mannequin::plain(stature),
            "ball" => return Body { height: stature, radius: stature / 2.0, ..Body::default() },
            _ => mannequin::rigged(stature, &[Joint::UpperChest]),
        };
        let bone = body.humanoid.as_ref().unwrap().bone(Joint::Head).unwrap();
        let rest = body.rig.bones[bone.index()].rest.rotation;
        let rotation = vec![
            (0.0, rest * Quat::from_rotation_x(0.5)),
            (2.0, rest * Quat::from_rotation_x(1.0)),
        ];
        let tracks = vec![Track { bone, rotation, translation: vec![], scale: vec![] }];
        body.clips.push(Arc::new(Clip {
            name: "Nod".into(),
            seconds: 2.0,
            tracks,
            ..Clip::default()
        }));
        body.humanoid.take_if(|_| design.make == "beast");
        body
    }

    fn scenery(&self, _: &Look, _: &Site) -> Scenery {
        unreachable!("a troupe has no scenery")
    }
}

/// A world and one viewer of it.
struct Stage {
    world: World,
    poses: Poses,
}

impl Stage {
    fn of(text: &str) -> Self {
        let packages = if text.contains("use = [") { "" } else { "use = ['gestures']" };
        let files = vec![("test.toml".into(), format!("{packages}\n{text}"))];
        let rules = compile(&Source::new("test", files, liveling_worlds::FILES), RECIPES).unwrap();
        let world = World::spawn(rules, Options::default()).unwrap();
        let mut stage = Self { world, poses: Poses::new(&Mannequins) };
        stage.look();
        stage
    }

    /// `a` and `b` face each other so far apart, and each takes these steps.
    fn pair(statures: [f32; 2], apart: f32, steps: &str, more: &str) -> Self {
        let one = |name: &str, make: &str, other: &str, stature: f32, side: f32| {
            format!(
                "cast.{name} = {{ kind = 'person', at = [{}, 0], facing = [{}, 0], body = {{ make = '{make}', stature = '{stature} m' }}, mind.ladder = ['{name}_acts'] }}
                activities.{name}_acts = {{ target = '{other}', steps = [{steps}, {{ wait = '1 h' }}] }}\n",
                side * apart / 2.0,
                -side * 100.0,
            )
        };
        let cast =
            one("a", "plain", "b", statures[0], -1.0) + &one("b", "rigged", "a", statures[1], 1.0);
        Self::of(&format!("{cast}{more}"))
    }

    fn look(&mut self) {
        self.poses.update(observed(&self.world), Vec3::ZERO, &mut |_| true);
    }

    fn run(&mut self, seconds: f32, mut watch: impl FnMut(&Self)) {
        for _ in 0..(seconds * 30.0).round() as u32 {
            self.world.step();
            self.look();
            watch(self);
        }
    }

    fn being(&self, name: &str) -> Being<'_> {
        self.world.all().find(|being| being.name() == name).unwrap()
    }

    fn posed(&self, name: &str) -> Posed<'_> {
        let id = self.being(name).id();
        let posed = self.poses.iter().find(|posed| posed.id == id).unwrap();
        Posed { body: posed.body, bones: posed.bones, root: posed.root }
    }

    /// The middle of the left or the right hand, worked out from the bones alone.
    fn hand(&self, name: &str, side: usize) -> Vec3 {
        let (posed, [.., elbow, wrist]) = (self.posed(name), ARMS[side]);
        let at_rest = |joint| posed.carry(joint).inverse().transform_point3(posed.joint(joint));
        let along = (at_rest(wrist) - at_rest(elbow)).normalize() * 0.042 * posed.body.height;
        posed.carry(wrist).transform_point3(at_rest(wrist) + along)
    }

    fn joints(&self, name: &str) -> Vec<Vec3> {
        let posed = self.posed(name);
        let humanoid = posed.body.humanoid.as_ref().unwrap();
        let present = Joint::all().take(JOINTS).filter(|&joint| humanoid.bone(joint).is_some());
        present.map(|joint| posed.joint(joint)).chain(posed.sole(0)).chain(posed.sole(1)).collect()
    }

    /// A joint's turn against its parent's.
    fn turn(&self, name: &str, joint: Joint) -> Quat {
        let posed = self.posed(name);
        let parent = joint.parent().map_or(posed.root, |parent| posed.carry(parent));
        Quat::from_affine3a(&(parent.inverse() * posed.carry(joint))).normalize()
    }
}

fn furthest(one: &[Vec3], other: &[Vec3]) -> f32 {
    one.iter().zip(other).map(|(one, other)| one.distance(*other)).fold(0.0, f32::max)
}

fn apart(one: Quat, other: Quat) -> f32 {
    2.0 * (one * other.inverse()).xyz().length()
}

/// The hail of `tests/engine/worlds/hail.toml`, with a body for its visitor.
fn hailer(pace: f64, more: &str) -> Stage {
    let text = include_str!("../worlds/hail.toml").replace("use = [\"gestures\"]", "");
    let text = text
        .replace("[kinds.visitor]", "[kinds.visitor]\nbody.make = 'plain'\ntop_speed = '3.2 m/s'");
    let mut stage = Stage::of(&format!("{text}\n[ground]\nsize = ['200 m', '200 m']\n{more}"));
    let direction = liveling_engine::Argument::Vector(vec![0.0, 0.0, 1.0]);
    let input = Input::new("guest", "move").with("direction", direction);
    stage.world.send(&input.with("pace", liveling_engine::Argument::Number(pace))).unwrap();
    stage.run(1.0, |_| {});
    stage
}

#[test]
fn a_hail_blends_five_bones_by_wave_standing_walking_or_running() {
    let five =
        [Joint::RightUpperArm, Joint::RightLowerArm, Joint::RightHand, Joint::Neck, Joint::Chest];
    for pace in [0.0, 1.0, 2.0] {
        let [mut plain, mut hailing] = [(); 2].map(|()| hailer(pace, ""));
        // The clip alone, at full weight, as a view that has just opened shows it.
        let mut full = hailer(pace, "[kinds.person.pose.hail]\nby = 1");
        [&mut hailing, &mut full]
            .into_iter()
            .for_each(|it| _ = it.world.send(&Input::new("guest", "hail")).unwrap());
        for step in 1..100 {
            full.poses = Poses::new(&Mannequins);
            [&mut plain, &mut hailing, &mut full]
                .into_iter()
                .for_each(|stage| stage.run(0.033, |_| {}));
            let wave = hailing.poses.fields().number(
                observed(&hailing.world),
                hailing.being("guest").id(),
                "wave",
            );
            for joint in Joint::all() {
                let weight = if five.contains(&joint) { wave.unwrap() as f32 } else { 0.0 };
                let wanted = plain.turn("guest", joint).slerp(full.turn("guest", joint), weight);
                assert!(
                    apart(hailing.turn("guest", joint), wanted) < 2e-3,
                    "{joint:?} at {step}, pace {pace}"
                );
            }
            if (12..75).contains(&step) {
                assert!(hailing.hand("guest", 1).y > hailing.posed("guest").joint(Joint::Neck).y);
            }
        }
    }
}

#[test]
fn a_view_that_opens_during_a_clip_shows_the_rest_of_it() {
    for clip in CLIPS {
        let steps = format!("{{ play = '{clip}', for = '4 s' }}");
        let [mut early, mut late] = [(); 2].map(|()| Stage::pair([1.6, 1.9], 0.7, &steps, ""));
        early.run(1.4, |_| {});
        (0..42).for_each(|_| late.world.step());
        late.world = World::restore(late.world.rules().clone(), &late.world.snapshot()).unwrap();
        late.poses = Poses::new(&Mannequins);
        late.look();
        [&mut early, &mut late].into_iter().for_each(|stage| stage.run(0.1, |_| {}));
        assert_eq!(early.world.hash(), late.world.hash());
        // The two views differ only in where each has got to in its idle.
        let apart = early.hand("a", 1).distance(late.hand("a", 1));
        assert!(apart < 0.1, "{clip}: {apart}");
    }
}

#[test]
fn the_hands_of_the_short_and_the_tall_meet() {
    for statures in [[1.5, 2.0], [2.0, 1.5], [1.5, 1.5], [2.0, 2.0]] {
        for gap in [0.7, 0.9, 1.1] {
            let mut stage = Stage::pair(statures, gap, "{ play = 'handshake' }", "");
            stage.run(0.75, |_| {});
            stage.run(1.2, |stage| {
                let apart = stage.hand("a", 1).distance(stage.hand("b", 1));
                assert!(apart < 0.03, "{statures:?} at {gap} m: {apart}");
            });
        }
    }
}

#[test]
fn a_seat_is_met_and_the_feet_stay_where_they_were() {
    let mut stage = Stage::pair([1.55, 2.0], 3.0, "{ play = 'sit', for = '3 s' }", "");
    let feet = |stage: &Stage| ["a", "b"].map(|name| stage.posed(name).sole(0)[1]);
    let before = feet(&stage);
    stage.run(2.5, |stage| assert!(furthest(&feet(stage), &before) < 0.01));
    for (name, stature) in [("a", 1.55), ("b", 2.0)] {
        let seat = stage.posed(name).joint(Joint::LeftUpperLeg).y - 0.035 * stature;
        assert!((seat - 0.45).abs() < 0.01, "{seat}");
    }
    stage.run(3.0, |stage| assert!(furthest(&feet(stage), &before) < 0.01));
    assert!(stage.posed("b").joint(Joint::Hips).y > 1.06);
}

#[test]
fn feet_stay_planted_on_hills_as_a_world_steers_round_walls_and_others() {
    let mut stage = Stage::of(
        "ground = { size = ['16 m', '16 m'], hills = { height = '1.6 m', width = '15 m' } }
        navigation = {}
        walls.hut = { around = { centre = [0, 0], size = [4, 3] }, levelled = true, height = '2 m', thickness = '0.3 m' }
        kinds.person = { top_speed = '3.2 m/s', radius = '0.3 m', body.make = 'plain', mind.ladder = ['roam'] }
        cast = { a = { kind = 'person', at = [5, 5] }, b = { kind = 'person', at = [5, -5] } }
        activities.roam.steps = [{ go = 'around(self, 1 m, 6 m)', pace = 'roll(0.2, 1)' }, { wait = 'roll(0 s, 1 s)' }]",
    );
    let (mut touches, mut slide, mut steps) = ([None; 6], 0.0f32, 0);
    stage.run(30.0, |stage| {
        let soles = [0, 1].map(|side| stage.posed("a").sole(side));
        for (touch, &at) in touches.iter_mut().zip(soles.as_flattened()) {
            let down = at.y < hills::ground_height(simulation(&stage.world), at.xz()) + 0.001;
            steps += u32::from(down && touch.is_none());
            *touch = down.then(|| touch.unwrap_or(at));
            slide = slide.max(touch.map_or(0.0, |first: Vec3| first.distance(at)));
        }
    });
    assert!(slide < 0.01 && steps > 100, "{slide} {steps}");
}

#[test]
fn a_knee_comes_down_to_the_ground() {
    let mut stage = Stage::pair([1.5, 2.0], 3.0, "{ play = 'kneel' }", "");
    stage.run(2.0, |_| {});
    for (name, stature) in [("a", 1.5), ("b", 2.0)] {
        let knee = stage.posed(name).joint(Joint::RightLowerLeg).y / stature;
        assert!((0.027..0.04).contains(&knee), "{knee}");
    }
}

#[test]
fn a_mirrored_clip_is_done_with_the_other_side() {
    let [plain, mirrored] = ["false", "true"].map(|mirror| {
        let mut stage =
            Stage::pair([1.7; 2], 3.0, &format!("{{ play = 'kneel', mirror = {mirror} }}"), "");
        stage.run(3.0, |_| {});
        stage
    });
    for joint in [Joint::RightLowerLeg, Joint::RightFoot, Joint::LeftHand] {
        let other = mirrored.posed("a").joint(joint.mirrored()) * Vec3::new(1.0, 1.0, -1.0);
        assert!(plain.posed("a").joint(joint).distance(other) < 0.01, "{joint:?}");
    }
}

/// Poses that are hard to get between: far apart, at the floor, under it, and turned nearly right round.
const AWKWARD: &str = "
clips.lie.loop = [{ in = '1 s', hips = { bend = -88, up = -0.6 }, upper_legs.bend = 10, upper_arms.out = 150 }]
clips.dig.loop = [{ in = '0.5 s', hips = { bend = 60, up = -0.3 }, hands = { to = 'ground', up = -0.1, ahead = 0.3 } }]
clips.left.loop = [{ in = '0.3 s', head.turn = 170 }]
clips.right.loop = [{ in = '0.3 s', head.turn = -170 }]
clips.nod = { own = 'Nod', lasts = '1 s' }
";

#[test]
fn no_joint_jumps_or_goes_through_the_floor_whenever_one_clip_interrupts_another() {
    let clips = [&CLIPS[..], &["lie", "dig", "nod"]].concat();
    for (case, (first, second)) in
        clips.iter().flat_map(|a| clips.iter().map(move |b| (a, b))).enumerate()
    {
        let roll = |name| Dice::new(case as u64).with(name).unit() as f32;
        let cut = |clip: &str, name| {
            let (released, cut) = (0.1 + 3.0 * roll(name), 0.05 + 2.5 * roll(name + 1));
            format!(
                "{{ race = [{{ play = '{clip}', for = '{released} s' }}, {{ wait = '{cut} s' }}] }}"
            )
        };
        let steps = format!("{}, {}", cut(first, 0), cut(second, 2));
        let mut stage =
            Stage::pair([1.5 + 0.5 * roll(4), 1.5 + 0.5 * roll(5)], 0.6, &steps, AWKWARD);
        let mut frames = vec![[stage.joints("a"), stage.joints("b")].concat(); 2];
        let (mut fastest, mut sharpest, mut lowest) = (0.0f32, 0.0f32, 0.0f32);
        stage.run(5.0, |stage| {
            let now = [stage.joints("a"), stage.joints("b")].concat();
            let expected: Vec<_> =
                frames[1].iter().zip(&frames[0]).map(|(b, a)| 2.0 * *b - *a).collect();
            fastest = fastest.max(furthest(&now, &frames[1]));
            sharpest = sharpest.max(furthest(&now, &expected));
            lowest = now.iter().fold(lowest, |lowest, at| lowest.min(at.y));
            frames = vec![frames[1].clone(), now];
        });
        // A waving hand covers 13 cm in a frame, and changes that by 4 cm.
        assert!(
            fastest < 0.2 && sharpest < 0.08 && lowest > -0.002,
            "{steps}: {fastest} {sharpest} {lowest}"
        );
    }
}

#[test]
fn a_transition_keeps_its_velocity() {
    let more = "clips.spin.keys = [{ in = '0.2 s', head.turn = -80 }, { in = '1 s', ease = 'linear', head.turn = 80 }]
        clips.still.loop = [{ in = '1 s', head = {} }]";
    let mut stage =
        Stage::pair([1.7; 2], 3.0, "{ play = 'spin', for = '0.8 s' }, { play = 'still' }", more);
    let mut turns = Vec::new();
    stage.run(0.9, |stage| turns.push(2.0 * libm::asinf(stage.turn("a", Joint::Head).y)));
    let [before, after] = [23, 24].map(|frame| turns[frame] - turns[frame - 1]);
    assert!(before > 0.09 && after > 0.75 * before && turns[26] > turns[24], "{turns:?}");
}

#[test]
fn a_transition_goes_the_short_way_and_not_by_the_rest_pose() {
    let mut stage =
        Stage::pair([1.7; 2], 3.0, "{ play = 'left', for = '1.5 s' }, { play = 'right' }", AWKWARD);
    stage.run(1.4, |_| {});
    stage.run(1.0, |stage| assert!(stage.turn("a", Joint::Head).w.abs() < 0.1));

    let steps = "{ race = [{ play = 'sit' }, { wait = '2 s' }] }, { play = 'dig' }";
    let mut stage = Stage::pair([1.7; 2], 3.0, steps, AWKWARD);
    stage.run(2.0, |_| {});
    stage.run(1.5, |stage| assert!(stage.posed("a").joint(Joint::Hips).y < 0.6));
}

#[test]
fn a_bodys_own_clip_plays_in_the_time_that_the_world_gives_it() {
    for make in ["rigged", "beast"] {
        let cast =
            format!("cast.a = {{ kind = 'person', body.make = '{make}', mind.ladder = ['nod'] }}");
        let mut stage = Stage::of(&format!(
            "{cast}\nactivities.nod.steps = [{{ play = 'nod' }}, {{ wait = '1 h' }}]{AWKWARD}"
        ));
        let bones = &stage.posed("a").body.rig.bones;
        let [neck, head] =
            ["neck", "head"].map(|name| bones.iter().position(|it| it.name == name).unwrap());
        let mut nods = vec![0.0];
        stage.run(2.0, |stage| {
            let bones = stage.posed("a").bones;
            nods.push(
                Quat::from_affine3a(&(bones[neck].inverse() * bones[head]))
                    .normalize()
                    .to_scaled_axis()
                    .length(),
            );
        });
        assert!(
            (nods[15] - 0.75).abs() < 0.01 && (nods[30] - 1.0).abs() < 0.01 && nods[60] < 0.05,
            "{make}: {nods:?}"
        );
        assert!(nods.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.15), "{make}: {nods:?}");
    }
}

#[test]
fn a_carried_thing_sits_in_the_hand() {
    let mut stage = Stage::of(
        "cast.a = { kind = 'person', at = [0, 0], top_speed = '3 m/s', body.make = 'plain', mind.ladder = ['fetch'] }
        kinds.fruit = { thing = true, body = { make = 'ball', stature = '8 cm' } }
        cast.apple = { kind = 'fruit', at = [0, 0] }
        activities.fetch.steps = [{ take = 'apple' }, { go = [5, 5] }]",
    );
    stage.run(1.0, |_| {});
    stage.run(2.0, |stage| {
        let middle = Vec3::from(stage.posed("apple").root.translation) + Vec3::Y * 0.04;
        let from_hand = middle - stage.hand("a", 1);
        assert!(from_hand.length() < 0.06 && from_hand.y > 0.04, "{from_hand}");
    });
}

#[test]
fn without_reaching_hands_keep_to_their_angles_and_the_world_is_the_same() {
    let [reaching, plain] = [true, false].map(|reaching| {
        let mut stage = Stage::pair([1.5, 2.0], 0.9, "{ play = 'handshake' }", "");
        stage.poses.set_effects(Effects { reaching, ..Effects::default() });
        stage.run(1.0, |_| {});
        (stage.hand("a", 1).distance(stage.hand("b", 1)), stage.world.hash())
    });
    assert!(reaching.0 < 0.03 && plain.0 > 0.15 && reaching.1 == plain.1, "{reaching:?} {plain:?}");
}

#[test]
fn a_baked_gesture_goes_from_standing_to_standing() {
    let (stage, body) = (Stage::of(""), mannequin::plain(1.7));
    for name in CLIPS {
        let gesture =
            compiled(stage.world.rules()).rules.clips.iter().find(|it| it.name == name).unwrap();
        let clip = Clip::of_gesture(&body, gesture).unwrap();
        let turns = |at: fn(usize) -> usize| {
            let turn = |track: &Track| {
                apart(track.rotation[0].1, track.rotation[at(track.rotation.len())].1)
            };
            clip.tracks.iter().map(turn).fold(0.0, f32::max)
        };
        assert!(turns(|keys| keys / 2) > 0.4 && turns(|keys| keys - 1) < 0.01, "{name}");
    }
}
