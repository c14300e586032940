//! Blocks, expressions, variables and closures.

use std::collections::BTreeMap;

use super::{Access, Evaluator, MAX_STEPS, MAX_WEIGHT, Scope, library, operators};
use crate::gradle::syntax::{Argument, Block, Expression, Link};
use crate::gradle::value::{Frame, Object, Value};

/// A statement that cannot be parsed matters if it has one of these words.
const TELLING_WORDS: [&str; 6] = [
    "Test",
    "test",
    "dependencies",
    "sourceSets",
    "subprojects",
    "allprojects",
];

impl Evaluator<'_> {
    pub(super) fn new_scope(&mut self, parent: usize) -> usize {
        self.steps += 8;
        self.scopes.push(Scope {
            parent: Some(parent),
            ..Scope::default()
        });
        self.scopes.len() - 1
    }

    /// The one that has the variable.
    pub(super) fn scope_of(&self, frame: &Frame, name: &str) -> Option<usize> {
        std::iter::successors(Some(frame.scope), |it| self.scopes[*it].parent)
            .find(|it| self.scopes[*it].variables.contains_key(name))
    }

    pub(super) fn declare(&mut self, scope: usize, name: &str, value: Value) {
        self.steps += name.len() / 16;
        self.scopes[scope].variables.insert(name.to_owned(), value);
    }

    /// Runs a block, and returns the value of its last statement.
    pub(super) fn block(&mut self, frame: &Frame, block: &Block) -> Value {
        // A function can be called before its declaration.
        let (functions, others): (Vec<_>, Vec<_>) = block
            .iter()
            .partition(|it| matches!(it.expression, Expression::Function(..)));
        self.steps += block.len();
        let (line, mut last) = (self.line, Value::Null);
        for statement in functions.into_iter().chain(others) {
            if self.returned.is_none() && self.steps < MAX_STEPS {
                self.line = statement.line;
                last = self.within_limits(|it| it.evaluate(frame, &statement.expression, true));
            }
        }
        self.line = line;
        last
    }

    pub(super) fn value(&mut self, frame: &Frame, expression: &Expression) -> Value {
        self.within_limits(|it| it.evaluate(frame, expression, false))
    }

    fn evaluate(&mut self, frame: &Frame, expression: &Expression, is_statement: bool) -> Value {
        match expression {
            Expression::Text(text) => return Value::Text(text.clone()),
            Expression::Template(parts) => {
                return Value::Text(
                    parts
                        .iter()
                        .map(|it| self.value(frame, it).spelling())
                        .collect(),
                );
            }
            Expression::Collection(items) => return self.collection(frame, items),
            Expression::Closure(closure) => return Value::Closure(closure.clone(), frame.clone()),
            Expression::Chain(receiver, links) => {
                return self.chain(frame, receiver.as_deref(), links, is_statement);
            }
            Expression::Not(operand) => {
                return operators::verdict(self.value(frame, operand).truth().map(|it| !it));
            }
            Expression::Operations(first, rest) => return self.operations(frame, first, rest),
            Expression::Branches(branches) => return self.branches(frame, branches, is_statement),
            Expression::Unknown => {}
            Expression::Unread(words) => self.pass_over(frame, words),
            Expression::Uncertain(block) => self.perhaps(frame, block),
            Expression::Return(value) => self.returned = Some(self.value(frame, value)),
            Expression::Assignment(target, operator, values) => {
                self.assignment(frame, target, operator, values)
            }
            Expression::Declaration(name, value) => {
                let value = self.value(frame, value);
                self.declare(frame.scope, name, value);
            }
            Expression::Function(name, closure) => self.declare(
                frame.scope,
                name,
                Value::Closure(closure.clone(), frame.clone()),
            ),
            Expression::Constants(name, body) => {
                let inner = Frame {
                    scope: self.new_scope(frame.scope),
                    ..frame.clone()
                };
                self.declarations(&inner, body);
                let constants =
                    self.within_limits(|it| Value::Map(it.scopes[inner.scope].variables.clone()));
                self.declare(frame.scope, name, constants);
            }
        }
        Value::Unknown
    }

    pub(super) fn declarations(&mut self, frame: &Frame, block: &Block) {
        self.steps += block.len();
        for statement in block {
            if let Expression::Declaration(..)
            | Expression::Function(..)
            | Expression::Constants(..) = statement.expression
            {
                self.value(frame, &statement.expression);
            }
        }
    }

    fn pass_over(&mut self, frame: &Frame, words: &[String]) {
        self.steps += words.len();
        let is_telling = words.iter().any(|it| TELLING_WORDS.contains(&it.as_str()));
        if is_telling
            || matches!(
                frame.delegate.names()[..],
                ["dependencies" | "sourceSets" | "testing" | "settings", ..]
                    | ["tasks", "test" | "*Test", ..]
            )
        {
            self.give_up(frame, frame.project);
        }
    }

    fn collection(&mut self, frame: &Frame, items: &[Argument]) -> Value {
        let mut values = self.arguments(frame, items);
        if items.iter().any(|it| it.name.is_some()) {
            values.swap_remove(0)
        } else {
            Value::List(values)
        }
    }

    fn arguments(&mut self, frame: &Frame, arguments: &[Argument]) -> Vec<Value> {
        let (mut values, mut named) = (Vec::new(), BTreeMap::new());
        for argument in arguments {
            let value = self.value(frame, &argument.value);
            match &argument.name {
                Some(name) => _ = named.insert(self.value(frame, name).spelling(), value),
                None => values.push(value),
            }
        }
        if !named.is_empty() {
            values.insert(0, Value::Map(named));
        }
        values
    }

    fn operations(
        &mut self,
        frame: &Frame,
        first: &Expression,
        rest: &[(&str, Expression)],
    ) -> Value {
        let mut left = self.value(frame, first);
        for (operator, operand) in rest {
            left = match (*operator, left.truth()) {
                ("||" | "?:", Some(true)) | ("&&", Some(false)) => left,
                _ => {
                    let right = self.value(frame, operand);
                    self.within_limits(|_| operators::operate(left, operator, right))
                }
            };
        }
        left
    }

    fn branches(
        &mut self,
        frame: &Frame,
        branches: &[(Option<Expression>, Block)],
        is_statement: bool,
    ) -> Value {
        let mut is_open = false;
        for (condition, block) in branches {
            let holds = condition
                .as_ref()
                .map_or(Some(true), |it| self.value(frame, it).truth());
            match (holds, &block[..]) {
                (Some(false), _) => continue,
                (Some(true), [only]) if !is_open && !is_statement => {
                    return self.value(frame, &only.expression);
                }
                (Some(true), _) if !is_open => return self.block(frame, block),
                _ if is_statement => self.perhaps(frame, block),
                _ => {}
            }
            is_open = true;
            if holds.is_some() {
                break;
            }
        }
        Value::Unknown
    }

    fn perhaps(&mut self, frame: &Frame, block: &Block) {
        self.doubtfully(true, |it| it.block(frame, block));
        self.may_have_returned |= self.returned.take().is_some();
    }

    pub(super) fn chain(
        &mut self,
        frame: &Frame,
        receiver: Option<&Expression>,
        links: &[Link],
        is_statement: bool,
    ) -> Value {
        let mut value = receiver.map(|it| self.value(frame, it));
        for (index, link) in links.iter().enumerate() {
            let arguments = self.arguments(frame, link.arguments.as_deref().unwrap_or_default());
            let access = Access {
                name: &link.name,
                arguments: &arguments,
                is_call: link.arguments.is_some(),
                type_argument: link.type_argument.as_deref(),
                is_statement,
            };
            self.steps += link.name.len() / 16;
            value = Some(self.within_limits(|it| match value {
                None => it.unqualified(frame, access),
                Some(owner @ (Value::List(_) | Value::Map(_)))
                    if library::CHANGING.contains(&access.name)
                        && !library::has_objects(&owner) =>
                {
                    it.store(
                        frame,
                        receiver,
                        &links[..index],
                        "=",
                        library::changed(owner, access),
                    );
                    Value::Unknown
                }
                Some(owner) => it.access(frame, owner, access),
            }));
        }
        self.settled(value.unwrap_or_default())
    }

    /// Runs a closure. With a delegate, the closure configures that delegate.
    pub(super) fn invoke(
        &mut self,
        closure: &Value,
        arguments: &[Value],
        delegate: Option<Object>,
    ) -> Value {
        let Value::Closure(closure, home) = closure else {
            return Value::Unknown;
        };
        self.within_limits(|evaluator| {
            let mut frame = Frame {
                scope: evaluator.new_scope(home.scope),
                ..home.clone()
            };
            if let Some(delegate) = delegate {
                frame.project = if delegate.path.is_empty() {
                    delegate.project
                } else {
                    frame.project
                };
                frame.delegate = delegate;
            }
            let names = closure
                .parameters
                .iter()
                .map(String::as_str)
                .chain(closure.parameters.is_empty().then_some("it"));
            for (index, name) in names.enumerate() {
                let argument = arguments
                    .get(index)
                    .filter(|it| it.weight(0).is_some_and(|it| it < MAX_WEIGHT));
                let value = evaluator.within_limits(|_| argument.cloned().unwrap_or_default());
                evaluator.declare(frame.scope, name, value);
            }
            evaluator.body(&frame, &closure.body)
        })
    }

    /// Runs the body of a closure or a script, which a `return` ends.
    pub(super) fn body(&mut self, frame: &Frame, block: &Block) -> Value {
        let (outer_return, outer_doubt) = (
            self.returned.take(),
            std::mem::take(&mut self.may_have_returned),
        );
        let last = self.doubtfully(outer_doubt, |it| it.block(frame, block));
        let value = std::mem::replace(&mut self.returned, outer_return).unwrap_or(last);
        match std::mem::replace(&mut self.may_have_returned, outer_doubt) {
            true => Value::Unknown,
            false => value,
        }
    }

    pub(super) fn configure(&mut self, object: &Object, closure: Option<&Value>) -> Value {
        let value = Value::Object(object.clone());
        if let Some(closure) = closure {
            let (known, outer) = (
                self.build.projects[object.project].settings.len(),
                self.named_tasks.take(),
            );
            self.invoke(closure, std::slice::from_ref(&value), Some(object.clone()));
            // What it does depends on the task's name, so it runs again for each task, once all are known.
            if self.named_tasks.as_ref() == Some(object) {
                self.build.projects[object.project].settings.truncate(known);
                self.for_each_task
                    .push((object.clone(), closure.clone(), self.doubts()));
                self.named_tasks = None;
            }
            self.named_tasks = self.named_tasks.take().or(outer);
        }
        value
    }
}
