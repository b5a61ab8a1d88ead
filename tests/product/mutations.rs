//! Worlds with random slips in them. Each must be refused, or else run with no panic and no NaN.
//!
//! `LIVELING_MUTATIONS=20000` tries more than the usual number.

use liveling::{Input, Options, World};
use liveling_compiler::Source;
use liveling_engine::{compile, compiled};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::cell::Cell;

const SMALL_WORLDS: [&str; 5] = [
    include_str!("../../crates/liveling-engine/tests/engine/worlds/hail.toml"),
    include_str!("../../crates/liveling-engine/tests/engine/worlds/hug.toml"),
    include_str!("../../crates/liveling-engine/tests/engine/worlds/shoal.toml"),
    include_str!("../../crates/liveling-engine/tests/engine/worlds/signal.toml"),
    include_str!("../../crates/liveling-engine/tests/engine/worlds/yard.toml"),
];
const NUMBERS: &[&str] =
    &["0", "0", "-1", "1", "0.5", "64", "1e-30", "1e-7", "1e5", "1e9", "1e15", "-1e15", "1e300"];
const WORDS: &[&str] = &[
    "none", "self", "it", "target", "other", "partner", "holding", "holder", "centre", "position",
    "time", "speed", "true", "false", "visitor", "members", "[]", "{}", "''", "é", "remove",
    "take",
];
/// A larger world is loaded but not run, since an author may make one as slow as they like.
const MOST_RUN: usize = 3000;

type Files = Vec<(String, String)>;

fn worlds() -> Vec<Files> {
    let shipped = liveling_worlds::names().map(|name| {
        let own = liveling_worlds::FILES
            .iter()
            .filter(|file| file.0.starts_with(&format!("{name}/")) && file.0.ends_with(".toml"));
        own.map(|&(path, text)| (path.into(), text.into())).collect()
    });
    shipped.chain(SMALL_WORLDS.map(|text| vec![("world.toml".into(), text.into())])).collect()
}

/// Names, numbers and single marks, without the comments.
fn tokens(text: &str) -> Vec<String> {
    let mut tokens: Vec<String> = Vec::new();
    for letter in
        text.split_inclusive('\n').filter(|line| !line.starts_with('#')).flat_map(str::chars)
    {
        let in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        match tokens.last_mut() {
            Some(last) if in_word(letter) && last.starts_with(in_word) => last.push(letter),
            Some(last) if letter == '.' && last.parse::<u64>().is_ok() => last.push(letter),
            _ => tokens.push(letter.into()),
        }
    }
    tokens
}

fn mutate(text: &str, (how, place, pick): (u8, Index, Index)) -> String {
    let mut tokens = tokens(text);
    let starting = |test: fn(char) -> bool| -> Vec<_> {
        (0..tokens.len()).filter(|&at| tokens[at].starts_with(test)).collect()
    };
    let (numbers, words) = (starting(char::is_numeric), starting(char::is_alphabetic));
    match how {
        0..8 if !numbers.is_empty() => tokens[*place.get(&numbers)] = (*pick.get(NUMBERS)).into(),
        8..11 => tokens[*place.get(&words)] = tokens[*pick.get(&words)].clone(),
        11..13 => tokens[*place.get(&words)] = (*pick.get(WORDS)).into(),
        13 => drop(tokens.remove(place.index(tokens.len()))),
        _ => {
            let mut lines: Vec<_> = text.lines().collect();
            let (from, to) = (place.index(lines.len()), pick.index(lines.len()));
            if how < 17 {
                _ = lines.remove(from)
            } else {
                lines.insert(to, lines[from])
            }
            return lines.join("\n");
        }
    }
    tokens.concat()
}

/// Whether the world ran.
fn exercise(files: Files) -> bool {
    let source = Source::new("mutant", files, liveling_worlds::FILES);
    let rules = match compile(&source, liveling_looks::RECIPES) {
        Ok(rules) => rules,
        Err(mistakes) => return mistakes.to_string().is_empty(),
    };
    let Ok(mut world) = World::spawn(rules.clone(), Options::default()) else { return false };
    // Some worlds have no such action, or no room for a visitor.
    let _ = world.send(&Input::new("guest", "hail"));
    let mut work = 0;
    while work < 40_000 && world.steps() < 900 && world.all().count() <= MOST_RUN {
        world.step();
        work += world.all().count() + world.events().count();
        world.events().for_each(|event| drop(event.text()));
        for one in world.all() {
            let parts = [one.position(), one.velocity(), one.heading()];
            assert!(parts.as_flattened().iter().all(|part| part.is_finite()), "{parts:?}");
        }
    }
    if world.steps() == 0 {
        return false;
    }
    for (one, field) in
        world.all().flat_map(|one| compiled(&rules).rules.numeric_fields().map(move |f| (one, f)))
    {
        assert!(one.number(field).is_none_or(f64::is_finite), "{field}");
    }
    let mut restored = World::restore(rules, &world.snapshot()).unwrap();
    for _ in 0..5 {
        world.step();
        restored.step();
    }
    assert_eq!(world.hash(), restored.hash());
    true
}

#[test]
fn a_slip_is_refused_or_harmless() {
    let cases = std::env::var("LIVELING_MUTATIONS").map_or(600, |count| count.parse().unwrap());
    let (worlds, ran) = (worlds(), Cell::new(0));
    let slip = (any::<Index>(), (0..19u8, any::<Index>(), any::<Index>()));
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(cases.into()),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let strategy = (0..worlds.len(), prop::collection::vec(slip, 1..4));
    let outcome = TestRunner::new(config).run(&strategy, |(world, slips)| {
        let mut files = worlds[world].clone();
        for (file, slip) in slips {
            let text = &mut file.get_mut(&mut files).1;
            *text = mutate(text, slip);
        }
        let known = |line: &&str| worlds[world].iter().any(|file| file.1.contains(line));
        let changed: Vec<_> =
            files.iter().flat_map(|file| file.1.lines()).filter(|line| !known(line)).collect();
        let changed = format!("world {world} with {changed:#?}");
        let outcome = std::panic::catch_unwind(|| exercise(files));
        ran.set(ran.get() + u32::from(outcome.map_err(|_| TestCaseError::fail(changed))?));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(ran.get() > cases / 10, "only {} of the worlds ran", ran.get());
}
