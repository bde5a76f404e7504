//! Modules use each other in one direction only.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

/// Each layer may use only those before it.
const LAYERS: &str = "cpu error disk text rng cards settings halt stats game protocol words \
     conformance agent vector_env learn agents aivat solving games experiment arena results output \
     run tournament training sitting review serve cli registry";

type Module = Vec<String>;

/// The text of each module, as `keep` leaves it, without its tests.
fn read(
    folder: &Path,
    module: &[String],
    keep: fn(&str) -> String,
    all: &mut BTreeMap<Module, String>,
) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let child =
            if name == "mod" { module.to_vec() } else { [module, &[name.to_owned()]].concat() };
        if path.is_dir() {
            read(&path, &child, keep, all);
        } else if path.extension().is_some_and(|extension| extension == "rs")
            && !["lib", "main"].contains(&name)
        {
            let text = fs::read_to_string(&path).unwrap();
            all.insert(child, keep(text.split("#[cfg(test)]\nmod tests {").next().unwrap()));
        }
    }
}

fn without_comments(text: &str) -> String {
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

fn without_doctests(text: &str) -> String {
    text.split("```").step_by(2).collect()
}

/// Every path of the tree that `text` starts with, as in `a::{b, c::d}`, and the text after it.
fn paths<'a>(text: &'a str, prefix: &[String], found: &mut Vec<Module>) -> &'a str {
    if let Some(mut rest) = text.strip_prefix('{') {
        while !rest.starts_with('}') {
            rest = paths(rest.trim_start(), prefix, found);
            rest = rest[rest.find([',', '}']).unwrap()..].trim_start_matches(',').trim_start();
        }
        return &rest[1..];
    }
    let (word, rest) =
        text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
    let path = [prefix, &[word.to_owned()]].concat();
    match rest.strip_prefix("::") {
        Some(rest) => paths(rest, &path, found),
        None => {
            found.push(path);
            rest
        }
    }
}

/// The paths that follow each `marker` in a module's text, from the root of the crate.
fn mentioned(module: &[String], text: &str, marker: &str, skip: usize) -> Vec<Module> {
    let mut found = Vec::new();
    for (at, _) in text
        .match_indices(marker)
        .filter(|&(at, _)| !text[..at].ends_with("::") && !text[..at].ends_with("(in "))
    {
        paths(&text[at + skip..], module, &mut found);
    }
    let step = |mut path: Module, word: String| {
        match word.as_str() {
            "crate" => path.clear(),
            "super" => drop(path.pop()),
            "self" => {}
            _ => path.push(word),
        }
        path
    };
    found.into_iter().map(|path| path.into_iter().fold(Vec::new(), step)).collect()
}

/// The module that defines what a path names, through any re-exports.
fn home(path: &[String], all: &BTreeMap<Module, String>) -> Module {
    let length =
        (0..=path.len()).rev().find(|&length| all.contains_key(&path[..length])).unwrap_or(0);
    let module = &path[..length];
    let Some((text, item)) = all.get(module).zip(path.get(length)) else { return module.to_vec() };
    let is_export = |export: &Module| {
        export.last() == Some(item) && export.len() > length + 1 && export.starts_with(module)
    };
    mentioned(module, text, "use ", 4)
        .into_iter()
        .find(is_export)
        .map_or(module.to_vec(), |export| home(&export, all))
}

/// Every module but those for tests.
fn modules(keep: fn(&str) -> String) -> BTreeMap<Module, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut all = BTreeMap::new();
    read(&root.join("src"), &[], keep, &mut all);
    read(&root.join("agents"), &["agents".to_owned()], keep, &mut all);
    let mut for_tests = vec![vec!["testing".to_owned()]];
    for (module, text) in &all {
        let declared = text
            .split("#[cfg(test)]")
            .skip(1)
            .filter_map(|rest| rest.split_once(';')?.0.rsplit_once("mod "));
        for_tests.extend(declared.map(|(_, name)| [&module[..], &[name.to_owned()]].concat()));
    }
    all.retain(|module, _| {
        !for_tests.iter().any(|tests| module.starts_with(tests))
            && !module.concat().ends_with("tests")
    });
    all
}

/// Each pair of siblings, files or folders, of which the first uses the second.
fn uses() -> BTreeSet<(Module, Module)> {
    let all = modules(without_comments);
    let mut uses = BTreeSet::new();
    for (module, text) in &all {
        for path in
            ["crate::", "super::"].into_iter().flat_map(|marker| mentioned(module, text, marker, 0))
        {
            let used = home(&path, &all);
            if let Some(fork) = module.iter().zip(&used).position(|(a, b)| a != b) {
                uses.insert((module[..=fork].to_vec(), used[..=fork].to_vec()));
            }
        }
    }
    uses
}

#[test]
fn each_layer_uses_only_those_before_it() {
    let place = |layer: &str| {
        LAYERS
            .split_whitespace()
            .position(|name| name == layer)
            .unwrap_or_else(|| panic!("add {layer} to LAYERS"))
    };
    let layers: Vec<_> = uses().into_iter().filter(|(user, _)| user.len() == 1).collect();
    assert!(layers.len() > 80, "only {} uses were found", layers.len());
    let upward: Vec<_> =
        layers.iter().filter(|(user, used)| place(&user[0]) < place(&used[0])).collect();
    assert!(upward.is_empty(), "these use a later layer: {upward:?}");
}

#[test]
fn no_modules_use_each_other_in_a_cycle() {
    let mut uses = uses();
    assert!(uses.iter().any(
        |(user, used)| user.join("::") == "game::world" && used.join("::") == "game::position"
    ));
    // What is left once every chain with a loose end has been cut away lies on a cycle, or between
    // two.
    loop {
        let before = uses.clone();
        uses.retain(|(user, used)| {
            before.iter().any(|other| other.0 == *used)
                && before.iter().any(|other| other.1 == *user)
        });
        if uses == before {
            break;
        }
    }
    let lines: Vec<String> = uses
        .iter()
        .map(|(user, used)| format!("{} uses {}", user.join("::"), used.join("::")))
        .collect();
    assert!(lines.is_empty(), "\n{}", lines.join("\n"));
}

#[test]
fn only_its_folder_and_the_registry_name_a_game() {
    let all = modules(without_doctests);
    for game in ["pishti", "pits"] {
        let naming = all.iter().filter(|(_, text)| {
            // `Event::Captured` has a field for the move that the game is named after.
            let text = text.replace("pishti: bool", "").to_lowercase();
            text.contains(game)
        });
        let mut places: Vec<String> =
            naming.map(|(module, _)| module[..module.len().min(2)].join("::")).collect();
        places.dedup();
        assert_eq!(places, ["games".to_owned(), format!("games::{game}"), "registry".to_owned()]);
    }
}
