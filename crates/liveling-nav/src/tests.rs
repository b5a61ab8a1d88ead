//! Bakes cluttered scenes, and holds their meshes and routes to what the scenes say.

use super::*;
use glam::{Vec3, Vec3Swizzles};
use liveling_formula::Dice;

const CORNER: Vec2 = Vec2::new(-20.0, 330.0);

struct Scene {
    side: f32,
    blocks: Vec<Block>,
    mesh: NavMesh,
}

fn draw(dice: Dice) -> Vec2 {
    Vec2::new(dice.with(1).unit() as f32, dice.with(2).unit() as f32)
}

impl Scene {
    /// Boxes and posts of every size and angle, and up to two paths that wind among them.
    fn cluttered(seed: u64) -> Self {
        let (dice, side) = (Dice::new(seed), if seed.is_multiple_of(8) { 24.0 } else { 12.0 });
        let point = |dice| CORNER + draw(dice) * side;
        let block = |dice: Dice| {
            let half = draw(dice.with(3)) * draw(dice.with(4)) * Vec2::new(3.0, 1.0) + 0.03;
            let (round, axis) = (dice.unit() < 0.5, dice.with(5).direction());
            let half = if round { Vec2::splat(half.y) } else { half };
            Block { centre: point(dice), axis, half, round, bottom: 0.0, top: 2.0, opaque: false }
        };
        let count = 5 + seed % (2 * side as u64 + 1);
        let blocks: Vec<_> = (0..count).map(|index| block(dice.with(index))).collect();
        let path = |dice: Dice| {
            let lines = vec![(0..4).map(|index| point(dice.with(index))).collect()];
            let outline = Outline::Paths { lines, width: 0.5 + 2.0 * dice.unit() as f32 };
            Area { name: "path".into(), outline, cost: 1.0 }
        };
        let areas: Vec<_> = (0..seed % 3).map(|index| path(dice.with(100 + index))).collect();

        let [a, b, c, d] = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X]
            .map(|it| (CORNER + it * side).extend(0.0).xzy());
        let level = &Level::new(vec![[a, b, c], [a, c, d]]).unwrap();
        let (settings, shifts) = (Settings { cost: 3.0, ..Settings::default() }, &[Vec2::ZERO]);
        let site = Site {
            settings,
            level,
            storeys: false,
            within: &|_| true,
            blocks: &blocks,
            areas: &areas,
            shifts,
        };
        let mesh = bake(&site).unwrap_or_else(|why| panic!("scene {seed}: {why}"));
        Self { side, blocks, mesh }
    }

    fn clearance(&self, at: Vec2) -> f32 {
        let rim = self.side / 2.0 - (at - CORNER - self.side / 2.0).abs().max_element();
        self.blocks.iter().map(|block| block.nearest(at).distance(at)).fold(rim, f32::min)
    }

    fn spot(&self, dice: Dice) -> Spot {
        let sought = Sought { at: CORNER + draw(dice) * self.side, height: 0.0, sure: true };
        self.mesh.nearest(sought, Some(self.mesh.mainland())).unwrap()
    }
}

#[test]
fn four_hundred_cluttered_scenes_bake_and_their_routes_can_be_walked() {
    let (mut planner, mut corners) = (Planner::default(), Corners::new());
    for seed in 0..400 {
        let scene = Scene::cluttered(seed);
        for (ends, is_wall) in scene.mesh.lines() {
            let clearance = scene.clearance(ends[0].midpoint(ends[1]).xz());
            assert!(clearance > 0.05, "scene {seed} has mesh in a solid at {ends:?}");
            assert!(!is_wall || clearance < 1.0, "scene {seed} has a wall in the open at {ends:?}");
        }
        let [mut at, goal] = [200, 201].map(|key| scene.spot(Dice::new(seed).with(key)));
        assert!(planner.plan(&scene.mesh, at, goal, &mut corners) && corners[0] == goal);
        for corner in corners.iter().rev() {
            at = scene.mesh.slide(at, corner.at);
            assert!(
                at.at.distance(corner.at) < 0.01,
                "scene {seed} stops at {at:?}, short of {corner:?}"
            );
        }
    }
}

#[test]
fn a_search_that_runs_out_of_budget_still_gets_nearer() {
    let scene = Scene::cluttered(40);
    let [from, goal] = [Vec2::ZERO, Vec2::splat(scene.side)].map(|by| {
        let sought = Sought { at: CORNER + by, height: 0.0, sure: true };
        scene.mesh.nearest(sought, Some(scene.mesh.mainland())).unwrap()
    });
    let end = search::Search::default().run(&scene.mesh, from, goal, 20);
    assert!((1.0..from.at.distance(goal.at) - 1.0).contains(&end.at.distance(goal.at)), "{end:?}");
}

#[test]
fn a_ray_stops_where_it_enters_a_block() {
    let scene = Scene::cluttered(8);
    let mut hits = 0;
    for (index, block) in (0..2000).zip(scene.blocks.iter().cycle()) {
        let end = |dice: Dice| {
            (block.centre + (draw(dice) - 0.5) * 4.0).extend(3.0 * dice.unit() as f32).xzy()
        };
        let [from, to] = [1, 2].map(|key| end(Dice::new(index).with(key)));
        let inside = |at: Vec3| at.y < block.top && block.nearest(at.xz()).distance(at.xz()) < 1e-4;
        let marched =
            (0..=200).map(|step| step as f32 / 200.0).find(|&share| inside(from.lerp(to, share)));
        match (block.ray(from, to), marched) {
            (Some(share), Some(marched)) => {
                assert!((share - marched).abs() < 0.01, "{share} {marched}");
                hits += 1;
            }
            (None, Some(marched)) => assert_eq!(marched, 0.0, "{block:?} {from} {to}"),
            (Some(share), None) => assert!(!inside(from.lerp(to, (share + 0.01).min(1.0)))),
            (None, None) => {}
        }
    }
    assert!(hits > 100);
}
