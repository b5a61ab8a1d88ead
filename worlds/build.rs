//! Lists the shipped files, so that adding a world takes no Rust.

use std::{env, fs, io, path::PathBuf};

fn sorted(folder: &str) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Adds each TOML file in a folder, and in those within it.
fn list_texts(folder: &str, list: &mut String) -> io::Result<()> {
    for file in sorted(folder)? {
        let path = format!("{folder}/{}", file.file_name().unwrap_or_default().to_string_lossy());
        if file.is_dir() {
            list_texts(&path, list)?;
        } else if file.extension().is_some_and(|extension| extension == "toml") {
            *list += &format!("({path:?}, include_str!({:?})),\n", std::path::absolute(&file)?);
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let (mut list, mut pictures) = (String::from("&[\n"), String::from("&[\n"));
    println!("cargo::rerun-if-changed=.");
    for folder in sorted(".")?.iter().filter(|path| path.is_dir()) {
        let folder = folder.file_name().unwrap_or_default().to_string_lossy();
        let picture = std::path::absolute(format!("{folder}/picture.jpg"))?;
        if picture.is_file() {
            pictures += &format!("(\"{folder}\", include_bytes!({picture:?})),\n");
        }
        list_texts(&folder, &mut list)?;
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(out.join("pictures.rs"), pictures + "]")?;
    fs::write(out.join("files.rs"), list + "]")
}
