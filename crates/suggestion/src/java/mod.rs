//! Writes a witness as a test method, and says in a sentence what it shows.

mod assertions;
pub(crate) mod names;
mod source;
mod statements;
mod style;

use std::collections::BTreeSet;

use jarlab_mutation::{MutantId, MutantList};
use jarlab_program::bytecode::descriptor::simple_name;
use jarlab_program::names::{last_name, outermost, parent_of};
use serde::{Deserialize, Serialize};

pub use source::TestSource;
pub use style::{Framework, Style};

use crate::Witness;
use crate::api::Api;
use crate::outcome::{Assertion, Outcome};
use crate::scenario::Member;
use crate::search::Lack;
use names::Names;
use statements::Statements;

/// One test method, which can join any class in its subject's package.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SuggestedTest {
    /// The outermost class that holds the mutant, with dots.
    pub subject: String,
    /// A number is added where a class has a method of this name already.
    pub name: String,
    /// The statements, without the indentation that they all share.
    pub body: Vec<String>,
    /// What the project's tests lack, and what the mutant does in this one.
    pub explanation: String,
    pub style: Style,
    comment: String,
    /// The name of `Exception`, which the project may have another use for.
    thrown: String,
    imports: BTreeSet<String>,
    has_raw_types: bool,
}

pub fn write_test(
    list: &MutantList,
    mutant: MutantId,
    witness: &Witness,
    api: &Api,
    style: &Style,
) -> SuggestedTest {
    let subject = outermost(&list.class(mutant).name);
    let (class, difference) = (subject.replace('.', "/"), &witness.difference);
    let last = &difference.scenario.0[difference.scenario.0.len() - 1].member;
    // Only the call that is meant to throw stands inside such an assertion.
    let inlines_last = difference.assertion.exception().is_none();
    let (mut statements, call) = Statements::of(
        &difference.scenario,
        Names::new(api, parent_of(&class)),
        inlines_last,
    );
    assertions::write(
        &mut statements,
        style,
        &difference.assertion,
        (&call, &last.result),
    );
    let (body, imports) = (
        std::mem::take(&mut statements.lines),
        std::mem::take(&mut statements.names.imports),
    );
    let has_raw_types = statements.names.has_raw_types;

    let location = list.location(mutant);
    let mut calls = difference.scenario.0.iter().map(|it| &it.member);
    let called = match calls.find(|it| *it.name == location.method && it.name != last.name) {
        Some(mutated) => format!("{}Then{}", name_of(mutated), capitalised(&name_of(last))),
        None => name_of(last),
    };
    let [original, mutated] = difference
        .outcomes
        .each_ref()
        .map(|it| describe(it, last.is_void(), &difference.assertion, &mut statements));
    let subject_there = if matches!(difference.outcomes[1], Outcome::Threw(_)) {
        "the test"
    } else {
        "it"
    };
    let lack = match &witness.lack {
        Lack::Assertion(test) => format!(
            "An assertion is missing: {} already makes such calls.",
            short(&test.0)
        ),
        Lack::Input(test) => format!(
            "An input is missing: {} makes such calls with other values.",
            short(&test.0)
        ),
        Lack::Call => "A call is missing.".to_owned(),
    };
    let line = location
        .line
        .map(|it| format!(", line {it}"))
        .unwrap_or_default();
    let owner =
        simple_name(&format!("L{};", list.class(mutant).name.replace('.', "/"))).replace('$', ".");
    let comment = match location.method.as_str() {
        "<init>" => format!("Guards the constructor of {owner}{line}."),
        "<clinit>" => format!("Guards the static initialiser of {owner}{line}."),
        method => format!("Guards {owner}.{method}{line}."),
    };
    SuggestedTest {
        subject: subject.to_owned(),
        name: style
            .framework
            .method_name(&(called + &assertions::name_ending(&difference.assertion))),
        body,
        explanation: format!(
            "{lack} On the original, {call} {original}. On the mutant {subject_there} {mutated}."
        ),
        style: style.clone(),
        // A backslash could start a Unicode escape, and that a new line.
        comment: comment.replace(|it: char| it == '\\' || it.is_control(), "?"),
        thrown: statements.names.class("Ljava/lang/Exception;"),
        imports,
        has_raw_types,
    }
}

fn name_of(member: &Member) -> String {
    match member.is_constructor() {
        true => format!("new{}", last_name(&member.owner).replace('$', "")),
        false => member.name.to_string(),
    }
}

/// A test's id without its package.
fn short(id: &str) -> &str {
    let class = id.split('#').next().unwrap_or_default();
    &id[class.rfind('.').map_or(0, |dot| dot + 1)..]
}

fn describe(
    outcome: &Outcome,
    is_void: bool,
    assertion: &Assertion,
    statements: &mut Statements,
) -> String {
    if let (Outcome::Threw(thrown), Assertion::ThrowsWithDetail(_, getter, check)) =
        (outcome, assertion)
        && let Some(detail) = thrown.detail(getter)
    {
        let (class, detail) = (
            simple_name(&thrown.class),
            describe(detail, false, check, statements),
        );
        return format!("throws {class}, whose {}() {detail}", getter.name);
    }
    match outcome {
        Outcome::Gave(_) if is_void => "returns".to_owned(),
        Outcome::Gave(value) => format!(
            "gives {}",
            jarlab_runner::shortened(statements.value(value), 120)
        ),
        Outcome::Object(class, _) => format!("gives an object of {}", simple_name(class)),
        Outcome::Threw(thrown) => {
            let message = thrown
                .message
                .as_ref()
                .map(|it| jarlab_runner::shortened(names::string(it), 120));
            let message = message.map(|it| format!(" with {it}")).unwrap_or_default();
            format!("throws {}{message}", simple_name(&thrown.class))
        }
        Outcome::Unfit => "cannot be called".to_owned(),
    }
}

fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}
