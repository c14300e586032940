//! Follows a build's scripts as far as their values are plain, and notes what they say to Gradle's model.
//!
//! The evaluator assumes a plain `gradle check`: no environment variable, system property or project property comes
//! from outside. Both branches of a condition that cannot be decided are followed, and their settings are marked as
//! doubtful.

mod assignments;
mod library;
mod objects;
mod operators;
mod plugins;
mod projects;
mod scripts;
mod statements;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub(super) use scripts::{BUILD_SCRIPTS, SETTINGS_SCRIPTS, evaluate};

use super::catalog::Catalog;
use super::model::{Build, Setting};
use super::syntax::Block;
use super::value::{Frame, Object, Value};
use crate::layout::Project;

/// The limit of steps for a whole build. A step makes about one word of a value, and a usual script takes a few
/// thousand.
const MAX_STEPS: usize = 5_000_000;
/// The largest size of one value.
const MAX_WEIGHT: usize = 10_000;
/// The deepest nesting of expressions, blocks and calls within each other.
const MAX_DEPTH: usize = 96;

struct Evaluator<'a> {
    files: &'a Project<'a>,
    build: Build,
    catalogs: BTreeMap<String, Catalog>,
    /// The first has the constants of the build's own logic.
    scopes: Vec<Scope>,
    /// The scripts by place, with `None` for one that cannot be parsed.
    parsed: BTreeMap<String, Option<Rc<Block>>>,
    plugins: plugins::Plugins,
    /// Closures that wait for an event in a project, with whether each is doubtful.
    callbacks: BTreeMap<(usize, Event), Vec<(Value, bool)>>,
    /// The tasks of a type, if the current closure has asked for the name of one.
    named_tasks: Option<Object>,
    /// The tasks that a closure is to configure, each with the closure and whether it is doubtful.
    for_each_task: Vec<(Object, Value, bool)>,
    /// The projects whose scripts have started.
    evaluated: BTreeSet<usize>,
    /// While the settings script runs, which may still rename and move projects.
    is_in_settings: bool,
    has_unknown_includes: bool,

    steps: usize,
    depth: usize,
    line: u32,
    is_doubtful: bool,
    /// The value of a `return` that is on its way out of a closure.
    returned: Option<Value>,
    may_have_returned: bool,
}

#[derive(Default)]
struct Scope {
    parent: Option<usize>,
    variables: BTreeMap<String, Value>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    BeforeEachProject,
    Applied(String),
    Evaluated,
    AllEvaluated,
}

/// A link of a chain, with the values of its arguments.
#[derive(Clone, Copy)]
struct Access<'a> {
    name: &'a str,
    /// Named ones come first, as one map.
    arguments: &'a [Value],
    is_call: bool,
    type_argument: Option<&'a str>,
    /// Whether the access's chain stands alone, and so is there for its effect.
    is_statement: bool,
}

impl<'a> Access<'a> {
    fn property(name: &'a str) -> Access<'a> {
        Access {
            name,
            arguments: &[],
            is_call: false,
            type_argument: None,
            is_statement: false,
        }
    }

    fn argument(&self, index: usize) -> &'a Value {
        self.arguments.get(index).unwrap_or(&Value::Unknown)
    }

    fn text(&self) -> Option<&'a str> {
        self.argument(0).text()
    }

    fn closure(&self) -> Option<&'a Value> {
        self.arguments
            .last()
            .filter(|it| matches!(it, Value::Closure(..)))
    }

    /// The simple name of the class among its arguments, or of its type argument.
    fn class(&self) -> Option<&'a str> {
        let of = |value: &'a Value| {
            let names = value.get("type").unwrap_or(value).object()?.path.iter();
            names
                .rev()
                .find(|it| it.starts_with(char::is_uppercase))
                .map(String::as_str)
        };
        self.type_argument
            .or_else(|| self.arguments.iter().find_map(of))
    }
}

impl Evaluator<'_> {
    fn doubts(&self) -> bool {
        self.is_doubtful || self.may_have_returned
    }

    fn doubtfully<T>(&mut self, is_doubtful: bool, run: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.is_doubtful;
        self.is_doubtful |= is_doubtful;
        let result = run(self);
        self.is_doubtful = before;
        result
    }

    /// Counts the steps and the depth, and gives up on a value that is too large.
    fn within_limits(&mut self, run: impl FnOnce(&mut Self) -> Value) -> Value {
        if self.depth >= MAX_DEPTH {
            self.steps = MAX_STEPS;
        }
        if self.steps >= MAX_STEPS {
            return Value::Unknown;
        }
        self.depth += 1;
        let value = run(self);
        self.depth -= 1;
        let weight = value.weight(0).unwrap_or(MAX_WEIGHT);
        self.steps += weight;
        if weight < MAX_WEIGHT {
            value
        } else {
            Value::Unknown
        }
    }

    fn record(&mut self, frame: &Frame, target: Object, arguments: &[Value], replaces: bool) {
        self.steps += arguments
            .iter()
            .filter_map(|it| it.weight(0))
            .sum::<usize>()
            + target.path.len();
        let is_doubtful = self.doubts() || target.path.iter().any(|it| it == super::model::SOME);
        let setting = Setting {
            path: target.path,
            arguments: arguments.to_vec(),
            replaces,
            is_doubtful,
            script: frame.script.clone(),
            line: self.line,
        };
        self.build.projects[target.project].settings.push(setting);
    }

    /// Notes that the current line does something which is not followed.
    fn give_up(&mut self, frame: &Frame, project: usize) {
        let note = format!(
            "Line {} of {} is not followed here.",
            self.line, frame.script
        );
        self.build.projects[project].unread.insert(note);
    }

    fn wait_for(&mut self, project: usize, event: Event, access: Access) {
        self.steps += 8;
        let callback = access.closure().map(|it| (it.clone(), self.doubts()));
        self.callbacks
            .entry((project, event))
            .or_default()
            .extend(callback);
    }

    fn announce(&mut self, project: usize, event: Event) {
        let key = (project, event);
        // A callback may add further ones.
        while let Some(callbacks) = self.callbacks.remove(&key) {
            for (closure, is_doubtful) in callbacks {
                let delegate = (key.1 == Event::Evaluated).then(|| Object::at(project, &[]));
                self.doubtfully(is_doubtful, |it| {
                    it.invoke(&closure, &[Value::project(project)], delegate)
                });
            }
        }
    }
}
