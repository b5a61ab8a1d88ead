//! The package `fish`: what a seed gives, how that looks, and `export fish`.

use crate::harness::Folder;
use liveling::{Being, Options, World};
use liveling_anim::{Sprite, mesh_hash};
use liveling_looks::Looks;
use liveling_recipes::BodyMaker;
use std::collections::{BTreeMap, BTreeSet};

const TRAITS: [&str; 5] = ["curiosity", "laziness", "sociability", "skittishness", "boldness"];
const PARTS: [&str; 7] = ["shape", "pattern", "fins", "eyes", "mouth", "effect", "palette"];
/// A goldfish with nothing special about it.
const PLAIN: &str = "[kinds.fish.body]
    shape = 'round'\npattern = 'plain'\nfins = 'fan'\neyes = 'round'\nmouth = 'smile'
    effect = 'none'\npalette = 'goldfish'\nblend = 0\nhue = 0\nsaturation = 0\nstretch = 1\nseed = 1";

/// `keys` are those of the kind, and may be followed by further tables.
#[track_caller]
fn shoal(count: usize, keys: &str) -> World {
    let text = format!("use = ['fish']\n[kinds.fish]\ncount = {count}\n{keys}");
    World::spawn(liveling::load_text("shoal", &text).unwrap(), Options::default()).unwrap()
}

fn sprite(world: &World, fish: Being) -> Sprite {
    Looks.make(&liveling_engine::design(world, fish.id()).unwrap()).sprite.unwrap()
}

fn first_frame(sprite: &Sprite) -> &[[u8; 4]] {
    &sprite.pixels[..(sprite.columns * sprite.rows()) as usize]
}

fn word(fish: Being, field: &str) -> String {
    fish.describe(field).unwrap()
}

/// The sprites of plain fish, each with one key of its own.
fn variants(keys: impl Iterator<Item = String>) -> Vec<Sprite> {
    let cast = keys.enumerate().map(|(at, key)| format!("\n[cast.f{at}]\nkind = 'fish'\n{key}"));
    let world = shoal(0, &(PLAIN.to_owned() + &cast.collect::<String>()));
    world.beings().map(|fish| sprite(&world, fish)).collect()
}

fn many() -> World {
    shoal(20_000, "fields.seed = 'index'")
}

fn tally(world: &World, field: &str) -> BTreeMap<String, f64> {
    let mut counts = BTreeMap::new();
    world.beings().for_each(|fish| *counts.entry(word(fish, field)).or_default() += 1.0);
    counts
}

#[test]
fn seeded_is_mulberry32() {
    for (seed, outputs) in [
        (0, [1_144_304_738, 1_416_247, 958_946_056]),
        (37, [2_217_538_695, 4_282_476_566, 113_004_499]),
        (u32::MAX, [3_850_105_811, 813_802_916, 3_073_704_848_u32]),
    ] {
        let keys = format!("fields.seed = {seed}\nfields.drawn = 'seeded(seed, index + 1) * 2^32'");
        let drawn: Vec<_> =
            shoal(3, &keys).beings().map(|it| it.number("drawn").unwrap()).collect();
        assert_eq!(drawn, outputs.map(f64::from));
    }
}

/// These never change: people keep their fish.
#[test]
fn a_seed_is_the_same_fish_for_good() {
    let described = [0, 37, 2001, u32::MAX].map(|seed| {
        let world = shoal(1, &format!("fields.seed = {seed}\nfields.edition = 1"));
        let fish = world.beings().next().unwrap();
        let traits = TRAITS.map(|name| format!("{:.4}", fish.number(name).unwrap())).join(" ");
        let pixels = mesh_hash(sprite(&world, fish).pixels.as_flattened());
        format!("{} {traits} {pixels:x}", PARTS.map(|part| word(fish, part)).join(" "))
    });
    assert_eq!(
        described,
        [
            "dart pinstripes sail happy grin none mint_chip 0.9184 0.0866 0.6453 0.6499 0.3845 db0c1636ce0874dd",
            "round racing fork star smile none mall 0.6142 0.3922 0.6580 0.3743 0.5438 52f71267b7bd7f4d",
            "seahorse half fan sparkle smile none blue_tang 0.3744 0.5812 0.4663 0.5509 0.4413 dc86b9ca710efa21",
            "box confetti flame happy grin none tangerine 0.6549 0.5912 0.7135 0.1443 0.3205 ed68886624764c05"
        ]
    );

    let world = shoal(2000, "fields.seed = 'index * 2147483'\nfields.edition = 1");
    let fields = PARTS.iter().chain(&TRAITS).chain(&["second_palette", "size", "base_speed"]);
    let exact =
        |fish: Being, field: &str| fish.number(field).map_or(word(fish, field), |n| n.to_string());
    let all = world.beings().flat_map(|fish| fields.clone().map(move |field| exact(fish, field)));
    assert_eq!(
        mesh_hash(all.collect::<String>().as_bytes()),
        0x8132_b623_69ad_d035,
        "edition 1's tables"
    );
}

