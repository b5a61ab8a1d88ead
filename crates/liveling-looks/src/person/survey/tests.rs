use super::Measure::*;
use super::*;

/// Real people, whom the model was not fitted to.
fn unfitted() -> Vec<Known> {
    let sheet =
        Sheet::read(crate::person::tests::survey("ansur2-unfitted.csv").as_bytes()).unwrap();
    (1..=sheet.people()).map(|row| sheet.person(row).unwrap()).collect()
}

fn strangers() -> Vec<Known> {
    (0..100).map(|seed| Known::stranger(seed, None)).collect()
}

/// Holds that each is taken as they are, and refused with a knee that is 15 cm out.
fn assert_possible(people: &[Known]) {
    for person in people {
        assert_eq!(person.complete(), Ok(person.nearest()));
        let knee = person.get(KneeHeight).unwrap();
        let odd = person.with(KneeHeight, if knee > 0.48 { knee - 0.15 } else { knee + 0.15 });
        assert_eq!(odd.complete().unwrap_err().name, "knee_height");
    }
}

#[test]
#[ignore = "needs LIVELING_SAMPLES"]
fn real_people_are_possible() {
    assert_possible(&unfitted());
}

fn only(person: &Known, kept: &[Measure]) -> Known {
    kept.iter().fold(Known::new(person.sex), |some, &at| some.with(at, person.get(at).unwrap()))
}

/// The root mean square of the relative error in one measure, when it is predicted from others.
fn error(people: &[Known], measure: Measure, from: &[Measure]) -> f32 {
    let misses = people.iter().map(|person| {
        only(person, from).complete().unwrap()[measure] / person.get(measure).unwrap() - 1.0
    });
    (misses.map(|miss| miss * miss).sum::<f32>() / people.len() as f32).sqrt()
}

#[test]
#[ignore = "needs LIVELING_SAMPLES"]
fn measures_left_out_are_predicted_for_people_the_model_never_saw() {
    let people = unfitted();
    let error = |measure, from: &[Measure]| error(&people, measure, from);
    for measure in Measure::ALL {
        let (blind, told) = (error(measure, &[]), error(measure, &[Stature, WaistCircumference]));
        assert!(told < 0.08 && told < blind, "{measure:?}: {told} against {blind}");
    }
    assert!(error(ShoulderHeight, &[Stature]) < 0.013);
    assert!(error(Stature, &[KneeHeight, FootLength, UpperArmLength]) < 0.025);
    assert_eq!(error(HandLength, &[HandLength, Stature]), 0.0);
}

#[test]
#[ignore = "needs LIVELING_SAMPLES"]
fn the_sex_of_nearly_everyone_follows_from_their_measures() {
    let people = unfitted();
    let wrong = people.iter().filter(|person| person.with_likelier_sex().sex != person.sex);
    assert!(110 * wrong.count() <= 3 * people.len());
}

#[test]
fn strangers_are_possible_and_vary_as_people_do() {
    let men: Vec<_> = (0..400).map(|seed| Known::stranger(seed, Some(Sex::Male))).collect();
    let statures: Vec<_> = men.iter().map(|man| man.complete().unwrap().stature).collect();
    let mean = statures.iter().sum::<f32>() / 400.0;
    let deviation = (statures.iter().map(|s| (s - mean) * (s - mean)).sum::<f32>() / 400.0).sqrt();
    assert!((mean - 1.756).abs() < 0.015 && (deviation - 0.068).abs() < 0.01, "{mean} {deviation}");
    let women = (0..400).filter(|&seed| Known::stranger(seed, None).sex == Sex::Female).count();
    assert!((170..230).contains(&women), "{women}");
    assert_eq!(Known::stranger(7, None), Known::stranger(7, None));
}

#[test]
fn an_impossible_measure_or_pair_is_refused_by_name() {
    let man = Known::new(Sex::Male);
    for stature in [0.0, -1.7, 1.1, 2.7, f32::NAN, f32::INFINITY] {
        assert_eq!(man.with(Stature, stature).complete().unwrap_err().name, "stature");
    }
    let why = man.with(Stature, 1.5).with(ShoulderHeight, 1.6).complete().unwrap_err().to_string();
    assert!(why.contains("`stature` of 1.5 m") && why.contains("`shoulder_height` of 1.6 m"));
    assert_possible(&strangers());
}

