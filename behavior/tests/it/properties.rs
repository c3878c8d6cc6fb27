//! What holds for any input. The seeds are fixed, so a failure repeats.

use cgf_behavior::{Library, Source};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::harness::{Run, load, vocabulary};

fn config() -> ProptestConfig {
    let full = std::env::var_os("CGF_TEST_FULL").is_some();
    ProptestConfig {
        cases: if full { 100_000 } else { 1_500 },
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// A sum with only the brackets that it needs, its value, and how tightly it binds.
fn sums() -> impl Strategy<Value = (String, f64, u8)> {
    let leaf = (0..100_u8).prop_map(|it| (it.to_string(), f64::from(it), 2));
    leaf.prop_recursive(5, 24, 2, |inner| {
        (inner.clone(), select(&['+', '-', '*'][..]), inner).prop_map(|(a, sign, b)| {
            let (value, binding) = match sign {
                '+' => (a.1 + b.1, 0),
                '-' => (a.1 - b.1, 0),
                _ => (a.1 * b.1, 1),
            };
            let a = if a.2 < binding {
                format!("({})", a.0)
            } else {
                a.0
            };
            let b = if b.2 <= binding {
                format!("({})", b.0)
            } else {
                b.0
            };
            (format!("{a} {sign} {b}"), value, binding)
        })
    })
}

/// Code of valid words in any order.
fn soup() -> impl Strategy<Value = String> {
    let words = "if then else ( ( ) ) [ ] { } , ; . ? : = += == < + * - not and x x 1 2s 'é' me nothing \
                 say wait pick append length flag received content send is explain main \\n \\u00e9";
    let words = select(words.split(' ').collect::<Vec<_>>());
    prop::collection::vec(words, 0..12).prop_map(|words| words.join(" "))
}

/// Three valid machines that call, interrupt and fail in every way.
fn machines() -> impl Strategy<Value = String> {
    let statement = || {
        select(
            &[
                "say('s' + n)",
                "n += 1",
                "work('w', 2)",
                "wait(1)",
                "flaky('f', 2)",
                "fail('no')",
                "b()",
                "c()",
                "c()",
                "finish",
                "if flag('x') then work('v', 1) else n = 0",
                "wait_until(flag('y'))",
                "wait(3)",
            ][..],
        )
    };
    let transition = (
        select(
            &[
                "flag('x')",
                "flag('y')",
                "after(2)",
                "done()",
                "1 / n > 2",
                "chance(0.2)",
            ][..],
        ),
        select(
            &[
                "to = 's'",
                "to = 't'",
                "to = 'end'",
                "to = 't', interrupt = true",
                "do = 'c()', interrupt = true",
            ][..],
        ),
    );
    let transition = transition.prop_map(|(when, rest)| format!("{{ when = \"{when}\", {rest} }}"));
    let state = (
        statement(),
        statement(),
        prop::collection::vec(transition, 0..3),
    );
    let state = state
        .prop_map(|(a, b, next)| format!("{{ do = \"{a}; {b}\", next = [{}] }}", next.join(", ")));
    let catch = select(
        &[
            "",
            "catch = 'retry(2)'",
            "catch = 'resume'",
            "catch = 'wait(1); resume'",
            "catch = 'c(); finish'",
        ][..],
    );
    let extra = select(
        &[
            "",
            "",
            "interruptible = false",
            "parallel = ['c()', 'wait(2)']",
            "next = { when = \"flag('y')\", to = 't' }",
        ][..],
    );
    let machine = (state.clone(), state, catch, extra).prop_map(|(s, t, catch, extra)| {
        format!("locals = {{ n = 1, mark = \"boolean = said('in')\" }}\nstate.s = {s}\nstate.t = {t}\n{catch}\n{extra}\nalways = \"say('out'); n = 1 / n\"")
    });
    [machine.clone(), machine.clone(), machine]
        .prop_map(|[a, b, c]| format!("[machine.main]\n{a}\n[machine.b]\n{b}\n[machine.c]\n{c}"))
}

fn play(run: &mut Run, from: u8, flips: &[bool]) {
    for (second, first) in (from..).zip(flips) {
        let name = if *first { "x" } else { "y" };
        let raised = run.world.flags.iter().any(|it| it == name);
        run.until(f64::from(second) + 0.5).flag(name, !raised);
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn operators_bind_as_in_rust((code, value, _) in sums()) {
        let mut run = Run::new("script.main.sequence = ''");
        prop_assert_eq!(run.agent.evaluate(&run.library, &mut run.world, &code), Ok(value.into()));
    }

    #[test]
    fn any_code_runs_or_is_refused_at_a_place_in_it(code in prop_oneof![soup(), "[^\"\\\\\\pC]{0,30}"]) {
        let file = format!("[script.main]\nlocals.x = 0\nsequence = \"{code}\"");
        match Library::load(vocabulary(), &[Source::new("f", &file)]) {
            Ok(library) => drop(Run::of(library).step()),
            Err(error) => {
                let columns = 13..=13 + code.chars().count();
                prop_assert!(error.mistakes[0].line == 3 && columns.contains(&error.mistakes[0].column), "{error}");
            }
        }
    }

    #[test]
    fn saving_and_restoring_changes_nothing(file in machines(), flips: [bool; 8]) {
        let [unbroken, restored] = [false, true].map(|restoring| {
            let mut run = Run { restoring, ..Run::of(load(&file)) };
            play(run.step(), 0, &flips);
            (run.log(), run.agent.save(&run.library), run.status, run.world.notes)
        });
        prop_assert_eq!(unbroken, restored);
    }

    #[test]
    fn no_reload_leaves_an_order_behind(old in machines(), new in machines(), flips: [bool; 4]) {
        let mut run = Run::new(&old);
        play(&mut run, 0, &flips[..2]);
        play(run.reload(&new), 2, &flips[2..]);
        run.agent.stop(&run.library, &mut run.world);
        prop_assert_eq!(run.world.orders, []);
    }
}
