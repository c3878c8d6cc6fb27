//! Expressions outside behaviour files: a host's triggers and scores, and a debugger's questions.

use super::expressions::{Compiler, Setting};
use super::source::{Diagnostic, Source};
use crate::fault::Fault;
use crate::host::Host;
use crate::program::{Expr, Library};
use crate::run::{Agent, Scope};
use crate::syntax;
use crate::value::{Type, Value};

/// An expression that belongs to no agent, so it can use only
/// [impersonal](crate::Word::impersonal) questions.
#[derive(Clone, Debug)]
pub struct Expression(Expr);

impl Expression {
    /// Checks that `code` gives the `expected` type, which may be [`Type::Any`]. For a name that
    /// the library does not know, `shorthand` can give a call that stands for it.
    pub fn compile(
        library: &Library,
        code: &str,
        expected: Type,
        shorthand: &dyn Fn(&str) -> Option<String>,
    ) -> Result<Self, Diagnostic> {
        let compiler = Compiler {
            shorthand,
            ..Compiler::new(library, &[], Setting::Impersonal)
        };
        compile(compiler, code, expected).map(Self)
    }

    /// Evaluates the expression now. `library` must be the library that it was compiled with.
    pub fn evaluate(&self, library: &Library, host: &mut dyn Host) -> Result<Value, Fault> {
        Scope::new(library, host).value(&self.0)
    }
}

impl Agent {
    /// The value of `code` in the agent's innermost frame.
    pub fn evaluate(
        &self,
        library: &Library,
        host: &mut dyn Host,
        code: &str,
    ) -> Result<Value, Fault> {
        let (depth, slots) = self.innermost(library);
        let expr = compile(
            Compiler::new(library, slots, Setting::State),
            code,
            Type::Any,
        );
        let expr = expr.map_err(|it| {
            Fault::new(
                "bad_expression",
                format_args!("column {}: {}", it.column, it.message),
            )
        })?;
        Scope::within(library, host, self, (0, depth)).value(&expr)
    }
}

fn compile(mut compiler: Compiler<'_>, code: &str, expected: Type) -> Result<Expr, Diagnostic> {
    let source = Source::new("expression", code);
    let expr = syntax::expression(source.text())
        .and_then(|it| compiler.typed(&it, expected, "the expression"));
    expr.map_err(|mistake| source.diagnose(mistake.at, &mistake.explain(source.text())))
}
