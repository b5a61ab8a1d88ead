//! `build.rs`, with stand-ins for Node and npm.

use crate::harness::Folder;
use std::os::unix::fs::PermissionsExt;
use std::{fs, process::Command};

const NPM: &str = r#"#!/bin/sh
echo "$1" >> "$OUT_DIR/log"
case "$1" in
    ci) mkdir -p node_modules ;;
    run) mkdir -p dist && test -z "$BROKEN" ;;
esac
"#;

#[test]
fn only_a_node_that_vite_runs_on_is_used_and_no_broken_install_is_remembered() {
    let lock: serde_json::Value =
        fs::read_to_string("viewer/package-lock.json").unwrap().parse().unwrap();
    assert_eq!(lock["packages"]["node_modules/vite"]["engines"]["node"], "^20.19.0 || >=22.12.0");

    let folder = Folder::new();
    for (name, script) in [("bin/node", "#!/bin/sh\necho v$NODE"), ("bin/npm", NPM)] {
        folder.write(name, script);
        fs::set_permissions(folder.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    for name in "index.html package-lock.json package.json public src tsconfig.json vite.config.js"
        .split(' ')
    {
        folder.write(&format!("viewer/{name}"), "");
    }
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "build.rs", "-o"]).arg(folder.path("build"));
    assert!(rustc.status().unwrap().success());

    // Each time the viewer has been edited, so that there is something to build.
    for (edit, (node, broken, wanted)) in [
        ("20.18.3", "", ""),
        ("21.7.3", "", ""),
        ("22.11.0", "", ""),
        ("22.12.0", "yes", "ci run"),
        ("22.12.0", "", "ci run"),
        ("22.12.0", "", "run"),
        ("20.19.0", "", "ci run"),
        ("24.0.0", "", "ci run"),
    ]
    .into_iter()
    .enumerate()
    {
        folder.write("viewer/src", edit.to_string()).write("out/log", "");
        let mut build = Command::new(folder.path("build"));
        build.current_dir(folder.path("")).env("OUT_DIR", folder.path("out"));
        build.env("PATH", format!("{}:/usr/bin:/bin", folder.path("bin").display()));
        build.envs([("CARGO_FEATURE_SERVER", "1"), ("NODE", node), ("BROKEN", broken)]);
        let (output, log) = (build.output().unwrap(), folder.read("out/log"));
        let calls: Vec<_> = log.lines().filter(|&call| call != "--version").collect();
        assert_eq!(
            (&*calls.join(" "), output.status.success()),
            (wanted, broken.is_empty()),
            "{node}"
        );
        assert_eq!(
            String::from_utf8_lossy(&output.stdout).contains("22.12 or later"),
            wanted.is_empty()
        );
    }
}
