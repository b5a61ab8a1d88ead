//! Holds the garden to what takes two hours to show.

#[path = "../../tests/product/garden/census.rs"]
mod census;

use crate::shell::root;
use anyhow::{Result, ensure};
use census::Census;
use liveling_core::{Options, Rules, Source, World};
use std::{fs, sync::Arc};

const SEEDS: [u64; 3] = [2027, 2028, 2029];

/// Loads a world of one file. The shipped files that it builds on are read as they are on disk.
pub fn load(text: &str) -> Result<Arc<Rules>> {
    let read = |(path, _): &(&str, &str)| fs::read_to_string(root().join("worlds").join(path));
    let texts = liveling_worlds::FILES.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let library = liveling_worlds::FILES.iter().zip(&texts);
    let library: Vec<_> = library.map(|((path, _), text)| (*path, text.as_str())).collect();
    let source = Source::new("studio", vec![("world.toml".into(), text.into())], &library);
    Ok(Rules::load(&source, liveling_looks::RECIPES)?)
}

pub fn check() -> Result<()> {
    let (rules, mut missed) = (load("extends = 'garden'")?, Vec::new());
    for seed in SEEDS {
        let mut world = World::spawn(rules.clone(), Options { seed, ..Options::default() })?;
        let census = Census::take(&mut world, 120);
        println!("garden, seed {seed}: {census:.2?}");
        missed.extend((!census.passes()).then_some(seed));
    }
    ensure!(missed.is_empty(), "the garden misses a target with the seeds {missed:?}");
    Ok(())
}
