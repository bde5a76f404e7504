//! The files that a bot's command names, any change to which makes it a new agent.

use std::{
    collections::BTreeMap,
    env,
    fs::File,
    path::{Path, PathBuf},
};

/// Programs here belong to the machine, and may differ between those that play a run's shards.
const SYSTEM_FOLDERS: [&str; 4] = ["/bin", "/usr/bin", "/proc", "/sys"];
/// So do these, of any version, wherever the `PATH` finds them.
const INTERPRETERS: &str =
    "python pypy uv conda node deno bun java julia ruby perl php lua Rscript dotnet sh bash";
/// An option or variable whose name has one of these as its last word names a file that is written.
const WRITTEN: [&str; 6] = ["log", "logfile", "out", "output", "trace", "stderr"];

/// Each file under the name that the command gives it. Relative paths start at `folder`.
pub(super) fn named_files(words: &[String], folder: &Path) -> BTreeMap<String, PathBuf> {
    let mut search = FileSearch { folder: folder.to_owned(), ..FileSearch::default() };
    search.read(words);
    search.found
}

#[derive(Default)]
struct FileSearch {
    folder: PathBuf,
    /// The variables that the command has set so far.
    variables: BTreeMap<String, String>,
    /// Whether a file was named by a word of its own, so that later words are only arguments.
    has_program: bool,
    found: BTreeMap<String, PathBuf>,
}

/// Whether what follows `word` is where output goes, as after `2>`, `tee` or `--log-file`.
fn takes_output(word: &str) -> bool {
    let name = word.to_lowercase();
    let last = name.rsplit(['-', '_']).find(|part| !["file", "path", "to"].contains(part));
    word.ends_with('>') || last.is_some_and(|last| WRITTEN.contains(&last))
}

fn is_interpreter(word: &str) -> bool {
    let name = word.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    INTERPRETERS.split(' ').any(|interpreter| interpreter == name)
}

impl FileSearch {
    fn read(&mut self, words: &[String]) {
        let mut words = words.iter().map(|word| word.trim_end_matches(';'));
        let mut previous = "";
        while let Some(word) = words.next() {
            let is_option = previous.starts_with('-') && !previous.contains('=');
            if word == "tee" {
                words.find(|word| !word.starts_with('-'));
            } else if previous == "cd" {
                self.folder.push(self.expanded(word));
            } else if previous.ends_with('>') || (is_option && takes_output(previous)) {
                // It is only written.
            } else if is_option && previous.ends_with('c') && word.contains(' ') {
                // A script, as after `sh -c`.
                self.read(&shlex::split(word).unwrap_or_default());
            } else {
                self.read_word(word);
                if is_option && previous.ends_with('m') && !previous.starts_with("--") {
                    self.add_module(word);
                }
            }
            previous = word;
        }
    }

    fn read_word(&mut self, word: &str) {
        if self.add_here(word) || self.add_here(&format!("{word}/__main__.py")) {
            self.has_program = true;
        } else if let Some((name, value)) = word.split_once('=') {
            self.variables.insert(name.to_owned(), value.to_owned());
            if !takes_output(name) && !self.add_here(value) {
                self.read_list(value);
            }
        } else if let Some(module) = word.strip_prefix("-m") {
            self.add_module(module);
        } else if word.contains([',', ':', '<', '@']) {
            self.read_list(word);
        } else if !self.has_program && !is_interpreter(word) {
            self.has_program = self.add(word, &self.search_path("PATH"));
        }
    }

    /// As in `a.jar:b.jar` and `weights=FILE,depth=2`.
    fn read_list(&mut self, list: &str) {
        for part in list.split([',', ':', '=', '<', '@']) {
            self.add_here(part);
        }
    }

    /// What `python -m` runs: the module, or a package's `__main__`, and each package on the way.
    fn add_module(&mut self, module: &str) {
        let roots = [vec![PathBuf::new()], self.search_path("PYTHONPATH")].concat();
        let path = module.replace('.', "/");
        let packages =
            Path::new(&path).ancestors().filter(|package| !package.as_os_str().is_empty());
        let initials = packages.map(|package| format!("{}/__init__.py", package.display()));
        for name in initials.chain([format!("{path}.py"), format!("{path}/__main__.py")]) {
            self.has_program |= self.add(&name, &roots);
        }
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.variables.get(name).cloned().or_else(|| env::var(name).ok())
    }

    fn search_path(&self, name: &str) -> Vec<PathBuf> {
        self.variable(name).map_or(Vec::new(), |paths| env::split_paths(&paths).collect())
    }

    /// A path that may start with `~`, `$NAME` or `${NAME}`, as a shell would read it.
    fn expanded(&self, word: &str) -> PathBuf {
        let (first, rest) = word.split_at(word.find('/').unwrap_or(word.len()));
        let name = if first == "~" { Some("HOME") } else { first.strip_prefix('$') };
        let value = name.and_then(|name| self.variable(name.trim_matches(['{', '}'])));
        value.map_or(word.into(), |value| format!("{value}{rest}").into())
    }

    fn add_here(&mut self, name: &str) -> bool {
        self.add(name, &[PathBuf::new()])
    }

    /// Adds the first file of this name under one of `roots`, and says whether there was one.
    fn add(&mut self, name: &str, roots: &[PathBuf]) -> bool {
        let mut paths = roots.iter().map(|root| self.folder.join(root).join(self.expanded(name)));
        let found = paths.find(|path| path.is_file()).and_then(|path| path.canonicalize().ok());
        let Some(path) = found else { return false };
        let is_machines = SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder));
        let counts = !is_machines && !name.ends_with(".log") && File::open(&path).is_ok();
        if counts {
            self.found.insert(name.to_owned(), path);
        }
        counts
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn every_file_that_is_read_is_found_and_none_that_is_written() {
        let folder = tempfile::tempdir().unwrap();
        let files = "bot.py m.pt a.jar b.jar o.txt x.log bin/mybot bin/python3.12 \
            in/deep pkg/__init__.py pkg/__main__.py pkg/sub.py";
        for name in files.split(' ') {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, name).unwrap();
        }
        for (command, expected) in [
            ("/bin/sh bot.py --model=m.pt absent", "bot.py m.pt"),
            ("MODEL=m.pt ./bot.py", "./bot.py m.pt"),
            ("PATH=bin env nice mybot", "mybot"),
            ("PATH=bin python3.12 bot.py", "bot.py"),
            ("java -cp a.jar:b.jar Main", "a.jar b.jar"),
            ("serve learned:weights=m.pt,greedy=true", "m.pt"),
            ("py -m bot", "bot.py"),
            ("py -um pkg.sub", "pkg/__init__.py pkg/sub.py"),
            ("py -mpkg", "pkg/__init__.py pkg/__main__.py"),
            ("PYTHONPATH=pkg py -m sub", "sub.py"),
            ("py pkg", "pkg/__main__.py"),
            ("sh -c 'cd in && ./deep 2>../o.txt'", "./deep"),
            ("D=in sh -c 'exec $D/deep <m.pt > o.txt'", "$D/deep m.pt"),
            ("sh -c 'tee -a o.txt | ./bot.py'", "./bot.py"),
            (
                "LOG_FILE=o.txt bot.py --log o.txt --trace-file=o.txt x.log --out-model m.pt",
                "bot.py m.pt",
            ),
        ] {
            let words = shlex::split(&format!("PATH=absent {command}")).unwrap();
            let found = named_files(&words, folder.path());
            assert_eq!(found.into_keys().collect::<Vec<_>>().join(" "), expected, "{command}");
        }
    }
}
