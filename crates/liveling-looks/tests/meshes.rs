//! What holds for the mesh of any design, and for scenery.

use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles};
use liveling_anim::{Finish, MAX_BONES, Mesh, Poser, Stance};
use liveling_formula::Colour;
use liveling_looks::{Looks, RECIPES};
use liveling_recipes::{Barrier, BodyMaker, Cover, Design, Look, ParamKind, Recipe, Setting, Site};
use std::collections::{BTreeMap, BTreeSet};

/// A design with most keys given, and many of them at the ends of their ranges.
fn any_design(recipe: &Recipe, seed: u32) -> Design {
    let mut dice = Rng::with_seed(seed.into());
    let mut settings = Vec::new();
    for param in recipe.params {
        let share = (dice.f32() * 1.6 - 0.3).clamp(0.0, 1.0);
        let setting = match param.kind {
            ParamKind::Number(least, most) | ParamKind::Length(least, most) => {
                Setting::Number(least + (most - least) * share)
            }
            ParamKind::Whole(least, most) => Setting::Number(dice.u32(least..=most) as f32),
            ParamKind::Switch => Setting::Switch(dice.bool()),
            ParamKind::Colour => Setting::Colour(Colour([(); 3].map(|()| dice.u8(..)))),
            ParamKind::Choice(words) => Setting::Choice(words[dice.usize(..words.len())]),
            ParamKind::Seed => Setting::Seed(dice.u32(..)),
            _ => continue,
        };
        if dice.f32() < 0.85 {
            settings.push((param.name, setting));
        }
    }
    Design { make: recipe.name, settings, seed }
}

/// Some are made from a file or a catalogue, not from their keys, and are tested with one.
fn recipes() -> impl Iterator<Item = &'static Recipe> {
    RECIPES
        .iter()
        .filter(|recipe| !["model", "image", "fish", "pixels", "person"].contains(&recipe.name))
}

fn designs() -> impl Iterator<Item = Design> {
    recipes().flat_map(|recipe| {
        let count = if recipe.name == "creature" { 80 } else { 6 };
        (0..count).map(|seed| any_design(recipe, seed))
    })
}

/// Edges that are not run along as often one way as the other. Colour seams are welded first.
fn open_edges(mesh: &Mesh) -> usize {
    let mut runs = BTreeMap::new();
    for corners in &mesh.triangles {
        let at = corners.map(|i| mesh.vertices[i as usize].position.to_array().map(f32::to_bits));
        for (from, to) in [(at[0], at[1]), (at[1], at[2]), (at[2], at[0])] {
            *runs.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
        }
    }
    runs.values().filter(|&&balance| balance != 0).count()
}

