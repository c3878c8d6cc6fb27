//! Any text as a behaviour file, and as the code in one: `cargo fuzz run -s none behavior`.
//! What loads is also run, saved and restored.

#![no_main]

use cgf_behavior::{Agent, Fault, Host, Library, Progress, Source, Value, Vocabulary, Word};

struct Clock(u64);

impl Host for Clock {
    fn now_us(&self) -> u64 {
        self.0
    }

    fn me(&self) -> u64 {
        1
    }

    fn random(&mut self) -> f64 {
        0.5
    }

    fn ask(&mut self, _: usize, _: &[Value]) -> Result<Value, Fault> {
        Ok(self.0.is_multiple_of(2).into())
    }

    fn act(&mut self, _: usize, _: &[Value]) -> Result<Progress, Fault> {
        Ok(Progress::Running(self.0))
    }
}

fn exercise(file: &str) {
    let words = [
        Word::question("seen() -> boolean", ""),
        Word::order("go(to?: position)", ""),
    ];
    let library = match Library::load(Vocabulary::new(words), &[Source::new("fuzz", file)]) {
        Ok(library) => library,
        Err(error) => return assert!(!format!("{error:#}").is_empty()),
    };
    for behavior in library.behaviors() {
        library.graphviz(behavior.name()).unwrap();
        let mut agent = Agent::default();
        let call = library.call(behavior.name(), &[]);
        if call.and_then(|call| agent.start(&library, &call)).is_err() {
            continue;
        }
        for tick in 0..4 {
            agent.step(&library, &mut Clock(tick * 999_999));
            let saved = agent.save(&library);
            agent = saved.restore(&library).unwrap();
            assert_eq!(agent.save(&library), saved);
            agent.order_ended(&library, tick * 999_999, Ok(()));
        }
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    exercise(text);
    exercise(&format!(
        "messages.m = 'number'\n[script.a]\nlocals = {{ x = 0, p = 'path' }}\nsequence = '''{text}'''"
    ));
});
