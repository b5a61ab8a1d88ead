//! `new`: the first files of a world of one's own.

use crate::files::{self, MAIN_FILE};
use crate::{Disk, PathEntry, schema};
use liveling_compiler::Source;
use std::path::Path;

/// The starter world, in which [`TITLE`] stands for its title.
const STARTER: [(&str, &str); 3] = [
    (MAIN_FILE, include_str!("world.toml")),
    ("looks.toml", include_str!("looks.toml")),
    ("expect.toml", include_str!("expect.toml")),
];
const TITLE: &str = "\"A new world\"";
/// The comment by which an editor finds a file's schema.
const DIRECTIVE: &str = "#:schema";

/// Writes the starter world, or a copy of the world `from`, into a folder that holds no world yet.
/// Gives what to tell the user, for whom `program` is the way to call liveling.
pub fn create(
    disk: &dyn Disk,
    folder: &Path,
    from: Option<&Path>,
    program: &str,
) -> Result<String, String> {
    let from =
        from.map(|world| files::texts(disk, world).map(files::Texts::with_assets)).transpose()?;
    let mut files = from.map_or_else(|| starter(&title(disk, folder)), |source| copy(&source));
    files.push((schema::FILE.into(), schema::text().into()));
    check_vacant(disk, folder, &files)?;
    for (count, (name, bytes)) in files.iter().enumerate() {
        let path = folder.join(name);
        if let Err(error) = disk.write(&path, bytes) {
            // Half a world would stand in the way of another try.
            files[..count].iter().for_each(|(name, _)| _ = disk.remove(&folder.join(name)));
            return Err(format!("cannot write {}: {error}", path.display()));
        }
    }
    let names: Vec<_> = files.iter().map(|(name, _)| name.as_str()).collect();
    Ok(format!(
        "Made {} in {}.\n\nWatch it with\n\n    {program} play {}\n\n\
         and then edit {}: the world changes each time that you save.\n\
         An editor with Taplo or Even Better TOML completes and checks the keys as you type.",
        names.join(", "),
        folder.display(),
        for_a_shell(folder),
        folder.join(MAIN_FILE).display(),
    ))
}

/// Each file's path from the folder, and its bytes.
type Files = Vec<(String, Vec<u8>)>;

fn starter(title: &str) -> Files {
    // Without control characters, a JSON string is also a TOML string.
    let title = serde_json::Value::from(title.replace(char::is_control, " ")).to_string();
    STARTER.map(|(name, text)| (name.into(), with_schema(&text.replace(TITLE, &title)))).into()
}

fn copy(source: &Source) -> Files {
    // The main file comes first, and a world of one file may have called it anything.
    let texts = source.files().iter().enumerate().map(|(index, (path, text))| {
        let name = path.rsplit(['/', '\\']).next().filter(|_| index > 0);
        (name.unwrap_or(MAIN_FILE).into(), with_schema(text))
    });
    texts.chain(source.assets().map(|(name, bytes)| (name.into(), bytes.into()))).collect()
}

fn with_schema(text: &str) -> Vec<u8> {
    let lines = text.split_inclusive('\n').skip_while(|line| line.starts_with(DIRECTIVE));
    let (rest, end) =
        (lines.collect::<String>(), if text.contains("\r\n") { "\r\n" } else { "\n" });
    let rest = rest.trim_start_matches(['\r', '\n']);
    format!("{DIRECTIVE} ./{}{end}{end}{rest}", schema::FILE).into()
}

/// The folder's name, with spaces and a capital.
fn title(disk: &dyn Disk, folder: &Path) -> String {
    let path = disk.real(folder).unwrap_or(folder.into());
    let name = path.file_name().unwrap_or_default().to_string_lossy().replace(['_', '-'], " ");
    let mut letters = name.trim().chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn check_vacant(disk: &dyn Disk, folder: &Path, files: &Files) -> Result<(), String> {
    let shown = folder.display();
    let mut taken = match disk.kind(folder) {
        None => return Ok(()),
        // Any TOML file that is there would become a part of the new world.
        Some(PathEntry::Folder) => files::texts_in(disk, folder)
            .map_err(|error| format!("cannot read {shown}: {error}"))?,
        Some(_) => return Err(format!("{shown} is there already, and is not a folder")),
    };
    let paths = files.iter().map(|(name, _)| folder.join(name));
    taken.extend(paths.filter(|path| disk.kind(path).is_some()));
    match taken.first() {
        Some(path) => Err(format!("{} is there already: name another folder", path.display())),
        None => Ok(()),
    }
}

/// A path as one word of a command line.
pub fn for_a_shell(path: &Path) -> String {
    let text = path.display().to_string();
    let text = if text.starts_with('-') { format!("./{text}") } else { text };
    if text.chars().all(|letter| letter.is_alphanumeric() || "_-./".contains(letter)) {
        text
    } else if !text.contains(['"', '$', '`', '!']) {
        // Double quotes are the ones that every shell knows.
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
