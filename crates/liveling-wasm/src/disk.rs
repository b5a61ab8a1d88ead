//! The files that JavaScript has: Node's own, or those that a page has fetched.

use crate::abi;
use liveling_host::{Disk, PathEntry};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub struct HostDisk;

#[derive(Serialize)]
struct DiskRequest<'a> {
    does: &'a str,
    path: &'a Path,
    most: u64,
}

fn ask<T: DeserializeOwned>(request: DiskRequest, bytes: &[u8]) -> io::Result<(T, Vec<u8>)> {
    match abi::consult::<Result<T, (bool, String)>>(&request, bytes) {
        (Ok(answer), bytes) => Ok((answer, bytes)),
        (Err((true, why)), _) => Err(io::Error::new(ErrorKind::NotFound, why)),
        (Err((false, why)), _) => Err(io::Error::other(why)),
    }
}

fn run<T: DeserializeOwned>(does: &str, path: &Path, bytes: &[u8]) -> io::Result<T> {
    Ok(ask(DiskRequest { does, path, most: 0 }, bytes)?.0)
}

impl Disk for HostDisk {
    fn kind(&self, path: &Path) -> Option<PathEntry> {
        Some(match run::<Option<String>>("kind", path, &[]).ok()??.as_str() {
            "file" => PathEntry::File,
            "folder" => PathEntry::Folder,
            _ => PathEntry::Other,
        })
    }

    fn real(&self, path: &Path) -> io::Result<PathBuf> {
        run("real", path, &[])
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        run("list", folder, &[])
    }

    fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        Ok(ask::<()>(DiskRequest { does: "read", path, most }, &[])?.1)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        run("write", path, bytes)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        run("remove", path, &[])
    }
}
