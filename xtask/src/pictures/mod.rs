//! Contact sheets and the README's picture. All are frames of real worlds, as a view sends them
//! and the viewer draws them.

mod faces;
mod fish;
mod joints;
mod loading;
mod people;
mod posters;
mod reel;
mod repertoire;
mod sheets;
mod strips;
mod town;
mod tutorial;
mod village;
mod weidmann;

use crate::shell::{Run, command, root, target};
use crate::tools;
use anyhow::{Context, Result, ensure};
use posters::POSTERS;
use reel::Recorder;
use serde_json::json;
use sheets::SHEETS;
use std::fs;

/// Draws the sheets of these names, or with none all. `repertoire=swing,kick` picks among its clips.
pub fn run(arguments: &[String]) -> Result<()> {
    let (mut names, mut clips) = (Vec::<String>::new(), Vec::new());
    for argument in arguments {
        let picked = argument.split_once('=').filter(|(name, _)| *name == repertoire::NAME);
        names.push(picked.map_or(&**argument, |(name, _)| name).into());
        clips.extend(picked.iter().flat_map(|(_, list)| list.split(',')));
    }
    let known: Vec<_> = SHEETS
        .iter()
        .map(|sheet| sheet.name)
        .chain(POSTERS.map(|it| it.0))
        .chain([fish::NAME, village::NAME, town::NAME, repertoire::NAME, posters::WATCH])
        .chain(faces::SHEETS.map(|it| it.0))
        .chain(strips::NAMES)
        .chain([joints::NAME, weidmann::NAME])
        .collect();
    for name in &names {
        ensure!(known.contains(&&**name), "no sheet is called {name}. There are: {known:?}");
    }
    let (folder, docs) = (target().join("pictures"), root().join("docs/pictures"));
    let frames = folder.join("frames");
    _ = fs::remove_dir_all(&frames);
    fs::create_dir_all(&frames)?;
    fs::create_dir_all(&docs)?;

    if names.is_empty() || names.contains(&fish::NAME.into()) {
        fish::draw(&docs, &folder)?;
    }
    let mut jobs = Vec::new();
    for sheet in
        SHEETS.iter().filter(|it| names.is_empty() || names.iter().any(|name| name == it.name))
    {
        let file =
            if sheet.in_docs { &docs } else { &folder }.join(sheet.name).with_extension("jpg");
        let mut recorder = Recorder::new(sheet.world, sheet.name, frames.clone())?;
        let reel = (sheet.record)(&mut recorder).with_context(|| format!("for {}", sheet.name))?;
        jobs.push(
            json!({ "file": file, "columns": sheet.columns, "cell": sheet.cell, "reel": reel }),
        );
        if sheet.name == sheet.world {
            let file = root().join("worlds").join(sheet.world).join("picture.jpg");
            jobs.push(json!({ "file": file, "columns": 1, "cell": [960, 540], "reel": reel }));
        }
    }
    for poster in POSTERS.into_iter().filter(|it| names.is_empty() || names.contains(&it.0.into()))
    {
        jobs.push(posters::record(poster, &frames)?);
    }
    for sheet in
        faces::SHEETS.into_iter().filter(|it| names.is_empty() || names.contains(&it.0.into()))
    {
        jobs.push(faces::record(sheet, &frames)?);
    }
    let wanted = |name: &&str| names.is_empty() || names.iter().any(|it| it == name);
    for name in strips::NAMES.into_iter().filter(wanted) {
        jobs.push(strips::record(name, &frames)?);
    }
    if wanted(&posters::WATCH) {
        jobs.push(posters::watch(&frames)?);
    }
    if wanted(&joints::NAME) {
        joints::draw()?;
    }
    if wanted(&weidmann::NAME) {
        weidmann::draw()?;
    }
    if wanted(&village::NAME) {
        jobs.extend(village::record(&frames)?);
    }
    if wanted(&town::NAME) {
        jobs.extend(town::record(&frames)?);
    }
    if wanted(&repertoire::NAME) {
        jobs.push(repertoire::record(&clips, &frames)?);
    }
    fs::write(frames.join("sheets.json"), serde_json::to_vec(&jobs)?)?;

    tools::node_packages()?;
    let mut node = command("node", "pictures/develop.js");
    node.arg(&frames)
        .env("CHROMIUM", tools::chromium()?)
        .current_dir(root().join("viewer"))
        .run()?;
    Ok(fs::remove_dir_all(frames)?)
}
