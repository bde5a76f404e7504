//! What follows `exec:`. No shell runs it, so the habits that people bring from one are met here.

use std::{
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use super::named_files::named_files;
use crate::{
    agent::Identity,
    error::{self, Error, Result, refuse},
    text::{parse_count, quoted, shell_line},
};

/// The leading variable with which a command declares its revision.
const REVISION: &str = "CARDLAB_REVISION";
/// What only a shell can do.
const OPERATORS: [&str; 6] = ["|", "&", ";", "<", ">", "1>"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct CommandLine {
    typed: String,
    /// Where it runs.
    pub(super) folder: PathBuf,
    /// From leading `NAME=VALUE` words.
    pub(super) environment: Vec<(String, String)>,
    program: String,
    pub(super) arguments: Vec<String>,
    /// From `2>FILE`.
    pub(super) stderr: Option<PathBuf>,
}

fn as_assignment(word: &str) -> Option<(&str, &str)> {
    let is_name = |name: &str| {
        name.starts_with(|first: char| !first.is_ascii_digit())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    };
    word.split_once('=').filter(|(name, _)| is_name(name))
}

fn with_home(word: &str) -> String {
    match (word.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest).to_string_lossy().into_owned(),
        _ => word.to_owned(),
    }
}

/// How to have a shell run `command`.
fn through_shell(command: &str) -> String {
    shell_line([format!("exec:{}", shell_line(["sh", "-c", command]))])
}

impl CommandLine {
    pub(super) fn parse(typed: &str, folder: &Path) -> Result<Self> {
        // In quotes, the same characters are only an argument.
        let is_bare = |word: &str, start: &str| {
            word.starts_with(start) && typed.split_whitespace().any(|raw| raw.starts_with(start))
        };
        let mut words = shlex::split(typed).unwrap_or_default().into_iter();
        let mut environment = Vec::new();
        let mut command = Vec::new();
        let mut stderr = None;
        while let Some(word) = words.next() {
            if let Some((name, value)) = as_assignment(&word).filter(|_| command.is_empty()) {
                environment.push((name.to_owned(), with_home(value)));
            } else if is_bare(&word, "2>&") {
                refuse!(
                    "{} would mix the bot's messages with its answers; use `2>FILE`, or leave it \
                     out",
                    quoted(&word)
                );
            } else if is_bare(&word, "2>") {
                let joined = Some(word[1..].trim_start_matches('>').to_owned())
                    .filter(|file| !file.is_empty());
                let Some(file) = joined.or_else(|| words.next()) else {
                    refuse!("`2>` needs the name of a file")
                };
                stderr = Some(folder.join(with_home(&file)));
            } else if OPERATORS.iter().any(|operator| is_bare(&word, operator)) {
                let instead = through_shell(typed);
                refuse!("{} needs a shell, and `exec:` runs none. Type {instead}", quoted(&word));
            } else {
                command.push(if is_bare(&word, "~/") { with_home(&word) } else { word });
            }
        }
        if command.is_empty() {
            refuse!("{} names no program", quoted(typed));
        }
        let typed = typed.to_owned();
        let folder = folder.to_owned();
        let program = command.remove(0);
        Ok(Self { typed, folder, environment, program, arguments: command, stderr })
    }

    /// The revision that it declares, and the files that it names.
    pub(super) fn identity(&self) -> Result<Identity> {
        self.check_program().map_err(|cause| self.cannot_start(&cause))?;
        let declared = self.environment.iter().rfind(|(name, _)| name == REVISION);
        let revision = declared
            .map(|(_, text)| parse_count(REVISION, text, 0..=u32::MAX.into()))
            .transpose()?;
        let variables = self.environment.iter().map(|(name, value)| format!("{name}={value}"));
        let words: Vec<String> =
            variables.chain([self.program.clone()]).chain(self.arguments.clone()).collect();
        let identity = Identity::new(revision.map(|revision| revision as u32));
        let files = named_files(&words, &self.folder);
        Ok(files.into_iter().fold(identity, |so_far, (name, path)| so_far.file(name, path)))
    }

    /// Finds out before a run begins, or is submitted, that a program with a path cannot start.
    fn check_program(&self) -> io::Result<()> {
        #[cfg(unix)]
        if self.program.contains('/') {
            rustix::fs::access(self.program()?, rustix::fs::Access::EXEC_OK)?;
        }
        Ok(())
    }

    /// A name to look for on the `PATH`, or a whole path: platforms differ on where a relative one
    /// starts.
    pub(super) fn program(&self) -> io::Result<PathBuf> {
        match self.program.contains('/') {
            true => std::path::absolute(self.folder.join(&self.program)),
            false => Ok(PathBuf::from(&self.program)),
        }
    }

    /// The error for a program that did not start, with what to type. No random move makes up for
    /// it.
    pub(super) fn cannot_start(&self, cause: &io::Error) -> Error {
        const NOT_EXECUTABLE_FORMAT: Option<i32> = Some(8);
        let error = Error::failed(format!("cannot start {}: {cause}", quoted(&self.typed)))
            .or_shortage(cause);
        let is_path = self.program.contains('/');
        let is_there = self.folder.join(&self.program).is_file();
        let program = shell_line([&self.program]);
        let advice = match cause.kind() {
            _ if error.kind() == error::ErrorKind::Fatal => return error,
            ErrorKind::NotFound if is_there && !is_path => {
                format!(
                    "A bare name is looked for on the PATH. For the file in this folder, type \
                     exec:./{program}"
                )
            }
            ErrorKind::NotFound if is_there => {
                "The file is there, so its #! line names a missing program, or has a Windows line \
                 end."
                    .to_owned()
            }
            ErrorKind::NotFound if self.typed.contains(['$', ';', '`']) => {
                format!("To have a shell read the command, type {}", through_shell(&self.typed))
            }
            ErrorKind::NotFound if is_path => {
                format!("There is no {}", self.program().unwrap_or_default().display())
            }
            ErrorKind::NotFound => format!("{} is not on the PATH.", quoted(&self.program)),
            ErrorKind::PermissionDenied if is_there => {
                format!(
                    "Run `chmod +x {program}`, or put its interpreter first, as in 'exec:python3 \
                     bot.py'"
                )
            }
            _ if cause.raw_os_error() == NOT_EXECUTABLE_FORMAT => {
                "Give it a #! line, or put its interpreter first, as in 'exec:python3 bot.py'"
                    .to_owned()
            }
            _ => return error.into_fatal(),
        };
        error.into_fatal().hint(advice)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::for_each_corruption;

    fn parse(typed: &str) -> Result<CommandLine> {
        CommandLine::parse(typed, Path::new("bots"))
    }

    #[test]
    fn variables_the_home_folder_and_a_file_for_standard_error_are_understood() {
        let command = parse("A=1 B='x y' ~/bot C=2 '|' '>x' 2> 'my log'").unwrap();
        assert_eq!(command.environment, [("A".into(), "1".into()), ("B".into(), "x y".into())]);
        assert_eq!(command.program().unwrap(), std::env::home_dir().unwrap().join("bot"));
        assert_eq!(command.arguments, ["C=2", "|", ">x"]);
        assert_eq!(command.stderr.unwrap(), Path::new("bots/my log"));
        assert_eq!(
            parse("bot '~/x' 2>>log").map(|command| (command.arguments, command.stderr)),
            Ok((vec!["~/x".into()], Some("bots/log".into())))
        );
    }

    #[test]
    fn what_needs_a_shell_gets_a_command_that_has_one() {
        for typed in ["cd 'my bots' && ./bot", "bot | tee out", "bot >out", "bot < in"] {
            let error = parse(typed).unwrap_err().to_string();
            let agent = shlex::split(error.split_once("Type ").unwrap().1).unwrap().concat();
            assert_eq!(
                parse(agent.strip_prefix("exec:").unwrap()).unwrap().arguments,
                ["-c", typed]
            );
        }
        assert!(["A=1", "bot 2>&1", "bot 2>"].into_iter().all(|typed| parse(typed).is_err()));
    }

    #[test]
    fn a_broken_command_is_an_error_and_never_a_panic() {
        let mut refused = 0;
        for_each_corruption("İ=1 A=~/b ~/bot 'x y' 2>log", 2000, |typed| {
            refused += usize::from(parse(typed).is_err())
        });
        assert!((100..1900).contains(&refused), "{refused}");
    }
}