#[test]
fn each_list_is_whole_and_no_two_entries_look_the_same() {
    let (world, mut drawn) = (many(), Vec::new());
    for (part, count) in PARTS.into_iter().zip([12, 20, 16, 14, 10, 22, 32]) {
        let names = tally(&world, part).into_keys().filter(|name| name != "none");
        let keys =
            names.map(|name| format!("body.{part} = '{name}'\nbody.second_palette = 'none'"));
        let sprites = variants(keys);
        let stills: BTreeSet<_> = sprites.iter().map(first_frame).collect();
        assert_eq!((sprites.len(), stills.len()), (count, count), "{part}");
        drawn.extend(sprites.iter().flat_map(|sprite| sprite.pixels.as_flattened()));
    }
    assert_eq!(mesh_hash(&drawn), 0xc06b_5f69_ce00_ccc0, "edition 1's drawings");

    let mut seen = BTreeSet::new();
    let mythics = world.beings().filter(|&fish| word(fish, "mythic") != "none");
    let mythics: Vec<_> = mythics.filter(|&fish| seen.insert(word(fish, "mythic"))).collect();
    let looks: BTreeSet<_> = mythics.iter().map(|&fish| sprite(&world, fish).pixels).collect();
    assert_eq!(looks.len(), 12);
    let parts = |name: &str| {
        let fish = *mythics.iter().find(|&&fish| word(fish, "mythic") == name).unwrap();
        ["shape", "pattern", "effect"].map(|part| word(fish, part))
    };
    assert_eq!(parts("holographic_angel"), ["angel", "shimmer", "rainbow"]);
    assert_eq!(parts("phantom_nebula")[1..], ["constellation", "ghost"]);
}

#[test]
fn parts_come_up_by_their_weights() {
    let world = many();
    let (eyes, patterns) = (tally(&world, "eyes"), tally(&world, "pattern"));
    assert!((eyes["sparkle"] / eyes["round"] - 1.5).abs() < 0.12, "{eyes:?}");
    assert!(patterns.values().all(|&count| count <= patterns["shimmer"]), "{patterns:?}");
    let grades = tally(&world, "grade");
    assert!((75.0..125.0).contains(&grades["mythic"]), "{grades:?}");
    assert!(grades["common"] > grades["uncommon"] && grades["uncommon"] > grades["rare"]);
    assert!(grades["rare"] > grades["mythic"]);
    assert_eq!(tally(&shoal(500, "derive.group = 'palette.group'"), "group").len(), 10);
}

#[test]
fn traits_lie_near_their_shapes_bases() {
    let offsets = TRAITS.map(|name| format!("derive.off_{name} = '{name} - shape.{name}'\n"));
    let world = shoal(4000, &offsets.concat());
    for name in TRAITS {
        let off = world.beings().map(|fish| fish.number(&format!("off_{name}")).unwrap().abs());
        let off: Vec<_> = off.collect();
        assert!(off.iter().all(|&far| far <= 0.3), "{name}");
        assert!((40..280).contains(&off.iter().filter(|&&far| far > 0.2).count()), "{name}");
    }
    for (shape, field, base) in [
        ("eel", "curiosity", 0.7),
        ("eel", "boldness", 0.8),
        ("seahorse", "skittishness", 0.6),
        ("seahorse", "boldness", 0.3),
        ("seahorse", "base_speed", 25.0),
        ("dart", "curiosity", 0.8),
        ("dart", "sociability", 0.7),
        ("dart", "base_speed", 90.0),
    ] {
        let alike = world.beings().filter(|&fish| word(fish, "shape") == shape);
        let values: Vec<_> = alike.map(|fish| fish.number(field).unwrap()).collect();
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        assert!((mean - base).abs() < 0.025, "{shape}'s {field} is {mean}");
    }
}

