//! No bytes make `World::restore` panic, or give a world that does.

use crate::migration::lived_in;
use crate::observer::Observer;
use liveling_engine::{Input, World};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rmpv::Value;
use std::cell::Cell;
use std::hint::black_box;

/// The mark, the version, the fingerprint and the record's length.
const HEAD: usize = 32;

fn runner(cases: u32) -> TestRunner {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(4), None);
    TestRunner::new(Config {
        cases,
        rng_seed,
        failure_persistence,
        max_shrink_iters: 64,
        ..Config::default()
    })
}

fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
    bytes
}

/// The record and the image.
fn parts(snapshot: &[u8]) -> [Value; 2] {
    let mut rest = &snapshot[HEAD..];
    [(); 2].map(|()| rmpv::decode::read_value(&mut rest).unwrap())
}

/// A snapshot of these parts, with a right checksum.
fn forged(snapshot: &[u8], parts: &[Value; 2]) -> Vec<u8> {
    let [record, image] = parts.each_ref().map(|part| {
        let mut bytes = Vec::new();
        rmpv::encode::write_value(&mut bytes, part).unwrap();
        bytes
    });
    sealed([&snapshot[..HEAD - 8], &(record.len() as u64).to_le_bytes(), &record, &image].concat())
}

/// Follows `path` down the tree, past empty places where it can, and spoils what it finds.
fn spoil(node: &mut Value, path: &[usize], how: usize) {
    let mut inner: Vec<_> = match node {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Map(entries) => entries.iter_mut().map(|entry| &mut entry.1).collect(),
        _ => Vec::new(),
    };
    if inner.iter().any(|node| !node.is_nil()) && !how.is_multiple_of(7) {
        inner.retain(|node| !node.is_nil());
    }
    if let [next, rest @ ..] = path
        && !inner.is_empty()
        && !(next / 1000).is_multiple_of(12)
    {
        let count = inner.len();
        return spoil(inner[next % count], rest, how);
    }
    let pick = |count: usize| how / 7 % count;
    let odd = [f64::NAN, f64::INFINITY, -1.0, 0.0, 1e-44, 64.0, 3e38][pick(7)];
    match node {
        Value::Array(items) if !items.is_empty() => match pick(4) {
            0 => drop(items.pop()),
            1 => items.push(items[0].clone()),
            2 => items.rotate_left(1),
            _ => items.clear(),
        },
        Value::Integer(number) => {
            let was = number.as_u64().unwrap_or(0);
            let near = [was.wrapping_add(1), was.wrapping_sub(1), was ^ 1 << 32, 0, 3, 255, 65_535];
            *node = [&near[..], &[u32::MAX.into(), u64::MAX, odd.to_bits()]].concat()[pick(70) / 7]
                .into();
        }
        Value::F32(number) => *number = odd as f32,
        Value::F64(number) => *number = odd,
        Value::Boolean(on) => *on = !*on,
        Value::String(_) => {
            *node = ["", "hen", "egg", "visitor", "met", "fidget", "text"][pick(7)].into()
        }
        Value::Nil => *node = pick(12).into(),
        _ => *node = Value::Nil,
    }
}

fn exercise(mut world: World) {
    for being in world.all() {
        black_box((world.explain(being.id()), being.biography(), being.name(), being.position()));
        black_box(["met", "hatched", "motto"].map(|field| being.describe(field)));
    }
    world.send(&Input::new("new", "join")).ok();
    world.run(2.0);
    world.send(&Input::new("Zoë", "leave")).ok();
    world.snapshot();
}

#[test]
fn a_cut_or_changed_snapshot_is_refused() {
    let world = lived_in();
    let snapshot = world.snapshot();
    let refusal = |bytes: &[u8]| {
        World::restore(world.rules().clone(), bytes).err().map(|why| why.to_string())
    };
    let changed = |(at, bits): (usize, u8)| {
        let mut bytes = snapshot.clone();
        bytes[at] ^= bits;
        prop_assert!(refusal(&bytes).is_some() && refusal(&snapshot[..at]).is_some());
        Ok(())
    };
    runner(500).run(&(0..snapshot.len(), 1..=255u8), changed).unwrap();

    let mut newer = snapshot[..snapshot.len() - 8].to_vec();
    newer[8] += 1;
    assert!(refusal(&sealed(newer)).unwrap().contains("newer version"));
    let nested =
        [&snapshot[..16], &[0; 8], &100_000u64.to_le_bytes(), b"\x81\xa1x", &[0x91; 99_997]];
    assert!(refusal(&sealed(nested.concat())).unwrap().contains("damaged"));
}

#[test]
fn an_image_from_another_engine_gives_way_to_the_record() {
    let world = lived_in();
    let snapshot = world.snapshot();
    let [record, image] = parts(&snapshot);
    let longer = [image.as_array().unwrap().clone(), vec![7.into(), 7.into()]].concat();
    let restored =
        World::restore(world.rules().clone(), &forged(&snapshot, &[record, longer.into()]))
            .unwrap();
    assert_eq!(restored.migration(), Some(&[][..]));
    assert!(restored.all().map(|being| being.name()).eq(world.all().map(|being| being.name())));
}

#[test]
fn no_snapshot_with_a_right_checksum_panics_the_engine() {
    let world = lived_in();
    let snapshot = world.snapshot();
    let whole = parts(&snapshot);
    assert_eq!(forged(&snapshot, &whole), snapshot);

    // How many were resumed, migrated and refused.
    let outcomes = [0; 3].map(Cell::new);
    let fault = (prop::array::uniform10(0..1_000_000usize), 0..1_000_000usize);
    let forge = |(in_record, faults): (bool, Vec<([usize; 10], usize)>)| {
        let mut parts = whole.clone();
        faults
            .iter()
            .for_each(|(path, how)| spoil(&mut parts[usize::from(!in_record)], path, *how));
        if in_record {
            parts[1] = Value::Nil;
        }
        let restored = World::restore(world.rules().clone(), &forged(&snapshot, &parts)).ok();
        let outcome = restored.as_ref().map_or(2, |world| world.migration().is_some().into());
        outcomes[outcome].update(|count| count + 1);
        restored.into_iter().for_each(exercise);
        Ok(())
    };
    let cases = std::env::var("PROPTEST_CASES").map_or(1500, |cases| cases.parse().unwrap());
    runner(cases)
        .run(&(prop::bool::weighted(0.3), prop::collection::vec(fault, 1..3)), forge)
        .unwrap();
    assert!(outcomes.iter().all(|count| count.get() > cases / 50), "{outcomes:?}");
}
