//! `export person` and `export creature`. The viewer's tests validate and play the files.

mod tape;

use crate::harness::Folder;
use liveling_looks::person::survey::{Measure, Sheet};
use std::collections::BTreeSet;
use std::fs;
use tape::{Figure, tolerance};

#[track_caller]
fn exported(folder: &Folder, arguments: &str) -> Vec<u8> {
    folder.succeeds(&format!("export {arguments} -o out.glb"));
    fs::read(folder.path("out.glb")).unwrap()
}

/// Holds that everyone in a measures file is exported closed, and within so many tolerances.
pub fn assert_measure_up(people: &str, slack: f32) {
    let (folder, sheet) = (&Folder::new(), Sheet::read(people.as_bytes()).unwrap());
    folder.write("people.csv", people);
    assert!(sheet.people() > 0);
    for row in 1..=sheet.people() {
        let figure =
            Figure::read(&exported(folder, &format!("person --measures people.csv --row {row}")));
        let edges = figure.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        let edges: BTreeSet<_> = edges.collect();
        assert_eq!(edges.len(), 3 * figure.triangles.len(), "row {row} has a flipped triangle");
        assert!(edges.iter().all(|&(a, b)| edges.contains(&(b, a))), "row {row} is not closed");
        assert!(figure.points.iter().map(|it| it.y).fold(1.0, f32::min).abs() < 0.001);

        let asked = sheet.person(row).unwrap().complete().unwrap();
        let found = figure.measure(&asked);
        for measure in Measure::ALL {
            let (asked, found) = (asked[measure], found[measure]);
            let fits = (found - asked).abs() <= slack * tolerance(measure, asked);
            assert!(fits, "row {row}: {measure:?} is {found}, for {asked}");
        }
    }
}

#[test]
fn a_tape_round_the_exported_skin_finds_the_measures_asked_for() {
    assert_measure_up(
        "sex,stature,mass_kg\nmale,1.8,80\nmale,1.68,90\nfemale,1.6,55\nfemale,1.72,80",
        1.0,
    );
    // The tolerances are for 95% of people, which these are not among.
    assert_measure_up(
        "sex,stature,mass_kg\nmale,1.97,135\nmale,1.55,45\nfemale,1.43,40\nfemale,1.68,115",
        2.0,
    );
}

#[test]
fn a_spreadsheets_file_gives_the_same_bytes_as_a_clean_one() {
    let folder = Folder::new();
    folder.write("clean.csv", "sex,stature,waist_circumference\nmale,1.7,1\nfemale,1.683,0.944\n");
    let saved = "\u{feff}Name;Sex;Stature (mm);\"Waist circumference, cm\"\r\nAl;M;1700;100\r\n;;;\r\nBo;F;1683;94,4\r\n";
    folder.write("saved.csv", saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let [clean, saved] = ["clean", "saved"]
        .map(|it| exported(&folder, &format!("person --measures {it}.csv --row 2")));
    assert!(clean == saved);
}

#[test]
fn a_seed_or_a_name_picks_the_person() {
    let folder = Folder::new();
    let [one, again, other] =
        [7, 7, 8].map(|seed| exported(&folder, &format!("person --seed {seed}")));
    assert!(one == again && one != other);
    let said = folder.succeeds("export person Tall-Man --outfit summer -o man.glb");
    assert_eq!(said.trim(), "wrote man.glb: tall_man, male, 1.864 m tall");
    let meshes = &folder.json("check man.glb --json")["meshes"];
    assert!(meshes.as_array().unwrap().contains(&"skirt".into()), "{meshes}");
}

#[test]
fn what_cannot_be_exported_is_refused_and_nothing_is_written() {
    let folder = Folder::new();
    folder
        .write("child.csv", "stature_cm\n112")
        .write("two.csv", "stature\n1.6\n1.7")
        .write("out.glb", "mine");
    folder.write("odd.csv", "stature,crotch_height\n1.6,1.1");
    for (arguments, cause) in [
        ("person --measures child.csv", "row 1: `stature` is 1.12 m"),
        ("person --measures odd.csv", "`crotch_height` of 1.1 m"),
        ("person --measures two.csv", "choose one with --row"),
        ("person --measures two.csv --row 0", "rows count from 1"),
        ("person --measures missing.csv", "missing.csv"),
        ("person tal_man", "did you mean `tall_man`"),
        ("person --outfit sumer", "did you mean `summer`"),
        ("person crab --world meadow", "not a person"),
        ("creature crabb", "did you mean `crab`"),
    ] {
        let why = folder.refuses(&format!("export {arguments} -o out.glb"));
        assert!(why.contains(cause), "{arguments}: {why}");
    }
    assert_eq!(folder.read("out.glb"), "mine");
    assert!(folder.refuses("export creature -o two.csv").contains("must end in .glb"));
    assert!(folder.refuses("export creature -o nowhere/out.glb").contains("cannot write"));
}
