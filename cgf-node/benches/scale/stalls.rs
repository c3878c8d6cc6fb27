//! How long each command holds up the other clients of a large node.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::Plan;
use crate::figure::Target::{self, AtMost};
use crate::figure::show;
use crate::program::Node;
use crate::tenfold::army;
use crate::traffic::socket;

/// The last two may take longer, but not as long as other nodes keep a silent track.
const COMMANDS: [(&str, f64); 20] = [
    ("status", 100.0),
    ("list", 100.0),
    ("units", 100.0),
    ("show All", 100.0),
    ("doctor", 100.0),
    ("metrics", 100.0),
    ("resupply All", 100.0),
    ("damage All mobility", 100.0),
    ("repair All", 100.0),
    ("roe All hold", 100.0),
    ("formation All line", 100.0),
    ("checkpoint c.cgfc", 100.0),
    ("save saved.toml", 100.0),
    ("reload", 100.0),
    ("pause", 100.0),
    ("resume", 100.0),
    ("task All advance 1000", 100.0),
    ("halt All", 100.0),
    ("restore c.cgfc", 7_000.0),
    ("reset", 7_000.0),
];

pub fn measure(plan: &Plan) -> anyhow::Result<()> {
    let count = plan.count.unwrap_or(100_000);
    println!(
        "run: {count} tanks under one parent. The longest wait of another client in ms, until a second after each reply"
    );
    let (_sink, port) = socket()?;
    let mut node = Node::start(&army(count / 4), port, "--set network.bundle=true")?;
    let mut other = node.second_console()?;
    std::thread::sleep(Duration::from_secs(3));
    let start = [("", f64::MAX)];
    for (command, most_ms) in start.into_iter().chain(COMMANDS) {
        let is_over = AtomicBool::new(false);
        let longest = std::thread::scope(|scope| {
            let asking = scope.spawn(|| {
                let mut longest = Duration::ZERO;
                while !is_over.load(Ordering::Relaxed) {
                    let asked = Instant::now();
                    other.ask("format json")?;
                    longest = longest.max(asked.elapsed());
                    std::thread::sleep(Duration::from_millis(2));
                }
                anyhow::Ok(longest)
            });
            let reply = (!command.is_empty()).then(|| node.ask(command));
            std::thread::sleep(Duration::from_secs(1));
            is_over.store(true, Ordering::Relaxed);
            reply.transpose()?;
            asking.join().expect("the client does not panic")
        })?;
        let (name, target) = match command {
            "" => ("baseline: no command", Target::None),
            _ => (command, AtMost(most_ms)),
        };
        show(name, target, longest.as_secs_f64() * 1e3);
    }
    Ok(())
}
