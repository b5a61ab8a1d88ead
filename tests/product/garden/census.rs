//! What a long, untouched run of the garden must show.

use liveling_engine::{Being, Id, STEPS_PER_SECOND, World};
use std::collections::BTreeMap;

/// What a character does in answer to another, which nothing offered it.
const REACTIONS: [&str; 6] = ["", "listen", "decline", "recoil", "brighten", "shun"];
/// These only lead up to a scene, which is counted in their place.
const PROPOSALS: [&str; 3] = ["ask_to_", "go_to_", "bring_"];

#[derive(Debug, Default)]
pub struct Census {
    pub opportunities: usize,
    /// The activity that took most of the characters' time, and its share.
    pub commonest: (String, f64),
    /// How many relationships between characters rose by 0.2 to above 0.5, and fell by 0.1 to below 0.
    pub warmed: usize,
    pub soured: usize,
}

/// How much one character likes each of the others that it has dealt with.
fn likings(world: &World, being: Being) -> Vec<([Id; 2], f64)> {
    let ties = world.explain(being.id()).into_iter().flat_map(|explanation| explanation.bonds);
    ties.filter_map(|tie| {
        let other = world.get(tie.toward.id?).filter(|other| !other.is_thing())?;
        let (_, liking) = tie.fields.iter().find(|(name, _)| name == "liking")?;
        Some(([being.id(), other.id()], *liking))
    })
    .collect()
}

impl Census {
    pub fn take(world: &mut World, minutes: u32) -> Self {
        let mut census = Self::default();
        let mut spent = BTreeMap::<String, u32>::new();
        let mut bonds = BTreeMap::new();
        for _ in 0..minutes {
            for _ in 0..60 * STEPS_PER_SECOND {
                world.step();
                for being in world.beings() {
                    *spent.entry(being.activity().unwrap_or_default().into()).or_default() += 1;
                }
            }
            for (pair, liking) in world.beings().flat_map(|being| likings(world, being)) {
                bonds.entry(pair).or_insert([liking; 2])[1] = liking;
            }
        }
        let is_offered = |name: &&String| {
            !REACTIONS.contains(&name.as_str()) && !PROPOSALS.iter().any(|it| name.starts_with(it))
        };
        census.opportunities = spent.keys().filter(is_offered).count();
        let total = f64::from(spent.values().sum::<u32>());
        let (name, steps) = spent.into_iter().max_by_key(|it| it.1).unwrap_or_default();
        census.commonest = (name, f64::from(steps) / total);
        census.warmed = bonds.values().filter(|[was, is]| *is > 0.5 && is - was > 0.2).count();
        census.soured = bonds.values().filter(|[was, is]| *is < 0.0 && was - is > 0.1).count();
        census
    }

    pub fn passes(&self) -> bool {
        self.opportunities >= 30 && self.commonest.1 <= 0.25 && self.warmed > 0 && self.soured > 0
    }
}
