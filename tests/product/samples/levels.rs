//! Recast's demo levels, beside the routes that Detour finds on them.

use super::{sample, text};
use crate::paths::{assert_walks, read};
use glam::Vec3;
use liveling_nav::{NavMesh, Settings};

#[test]
#[ignore = "needs LIVELING_SAMPLES"]
fn the_same_goals_are_reached_as_by_detour_and_the_routes_are_as_short() {
    let mut ratios = Vec::new();
    for name in ["nav_test", "dungeon"] {
        let level = read("level.obj", &sample(&format!("levels/{name}.obj"))).unwrap();
        let mesh = NavMesh::of_level(&level, Settings::default()).unwrap();
        for line in text("levels/routes.csv").lines().filter(|line| line.starts_with(name)) {
            let numbers: Vec<f32> =
                line.split(',').filter_map(|it| it.trim().parse().ok()).collect();
            let (from, to) = (Vec3::from_slice(&numbers), Vec3::from_slice(&numbers[3..]));
            let path = mesh.path(&level, from, to);
            assert_eq!(path.reached, numbers.len() == 7, "{line}");
            assert_eq!(path.points.last().unwrap().distance(to) < 0.6, path.reached, "{line}");
            ratios.extend(numbers.get(6).map(|detour| path.length() / detour));
        }
    }
    assert!(ratios.len() == 32 && ratios.iter().all(|it| (0.9..=1.03).contains(it)), "{ratios:?}");
}

#[test]
#[ignore = "needs LIVELING_SAMPLES"]
fn every_route_that_is_found_is_walked_to_its_end() {
    let routes = text("levels/routes.csv");
    let routes = routes.lines().filter_map(|line| {
        let (level, numbers) = line.split_once(',')?;
        let numbers = numbers.split(',').filter_map(|it| it.trim().parse().ok());
        Some((level, <[f64; 7]>::try_from(numbers.collect::<Vec<_>>()).ok()?))
    });
    assert_eq!(routes.clone().count(), 32);
    routes.for_each(|(level, route)| assert_walks(&sample(&format!("levels/{level}.obj")), route));
}
