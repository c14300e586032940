//! Assignments to variables, to properties and to Gradle's model.

use super::{Evaluator, operators};
use crate::gradle::syntax::{Expression, Link};
use crate::gradle::value::{Frame, Object, Value};

impl Evaluator<'_> {
    pub(super) fn assignment(
        &mut self,
        frame: &Frame,
        target: &Expression,
        operator: &str,
        values: &[Expression],
    ) {
        for value in values {
            let value = self.value(frame, value);
            if let Expression::Chain(receiver, links) = target {
                self.store(frame, receiver.as_deref(), links, operator, value);
            }
        }
    }

    pub(super) fn store(
        &mut self,
        frame: &Frame,
        receiver: Option<&Expression>,
        links: &[Link],
        operator: &str,
        value: Value,
    ) {
        self.within_limits(|evaluator| {
            evaluator.store_within_limits(frame, receiver, links, operator, value);
            Value::Unknown
        });
    }

    fn store_within_limits(
        &mut self,
        frame: &Frame,
        receiver: Option<&Expression>,
        links: &[Link],
        operator: &str,
        value: Value,
    ) {
        let Some((last, before)) = links.split_last() else {
            return;
        };
        let key = match last.arguments.as_deref() {
            None => Value::from(last.name.as_str()),
            Some([index]) if last.name == "getAt" => self.value(frame, &index.value),
            Some(_) => return drop(self.chain(frame, receiver, links, true)),
        };
        let owner = match (receiver, before) {
            (None, []) => match self.scope_of(frame, &last.name) {
                Some(scope) => {
                    let value = self.combined(
                        self.scopes[scope].variables[&last.name].clone(),
                        operator,
                        value,
                    );
                    return self.declare(scope, &last.name, value);
                }
                None => Value::Object(frame.delegate.clone()),
            },
            _ => self.chain(frame, receiver, before, false),
        };
        if let Value::Map(mut entries) = owner {
            let earlier = entries.remove(&key.spelling()).unwrap_or_default();
            entries.insert(key.spelling(), self.combined(earlier, operator, value));
            return self.store(frame, receiver, before, "=", Value::Map(entries));
        }
        for object in owner.items().into_iter().filter_map(Value::object) {
            let value = self.within_limits(|_| value.clone());
            match last.arguments.is_none() || matches!(object.names()[..], [] | ["ext"]) {
                true => self.set(frame, object.clone(), &key.spelling(), operator, value),
                false => self.record(frame, object.clone(), &[key.clone(), value], false),
            }
        }
    }

    fn combined(&mut self, earlier: Value, operator: &str, value: Value) -> Value {
        self.within_limits(|evaluator| match operator {
            _ if evaluator.doubts() => Value::Unknown,
            "=" => value,
            "-=" => operators::operate(earlier, "-", value),
            _ => operators::operate(earlier, "+", value),
        })
    }

    pub(super) fn set(
        &mut self,
        frame: &Frame,
        owner: Object,
        name: &str,
        operator: &str,
        value: Value,
    ) {
        let project = owner.project;
        match (&owner.names()[..], name) {
            ([], "name" | "projectDir") if self.is_in_settings => {
                return self.rename_or_move(frame, project, name, &value);
            }
            (["layout"], "buildDirectory") => {
                return self.set(frame, Object::at(project, &[]), "buildDir", operator, value);
            }
            ([] | ["ext"] | ["settings", "ext"], _) => {
                let earlier = self
                    .build
                    .property(project, name)
                    .cloned()
                    .unwrap_or_default();
                let combined = self.combined(earlier, operator, value.clone());
                self.build.projects[project]
                    .properties
                    .insert(name.to_owned(), combined);
            }
            _ => {}
        }
        let target = owner.child(name);
        match operator {
            "-=" => self.record(frame, target.child("remove"), &[value], false),
            _ => self.record(frame, target, &[value], operator == "="),
        }
    }
}
