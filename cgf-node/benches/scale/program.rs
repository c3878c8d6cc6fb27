//! The built program as a process, and what it uses.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::UdpSocket;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use rustix::process::{Pid, Signal, kill_process};
use rustix::time::{ClockId, clock_gettime};
use serde_json::Value;
use tempfile::TempDir;

pub const OURS: &str = env!("CARGO_BIN_EXE_cgf-node");

pub fn thread_cpu_s() -> f64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

/// It is killed when it is dropped.
pub struct Program {
    pub child: Child,
    folder: TempDir,
}

impl Program {
    /// Starts it in a folder of its own, which holds the scenario as `s.toml`.
    pub fn start(scenario: &str, arguments: &str) -> anyhow::Result<Self> {
        Self::start_build(OURS, scenario, arguments)
    }

    /// The same for the program at a path.
    pub fn start_build(build: &str, scenario: &str, arguments: &str) -> anyhow::Result<Self> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("s.toml"), scenario)?;
        let child = Command::new(build)
            .args(arguments.split_whitespace())
            .current_dir(folder.path())
            .env("RUST_LOG", "error")
            .stdout(fs::File::create(folder.path().join("output"))?)
            .stdin(Stdio::null())
            .spawn()?;
        Ok(Self { child, folder })
    }

    /// Waits for the program to end, and gives its CPU time.
    pub fn finish(&mut self) -> anyhow::Result<f64> {
        let mut cpu_s = 0.0;
        let status = loop {
            cpu_s = self.cpu_s().unwrap_or(0.0).max(cpu_s);
            if let Some(status) = self.child.try_wait()? {
                break status;
            }
            std::thread::sleep(std::time::Duration::from_millis(20));
        };
        anyhow::ensure!(status.success(), "the simulation failed");
        Ok(cpu_s)
    }

    pub fn read(&self, name: &str) -> anyhow::Result<String> {
        Ok(fs::read_to_string(self.folder.path().join(name))?)
    }

    /// The time that all its threads have run for, the first field of their `schedstat`.
    pub fn cpu_s(&self) -> anyhow::Result<f64> {
        let mut nanoseconds = 0.0;
        for thread in fs::read_dir(format!("/proc/{}/task", self.child.id()))? {
            let fields = fs::read_to_string(thread?.path().join("schedstat"))?;
            nanoseconds += fields.split(' ').next().unwrap_or("").parse::<f64>()?;
        }
        Ok(nanoseconds / 1e9)
    }

    /// The most memory that it has had resident; none once it has ended.
    pub fn peak_bytes(&self) -> Option<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).ok()?;
        let line = status.lines().find(|line| line.starts_with("VmHWM"))?;
        Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? * 1024.0)
    }

    pub fn signal(&self, signal: Signal) -> anyhow::Result<()> {
        Ok(kill_process(Pid::from_child(&self.child), signal)?)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// `run`, on a loopback port of its own, with a console connected.
pub struct Node {
    pub program: Program,
    pub port: u16,
    console: Console,
}

/// A connection to a node's control socket.
pub struct Console(BufReader<UnixStream>);

impl Console {
    fn open(program: &Program) -> anyhow::Result<Self> {
        let stream = UnixStream::connect(program.folder.path().join("console"))?;
        let mut console = Self(BufReader::new(stream));
        console.ask("format json")?;
        Ok(console)
    }

    pub fn ask(&mut self, command: &str) -> anyhow::Result<Value> {
        self.0
            .get_mut()
            .write_all(format!("{command}\n").as_bytes())?;
        let mut line = String::new();
        self.0.read_line(&mut line)?;
        let mut reply: Value = serde_json::from_str(&line)?;
        ensure!(reply["ok"] == true, "{command}: {reply}");
        Ok(reply["result"].take())
    }
}

impl Node {
    /// Returns once it answers. It sends to the port `sink`, on 127.0.0.1.
    pub fn start(scenario: &str, sink: u16, options: &str) -> anyhow::Result<Self> {
        Self::start_build(OURS, scenario, sink, options)
    }

    /// The same for the program at a path.
    pub fn start_build(
        build: &str,
        scenario: &str,
        sink: u16,
        options: &str,
    ) -> anyhow::Result<Self> {
        let port = UdpSocket::bind("127.0.0.1:0")?.local_addr()?.port();
        let arguments = format!(
            "run s.toml --socket console --duration 20m --set network.port={port} \
             --set network.address=127.0.0.1:{sink} {options}"
        );
        Self::connect(Program::start_build(build, scenario, &arguments)?, port)
    }

    /// Waits until a `run` that was given `--socket console` answers.
    pub fn connect(mut program: Program, port: u16) -> anyhow::Result<Self> {
        let start = Instant::now();
        let console = loop {
            if let Ok(console) = Console::open(&program) {
                break console;
            }
            let starting = program.child.try_wait()?.is_none() && start.elapsed().as_secs() < 120;
            ensure!(starting, "the node did not start");
            std::thread::sleep(Duration::from_millis(5));
        };
        Ok(Self {
            program,
            port,
            console,
        })
    }

    pub fn ask(&mut self, command: &str) -> anyhow::Result<Value> {
        self.console.ask(command)
    }

    /// Another client's connection.
    pub fn second_console(&self) -> anyhow::Result<Console> {
        Console::open(&self.program)
    }

    /// A field of `status`.
    pub fn count(&mut self, field: &str) -> anyhow::Result<f64> {
        let status = self.ask("status")?;
        status[field].as_f64().context("no such counter")
    }

    /// A metric that has no labels.
    pub fn metric(&mut self, name: &str) -> anyhow::Result<f64> {
        let reply = self.ask("metrics")?;
        let mut lines = reply["prometheus"].as_str().unwrap_or_default().lines();
        let value = lines.find_map(|line| line.strip_prefix(name));
        Ok(value.context("no such metric")?.trim().parse()?)
    }
}
