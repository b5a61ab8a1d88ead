//! The torso and the head, and how they lean, breathe and turn.

use super::plan::{BANK, HEAD, LEAN, Plan, SQUASH, TILT};
use super::{Creature, Mass};
use crate::sculpt::{Armature, Clay, Shape, direction, roll, spread};
use fastrand::Rng;
use glam::{Affine3A, Vec3};
use liveling_anim::Effect::{Shift, Squash, Turn};
use liveling_anim::Signal::{SlowPitch, SlowYaw, Stride, Wave};

pub fn start(plan: Plan, mut dice: Rng) -> Creature {
    let mut armature = Armature::new();
    let centre = Vec3::Y * (plan.clearance + plan.torso.y);
    // Two legs bow from the hips; anything else tips about its middle.
    let pivot =
        if matches!(plan.legs, 1 | 2) { centre - Vec3::Y * plan.torso.y * 0.6 } else { centre };
    let bone = armature.joint("torso", Armature::ROOT, pivot);
    let torso = Mass { bone, centre, radii: plan.torso };
    let mut clay = Clay::default();
    clay.add(Shape::egg(Affine3A::from_translation(centre), plan.torso, plan.taper), 0.01, bone);

    let head = plan.head.map_or(torso, |radius| {
        let outward = direction(0.0, 1.5 - 1.4 * plan.stoop);
        let neck = centre + outward * plan.torso;
        let centre = neck + outward * radius * (0.45 - 0.4 * plan.stoop);
        let radii = Vec3::new(1.08, 0.9, 0.94) * radius;
        let bone = armature.joint("head", torso.bone, centre - outward * radius * 0.65);
        let lump =
            clay.add(Shape::egg(Affine3A::from_translation(centre), radii, 0.12), 0.05, bone);
        if plan.wool {
            lump.tint(plan.face());
        }
        Mass { bone, centre, radii }
    });
    let pace = roll(&mut dice, 0.85, 1.15);
    let (bare, patches, eyes) = (clay.clone(), Vec::new(), Default::default());
    let mut creature = Creature { plan, dice, armature, clay, bare, torso, head, patches, eyes };
    animate(&mut creature, pace);
    creature
}

fn animate(Creature { plan, armature, torso, head, .. }: &mut Creature, pace: f32) {
    let wave = |frequency: f32, phase| Wave { frequency: frequency * pace, phase };
    let (bounce, waddle) = (Stride { beats: 2, phase: 0.6 }, Stride { beats: 1, phase: 0.0 });
    let squash = [(SQUASH, 1.0), (wave(0.4, 0.0), 0.018), (bounce, -0.03)];
    armature.control(Armature::ROOT, Squash, [-0.5, 0.55], &squash);

    // A long, low body cannot tip far before it meets the ground.
    let upright = if plan.legs > 2 { 0.5 } else { 1.0 };
    let mut roll = vec![(BANK, -upright), (waddle, 0.11 * upright)];
    if plan.legs == 0 {
        armature.control(torso.bone, Shift(Vec3::Y), [-1.0, 1.0], &[(wave(0.55, 0.0), 0.045)]);
        roll.push((wave(0.275, 0.1), 0.07));
    } else {
        armature.control(torso.bone, Shift(Vec3::Y), [-1.0, 1.0], &[(bounce, 0.014)]);
    }
    armature.control(torso.bone, Turn(Vec3::X), [-0.6 * upright, upright], &[(LEAN, upright)]);
    armature.control(torso.bone, Turn(Vec3::Z), [-0.6 * upright, 0.6 * upright], &roll);

    let neck = neck(plan);
    let nod = [(HEAD, -neck * 1.4), (SlowPitch, neck), (LEAN, 0.6 * (1.0 - upright) * neck)];
    armature.control(head.bone, Turn(Vec3::Y), [-0.7, 0.7], &[(SlowYaw, neck)]);
    armature.control(head.bone, Turn(Vec3::X), [-neck, neck * 1.1], &nod);
    armature.control(
        head.bone,
        Turn(Vec3::Z),
        [-0.5, 0.5],
        &[(TILT, -1.0), (SlowYaw, -0.15 * neck)],
    );
}

/// The share of a look that the head turns through. The eyes do the rest.
pub fn neck(plan: &Plan) -> f32 {
    match (plan.head, plan.legs) {
        (Some(_), _) => 0.6,
        (None, 0..=2) => 0.45,
        (None, _) => 0.22,
    }
}

/// Heaps curls over the torso, clear of the face and the legs.
pub(crate) fn wool(creature: &mut Creature) {
    const CURLS: u32 = 36;
    let Creature { plan, torso, head, .. } = *creature;
    if !plan.wool {
        return;
    }
    let girth = torso.radii.element_sum() / 3.0;
    for toward in (0..CURLS).map(|index| spread(index, CURLS)).filter(|toward| toward.y > -0.65) {
        let radius = girth * roll(&mut creature.dice, 0.38, 0.46);
        let centre = torso.centre + toward * (torso.radii - radius * 0.35);
        let clear = match plan.head {
            Some(reach) => centre.distance(head.centre) > reach * 1.1,
            None => toward.z < 0.45,
        };
        if clear {
            creature.clay.add(Shape::sphere(centre, radius), 0.022, torso.bone);
        }
    }
    match plan.head {
        Some(radius) => {
            let hood = |toward: &Vec3| toward.y > -0.3 && toward.z < 0.75 * toward.y - 0.2;
            for toward in (0..26).map(|index| spread(index, 26)).filter(hood) {
                let curl = Shape::sphere(head.centre + toward * head.radii * 0.85, radius * 0.4);
                creature.clay.add(curl, 0.02, head.bone);
            }
        }
        None => {
            let face = Shape::sphere(creature.on(head, Vec3::Z), girth);
            creature.patches.push((face, plan.face()));
        }
    }
}

/// A creature with claws carries things between them, and any other on its highest part.
pub fn socket(creature: &mut Creature) {
    let Creature { plan, torso, head, .. } = *creature;
    let (parent, seat) = if plan.claws {
        (torso.bone, creature.on(torso, Vec3::Z) + Vec3::new(0.0, -0.12, 0.14))
    } else {
        let mass = if plan.stoop > 0.5 { torso } else { head };
        (mass.bone, creature.clay.surface(mass.centre, Vec3::Y) - Vec3::Y * 0.02)
    };
    creature.armature.body.socket = Some(creature.armature.joint("socket", parent, seat));
}
