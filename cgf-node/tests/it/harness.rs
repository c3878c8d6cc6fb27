//! Runs the built program in a folder of its own, on loopback ports of its own.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicU16, Ordering};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

/// How long anything may take before a test gives up. Generous, for loaded machines.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// A file of the third-party test data.
pub fn data(name: &str) -> String {
    let folder = std::env::var("CGF_TEST_DATA").expect("CGF_TEST_DATA names the test data folder");
    let path = fs::canonicalize(Path::new(&folder).join(name));
    let path = path.unwrap_or_else(|error| panic!("{folder}/{name}: {error}"));
    path.display().to_string()
}

/// A file of this repository.
pub fn shipped(name: &str) -> String {
    format!("{}/../{name}", env!("CARGO_MANIFEST_DIR"))
}

/// A UDP port that nothing else uses. It is below the range that the kernel hands out by itself.
pub fn free_port() -> u16 {
    static TAKEN: AtomicU16 = AtomicU16::new(0);
    let first = 10_000 + (std::process::id() % 40) as u16 * 500;
    // A trial bind would stay open for a moment in any child that another test is starting.
    let table = fs::read_to_string("/proc/net/udp").unwrap();
    (0..500)
        .map(|_| first + TAKEN.fetch_add(1, Ordering::Relaxed))
        .find(|&port| !table.contains(&format!(":{port:04X} ")))
        .expect("a free port")
}

/// Waits until `probe` gives something.
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// How a run of the program ended.
#[derive(Debug)]
pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// Standard output, after a success.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Standard output as JSON, after a success.
    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// Asserts the exit status, and that standard error has each of the phrases.
    #[track_caller]
    pub fn fails(&self, status: i32, phrases: &[&str]) {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        for phrase in phrases {
            assert!(
                self.stderr.contains(phrase),
                "no {phrase:?} in: {}",
                self.stderr
            );
        }
    }
}

/// A temporary folder that the program runs in, and keeps its control sockets in.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The program, ready to run here.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cgf-node"));
        command.args(args).current_dir(self.0.path());
        command.env("XDG_RUNTIME_DIR", self.0.path());
        command.env("XDG_STATE_HOME", self.0.path());
        command.env_remove("RUST_LOG").stdin(Stdio::null());
        command
    }

    /// Runs the program to its end.
    pub fn run(&self, args: &[&str]) -> Finished {
        self.spawn(self.command(args)).finish()
    }

    /// Starts a command, with its output going to files here.
    pub fn spawn(&self, mut command: Command) -> Running {
        static STARTED: AtomicU16 = AtomicU16::new(0);
        let number = STARTED.fetch_add(1, Ordering::Relaxed);
        let [stdout, stderr] = ["out", "err"].map(|end| self.path(&format!(".{number}.{end}")));
        command.stdout(File::create(&stdout).unwrap());
        command.stderr(File::create(&stderr).unwrap());
        Running {
            child: command.spawn().unwrap(),
            stdout,
            stderr,
        }
    }

    /// Starts `run` with more arguments, on a loopback port, and waits until it answers.
    pub fn node(&self, port: u16, application: u16, args: &[&str]) -> Node<'_> {
        let socket = format!("{application}.sock");
        let port = format!("network.port={port}");
        let application = format!("network.application={application}");
        self.node_at(
            &socket,
            &[&["--set", &port, "--set", &application], args].concat(),
        )
    }

    /// The same with only these arguments, which must choose a port.
    pub fn node_at(&self, socket: &str, args: &[&str]) -> Node<'_> {
        let socket = socket.to_owned();
        let mut command = self.command(&["run", "--socket", &socket]);
        if !args.contains(&"--duration") {
            command.args(["--duration", "5m"]);
        }
        command.args(args);
        let process = self.spawn(command);
        let ready = self.run(&["ctl", "--socket", &socket, "--wait-ready", "30s", "status"]);
        assert_eq!(ready.status, Some(0), "{}{}", ready.stderr, process.log());
        Node {
            folder: self,
            socket,
            process,
        }
    }
}

/// A started program. It is killed if the test ends first.
pub struct Running {
    child: Child,
    stdout: PathBuf,
    stderr: PathBuf,
}

impl Running {
    /// Standard output so far.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.stdout).unwrap()).into_owned()
    }

    /// Standard error so far.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.stderr).unwrap()).into_owned()
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// Waits for the program to end.
    pub fn finish(mut self) -> Finished {
        let status: ExitStatus =
            eventually("the program to end", || self.child.try_wait().unwrap());
        Finished {
            status: status.code(),
            stdout: self.output(),
            stderr: self.log(),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A running node.
pub struct Node<'a> {
    folder: &'a Folder,
    /// Its control socket, relative to the folder.
    pub socket: String,
    pub process: Running,
}

impl Node<'_> {
    /// Runs `ctl` with these words.
    pub fn ctl(&self, words: &str) -> Finished {
        let mut args = vec!["ctl", "--socket", &self.socket];
        args.extend(words.split(' '));
        self.folder.run(&args)
    }

    /// The result of a command that must succeed.
    #[track_caller]
    pub fn ask(&self, command: &str) -> Value {
        self.ctl(&format!("--json {command}")).json()
    }

    /// A connection that stays open, for a test that gives many commands.
    pub fn console(&self) -> Console {
        let stream = UnixStream::connect(self.folder.path(&self.socket)).unwrap();
        stream.set_read_timeout(Some(5 * PATIENCE)).unwrap();
        let mut console = Console(BufReader::new(stream));
        console.ask("format json");
        console
    }

    /// Ends the node as a service manager would.
    pub fn stop(self) -> Finished {
        self.process.signal(Signal::TERM);
        self.process.finish()
    }
}

pub struct Console(BufReader<UnixStream>);

impl Console {
    /// The result of a command, or the reason for its refusal.
    pub fn tell(&mut self, command: &str) -> Result<Value, String> {
        writeln!(self.0.get_mut(), "{command}").unwrap();
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        let mut reply: Value = serde_json::from_str(&line).expect(command);
        match reply["error"].as_str() {
            Some(reason) => Err(reason.to_owned()),
            None => Ok(reply["result"].take()),
        }
    }

    #[track_caller]
    pub fn ask(&mut self, command: &str) -> Value {
        self.tell(command).expect(command)
    }

    /// The rows of a command that lists things.
    #[track_caller]
    pub fn rows(&mut self, command: &str) -> Vec<Value> {
        serde_json::from_value(self.ask(command)).unwrap()
    }
}