fn volume(mesh: &Mesh) -> f32 {
    let corners = |triangle: &[u32; 3]| triangle.map(|i| mesh.vertices[i as usize].position);
    mesh.triangles.iter().map(corners).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[test]
fn any_design_gives_a_closed_finite_skinned_mesh_that_stays_finite_in_any_pose() {
    for design in designs() {
        let body = Looks.make(&design);
        if let Some(art) = body.sprite.as_ref().filter(|sprite| sprite.flipbook.is_some()) {
            assert_eq!(art.pixels.len() as u32, art.columns * art.rows() * art.frames());
            assert!(art.pixels.iter().any(|pixel| pixel[3] == 255), "{design:?}");
            continue;
        }
        if let Some(sprite) = &body.sprite {
            let rim = &sprite.pixels[..sprite.columns as usize];
            assert!(rim.iter().all(|pixel| *pixel == [0; 4]), "its edge shows: {design:?}");
            assert!(sprite.pixels.contains(&[255, 255, 255, 0]), "{design:?}");
            continue;
        }
        let bones = &body.rig.bones;
        assert!(bones.len() <= MAX_BONES, "{design:?}");
        assert_eq!(bones.iter().map(|bone| &bone.name).collect::<BTreeSet<_>>().len(), bones.len());
        for vertex in &body.mesh.vertices {
            assert!(vertex.position.is_finite() && vertex.normal.is_normalized(), "{design:?}");
            assert_eq!(vertex.skin.weights.map(u32::from).iter().sum::<u32>(), 255, "{design:?}");
            assert!(vertex.skin.bones.iter().all(|&bone| usize::from(bone) < bones.len().max(1)));
        }
        // Water and its bank are sheets that lie on the ground.
        if body.mesh.vertices.iter().all(|vertex| vertex.finish != Finish::Water) {
            assert_eq!(open_edges(&body.mesh), 0, "{design:?}");
            assert!(volume(&body.mesh) > 0.0, "inside out: {design:?}");
        }

        let mut dice = Rng::with_seed(design.seed.into());
        let mut poser = Poser::new(&body, design.seed);
        for seconds in [0.0, 0.033, 1e-6, 0.033, 0.0, 0.4, 60.0, 0.033] {
            let mut wild = |most: f32| (dice.f32() * 2.0 - 1.0) * most;
            let position = Vec3::new(wild(1.0), wild(0.3).max(0.0), wild(1.0));
            let stance = Stance {
                position,
                heading: wild(9.0),
                velocity: Vec3::new(wild(30.0), 0.0, wild(30.0)),
                altitude: position.y,
                gaze: Some(position + Vec3::Y * body.eye_height),
                channels: &[(); 10].map(|()| wild(1e6)),
                terrain: &|_| 0.0,
            };
            poser.advance(&body, &stance, seconds);
            assert!(poser.bones().iter().all(|bone| bone.is_finite()), "{design:?}");
        }
    }
}

#[test]
fn every_key_changes_the_body_and_is_documented() {
    let manual = include_str!("../../../docs/bodies.md");
    for recipe in recipes() {
        for name in
            recipe.params.iter().map(|param| param.name).chain(recipe.channels.iter().copied())
        {
            assert!(manual.contains(&format!("`{name}`")), "{name} is not in docs/bodies.md");
        }
        // Keys that take authored data are tested with the packages that hold it.
        let is_drawn = |name| {
            (0..20).any(|seed| any_design(recipe, seed).settings.iter().any(|it| it.0 == name))
        };
        for param in recipe.params.iter().filter(|param| is_drawn(param.name)) {
            let matters = (0..20).map(|seed| any_design(recipe, seed)).any(|with| {
                let mut without = with.clone();
                without.settings.retain(|(name, _)| *name != param.name);
                let [with, without] = [with, without].map(|design| Looks.make(&design));
                (with.mesh, with.spring_bones, with.sprite)
                    != (without.mesh, without.spring_bones, without.sprite)
            });
            assert!(matters, "{}'s {} does nothing", recipe.name, param.name);
        }
    }
}

#[test]
fn a_design_always_gives_the_same_bytes() {
    for design in recipes().map(|recipe| any_design(recipe, 1)) {
        assert_eq!(Looks.make(&design).mesh.to_bytes(), Looks.make(&design).mesh.to_bytes());
    }
}

#[test]
fn cover_stands_on_the_ground_and_keeps_to_its_place() {
    let cover = |make, outside| Cover {
        design: Design { make, settings: Vec::new(), seed: 0 },
        density: 0.5,
        cluster: 3,
        outside,
    };
    let terrain = |at: Vec2| libm::sinf(at.x / 4.0) + at.y / 10.0;
    let (centre, solid) = (Vec2::new(40.0, -10.0), (Vec2::new(44.0, -8.0), 5.0));
    let site = Site {
        centre,
        reach: Vec2::splat(20.0),
        round: true,
        terrain: &terrain,
        barriers: &[Barrier {
            centre: [44.0, 0.0, -8.0],
            half: [solid.1; 3],
            heading: 0.0,
            round: true,
        }],
        level: &[],
        panels: &[],
        areas: &[],
        seed: 7,
    };
    let scatter = |cover| {
        let scenery = Looks.scenery(&Look { cover: vec![cover], ..Look::default() }, &site);
        for vertex in &scenery.ground.vertices {
            assert_eq!(vertex.position.y, terrain(vertex.position.xz()));
            assert!(vertex.normal.y > 0.9);
        }
        scenery
            .cover
            .into_iter()
            .flat_map(|(_, copies)| copies)
            .map(|copy| copy.position)
            .collect::<Vec<_>>()
    };

    let tufts = scatter(cover("tuft", false));
    assert!(tufts.iter().all(|at| at.y == terrain(at.xz()) && at.xz().distance(solid.0) > solid.1));
    let inside = tufts.iter().filter(|at| at.xz().distance(centre) < 20.0).count() as f32;
    let density = inside / (std::f32::consts::PI * (20.0 * 20.0 - 5.0 * 5.0));
    assert!((0.35..0.7).contains(&density), "{density} a square metre");

    let bushes = scatter(cover("bush", true));
    assert!(bushes.len() > 20 && bushes.iter().all(|at| at.xz().distance(centre) > 20.0));
}
