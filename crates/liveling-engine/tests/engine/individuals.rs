//! Named members of a kind, from TOML and from a spreadsheet.

use crate::harness::*;
use crate::observer::*;
use liveling_engine::{Input, Options, World};

const VILLAGE: &str = r#"
kinds.house = { thing = true, members = { mill = { name = "The Mill", at = [5, 5] }, inn = { at = [-5, 0] } } }
[kinds.person]
members = "people.csv"
at = "home"
[kinds.person.fields]
home = { type = "house" }
spouse = { type = "person" }
friends = { type = "person", list = 3 }
job = { type = ["idler", "night_watch"] }
height = "1.5 m"
sober = true
coins = 0
"#;
const PEOPLE: &str = "name,home,spouse,friends,job,height,sober\nZoë O'Neil,The Mill,李明,\"李明, Bo\",Night watch,1.75,no\n李明,inn,Zoë O'Neil,,,180 cm,\nBo,inn,,,,,\n";

fn village(file: impl AsRef<[u8]>) -> World {
    World::spawn(load_with(VILLAGE, file.as_ref()).unwrap(), Options::default()).unwrap()
}

#[test]
fn each_row_is_someone_with_values_as_people_type_them() {
    let world = village(PEOPLE);
    let zoe = ["home", "spouse", "friends", "job", "height", "sober"]
        .map(|name| field(&world, "Zoë O'Neil", name));
    assert_eq!(zoe, ["The Mill", "李明", "李明 and Bo", "night_watch", "1.75 m", "no"]);
    assert_eq!(
        ["spouse", "job", "height", "sober"].map(|name| field(&world, "李明", name)),
        ["Zoë O'Neil", "idler", "1.8 m", "yes"]
    );
    assert_eq!(world.named("Zoë O'Neil").position(), [5.0, 0.0, 5.0]);
}

#[test]
fn a_file_reads_the_same_as_any_spreadsheet_saves_it() {
    let semicolons =
        PEOPLE.replace(',', ";").replace("李明; Bo", "李明, Bo").replace("1.75", "1,75");
    let utf_16: Vec<u8> = format!("\u{feff}{}", semicolons.replace(';', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let titled =
        format!("\u{feff}Our people,,\n,,\n{}\n,,,\n", PEOPLE.replace("name,home", " Name , HOME"))
            .replace('\n', "\r\n");
    for file in [
        format!("sep=;\n{semicolons}").into_bytes(),
        utf_16,
        titled.into_bytes(),
        PEOPLE.replace('ë', "e\u{308}").into_bytes(),
    ] {
        assert_eq!(
            village(&file).hash(),
            village(PEOPLE).hash(),
            "{}",
            String::from_utf8_lossy(&file)
        );
    }
}

#[test]
fn a_mistake_names_its_row_and_its_cause() {
    for (old, new, words) in [
        ("Bo,inn", "Bo,barn", "people.csv:4:1: under `home`: nobody and nothing is called `barn`"),
        (
            "Bo,inn",
            "Bo,Bo",
            "people.csv:4:1: under `home`: `Bo` is a `person`, which this field does not take",
        ),
        (
            "Night watch",
            "cook",
            "people.csv:2:1: under `job`: expected one of `idler`, `night_watch`, but this is `cook`",
        ),
        ("1.75", "\"1,750\"", "people.csv:2:1: `1,750` could be thousands or a decimal"),
        ("1.75", "1,75", "people.csv:2:1: it has 8 cells under 7 headings"),
        (
            "Bo,inn,,,,,",
            "Bo,inn\nBo,inn",
            "people.csv:2:1: under `friends`: several are called `Bo`",
        ),
        ("sober", "home", "people.csv:1:1: two columns give `home`"),
    ] {
        let mistakes =
            load_with(VILLAGE, PEOPLE.replace(old, new).as_bytes()).unwrap_err().to_string();
        assert!(mistakes.contains(words), "{words}\n{mistakes}");
    }
    let latin = load_with(VILLAGE, b"name\nZo\xeb\n").unwrap_err().to_string();
    assert!(latin.contains("people.csv:2: this is not UTF-8 text"), "{latin}");
    let warnings: Vec<_> = village(PEOPLE.replace("height", "hieght")).warnings().collect();
    assert_eq!(
        warnings,
        ["people.csv: the column `hieght` is no field, and is not read: did you mean `height`?"]
    );
}

#[test]
fn thousands_are_no_kinds() {
    let rows: String =
        (0..5000).map(|at| format!("Person {at},inn,Person {}\n", (at + 1) % 5000)).collect();
    let world = village(format!("name,home,spouse\n{rows}"));
    assert_eq!((world.being_count(), &*field(&world, "Person 4999", "spouse")), (5000, "Person 0"));
}

#[test]
fn an_edit_of_the_table_keeps_each_one_who_stays() {
    let mut world = village("name,home,height\nAda,inn,1\nBo,inn,1\nCy,inn,1\nDi,inn,1\n");
    world.send(&Input::set(world.named("Bo").id(), "coins", 7.0)).unwrap();
    world.send(&Input::remove(world.named("Di").id())).unwrap();
    let rules = load_with(
        VILLAGE,
        b"name,home,height,spouse\nEd,mill,1,Bo\nDi,inn,1,\nBo,mill,2,Ed\nAda,inn,1,\n",
    )
    .unwrap();
    for edited in
        [world.revise(rules.clone()).unwrap(), World::restore(rules, &world.snapshot()).unwrap()]
    {
        let mut names: Vec<_> = edited.beings().map(|it| it.name()).collect();
        names.sort();
        assert_eq!(names, ["Ada", "Bo", "Ed"]);
        assert_eq!(edited.named("Bo").id(), world.named("Bo").id());
        assert_eq!(
            ["coins", "home", "height", "spouse"].map(|name| field(&edited, "Bo", name)),
            ["7", "The Mill", "2 m", "Ed"]
        );
        assert_eq!(
            edited.migration().unwrap(),
            ["1 member of the kind `person`, that it no longer lists"]
        );
    }
}

#[test]
fn a_cast_may_outgrow_the_kinds_and_shrink_again() {
    let cast = |count: usize| {
        let rows: String = (0..count)
            .map(|at| {
                format!(
                    "cast.npc{at} = {{ kind = 'person', fields.friend = 'npc{}' }}\n",
                    (at + 1) % 3
                )
            })
            .collect();
        format!(
            "kinds.person.fields = {{ coins = 0, friend = {{ type = 'person' }} }}\n{rows}on.earns = {{ who = 'npc0', every = '1 s', steps = [{{ add = 1, to = 'npc2.coins', if = 'friend is npc1' }}] }}"
        )
    };
    let mut world = spawn(&cast(3));
    let id = world.named("npc2").id();
    world.step();
    for (count, coins) in [(300, 1.0), (3, 2.0)] {
        world = World::restore(load(&cast(count)).unwrap(), &world.snapshot()).unwrap();
        world.run(1.0);
        assert_eq!(
            (world.being_count(), world.named("npc2").id(), world.number("npc2", "coins")),
            (count, id, coins)
        );
    }
}

#[test]
fn a_number_that_could_be_thousands_or_a_decimal_is_refused() {
    for rows in ["name;coins\nAda;1.200", "name,coins\nAda,\"1,200\""] {
        let world = "kinds.hen = { members = 'hens.csv', fields.coins = 0 }";
        let mistakes = crate::harness::load_with(world, rows.as_bytes()).unwrap_err().to_string();
        assert!(mistakes.contains("could be thousands or a decimal"), "{mistakes}");
    }
}
