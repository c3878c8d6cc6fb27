//! What a page that watches a crowd costs the node's loop, and what it is sent.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use anyhow::Context;
use serde_json::{Value, json};

use crate::Plan;
use crate::crowd::wanderers;
use crate::figure::{Runs, Target};
use crate::program::Node;
use crate::traffic::socket;

struct Watched {
    /// Of the thread that runs the simulation.
    core: f64,
    frames: f64,
    bytes: f64,
}

pub fn measure(plan: &Plan) -> anyhow::Result<()> {
    let count = plan.count.unwrap_or(50_000);
    let span = Duration::from_secs(if plan.quick { 2 } else { 10 });
    println!("plan view: a crowd of {count}, and a map of 1600 by 1000 pixels, for {span:?}");
    let (_sink, port) = socket()?;
    let options = "--set network.bundle=true --set view.listen=0";
    let mut node = Node::start(&wanderers(count), port, options)?;
    node.ask("step 1m")?;
    node.ask("resume")?;
    let camera = node.ask("view")?;
    let whole_m = camera["scale"].as_f64().context("no scale")?;
    // Resuming announces every entity, which is not what is measured.
    std::thread::sleep(Duration::from_secs(5));

    // The page's own periods, and then none.
    for (name, width_m, period_s) in [
        ("no page", None, 1.0),
        ("the whole arena", Some(whole_m), 1.0),
        ("5 km across", Some(5_000.0), 0.2),
        ("the whole arena, asked for flat out", Some(whole_m), 0.0),
    ] {
        let view = width_m.map(|width_m| {
            json!({"center": [camera["x"], camera["y"]], "pixel_m": width_m / 1600.0, "pixels": [1600, 1000], "find": ""})
        });
        let address = camera["address"].as_str().context("no address")?;
        let runs = Runs::of(|| watch(&node, address, view.as_ref(), period_s, span))?;
        runs.show(
            &format!("{name}: % of a core in the loop"),
            Target::None,
            |it| it.core * 100.0,
        );
        if view.is_some() {
            runs.show("  frames a second", Target::None, |it| {
                it.frames / span.as_secs_f64()
            });
            runs.show("  kB a frame", Target::None, |it| {
                it.bytes / it.frames / 1e3
            });
        }
    }
    Ok(())
}

fn watch(
    node: &Node,
    address: &str,
    view: Option<&Value>,
    period_s: f64,
    span: Duration,
) -> anyhow::Result<Watched> {
    let loop_s = || -> anyhow::Result<f64> {
        let fields =
            std::fs::read_to_string(format!("/proc/{}/schedstat", node.program.child.id()))?;
        Ok(fields.split(' ').next().unwrap_or("").parse::<f64>()? / 1e9)
    };
    let mut after = Value::Null;
    let mut next = || -> anyhow::Result<usize> {
        let Some(view) = view else { return Ok(0) };
        let body = frame(
            address,
            &json!({"after": after, "seen": u64::MAX, "view": view}),
        )?;
        after = serde_json::from_str::<Value>(&body)?["result"]["frame"].take();
        Ok(body.len())
    };
    next()?;
    let (start, before_s, mut frames, mut bytes) = (Instant::now(), loop_s()?, 0.0, 0.0);
    while start.elapsed() < span {
        std::thread::sleep(Duration::from_secs_f64(period_s));
        (frames, bytes) = (frames + 1.0, bytes + next()? as f64);
    }
    let core = (loop_s()? - before_s) / start.elapsed().as_secs_f64();
    Ok(Watched {
        core,
        frames,
        bytes,
    })
}

fn frame(address: &str, wish: &Value) -> anyhow::Result<String> {
    let (host, path) = address
        .trim_start_matches("http://")
        .split_once('/')
        .context("no token")?;
    let (mut stream, body, mut answer) =
        (TcpStream::connect(host)?, wish.to_string(), String::new());
    let request = format!(
        "POST /{path}api/frame HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\
         Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(request.as_bytes())?;
    stream.read_to_string(&mut answer)?;
    Ok(answer
        .split_once("\r\n\r\n")
        .context("no body")?
        .1
        .to_owned())
}
