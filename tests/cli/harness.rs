//! Running the command in a folder of its own, and reading what it wrote.

use std::{
    collections::BTreeMap,
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use serde_json::Value;

pub const CARDLAB: &str = env!("CARGO_BIN_EXE_cardlab");

pub type Row = BTreeMap<String, String>;

pub struct Lab(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), out, err }
    }

    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{self:?}");
        self.out
    }

    #[track_caller]
    pub fn fails(self, status: i32, parts: &[&str]) -> Self {
        assert!(
            self.status == Some(status) && parts.iter().all(|part| self.err.contains(part)),
            "{self:?} lacks {parts:?}"
        );
        self
    }
}

impl Lab {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn start(&self, program: &str, arguments: &str) -> Child {
        let mut command = Command::new(program);
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.0.path())
            .env("NO_COLOR", "1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.feed(arguments, "")
    }

    /// Runs cardlab from a shell, after `setup`.
    #[cfg(unix)]
    pub fn run_after(&self, setup: &str, arguments: &str) -> Ran {
        let script = format!("{setup}; exec \"$0\" \"$@\"");
        Ran::of(self.start("sh", &format!("-c '{script}' '{CARDLAB}' {arguments}")))
    }

    pub fn feed(&self, arguments: &str, input: &str) -> Ran {
        self.feed_to(CARDLAB, arguments, input)
    }

    pub fn feed_to(&self, program: &str, arguments: &str, input: &str) -> Ran {
        let mut child = self.start(program, arguments);
        let mut stdin = child.stdin.take().unwrap();
        let input = input.to_owned();
        std::thread::spawn(move || stdin.write_all(input.as_bytes()));
        Ran::of(child)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    #[cfg(unix)]
    pub fn write_program(&self, name: &str, text: &str) {
        // A file that this process wrote may still be open in a child that another test starts.
        let copy = format!("-c 'mkdir -p $(dirname $0) && cp source $0 && chmod +x $0' {name}");
        self.write("source", text);
        Ran::of(self.start("sh", &copy)).ok();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn log(&self, name: &str) -> Vec<Value> {
        json_lines(&self.read(name))
    }

    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{name} lacks {from}");
        self.write(name, text.replacen(from, to, 1));
    }

    pub fn rows(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    /// Copies a folder of the repository, without its folders.
    pub fn import(&self, source: &str, name: &str) {
        for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(source))
            .unwrap()
            .flatten()
            .filter(|entry| entry.path().is_file())
        {
            self.write(
                &format!("{name}/{}", entry.file_name().display()),
                fs::read(entry.path()).unwrap(),
            );
        }
    }

    /// Checks that two runs have the same files, with the same bytes where that is promised.
    #[track_caller]
    pub fn assert_same(&self, first: &str, second: &str) {
        let files = |folder: &str| -> BTreeMap<String, Vec<u8>> {
            let entries = fs::read_dir(self.path(folder))
                .unwrap()
                .flatten()
                .filter(|entry| entry.path().is_file());
            let named = entries.map(|entry| {
                (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())
            });
            named
                .filter(|(name, _)| {
                    !["timing.csv", "manifest.json", "report.html"].contains(&name.as_str())
                })
                .collect()
        };
        let first = files(first);
        let second = files(second);
        assert!(
            first.keys().eq(second.keys()) && first.contains_key("summary.csv"),
            "{:?} and {:?}",
            first.keys(),
            second.keys()
        );
        first.iter().for_each(|(name, bytes)| assert!(*bytes == second[name], "{name} differs"));
    }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}
