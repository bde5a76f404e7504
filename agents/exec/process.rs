//! A child process that cannot block us, fill our memory or outlive us.

use std::{
    fs::File,
    io::{self, ErrorKind, Read, Write},
    os::{fd::AsFd, unix::process::CommandExt},
    process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio},
    sync::{Arc, Weak},
    time::{Duration, Instant},
};

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    io::ioctl_fionbio,
    process::{Pid, Signal, kill_process_group},
};

use super::{
    command::CommandLine,
    machine::{self, AwakeTime},
};
use crate::{
    agent::Supervisor,
    error::{Error, Result},
    halt::Halt,
    protocol::POSITION_LIMIT,
    text::{grouped, quoted},
};

/// How much of the end of its standard error is kept.
const LAST_WORDS: usize = 2000;
const CHUNK: usize = 1 << 16;
/// The longest wait between two looks at the clock and the halt flag.
const SLICE: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
/// Waking a sleeping core takes about as long as a quick bot does, so a wait with a core to itself
/// stays awake this long.
const AWAKE: Duration = Duration::from_micros(100);
/// How long a process has to end by itself once its input is closed.
const GRACE: Duration = Duration::from_millis(800);

/// Leads a process group, and kills it when its input ends. That happens even if we are killed
/// outright, and the group includes whatever the bot itself has started.
struct Watchdog {
    child: Child,
    /// The process that started it.
    owner: u32,
}

impl Watchdog {
    fn start() -> io::Result<Self> {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", "trap '' HUP INT TERM; read _; kill -s KILL 0"]).process_group(0);
        let child =
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        Ok(Self { child, owner: std::process::id() })
    }

    fn is_inherited(&self) -> bool {
        self.owner != std::process::id()
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        if !self.is_inherited() {
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
            let _ = self.child.wait();
        }
    }
}

pub(super) struct Process {
    child: Child,
    input: Option<ChildStdin>,
    output: ChildStdout,
    errors: Option<ChildStderr>,
    last_words: Vec<u8>,
    /// Where its standard error goes: to the file of `2>FILE`, or else to the supervisor.
    error_file: Option<File>,
    supervisor: Weak<Supervisor>,
    buffer: Vec<u8>,
    memory_kills: Option<u64>,
    input_closed: Option<Instant>,
    watchdog: Watchdog,
}

