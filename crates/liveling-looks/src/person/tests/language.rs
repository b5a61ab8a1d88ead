//! What an author can say of a person, and what is built again when that changes.

use super::probe::{Probe, at_rest};
use super::{CAST, designs, load, one};
use crate::person::survey::Sex;
use crate::person::{Bare, Person, recipe};
use glam::Vec3;
use liveling_anim::{BoneId, Joint, Skin};
use liveling_formula::Colour;

#[test]
fn the_cast_varies_and_has_the_tall_slim_man() {
    let builds = CAST.map(|kind| recipe::build(&one(kind, "")));
    assert_eq!(builds.iter().filter(|build| build.male).count(), 3);
    assert!(builds.iter().any(|it| it.age < 25.0) && builds.iter().any(|it| it.age > 70.0));
    let (man, design) = (builds[0], one("tall_man", ""));
    assert_eq!((man.measures.stature, man.muscle, man.belly), (1.864, 0.45, 0.1));
    let face = ["brow", "nose", "nose_width", "lips", "jaw"]
        .map(|key| design.table("face").unwrap().number(key).unwrap());
    assert_eq!(face, [0.4, 0.7, 0.4, 0.4, 0.45]);
    let mesh = Person::new(&design).body().mesh;
    for colour in [[236, 196, 176], [70, 92, 120], [78, 70, 60], [70, 48, 34]] {
        assert!(
            mesh.vertices.iter().filter(|it| it.colour == Colour(colour)).count() > 300,
            "{colour:?}"
        );
    }
}

#[test]
fn a_copy_overrides_one_measure_and_the_rest_follow() {
    let [usual, tall] =
        ["", "fields.build.stature = '1.8 m'"].map(|more| recipe::build(&one("young_woman", more)));
    assert_eq!((tall.measures.stature, tall.bust), (1.8, usual.bust));
    assert!(tall.measures.crotch_height > usual.measures.crotch_height + 0.08);
}

#[test]
fn a_seed_is_one_stranger_in_any_world_and_strangers_differ() {
    let seeded = |name: &str| {
        let design =
            designs(&format!("[cast.{name}]\nkind = 'stranger'\nfields.seed = 4000000007"))
                .remove(0);
        (recipe::build(&design), design.table("look").unwrap().settings.clone())
    };
    assert_eq!(seeded("ann"), seeded("bob"));
    let crowd = designs("kinds.stranger.count = 60");
    let men = crowd.iter().filter(|it| it.choice("sex") == Some(Sex::Male.name()));
    assert!((18..42).contains(&men.count()));
    let mut statures: Vec<_> = crowd.iter().map(|it| recipe::build(it).measures.stature).collect();
    statures.sort_by(f32::total_cmp);
    assert!(statures[0] > 1.4 && statures[59] < 2.0 && statures[59] - statures[0] > 0.25);
    assert!(crowd.iter().all(|it| recipe::worn(it, "wear").len() >= 3));
}

#[test]
fn a_change_of_outfit_keeps_the_body_and_a_change_of_build_refits_the_clothes() {
    let (before, changed) = (one("tall_man", ""), one("tall_man", "fields.outfit = 'sunday'"));
    let bare = Bare::new(&before);
    let (first, second) = (bare.dress(&before), bare.dress(&changed));
    assert!(first.skin.mesh == second.skin.mesh && first.garments != second.garments);
    assert!(Person::new(&before).body().mesh == first.body().mesh);
    assert!(Person::new(&changed).body().mesh == Bare::new(&changed).dress(&changed).body().mesh);

    let stouter = Person::new(&one("tall_man", "fields.build.mass = '110 kg'"));
    let depth = |person: &Person| {
        at_rest(&person.garments[0].mesh).iter().map(|at| at.z).fold(0.0, f32::max)
    };
    assert!(depth(&stouter) > depth(&first) + 0.02);
}

#[test]
fn an_author_adds_a_garment_and_parts_with_no_rust() {
    let person = Person::new(&one(
        "tall_man",
        "body.wear = ['smock']
        body.parts = ['topper', 'badge']
        [catalogues.garments.smock]
        region = 'skirt'
        hems = { top = 'neck', bottom = 'thigh', sleeve = 0.5, opening = '6 cm' }
        layer = 60
        colour = '#abc'
        [catalogues.parts]
        topper.body = { make = 'hat', height = '20 cm' }
        badge = { at = 'upper_chest', on = 'front', left = '8 cm', body = { make = 'apple', radius = '2 cm' } }",
    ));
    let smock = person.garments.last().unwrap();
    assert_eq!(smock.name, "smock");
    assert!(at_rest(&smock.mesh).iter().all(|at| at.z < 0.05 || at.x.abs() > 0.025));

    let [hat, badge] = [0, 1].map(|index| &person.parts[index].mesh);
    assert!(
        hat.vertices.iter().all(|it| it.skin == Skin::rigid(BoneId(Joint::Head.index() as u16)))
    );
    let crown = Vec3::Y * person.measures.stature;
    for way in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::Z, Vec3::NEG_Z] {
        assert!(Probe::of(hat).blocks(crown, way, 0.24), "{way}");
    }
    let smock = Probe::of(&smock.mesh);
    assert!(at_rest(badge).iter().any(|&at| smock.distance(at, 0.02) < 0.003));
}

#[test]
fn mistakes_in_clothes_and_parts_are_named() {
    for (text, message) in [
        ("catalogues.garments.shirt.ease = '4 s'", "length"),
        ("catalogues.garments.shirt.hems.bottom = 'knees'", "`knee`"),
        ("catalogues.outfits.work.wear = ['shirts']", "`shirt`"),
        ("catalogues.parts.twin.body.make = 'person'", "cannot be a part"),
        ("catalogues.parts.straw_hat.body.brimm = '1 cm'", "`brim`"),
    ] {
        let mistakes = load(text).err().unwrap().to_string();
        assert!(mistakes.contains(message), "{mistakes}");
    }
}
