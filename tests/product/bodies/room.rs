//! Furniture, the length of an animal and the ground that a clip takes up.

use crate::observer::Observer;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use liveling::{Options, World};
use liveling_anim::{Part, Solid};
use liveling_engine::observed;
use liveling_looks::Looks;
use liveling_view::{Posed, Poses};

fn world(text: &str) -> World {
    let usual = "ground.size = ['14 m', '14 m']\nnavigation = {}\nkinds.walker = { top_speed = '3 m/s', radius = '0.25 m' }";
    let rules = liveling::load_text("room", &format!("use = ['repertoire']\n{usual}\n{text}"));
    World::spawn(rules.unwrap_or_else(|why| panic!("{why}")), Options::default()).unwrap()
}

/// Where someone is and which way they face, in each step of some seconds.
fn track<const N: usize>(world: &mut World, names: [&str; N], seconds: u32) -> Vec<[[Vec2; 2]; N]> {
    let step = |_| {
        world.step();
        names.map(|name| {
            [world.named(name).position(), world.named(name).heading()]
                .map(|it| Vec3::from(it).xz())
        })
    };
    (0..seconds * 30).map(step).collect()
}

#[test]
fn furniture_is_solid_but_to_whoever_uses_it_who_comes_and_goes_by_its_front() {
    let mut world = world(
        "cast.bench = { kind = 'seat', at = [0, 0] }
        kinds.seat = { thing = true, solid = { size = ['2 m', '0.8 m'], furniture = true } }
        cast.sitter = { kind = 'walker', at = [0, -4], mind.ladder = ['sit', 'leave'] }
        cast.passer = { kind = 'walker', at = [0.5, -6], mind.ladder = ['pass'] }
        activities.sit = { target = 'bench', when = 'time < 12 s', steps = [{ go = [0, 0.3], within = '3 cm' }, { until = 'time > 12 s' }] }
        activities.leave.steps = [{ go = [0, -4] }, { wait = '1 h' }]
        activities.pass.steps = [{ go = [0.5, 5] }, { wait = '1 h' }]",
    );
    let steps = track(&mut world, ["sitter", "passer"], 24);
    let is_on = |at: Vec2| at.x.abs() < 1.2 && at.y.abs() < 0.6;
    assert!(
        steps.iter().all(
            |[[sitter, _], [passer, _]]| !is_on(*passer) && (!is_on(*sitter) || sitter.y > 0.2)
        )
    );
    let [[sitter, _], [passer, _]] = steps[steps.len() - 1];
    assert!(
        steps[350][0][0].distance(Vec2::new(0.0, 0.3)) < 0.04 && sitter.y < -3.8 && passer.y > 4.8
    );
}

#[test]
fn a_long_animal_keeps_its_nose_out_of_walkers_and_walls_and_still_arrives() {
    let mut world = world(
        "walls.end = { along = [[-7, 5], [7, 5]], thickness = '0.2 m' }
        cast.post = { kind = 'walker', at = [0, 0] }
        cast.dog = { kind = 'walker', at = [0, -4], length = { ahead = '0.9 m', behind = '0.6 m' }, turn = '0.5 turn/s', fields.goals = 0, mind.ladder = ['roam'] }
        activities.roam.steps = [{ go = 'post' }, { add = 1, to = 'goals' }, { go = [0, 4.6] }, { add = 1, to = 'goals' }, { wait = '1 h' }]",
    );
    let steps = track(&mut world, ["post", "dog"], 20);
    for [[post, _], [dog, heading]] in &steps {
        let nose = dog + heading * 0.65;
        assert!(nose.distance(*post) > 0.47 && nose.y + 0.25 < 4.93, "{nose} by {post}");
    }
    assert!(
        steps[steps.len() - 1][1][0].y > 3.6 && world.named("dog").number("goals") == Some(2.0)
    );
}

#[test]
fn walkers_go_round_the_whole_of_one_who_lies() {
    let mut world = world(
        "cast.sleeper = { kind = 'walker', at = [0, 0], facing = [0, 9], mind.ladder = ['lie'] }
        cast.passer = { kind = 'walker', at = [-5, -1], mind.ladder = ['pass'] }
        activities.lie.steps = [{ play = 'lie' }]
        activities.pass.steps = [{ go = [5, -1] }, { wait = '1 h' }]",
    );
    let steps = track(&mut world, ["sleeper", "passer"], 15);
    let is_clear = |at: Vec2| at.distance(Vec2::new(0.0, at.y.clamp(-1.25, 0.3))) > 0.48;
    assert!(
        steps.iter().all(|[[sleeper, _], [passer, _]]| *sleeper == Vec2::ZERO && is_clear(*passer))
    );
    assert!(steps[steps.len() - 1][1][0].x > 4.8);
}

#[test]
fn in_a_hug_all_four_hands_lie_on_a_back() {
    let pairs = [
        ("broad_man", "tall_woman", 0.72),
        ("young_woman", "tall_man", 0.72),
        ("stout_woman", "old_man", 0.72),
        ("old_woman", "young_woman", 0.45),
        ("broad_man", "stout_woman", 0.6),
    ];
    let mut worst = 0.0f32;
    for (one, other, apart) in pairs {
        let text = format!(
            "use = ['people', 'gestures']
            cast.a = {{ kind = '{one}', at = [0, 0], facing = [0, 9], mind.ladder = ['hug'] }}
            cast.b = {{ kind = '{other}', at = [0, {apart}], facing = [0, -9], mind.ladder = ['hug'] }}
            activities.hug = {{ target = 'if(self == a, b, a)', steps = [{{ wait = '0.2 s' }}, {{ play = 'hug' }}] }}"
        );
        let mut world =
            World::spawn(liveling::load_text("hug", &text).unwrap(), Options::default()).unwrap();
        let mut poses = Poses::new(&Looks);
        for step in 0..150 {
            world.step();
            poses.update(observed(&world), Vec3::ZERO, &mut |_| true);
            let both: Vec<_> = poses.iter().filter(|_| step >= 60 && step % 30 == 0).collect();
            for (own, other) in both.iter().zip(both.iter().rev()) {
                let solids = |it: &Posed| -> Vec<Solid> {
                    let (turn, at) = (Quat::from_affine3a(&it.root), it.root.translation.into());
                    it.body
                        .solids
                        .iter()
                        .map(|solid| solid.posed(it.bones).moved(turn, at))
                        .collect()
                };
                let (ahead, trunk) = (own.root.transform_vector3(Vec3::Z), &solids(other)[..5]);
                for hand in solids(own).iter().filter(|it| it.part == Part::Hand) {
                    let ends = [-1.0, 1.0]
                        .map(|end| hand.centre + hand.turn * Vec3::Y * hand.half.y * end);
                    let nearest = |at: Vec3| {
                        trunk
                            .iter()
                            .map(|it| it.distance(at))
                            .min_by(|a, b| a.0.total_cmp(&b.0))
                            .unwrap()
                    };
                    let (gap, out) =
                        (nearest(ends[0]).0.min(nearest(ends[1]).0), nearest(hand.centre).1);
                    worst = worst.max(if out.dot(ahead) > 0.3 { gap - hand.radius } else { 1.0 });
                }
            }
        }
    }
    assert!(worst < 0.025, "{worst}");
}