fn would_block(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

impl Process {
    pub(super) fn start(command: &CommandLine, supervisor: &Arc<Supervisor>) -> Result<Self> {
        machine::raise_limits();
        // Every seat has a process of its own, so the file is added to and never emptied.
        let open = |path| {
            let file = File::options().append(true).create(true).open(path);
            file.map_err(|cause| Error::unwritable(path, &cause).into_fatal())
        };
        let error_file = command.stderr.as_deref().map(open).transpose()?;
        Self::spawn(command, error_file, Arc::downgrade(supervisor))
            .map_err(|cause| command.cannot_start(&cause))
    }

    fn spawn(
        command: &CommandLine,
        error_file: Option<File>,
        supervisor: Weak<Supervisor>,
    ) -> io::Result<Self> {
        let watchdog = Watchdog::start()?;
        let memory_kills = machine::memory_kills();
        let mut child = Command::new(command.program()?)
            .args(&command.arguments)
            .envs(command.environment.iter().cloned())
            .current_dir(&command.folder)
            .process_group(watchdog.child.id() as i32)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let (Some(input), Some(output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(ErrorKind::BrokenPipe.into());
        };
        for pipe in [input.as_fd(), output.as_fd(), errors.as_fd()] {
            ioctl_fionbio(pipe, true)?;
        }
        Ok(Self {
            child,
            input: Some(input),
            output,
            errors: Some(errors),
            last_words: Vec::new(),
            error_file,
            supervisor,
            buffer: vec![0; CHUNK],
            memory_kills,
            input_closed: None,
            watchdog,
        })
    }

    /// Whether it came to us by a fork. It is then our parent's, to be neither asked nor ended.
    pub(super) fn is_inherited(&self) -> bool {
        self.watchdog.is_inherited()
    }

    /// Sends a line, and returns the next line that is not blank.
    pub(super) fn ask(
        &mut self,
        mut question: &[u8],
        timeout: Duration,
        has_own_core: bool,
        halt: &Halt,
    ) -> Result<String> {
        let mut waited = AwakeTime::start();
        let mut answer = Vec::new();
        let mut is_idle = false;
        loop {
            question = self.send(question)?;
            // A child of the bot may hold the pipes open. The output is read once more after this
            // look.
            let has_died = is_idle && self.has_died();
            let [has_output, has_errors] = self.wait(!question.is_empty(), has_own_core);
            is_idle = !has_output;
            if has_errors {
                self.read_errors();
            }
            if has_output {
                self.read_output(&mut answer)?;
            }
            if let Some(end) = memchr::memchr(b'\n', &answer) {
                let text = String::from_utf8_lossy(&answer);
                if !answer[end..].trim_ascii().is_empty() {
                    return Err(Error::failed(format!(
                        "it wrote more than one line, {}; debug on standard error",
                        quoted(&text)
                    )));
                }
                if question.is_empty() {
                    return Ok(text.into_owned());
                }
            }
            if halt.is_raised() {
                return Err(Error::interrupted("halted"));
            }
            let is_late = waited.elapsed() >= timeout;
            if has_died || (is_late && matches!(self.child.try_wait(), Ok(Some(_)))) {
                return Err(self.ended("ended"));
            }
            if is_late {
                let problem =
                    if question.is_empty() { "gave no answer" } else { "did not read its input" };
                return Err(Error::failed(format!("timeout: it {problem} within {timeout:?}"))
                    .hint(
                        "A bot must end each answer with a line break and flush it; --move-timeout \
                         gives it longer.",
                    ));
            }
        }
    }

    /// Whether it has ended, and not as a launcher does that leaves another process to read and
    /// answer.
    fn has_died(&mut self) -> bool {
        let has_reader = |input: &ChildStdin| {
            let mut pipe = [PollFd::new(input, PollFlags::OUT)];
            poll(&mut pipe, Some(&Timespec::default())).is_err()
                || !pipe[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
        };
        let Ok(Some(status)) = self.child.try_wait() else { return false };
        !status.success() || !self.input.as_ref().is_some_and(has_reader)
    }

    /// Writes what the pipe has room for, and returns the rest.
    fn send<'a>(&mut self, bytes: &'a [u8]) -> Result<&'a [u8]> {
        let Some(input) = self.input.as_mut().filter(|_| !bytes.is_empty()) else {
            return Ok(bytes);
        };
        match input.write(bytes) {
            Ok(written) => Ok(&bytes[written..]),
            Err(cause) if would_block(&cause) => Ok(bytes),
            Err(_) => Err(self.ended("stopped reading its input")),
        }
    }

    /// Waits a while for any pipe to be ready, and says which of output and errors are.
    fn wait(&self, has_more_to_send: bool, has_own_core: bool) -> [bool; 2] {
        let mut pipes = vec![PollFd::new(&self.output, PollFlags::IN)];
        pipes.extend(self.errors.as_ref().map(|errors| PollFd::new(errors, PollFlags::IN)));
        let input = self.input.as_ref().filter(|_| has_more_to_send);
        pipes.extend(input.map(|input| PollFd::new(input, PollFlags::OUT)));
        let began = Instant::now();
        while has_own_core
            && began.elapsed() < AWAKE
            && poll(&mut pipes, Some(&Timespec::default())) == Ok(0)
        {
            std::thread::yield_now();
        }
        if pipes.iter().all(|pipe| pipe.revents().is_empty()) {
            // A signal may cut the wait short, and the caller then just waits again.
            let _ = poll(&mut pipes, Some(&SLICE));
        }
        [!pipes[0].revents().is_empty(), self.errors.is_some() && !pipes[1].revents().is_empty()]
    }

    fn read_output(&mut self, answer: &mut Vec<u8>) -> Result<()> {
        match self.output.read(&mut self.buffer) {
            Ok(read @ 1..) if answer.is_empty() => {
                answer.extend(self.buffer[..read].trim_ascii_start())
            }
            Ok(read @ 1..) => answer.extend(&self.buffer[..read]),
            Err(cause) if would_block(&cause) => {}
            _ => return Err(self.ended("closed its output")),
        }
        if answer.len() as u64 > POSITION_LIMIT {
            return Err(Error::failed(format!(
                "its answer is longer than the limit of {} bytes",
                grouped(POSITION_LIMIT)
            )));
        }
        Ok(())
    }

    fn read_errors(&mut self) {
        match self.errors.as_mut().map(|errors| errors.read(&mut self.buffer)) {
            Some(Ok(read @ 1..)) => {
                match (&mut self.error_file, self.supervisor.upgrade()) {
                    // A message that cannot be kept is no reason to stop the games.
                    (Some(file), _) => drop(file.write_all(&self.buffer[..read])),
                    (None, Some(supervisor)) => supervisor.keep_stderr(&self.buffer[..read]),
                    (None, None) => {}
                }
                self.last_words.extend(&self.buffer[read.saturating_sub(LAST_WORDS)..read]);
                self.last_words.drain(..self.last_words.len().saturating_sub(LAST_WORDS));
            }
            Some(Err(cause)) if would_block(&cause) => {}
            _ => self.errors = None,
        }
    }

    fn ended(&mut self, otherwise: &str) -> Error {
        let Some(status) = self.wait_for_exit(GRACE) else {
            return Error::failed(format!("it {otherwise}"));
        };
        let error = Error::failed(format!("it ended without an answer ({status})"));
        let words = String::from_utf8_lossy(&self.last_words);
        match machine::shortage(status, &words, self.memory_kills) {
            Some(resource) => error.lacking(resource),
            None => error,
        }
    }

    fn wait_for_exit(&mut self, patience: Duration) -> Option<ExitStatus> {
        let mut waited = AwakeTime::start();
        loop {
            let status = self.child.try_wait();
            self.read_errors();
            match status {
                Ok(None) if waited.elapsed() < patience => {
                    std::thread::sleep(Duration::from_millis(1))
                }
                status => return status.ok().flatten(),
            }
        }
    }

    /// Kills the process at once, and returns the end of its standard error.
    pub(super) fn last_words(mut self) -> String {
        let _ = self.child.kill();
        self.wait_for_exit(GRACE);
        String::from_utf8_lossy(&self.last_words).into_owned()
    }

    /// Asks it to end. Its time to do so runs from now, and dropping it waits out what is left.
    pub(super) fn close_input(&mut self) {
        self.input = None;
        self.input_closed.get_or_insert_with(Instant::now);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.is_inherited() {
            return;
        }
        self.close_input();
        let spent = self.input_closed.map_or(Duration::ZERO, |closed| closed.elapsed());
        if self.wait_for_exit(GRACE.saturating_sub(spent)).is_none() {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}
