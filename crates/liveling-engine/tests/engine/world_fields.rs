//! Fields that belong to no being, and texts that are joined.

use crate::harness::*;
use crate::observer::*;

#[test]
fn any_step_sets_them_and_an_edit_keeps_them() {
    let text = r#"
        fields = { eggs = 0, warmth = { value = 0, rate = "1 /s" } }
        kinds.hen = { count = 3, fields.warmth = 50, derive = { own = "warmth", all = "world.warmth" } }
        on.lays = { who = "hens", every = "1 s", steps = [{ add = 1, to = "eggs" }] }"#;
    let mut world = spawn(text);
    world.run(2.5);
    let world = world.revise(load(&text.replace("1 s", "2 s")).unwrap()).unwrap();
    assert_eq!((world.number("world", "eggs"), world.being_count()), (6.0, 3));
    assert_eq!([world.number("hen 1", "own"), world.number("hen 1", "all")], [50.0, 2.5]);
}

#[test]
fn only_a_world_that_has_them_gives_up_the_name_world() {
    assert_eq!(spawn("kinds.world.count = 2").being_count(), 2);
    assert_mistake("fields.eggs = 0\nkinds.world.count = 2", "the name `world` stands for those");
}

#[test]
fn texts_join_and_hold_an_apostrophe() {
    let text = r#"
        kinds.hen.fields = { last = "'O''Hara'", name = "'Ms ' + last", motto = "''", eggs = 2 }
        kinds.hen.count = 1
        [on.crows]
        who = "hens"
        event = "created"
        steps = [
            { set = "motto", to = "if(eggs > 1, name + ' has ' + eggs, 'none')" },
            { emit = "crow", tell = "{if(eggs > 1, 'Hail, ' + self, 'Hush')}! {motto + '.'}" },
        ]"#;
    let mut world = spawn(text);
    assert_eq!(world.run(20.0)[0].text, "Hail, Ms O'Hara! Ms O'Hara has 2.");
    assert_eq!(field(&world, "Ms O'Hara", "motto"), "Ms O'Hara has 2");
    assert_mistake(
        &text.replace("eggs > 1, name", "name + 's' == last, name"),
        "can be joined only",
    );
    assert_mistake(&text.replace("O''Hara", "O'Hara"), "an apostrophe in a text is written twice");
}
