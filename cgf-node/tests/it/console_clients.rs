//! The control socket as `nc -U` sees it, and `ctl`.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;

use serde_json::{Value, json};

use crate::harness::{Folder, Node, PATIENCE, eventually, free_port};
use crate::wire::{assert_near, json_lines, words};

fn connect(folder: &Folder, node: &Node, input: &[u8]) -> UnixStream {
    let mut stream = UnixStream::connect(folder.path(&node.socket)).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.write_all(input).unwrap();
    stream
}

#[test]
fn each_line_gets_one_reply_in_order_even_after_the_input_ends() {
    let folder = Folder::new();
    let node = folder.node(free_port(), 1, &["--paused"]);
    let long = "x".repeat(100_000);
    let input =
        format!("CREATE a M1A1 5,5\r\nspeed a 2\n{long}\nstep 2s\nformat json\nwait 1\nhalt b\n");
    let mut stream = connect(
        &folder,
        &node,
        &[input.as_bytes(), b"\xFF\nget update.period"].concat(),
    );
    stream.shutdown(Shutdown::Write).unwrap();
    let mut output = String::new();
    stream.read_to_string(&mut output).unwrap();
    let (text, rest) = output.split_at(output.find('{').unwrap());
    let refusal = "error: a command is at most 65536 bytes long";
    assert_eq!(
        text,
        format!("name: a\nid: 1:1:1\nok\norder: 1\nok\n{refusal}\ntime: 2.0\nok\n")
    );
    let replies = json_lines(rest);
    assert_eq!(replies[0], json!({"ok": true, "result": null}));
    assert_eq!(replies[1]["result"]["event"], "completed");
    assert_eq!(
        [&replies[2]["code"], &replies[3]["code"]],
        ["no_such_entity", "bad_command"]
    );
    assert_eq!(replies[4..], [json!({"ok": true, "result": "100ms"})]);
}

#[test]
fn stalled_and_vanished_clients_hold_nobody_up_and_a_slow_watcher_gets_a_gap() {
    let folder = Folder::new();
    folder.write(
        "s.toml",
        "[[crowd]]\nprefix = \"T\"\ntype = \"t72\"\ncount = 2000\n",
    );
    let node = folder.node(free_port(), 1, &["s.toml", "--paused"]);
    let _stalled = connect(&folder, &node, b"list\nlist\nlist\nlist\n");
    drop(connect(&folder, &node, b"speed T1 5\nwait 1\n"));
    let mut watcher = BufReader::new(connect(&folder, &node, b"watch since 0\n")).lines();
    assert_eq!(watcher.next().unwrap().unwrap(), "ok");
    for _ in 0..8 {
        node.ask("reset");
    }
    node.ask("remove T7");
    let (mut seq, mut gaps) = (0, 0);
    for line in watcher {
        let event: Value = serde_json::from_str(&line.unwrap()).unwrap();
        seq += event["missed"].as_u64().unwrap_or(1);
        assert_eq!(event["seq"], seq);
        gaps += usize::from(event["event"] == "gap");
        if seq > 34_000 && event["entity"] == "T7" {
            break;
        }
    }
    assert!(gaps > 0 && seq > 34_000);
    eventually("the report", || {
        node.process.log().contains("client has gone").then_some(())
    });
}

#[test]
fn ctl_finds_the_only_node_and_lists_several() {
    let folder = Folder::new();
    folder.run(&words("ctl status")).fails(3, &["no node"]);
    let start = |application: u16| {
        let port = free_port();
        let line = format!(
            "run --duration 5m --set network.port={port} --set network.application={application}"
        );
        folder.spawn(folder.command(&words(&line)))
    };
    let _first = start(100);
    assert_eq!(
        folder
            .run(&words("ctl --wait-ready 30s get network.application"))
            .ok(),
        "100\n"
    );
    let _second = start(200);
    let line = "ctl --wait-ready 30s --set network.application=200 get network.application";
    assert_eq!(folder.run(&words(line)).ok(), "200\n");
    folder
        .run(&words("ctl status"))
        .fails(2, &["1-100.sock", "1-200.sock"]);
}

