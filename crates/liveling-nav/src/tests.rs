//! Bakes cluttered scenes, and holds their meshes and routes to what the scenes say.

use super::*;
use glam::{Vec3, Vec3Swizzles};
use liveling_formula::Dice;
use liveling_formula::direction_at;

const CORNER: Vec2 = Vec2::new(-20.0, 330.0);

struct Scene {
    side: f32,
    period: Option<Vec2>,
    blocks: Vec<Block>,
    doors: Vec<Door>,
    areas: Vec<Area>,
    mesh: NavMesh,
}

/// A period that makes tiles 4 m wide and 10 m deep.
const OBLONG: Vec2 = Vec2::new(12.0, 10.0);
const EVERYWHERE: Bounds = [Vec2::splat(-1e4), Vec2::splat(1e4)];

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
            let outline = AreaShape::Paths { lines, width: 0.5 + 2.0 * dice.unit() as f32 };
            Area { name: "path".into(), outline, cost: 1.0, floor: None }
        };
        let areas: Vec<_> = (0..seed % 3).map(|index| path(dice.with(100 + index))).collect();

        let period = (seed % 4 == 1).then_some(OBLONG);
        let scene =
            Self { side, period, blocks, doors: Vec::new(), areas, mesh: NavMesh::default() };
        Self {
            mesh: bake(&scene.site()).unwrap_or_else(|why| panic!("scene {seed}: {why}")),
            ..scene
        }
    }

    fn site(&self) -> Site<'_> {
        let bounds = [CORNER, CORNER + self.side].map(|it| it.extend(0.0).xzy());
        Site {
            settings: Settings { cost: 3.0, ..Settings::default() },
            surface: Surface::Terrain { bounds, height: None },
            within: &|_| true,
            blocks: &self.blocks,
            doors: &self.doors,
            areas: &self.areas,
            shifts: &[Vec2::ZERO],
            period: self.period,
            links: &[],
            ledges: Ledges::default(),
        }
    }

    fn nearest(&self, at: Vec2) -> Spot {
        let sought = Sought { at, height: 0.0, sure: true };
        self.mesh.nearest_where(sought, 100.0, |it| self.mesh.is_mainland(it), |_| true).unwrap()
    }

    fn clearance(&self, at: Vec2) -> f32 {
        let rim = self.side / 2.0 - (at - CORNER - self.side / 2.0).abs().max_element();
        self.blocks.iter().map(|block| block.nearest(at).distance(at)).fold(rim, f32::min)
    }

    fn spot(&self, dice: Dice) -> Spot {
        self.nearest(CORNER + draw(dice) * self.side)
    }
}

