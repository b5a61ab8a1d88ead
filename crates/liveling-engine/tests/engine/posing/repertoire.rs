//! The clips of the package `repertoire`.

use super::*;

const USE: &str = "use = ['repertoire']";

/// In each round, every clip is interrupted by the one that comes a `stride` later in the package.
#[test]
fn no_joint_jumps_or_goes_through_the_floor_in_any_pair() {
    let rules = Stage::of(USE).world.rules().clone();
    let gestures = &compiled(&rules).rules.clips;
    let clips: Vec<_> = gestures.iter().map(|gesture| gesture.name.as_str()).collect();
    assert!(clips.len() > 40);
    let mut faults = BTreeMap::new();
    for stride in 0..clips.len() {
        let roll = |name: usize| Dice::new(stride as u64).with(name as u64).unit() as f32;
        let (mut steps, mut seconds) = (Vec::new(), 1.0);
        for (place, index) in (0..clips.len()).flat_map(|it| [it, it + stride]).enumerate() {
            let clip = clips[index % clips.len()];
            let (released, cut) = (0.1 + 3.0 * roll(2 * place), 0.05 + 3.0 * roll(2 * place + 1));
            steps.push(format!(
                "{{ race = [{{ play = '{clip}', for = '{released} s' }}, {{ wait = '{cut} s' }}] }}"
            ));
            seconds += cut;
        }
        let statures = [1000, 1001].map(|name| 1.5 + 0.5 * roll(name));
        let mut stage = Stage::pair(statures, 0.75, &steps.join(", "), USE);
        let joints = |stage: &Stage| [stage.joints("a"), stage.joints("b")].concat();
        let (mut frames, mut playing) =
            ([joints(&stage), joints(&stage)], [const { String::new() }; 2]);
        stage.run(seconds, |stage| {
            if let Some(clip) = stage.being("a").clip().filter(|clip| *clip != playing[1]) {
                playing = [std::mem::take(&mut playing[1]), clip.into()];
            }
            let now = joints(stage);
            let expected: Vec<_> =
                frames[1].iter().zip(&frames[0]).map(|(b, a)| 2.0 * *b - *a).collect();
            let lowest = now.iter().fold(0.0f32, |lowest, at| lowest.min(at.y));
            let figures = [furthest(&now, &frames[1]), furthest(&now, &expected), lowest];
            // The limits of the gestures' own test.
            if figures[0] >= 0.2 || figures[1] >= 0.08 || figures[2] <= -0.002 {
                faults.entry(playing.join(" to ")).or_insert(figures);
            }
            frames = [std::mem::take(&mut frames[1]), now];
        });
    }
    assert!(faults.is_empty(), "{} faults: {faults:.3?}", faults.len());
}

#[test]
fn hands_that_should_meet_do() {
    let held = [[0, 1], [1, 0]];
    let passed = "{ if = 'self == a', then = { play = 'offer' }, else = { play = 'receive' } }";
    let led = "{ face = 'position + [0, -9 m]' }, { wait = '2 s' }, { play = 'hand_in_hand', mirror = 'self == b' }";
    // The steps, how far apart they stand, whose hands, and from when for how long.
    let cases = [
        ("{ play = 'hold_hands' }", 0.8, &held[..], [1.0, 3.0]),
        (passed, 1.0, &[[1, 1]], [1.15, 0.3]),
        (led, 0.7, &[[1, 0]], [3.0, 1.0]),
    ];
    for (steps, gap, hands, [from, lasts]) in cases {
        for statures in [[1.5, 2.0], [2.0, 1.5], [1.5, 1.5], [2.0, 2.0]] {
            let mut stage = Stage::pair(statures, gap, steps, USE);
            stage.run(from, |_| {});
            stage.run(lasts, |stage| {
                for &[one, other] in hands {
                    let apart = stage.hand("a", one).distance(stage.hand("b", other));
                    assert!(apart < 0.03, "{steps}, {statures:?}: {apart}");
                }
            });
        }
    }
}

#[test]
fn a_spot_finds_the_viewer_on_either_side() {
    let clip = "clips.point.loop = [{ in = '0.4 s', right_hand.to = 'viewer' }]";
    let reaches = [-3.0, 3.0].map(|south| {
        let mut stage = Stage::pair([1.7; 2], 3.0, "{ play = 'point' }", clip);
        for _ in 0..25 {
            stage.world.step();
            stage.poses.update(observed(&stage.world), Vec3::new(0.0, 1.6, south), &mut |_| true);
        }
        stage.hand("a", 1).z
    });
    assert!(reaches[0] < -0.2 && reaches[1] > 0.5, "{reaches:?}");
}
