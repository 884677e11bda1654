//! The crate's imports go one way, between its layers and between the files inside one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each layer may use those before it. The modules of one layer may use each other.
const LAYERS: &[&[&str]] = &[
    FOUNDATION,
    &["tolerance"],
    &["shape"],
    &["tuning"],
    &["surroundings"],
    &["solver"],
    &["ground"],
    &["mover"],
    &["look"],
    &["query"],
    &["motor"],
    &["grab"],
    &["character"],
    &["stored"],
    &["capture", "debug", "conformance"],
];
/// Traits and the types in their signatures name each other, so circles are allowed here.
const FOUNDATION: &[&str] = &["math", "error", "check", "config", "geometry", "backend"];

/// A module's path from the crate's root.
type Module = Vec<String>;
type Graph = BTreeMap<Module, BTreeSet<Module>>;

#[test]
fn no_layer_uses_a_later_one() {
    let layer = |module: &Module| {
        let holds = |layer: &&[&str]| layer.contains(&module[0].as_str());
        let position = LAYERS.iter().position(holds);
        position.unwrap_or_else(|| panic!("`{}` is in no layer", module[0]))
    };
    for (file, used) in imports() {
        for other in used {
            assert!(layer(&other) <= layer(&file), "{file:?} uses {other:?}");
        }
    }
}

#[test]
fn no_files_use_each_other_in_a_circle() {
    let mut graph = imports();
    graph.retain(|file, _| !FOUNDATION.contains(&file[0].as_str()) && file[0] != "conformance");
    assert!(graph.len() > 50, "only {} files were read", graph.len());
    // What is left, once the files that use nothing have been taken away one by one, is a circle.
    let is_leaf = |graph: &Graph, file: &Module| !graph[file].iter().any(|f| graph.contains_key(f));
    while let Some(leaf) = graph.keys().find(|file| is_leaf(&graph, file)).cloned() {
        graph.remove(&leaf);
    }
    assert!(graph.is_empty(), "there is a circle among {graph:#?}");
}

/// For each file but the root, the files that define what it imports.
fn imports() -> Graph {
    let mut uses = BTreeMap::new();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    read_folder(&source, &[], &mut uses);
    let files = uses.iter().filter(|(file, _)| !file.is_empty());
    files
        .map(|(file, paths)| {
            let used = paths.iter().filter_map(|path| definer(&uses, file, path));
            (file.clone(), used.filter(|other| other != file).collect())
        })
        .collect()
}

fn read_folder(folder: &Path, module: &[String], uses: &mut BTreeMap<Module, Vec<Module>>) {
    for path in fs::read_dir(folder).unwrap().map(|e| e.unwrap().path()) {
        let mut module = module.to_vec();
        match path.file_stem().unwrap().to_str().unwrap() {
            "mod" | "lib" => {}
            name => module.push(name.to_owned()),
        }
        if path.is_dir() {
            read_folder(&path, &module, uses);
        } else {
            uses.insert(module, use_paths(&fs::read_to_string(path).unwrap()));
        }
    }
}

/// The paths in a file's top-level `use` items, which rustfmt starts in the first column.
fn use_paths(source: &str) -> Vec<Module> {
    let starts = [
        "\nuse ",
        "\npub use ",
        "\npub(crate) use ",
        "\npub(super) use ",
    ];
    let items = starts.iter().flat_map(|start| source.split(start).skip(1));
    let mut paths = Vec::new();
    for item in items.map(|rest| rest.split(';').next().unwrap()) {
        let (mut path, mut groups) = (Module::new(), vec![0]);
        for token in format!("{item},").split_inclusive(['{', '}', ',']) {
            let (names, end) = token.split_at(token.len() - 1);
            let names = names.split(" as ").next().unwrap().split("::");
            let start = path.len();
            path.extend(names.map(|name| name.trim().to_owned()));
            path.retain(|name| !name.is_empty());
            if end == "{" {
                groups.push(path.len());
                continue;
            }
            if path.len() > start {
                paths.push(path.clone());
            }
            if end == "}" {
                groups.pop();
            }
            path.truncate(*groups.last().unwrap());
        }
    }
    paths
}

/// The file that defines `path`, as written in `file`, or `None` if it is another crate's.
fn definer(uses: &BTreeMap<Module, Vec<Module>>, file: &Module, path: &[String]) -> Option<Module> {
    let mut module = file.clone();
    for (index, name) in path.iter().enumerate() {
        let child = [&module[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            "self" => {}
            _ if uses.contains_key(&child) => module = child,
            _ if index == 0 => return None,
            _ => {
                let reexport = uses[&module].iter().find(|path| path.last() == Some(name));
                let source = reexport.and_then(|path| definer(uses, &module, path));
                return source.or(Some(module));
            }
        }
    }
    Some(module)
}