#[test]
fn four_hundred_cluttered_scenes_bake_and_their_routes_can_be_walked() {
    let (mut planner, mut corners) = (Planner::default(), Corners::new());
    for seed in 0..400 {
        let scene = Scene::cluttered(seed);
        for (ends, is_wall) in scene.mesh.lines(EVERYWHERE) {
            let clearance = scene.clearance(ends[0].midpoint(ends[1]).xz());
            assert!(clearance > 0.05, "scene {seed} has mesh in a solid at {ends:?}");
            assert!(!is_wall || clearance < 1.0, "scene {seed} has a wall in the open at {ends:?}");
        }
        let [mut at, goal] = [200, 201].map(|key| scene.spot(Dice::new(seed).with(key)));
        assert!(
            planner.plan(scene.mesh.query(), at, goal, &mut corners) && corners[0].spot == goal
        );
        for Corner { spot: corner, .. } in corners.iter().rev() {
            at = scene.mesh.query().slide(at, corner.at);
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
    let [from, goal] = [Vec2::ZERO, Vec2::splat(scene.side)].map(|by| scene.nearest(CORNER + by));
    let end = search::Search::default().run(scene.mesh.query(), from, goal, 20);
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

#[test]
fn a_mesh_that_is_baked_again_in_part_is_the_one_that_is_baked_whole() {
    for seed in (0..160).step_by(8) {
        let mut scene = Scene::cluttered(seed);
        let was = scene.blocks[0].bounds();
        scene.blocks[0].centre = CORNER + draw(Dice::new(seed).with(300)) * scene.side;
        let patched = scene.mesh.rebaked(&scene.site(), &[was, scene.blocks[0].bounds()]).unwrap();
        assert!(
            patched.lines(EVERYWHERE) == bake(&scene.site()).unwrap().lines(EVERYWHERE),
            "{seed}"
        );
        let kept =
            (0..16).filter(|tile| patched.keeps(&scene.mesh, tile << tile::PLACE_BITS)).count();
        assert!((8..16).contains(&kept), "scene {seed} keeps {kept} tiles");
    }
}

#[test]
fn a_line_is_straight_just_where_it_can_be_walked() {
    let (mut clear, mut stopped) = (0, 0);
    for seed in 0..40 {
        let scene = Scene::cluttered(seed);
        for pair in 0..50 {
            let [from, to] = [0, 1].map(|end| scene.spot(Dice::new(seed).with(pair).with(end)));
            let least = (0..=400).map(|it| scene.clearance(from.at.lerp(to.at, it as f32 / 400.0)));
            let least = least.fold(f32::MAX, f32::min);
            match scene.mesh.query().straight(from, to) {
                Some(_) => (clear += 1, assert!(least > 0.05, "scene {seed}: {from:?} {to:?}")),
                None => (stopped += 1, assert!(least < 1.0, "scene {seed}: {from:?} {to:?}")),
            };
        }
    }
    assert!(clear > 200 && stopped > 200);
}

/// Two triangles that face up, if the corners run anticlockwise as seen from above.
fn quad([a, b, c, d]: [Vec3; 4]) -> [[Vec3; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

fn floor([west, north, east, south]: [f32; 4], y: f32) -> [[Vec3; 3]; 2] {
    quad(
        [[west, north], [west, south], [east, south], [east, north]]
            .map(|[x, z]| Vec3::new(x, y, z)),
    )
}

#[test]
fn spiral_stairs_of_any_width_and_place_lead_to_the_top() {
    for seed in 0..24 {
        let dice = Dice::new(seed);
        let (centre, outer) = (draw(dice) * 6.0, 2.2 + 2.0 * dice.unit() as f32);
        let at = |step: f32, radius: f32, y: f32| {
            (centre + direction_at(step * std::f32::consts::TAU / 16.0) * radius).extend(y).xzy()
        };
        let mut triangles = floor([-6.0, -6.0, 12.0, 12.0], 0.0).to_vec();
        for step in (0..48_u8).map(f32::from) {
            let y = 0.18 * (step + 1.0);
            let corners = [(step, 0.4), (step + 1.0, 0.4), (step + 1.0, outer), (step, outer)];
            triangles.extend(quad(corners.map(|(step, radius)| at(step, radius, y))));
        }
        let level = Level::new(triangles).unwrap();
        let period = (seed % 3 == 0).then_some(OBLONG);
        let mesh = bake(&Site { period, ..Site::of_level(&level, Settings::default()) }).unwrap();
        let top = at(45.5, 0.2 + outer / 2.0, 0.18 * 46.0);
        let path = mesh.path(&level, Vec3::new(-5.0, 0.0, -5.0), top);
        assert!(path.reached && path.points.last().unwrap().distance(top) < 0.5, "seed {seed}");
        assert!(
            path.points.windows(2).all(|leg| leg[1].y - leg[0].y < 2.0),
            "seed {seed}: {path:.2?}"
        );
    }
}

#[test]
fn drops_and_jumps_are_found_only_where_they_are_short_enough() {
    // A stage 1.5 m high, and beyond a gap of 1 m a second floor.
    let floors =
        [([0.0, 0.0, 5.0, 5.0], 1.5), ([5.0, 0.0, 10.0, 5.0], 0.0), ([11.0, 0.0, 16.0, 5.0], 0.0)];
    let level =
        Level::new(floors.into_iter().flat_map(|(sides, y)| floor(sides, y)).collect()).unwrap();
    let [stage, near, far] = [[2.5, 1.5, 2.5], [7.5, 0.0, 2.5], [13.5, 0.0, 2.5]].map(Vec3::from);
    for (drop, jump, expected) in
        [(0.0, 0.0, [false; 4]), (1.0, 0.4, [false; 4]), (2.0, 1.2, [true, false, true, true])]
    {
        let site =
            Site { ledges: Ledges { drop, jump }, ..Site::of_level(&level, Settings::default()) };
        let mesh = bake(&site).unwrap();
        let trips = [(stage, near), (near, stage), (near, far), (far, near)];
        assert_eq!(
            trips.map(|(from, to)| mesh.path(&level, from, to).reached),
            expected,
            "{drop} {jump}"
        );
    }
}

#[test]
fn a_way_that_is_not_found_has_its_setting_named() {
    let tread =
        |step: f32| floor([4.0 + 0.7 * step, 0.0, 4.7 + 0.7 * step, 3.0], 0.55 * (step + 1.0));
    let stairs = [
        floor([0.0, 0.0, 4.0, 3.0], 0.0),
        tread(0.0),
        tread(1.0),
        floor([5.4, 0.0, 9.0, 3.0], 1.65),
    ];
    let level = Level::new(stairs.concat()).unwrap();
    let why = level.why_unreached(
        Settings::default(),
        Vec3::new(1.0, 0.0, 1.5),
        Vec3::new(8.0, 1.65, 1.5),
    );
    assert!(why.as_ref().unwrap().contains("raise `agent.step` (`--step`) to 0.6 m"), "{why:?}");

    let tile = Level::new(floor([0.0, 0.0, 1.0, 1.0], 0.0).to_vec()).unwrap();
    let why = NavMesh::of_level(&tile, Settings::default()).unwrap_err();
    assert!(why.contains("lower `cell.width` (`--cell`) to 0.1 m"), "{why}");
}

#[test]
fn what_can_be_reached_after_many_small_moves_is_what_can_on_the_mesh_baked_whole() {
    for seed in (16..80).step_by(8) {
        let (mut scene, mut kept) = (Scene::cluttered(seed), 0);
        for turn in 0..30 {
            let dice = Dice::new(seed).with(400 + turn);
            let at = dice.below(scene.blocks.len());
            let was = scene.blocks[at].bounds();
            scene.blocks[at].centre += dice.with(0).direction() * 0.3;
            let patched =
                scene.mesh.rebaked(&scene.site(), &[was, scene.blocks[at].bounds()]).unwrap();
            kept += usize::from(std::sync::Arc::ptr_eq(&patched.rooms, &scene.mesh.rooms));
            scene.mesh = patched;
            let meshes = [&scene.mesh, &bake(&scene.site()).unwrap()];
            let first = scene.spot(dice).polygon;
            let [patched, whole] = meshes.map(|mesh| {
                let reach = mesh.query().reach(first);
                let facts = |it| (mesh.is_open(it), mesh.is_mainland(it), reach.includes(it));
                mesh.polygons_within(EVERYWHERE).map(facts).collect::<Vec<_>>()
            });
            assert_eq!(patched, whole, "scene {seed}, move {turn}");
        }
        assert!(kept > 5, "scene {seed} kept its rooms {kept} times");
    }
}

#[test]
fn rooms_that_moving_blocks_open_and_shut_are_those_of_the_mesh_baked_whole() {
    let mut shut_off = 0;
    for seed in (32..96).step_by(8) {
        let mut scene = Scene::cluttered(seed);
        let door = |(leaf, key)| Door { leaf, key, is_furniture: false };
        scene.doors = scene.blocks.drain(..6).zip(0..).map(door).collect();
        scene.blocks.iter_mut().for_each(|block| block.half *= 1.8);
        scene.mesh = bake(&scene.site()).unwrap();
        for turn in 0..40 {
            let dice = Dice::new(seed).with(500 + turn);
            let at = dice.below(scene.blocks.len());
            let was = scene.blocks[at].bounds();
            scene.blocks[at].centre += dice.with(0).direction() * 2.0 * dice.unit() as f32;
            scene.mesh =
                scene.mesh.rebaked(&scene.site(), &[was, scene.blocks[at].bounds()]).unwrap();
            let (first, passes) = (scene.spot(dice).polygon, &|it| it < Gate::Door(3));
            let [patched, whole] = [&scene.mesh, &bake(&scene.site()).unwrap()].map(|mesh| {
                let reach = NavQuery { mesh, passes, blockers: &[] }.reach(first);
                let facts = |it| (mesh.is_open(it), mesh.is_mainland(it), reach.includes(it));
                mesh.polygons_within(EVERYWHERE).map(facts).collect::<Vec<_>>()
            });
            assert_eq!(patched, whole, "scene {seed}, move {turn}");
            shut_off += usize::from(whole.iter().any(|it| !it.1));
        }
    }
    assert!(shut_off > 50, "only {shut_off} meshes had more than one island");
}

#[test]
fn a_way_round_one_who_blocks_the_goal_is_sought_for_only_so_long() {
    let scene = Scene {
        side: 300.0,
        period: None,
        blocks: Vec::new(),
        doors: Vec::new(),
        areas: Vec::new(),
        mesh: NavMesh::default(),
    };
    let scene = Scene { mesh: bake(&scene.site()).unwrap(), ..scene };
    let [from, goal] = [140.0, 160.0].map(|by| scene.nearest(CORNER + by));
    let blockers = [Blocker { at: goal.at.extend(0.0).xzy(), radius: 1.0 }];
    let mut search = search::Search::default();
    let end =
        search.run(NavQuery { blockers: &blockers, ..scene.mesh.query() }, from, goal, 50_000);
    assert_eq!(end, goal);
    assert!(search.points() < 6000, "it tried {} points", search.points());
}

#[test]
fn a_fence_stops_drops_however_far_from_it_a_crate_is_moved() {
    let floors = [([0.0, 0.0, 6.0, 40.0], 1.5), ([6.0, 0.0, 12.0, 40.0], 0.0)];
    let level =
        Level::new(floors.into_iter().flat_map(|(sides, y)| floor(sides, y)).collect()).unwrap();
    let post = |centre, half| Block {
        centre,
        axis: Vec2::X,
        half,
        round: false,
        bottom: 1.5,
        top: 3.5,
        opaque: false,
    };
    let fence = (0..40).map(|z| post(Vec2::new(5.9, z as f32 + 0.5), Vec2::new(0.1, 0.5)));
    let mut blocks: Vec<_> = fence.chain([post(Vec2::new(2.0, 1.0), Vec2::splat(0.3))]).collect();
    let site =
        Site { ledges: Ledges { drop: 2.0, jump: 0.0 }, ..Site::of_level(&level, <_>::default()) };
    assert!(!bake(&site).unwrap().links.is_empty());
    let mut mesh = bake(&Site { blocks: &blocks, ..site }).unwrap();
    for z in 2..39 {
        let was = blocks[40].bounds();
        blocks[40].centre.y = z as f32;
        mesh =
            mesh.rebaked(&Site { blocks: &blocks, ..site }, &[was, blocks[40].bounds()]).unwrap();
        assert!(mesh.links.is_empty(), "with the crate at {z}");
    }
}

#[test]
fn a_yard_that_repeats_is_stored_once_and_a_change_to_one_copy_leaves_the_others() {
    let (yard, across) = (Scene::cluttered(5), 8_u8);
    let shifts =
        (0..across * across).map(|it| Vec2::new((it % across).into(), (it / across).into()));
    let shifts: Vec<_> = shifts.map(|place| place * 18.0).collect();
    let moved =
        |by: Vec2| yard.blocks.iter().map(move |it| Block { centre: it.centre + by, ..*it });
    let mut scene = Scene {
        side: 18.0 * f32::from(across),
        period: Some(Vec2::splat(18.0)),
        blocks: shifts.iter().flat_map(|&by| moved(by + 3.0)).collect(),
        doors: Vec::new(),
        areas: Vec::new(),
        mesh: NavMesh::default(),
    };
    scene.mesh = bake(&scene.site()).unwrap();
    let tiles = 0..scene.mesh.grid.count() as usize;
    let stored: std::collections::BTreeSet<_> =
        tiles.clone().map(|it| std::sync::Arc::as_ptr(&scene.mesh.tiles[it].joined)).collect();
    assert!(tiles.len() == 64 * 9 && stored.len() < 64, "{} of {}", stored.len(), tiles.len());

    let gone = scene.blocks.remove(0);
    scene.mesh = scene.mesh.rebaked(&scene.site(), &[gone.bounds()]).unwrap();
    assert!(scene.mesh.lines(EVERYWHERE) == bake(&scene.site()).unwrap().lines(EVERYWHERE));
    let [mut at, goal] = [1.0, scene.side - 1.0].map(|by| scene.nearest(CORNER + by));
    let mut corners = Corners::new();
    assert!(Planner::default().plan(scene.mesh.query(), at, goal, &mut corners));
    for corner in corners.iter().rev() {
        for _ in 0..(at.at.distance(corner.spot.at) / 0.1).ceil() as usize {
            at = scene.mesh.query().slide(at, at.at.move_towards(corner.spot.at, 0.1));
            assert!(scene.clearance(at.at) > 0.05, "{at:?} is in a solid");
        }
    }
    assert!(at.at.distance(goal.at) < 0.01, "it stops at {at:?}");
}
