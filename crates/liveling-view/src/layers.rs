//! Reads what is playing on each layer of a being's pose, from the cues that steps have left.

use crate::LayerPlan;
use glam::Vec3;
use liveling_anim::Layer;
use liveling_anim::humanoid::Landmarks;
use liveling_formula::Row;
use liveling_sim::eval::Scope;
use liveling_sim::motion::Aim;

/// Rounds of a loop are dropped from its time so many at once, which keeps that precise.
const ROUNDS: f64 = 64.0;

/// Fills `layers`, lowest first. `scope` reads the view's fields, and `landmarks` finds a target's.
pub(super) fn gather<'a>(
    scope: &Scope<'a>,
    (row, plans): (Row, &[LayerPlan]),
    viewer: Vec3,
    mut landmarks: impl FnMut(Aim) -> Option<Landmarks>,
    layers: &mut Vec<Option<Layer<'a>>>,
) {
    let (world, now) = (scope.world, scope.world.now());
    layers.clear();
    for plan in plans {
        let playing = world.state.cues.playing.get(&(world.id(row), plan.layer));
        let gesture = playing.map(|playing| playing.gesture).or(plan.otherwise);
        layers.push(gesture.map(|gesture| {
            let gesture = &world.rules.clips[usize::from(gesture)];
            let elapsed = playing.map_or(world.time(), |it| now.since(it.began) * it.speed);
            let [opening, round, _] = gesture.seconds().map(f64::from);
            let spent = ((elapsed - opening) / round / ROUNDS - 1.0).floor().max(0.0);
            Layer {
                gesture,
                serial: playing.map_or(0, |playing| playing.serial),
                elapsed: (elapsed - if gesture.loops() { spent * ROUNDS * round } else { 0.0 })
                    as f32,
                released: playing.and_then(|it| Some((now.since(it.released?) * it.speed) as f32)),
                speed: playing.map_or(1.0, |playing| playing.speed as f32),
                mirrored: playing.is_some_and(|playing| playing.mirrored),
                weight: plan.by.as_ref().map_or(1.0, |by| scope.number(by).clamp(0.0, 1.0) as f32),
                mask: plan.mask,
                viewer: Some(viewer),
                target: playing.and_then(|playing| landmarks(playing.target?)),
            }
        }));
    }
}