#[test]
fn ctl_passes_words_on_and_fails_when_the_order_does() {
    let folder = Folder::new();
    let node = folder.node(free_port(), 1, &[]);
    folder
        .run(&[
            "ctl",
            "--socket",
            &node.socket,
            "create",
            "Big One",
            "t72",
            "0.5,50",
            "heading",
            "-90",
        ])
        .ok();
    assert_near(&node.ctl("show 1:1:1 --json").json()["heading"], 270.0, 0.0);
    node.ctl("--wait speed 1:1:1 9")
        .fails(1, &["failed", "edge"]);
    assert_eq!(node.ask("--wait speed 1:1:1 -1km/h")["event"], "completed");
    node.ctl("sped A 1").fails(1, &["did you mean `speed`?"]);
    assert!(
        node.ctl("list")
            .ok()
            .lines()
            .nth(1)
            .unwrap()
            .starts_with("1:1:1  Big One  t72")
    );

    folder.write(
        "script",
        "\u{FEFF}# two tanks\r\ncreate B t72 90,90\r\n\r\nhalt Z\r\ncreate C t72 60,60\r\n",
    );
    let mut script = folder.command(&["ctl", "--socket", &node.socket]);
    script.stdin(File::open(folder.path("script")).unwrap());
    folder
        .spawn(script)
        .finish()
        .fails(1, &["line 4: unknown entity `Z`"]);
    let watch =
        folder.spawn(folder.command(&["ctl", "--socket", &node.socket, "watch", "since", "1"]));
    eventually("events", || {
        watch.output().contains("\"entity\":\"C\"").then_some(())
    });
    node.stop().ok();
    assert_eq!(
        json_lines(&watch.finish().ok()).last().unwrap()["event"],
        "removed"
    );
}

#[test]
#[ignore = "needs tmux"]
fn the_prompt_completes_and_remembers() {
    let folder = Folder::new();
    let node = folder.node(free_port(), 1, &[]);
    let tmux = |args: &[&str]| {
        let mut command = std::process::Command::new("tmux");
        command
            .args(["-f", "/dev/null", "-S"])
            .arg(folder.path("tmux"))
            .args(args);
        let output = command
            .current_dir(folder.path(""))
            .env("XDG_STATE_HOME", folder.path(""))
            .output();
        String::from_utf8(output.expect("tmux is installed").stdout).unwrap()
    };
    let shows = |text: &str| {
        eventually(text, || {
            tmux(&["capture-pane", "-p"]).contains(text).then_some(())
        })
    };
    let ctl = format!(
        "{} ctl --socket {}",
        env!("CARGO_BIN_EXE_cgf-node"),
        node.socket
    );
    tmux(&[
        "new-session",
        "-d",
        &format!("timeout --foreground 60 {ctl}; echo again; timeout --foreground 60 {ctl}"),
    ]);
    shows("cgf>");
    tmux(&[
        "send-keys",
        "cre",
        "Tab",
        "Alpha m1a",
        "Tab",
        "5,5",
        "Enter",
    ]);
    shows("id: 1:1:1\ncgf>");
    tmux(&["send-keys", "hal", "Tab", "al", "Tab", "Enter"]);
    shows("cgf> halt Alpha\norder: 1\ncgf>");
    tmux(&["send-keys", "C-d"]);
    shows("leaves.\ncgf>\n");
    tmux(&["send-keys", "Up", "Enter"]);
    shows("order: 2");
    tmux(&["kill-server"]);
}

#[test]
fn a_list_of_units_that_takes_several_pages_comes_as_one_reply() {
    let folder = Folder::new();
    let row = |row| {
        let at = format!(
            "at = '500,{}'\ncount = 50\nstep = [300, 0]",
            500 + 300 * row
        );
        format!("[[unit]]\nname = 'R{row}S'\ntemplate = 'hmmwv-section'\n{at}\n")
    };
    folder.write("s.toml", (0..45).map(row).collect::<String>());
    let node = folder.node(free_port(), 1, &["s.toml", "--paused"]);
    let units = node.ask("units");
    let names = units.as_array().unwrap().iter();
    let names = names.map(|unit| unit["name"].as_str().unwrap());
    assert!(names.eq((0..45).flat_map(|row| (1..=50).map(move |nth| format!("R{row}S{nth}")))));
}