#[test]
fn a_fish_shows_its_age_its_neglect_and_its_sleep_and_may_glow() {
    let keys = ["", "body.growth = 0", "body.dullness = 1", "body.asleep = true"];
    let keys = keys.into_iter().chain(["body.fins = 'bioluminescent'"]).map(String::from);
    let [plain, fry, dull, asleep, lamp] = <[Sprite; 5]>::try_from(variants(keys)).unwrap();
    let sum = |sprite: &Sprite, of: fn(&[u8; 4]) -> u8| -> u32 {
        first_frame(sprite).iter().map(|pixel| u32::from(of(pixel))).sum()
    };
    assert!(2 * sum(&fry, |it| it[3]) < sum(&plain, |it| it[3]));
    let colour = |it: &[u8; 4]| it[0].abs_diff(it[2]);
    assert!(3 * sum(&dull, colour) < sum(&plain, colour));
    assert!(plain.pixels.contains(&[255; 4]) && !asleep.pixels.contains(&[255; 4]));
    let glows = |sprite: &Sprite| !sprite.flipbook.as_ref().unwrap().glow.is_empty();
    assert!(glows(&lamp) && !glows(&plain));
    let frames: BTreeSet<_> = plain.pixels.chunks(first_frame(&plain).len()).collect();
    assert!(frames.len() >= 4, "its fins do not move");
    assert!(plain.pixels.iter().all(|pixel| [0, 255].contains(&pixel[3])), "it is not crisp");
}

#[test]
fn an_author_adds_a_shape_and_older_fish_stay_as_they_were() {
    let shape = "[catalogues.fish_shapes.brick]
        weight = 12
        facts = { speed = '20 px/s', size = 1, curiosity = 0.5, laziness = 0.5, sociability = 0.5, skittishness = 0.5, boldness = 0.5 }
        drawing = '''\r\n  pppppppp\r\n\r\n  TpppEppp  \r\n  sssssssM'''";
    let unnumbered = liveling::load_text("tank", &format!("use = ['fish']\n{shape}"));
    assert!(unnumbered.err().unwrap().to_string().contains("give it an `edition` above 1"));

    let shapes = |keys: &str| -> Vec<_> {
        let world = shoal(200, &format!("fields.seed = 'index'\n{keys}"));
        world.beings().map(|fish| word(fish, "shape")).collect()
    };
    assert_eq!(shapes(&format!("fields.edition = 1\n{shape}\nedition = 2")), shapes(""));
    let world = shoal(200, &format!("{shape}\nedition = 2"));
    let bricks: Vec<_> = world.beings().filter(|&fish| word(fish, "shape") == "brick").collect();
    assert!((75..125).contains(&bricks.len()), "{}", bricks.len());
    assert_eq!(bricks[0].number("edition"), Some(2.0));
    assert!(sprite(&world, bricks[0]).pixels.iter().any(|pixel| pixel[3] == 255));
}