#[test]
fn any_measures_are_moved_to_those_of_a_body_that_holds_together() {
    let mut dice = fastrand::Rng::with_seed(1);
    for round in 0..60 {
        let mut person = Known::new(Sex::ALL[round % 2]);
        for _ in 0..round / 2 {
            let measure = Measure::ALL[dice.usize(..Measure::COUNT)];
            let (least, most) = measure.range();
            person = person.with(measure, least + (most - least) * (dice.f32() * 1.4 - 0.2));
        }
        let all = person.nearest();
        let heights = [KneeHeight, CrotchHeight, WaistHeight, ShoulderHeight, Stature];
        assert!(heights.map(|at| all[at]).is_sorted(), "{all:?}");
    }
}

fn read(text: &str) -> Result<Known, String> {
    Sheet::read(text.as_bytes())?.person(1)
}

#[test]
fn a_file_gives_the_same_person_however_it_was_saved() {
    let clean = "sex,stature,waist_circumference\nfemale,1.683,0.944\n";
    let person = Known::new(Sex::Female).with(Stature, 1.683).with(WaistCircumference, 0.944);
    for text in [
        clean,
        "\u{feff}sex,stature,waist_circumference\r\nfemale,1.683,0.944\r\n",
        "sex,stature,waist_circumference\rfemale,1.683,0.944",
        "sep=;\nSex;Stature;Waist Circumference\n;;\nF;1,683;0,944\n",
        "SEX\tStature (mm)\twaist_circumference_cm\tnotes\nFemale\t1,683\t94,4\ttall, for us\n",
        "Our cast, by stature\n\nname,gender,Height [cm],waistCircumference\nA,woman,168.3,944 mm\n",
        "\"sex\",\"stature\",\"waist_circumference\",\n\"female\",\"1,683\",\" 0,944 \",\n",
        "sex,stature,waist_circumference,age\n,mm,cm,\nfemale,1 683,9.44E+01,n/a\n",
    ] {
        assert_eq!(read(text), Ok(person), "{text:?}");
    }
    let little: Vec<_> = clean.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<_> = clean.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let latin = b"name,sex,stature,waist_circumference\nZo\xeb,female,1.683,0.944".to_vec();
    for bytes in [[&[0xff, 0xfe], &little[..]].concat(), [&[0xfe, 0xff], &big[..]].concat(), latin]
    {
        assert_eq!(Sheet::read(&bytes).unwrap().person(1), Ok(person));
    }
    assert!(Sheet::read(&little).unwrap_err().contains("CSV in UTF-8"));
    assert_eq!(read("stature\n5' 10\""), read("stature_in\n70"));
}

#[test]
fn a_doubtful_file_gets_a_message_that_names_the_cause() {
    for (text, cause) in [
        ("stature\n175", "call it `stature_cm`"),
        ("stature_cm\n17", "`stature` is 0.17 m"),
        ("stature,age\n1,75,30", "decimal comma"),
        ("stature,height_cm\n1.7,170", "keep one"),
        ("stature (cubits)\n4", "not one of m, cm"),
        ("stature\ntall", "`stature` is `tall`"),
        ("sex,stature\n2,1.7", "`male` or `female`"),
        ("name,shoe\nA,42", "no column"),
        ("name,stature\nA,", "no measure"),
        ("stature\n", "no row under"),
        ("PK\u{3}\u{4}", "save its sheet as CSV"),
    ] {
        let why = read(text).unwrap_err();
        assert!(why.contains(cause), "{text:?}: {why}");
    }
    let doubts = Sheet::read(b"name,stature,waist_circumfrence_cm\nA,1.7,90").unwrap().doubts();
    assert!(
        matches!(&doubts[..], [doubt] if doubt.contains("`waist_circumference`")),
        "{doubts:?}"
    );
}

#[test]
fn a_damaged_file_is_refused_or_gives_a_possible_person() {
    let mut dice = fastrand::Rng::with_seed(2);
    let all = Known::stranger(1, Some(Sex::Male)).complete().unwrap();
    let (names, values) =
        (Measure::ALL.map(Measure::name), Measure::ALL.map(|at| all[at].to_string()));
    let file = format!("sex,age,{}\nmale,30,{}\n", names.join(","), values.join(",")).into_bytes();
    for _ in 0..500 {
        let mut bytes = file[..dice.usize(..=file.len())].to_vec();
        for _ in 0..dice.usize(..6).min(bytes.len()) {
            let (place, marks) = (dice.usize(..bytes.len()), b",;\"'\n\0-e.(\xff\xc3");
            bytes[place] = marks[dice.usize(..marks.len())];
        }
        if let Ok(person) = Sheet::read(&bytes).and_then(|sheet| sheet.person(1)) {
            let all = person.complete().unwrap();
            assert!(Measure::ALL.iter().all(|&at| all[at] >= at.range().0), "{all:?}");
        }
    }
}
