//! Other people's levels, models and measures. `README.md` says how to get them.

mod levels;
mod models;
mod survey;

#[track_caller]
pub fn sample(name: &str) -> Vec<u8> {
    let folder = std::env::var_os("LIVELING_SAMPLES").expect("LIVELING_SAMPLES is not set");
    let path = std::path::Path::new(&folder).join("data").join(name);
    std::fs::read(&path).unwrap_or_else(|why| panic!("cannot read {}: {why}", path.display()))
}

fn text(name: &str) -> String {
    String::from_utf8(sample(name)).unwrap()
}