#[test]
fn an_exported_sheet_is_the_fish_and_can_be_a_body() {
    let folder = Folder::new();
    let fish = folder.json("export fish --seed 4294967295 --json --sheet -o sheet.png");
    let world = shoal(1, "fields.seed = 4294967295");
    let being = world.beings().next().unwrap();
    assert_eq!(fish["seed"], u32::MAX);
    assert_eq!(fish["shape"], word(being, "shape"));
    assert_eq!(fish["traits"]["boldness"], being.number("boldness").unwrap());
    assert_eq!(fish["picture"]["frames"], 16);
    assert!(fish["mythic"].is_null());

    folder.succeeds("export fish --seed 4294967295 -o still.png --scale 3");
    let text = "ground.canvas = ['99 px', '99 px']
        cast.a = { kind = 'visitor', body = { make = 'image', file = 'sheet.png', frames = 16 } }
        cast.b = { kind = 'visitor', body = { make = 'image', file = 'still.png' } }";
    let rules = liveling::load(folder.write("world.toml", text).path("")).unwrap();
    let pictures = World::spawn(rules, Options::default()).unwrap();
    let read: Vec<_> = pictures.all().map(|it| sprite(&pictures, it)).collect();
    let made = sprite(&world, being);
    assert!(read[0].pixels == made.pixels);
    assert_eq!([read[1].columns, read[1].rows()], [3 * made.columns, 3 * made.rows()]);

    folder.write("still.png", "not a picture");
    assert!(folder.refuses("check .").contains("still.png"));
    assert!(folder.refuses("export fish --seed 4294967296 --json").contains("4294967295"));
    assert!(folder.refuses("export fish -o fish.gif").contains(".png"));
    assert!(folder.refuses("export fish --json --world flock").contains("package `fish`"));
    let kept = folder.json("export fish --seed 4294967295 --json --world aquarium");
    assert_eq!(kept["traits"], fish["traits"]);
}

#[test]
fn a_mistake_in_a_catalogue_is_placed_and_explained() {
    for (text, line, message) in [
        ("[catalogues.fish_shapes.round]\ndrawing = '''\nppp\npxp'''", 5, "`x` cannot be a cell"),
        ("[catalogues.fish_shapes.round]\ndrawing = ''", 3, "from 1 to 128 rows"),
        ("[catalogues.fish_shapes.round]\nwrigle = 1", 3, "`wriggle`"),
        ("[catalogues.fish_shapes.dart]\nfacts.speed = '2 s'", 3, "expected a speed"),
        ("[catalogues.fish_shape.blob]\ndrawing = 'p'", 2, "`fish_shapes`"),
        ("[catalogues.fish_patterns.plain]\npaint = 'mod(x, cel)'", 3, "`cell`"),
        ("[catalogues.fish_patterns.plain]\npaint = 'roll(0, 2)'", 3, "cannot roll"),
        ("[catalogues.fish_palettes.mango]\nweight = -1", 3, "out of range"),
        ("[catalogues.fish_palettes.mango]\naccent = 'one_of(#fff, #000)'", 3, "a constant"),
        ("kinds.fish.body.shape = 'rond'", 2, "`round`"),
        ("kinds.fish.derive.pace = 'shape.sped'", 2, "`speed`"),
        ("kinds.fish.fields.best = 'fish_eyes.sparkel'", 2, "`sparkle`"),
        ("kinds.fish.fields.best = 'pick(fish_eye, 0.5)'", 2, "`fish_eyes`"),
    ] {
        let mistakes = liveling::load_text("tank", &format!("use = ['fish']\n{text}")).err();
        let mistakes = mistakes.unwrap_or_else(|| panic!("this passed: {text}"));
        let found = mistakes.iter().any(|mistake| {
            (&*mistake.file, mistake.line) == ("tank.toml", line)
                && mistake.message.contains(message)
        });
        assert!(found, "{text}\n{mistakes}");
    }
}

#[test]
fn a_coral_gains_branches_and_loses_none() {
    let text = "ground.canvas = ['99 px', '99 px']\n[kinds.coral]\ncount = 30\nseed = 5
        fields.size = 'index + 1'\nbody = { make = 'coral', size = 'size' }";
    let world =
        World::spawn(liveling::load_text("reef", text).unwrap(), Options::default()).unwrap();
    let covered = |sprite: Sprite| -> BTreeSet<_> {
        let ([x, y], columns) = (sprite.flipbook.as_ref().unwrap().anchor, sprite.columns as i32);
        let solid = first_frame(&sprite).iter().zip(0..).filter(|(pixel, _)| pixel[3] > 0);
        solid.map(|(_, at)| (at % columns - x, at / columns - y)).collect()
    };
    let stages: Vec<_> = world.beings().map(|fish| sprite(&world, fish)).map(covered).collect();
    assert!(stages.windows(2).all(|pair| pair[0].is_subset(&pair[1]) && pair[0] != pair[1]));
}
