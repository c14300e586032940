//! Writes a scenario's calls. A result that is used once, and at once, needs no variable.

use jarlab_program::bytecode::descriptor::of_class;
use jarlab_program::bytecode::{Name, Type, flags};
use rustc_hash::FxHashMap;

use super::names::{self, Names};
use crate::scenario::{Call, OBJECT, Scenario, Value};

/// A longer expression gets a variable of its own.
const LONGEST_INLINED: usize = 60;
/// With the names that a test has other uses for.
const KEYWORDS: &str = "abstract assert boolean break byte case catch char class const continue default do double else enum \
    extends false final finally float for goto if implements import instanceof int interface java long native new null package \
    private protected public return short static strictfp super switch synchronized this throw thrown throws transient true try \
    void volatile while";

pub struct Statements<'a> {
    pub names: Names<'a>,
    scenario: &'a Scenario,
    pub lines: Vec<String>,
    /// The calls that are written but not yet placed, in their order, with their expressions.
    waiting: Vec<(usize, String)>,
    /// The variable or the expression that stands for each call's result.
    results: FxHashMap<usize, String>,
    uses_of_name: FxHashMap<String, u32>,
}

impl<'a> Statements<'a> {
    /// Writes all calls but the last as statements, and gives the last one's expression.
    pub fn of(
        scenario: &'a Scenario,
        names: Names<'a>,
        inlines_last: bool,
    ) -> (Statements<'a>, String) {
        let mut statements = Statements {
            names,
            scenario,
            lines: Vec::new(),
            waiting: Vec::new(),
            results: FxHashMap::default(),
            uses_of_name: FxHashMap::default(),
        };
        for (index, call) in scenario.0.iter().enumerate() {
            if inlines_last || index + 1 < scenario.0.len() {
                statements.inline_inputs(call);
            }
            if call
                .inputs()
                .any(|it| !statements.results.contains_key(&it))
            {
                statements.place_waiting();
            }
            let expression = statements.expression(call);
            statements.waiting.push((index, expression));
        }
        let last = statements.waiting.pop().map(|it| it.1).unwrap_or_default();
        statements.place_waiting();
        (statements, last)
    }

    fn uses(&self, index: usize) -> usize {
        self.scenario
            .0
            .iter()
            .flat_map(Call::inputs)
            .filter(|&it| it == index)
            .count()
    }

    /// Java evaluates operands from left to right, so the order of the calls stays.
    fn inline_inputs(&mut self, call: &Call) {
        for input in call.inputs().rev() {
            let is_inlined = |it: &(usize, String)| it.0 == input && it.1.len() <= LONGEST_INLINED;
            if self.uses(input) == 1 && self.waiting.last().is_some_and(is_inlined) {
                self.results.extend(self.waiting.pop());
            }
        }
    }

    fn place_waiting(&mut self) {
        for (index, expression) in std::mem::take(&mut self.waiting) {
            let member = &self.scenario.0[index].member;
            if self.uses(index) == 0 && !member.is_field() {
                self.lines.push(format!("{expression};"));
                continue;
            }
            let declared = self.type_of_result(index);
            let written = self.names.of_type(&declared);
            let name = self.variable_for(&written);
            self.lines.push(format!("{written} {name} = {expression};"));
            self.results.insert(index, name);
        }
    }

    /// A test can hold an object whose class it cannot name.
    fn type_of_result(&self, index: usize) -> Name {
        let result = &self.scenario.0[index].member.result;
        if self.names.can_name(result) {
            result.clone()
        } else {
            OBJECT.into()
        }
    }

    fn variable_for(&mut self, written_type: &str) -> String {
        let simple = written_type
            .rsplit('.')
            .next()
            .unwrap_or_default()
            .replace("[]", "s");
        let capitals = simple.chars().take_while(char::is_ascii_uppercase).count();
        let (start, rest) = simple.split_at(if capitals < simple.len() && capitals > 1 {
            capitals - 1
        } else {
            capitals
        });
        let name = start.to_lowercase() + rest;
        let name = if KEYWORDS.split_whitespace().any(|it| it == name) || name == simple {
            "value".to_owned()
        } else {
            name
        };
        let uses = self.uses_of_name.entry(name.clone()).or_default();
        *uses += 1;
        if *uses == 1 {
            name
        } else {
            format!("{name}{uses}")
        }
    }

    fn expression(&mut self, call: &Call) -> String {
        let (member, api) = (&call.member, self.names.api);
        let is_overloaded = api.is_overloaded(member);
        let mut operands = call.operands.iter().zip(&member.operands);
        let target = match member.has_receiver.then(|| operands.next()).flatten() {
            Some((receiver, wanted)) => match self.operand(receiver, wanted, false) {
                cast if cast.starts_with('(') && !cast.starts_with("((") => format!("({cast})"),
                plain => plain,
            },
            None if member.is_constructor() => self.names.of_type(&member.result),
            None => self.names.class(&of_class(&member.owner)),
        };
        let is_variadic = !is_overloaded
            && (api
                .declaration(member)
                .map_or(&*member.name == "asList", |it| it.1.has(flags::VARARGS)));
        let mut arguments = Vec::new();
        while let Some((value, wanted)) = operands.next() {
            match value {
                Value::Array(element, elements)
                    if is_variadic && operands.len() == 0 && self.can_spread(elements) =>
                {
                    arguments.extend(elements.iter().map(|it| self.operand(it, element, false)));
                }
                // A bare null would leave open whether it is the array or an element, or which method is meant.
                Value::Null if wanted.starts_with('[') || api.class(&member.owner).is_none() => {
                    arguments.push(self.operand(value, wanted, true))
                }
                _ => arguments.push(self.operand(value, wanted, is_overloaded)),
            }
        }
        let arguments = arguments.join(", ");
        match &member.name {
            _ if member.is_constructor() => format!("new {target}({arguments})"),
            name if member.is_field() => format!("{target}.{name}"),
            name => format!("{target}.{name}({arguments})"),
        }
    }

    fn can_spread(&self, elements: &[Value]) -> bool {
        let is_plain = |it: &Value| {
            self.scenario
                .type_of(it)
                .is_some_and(|it| !it.starts_with('['))
        };
        !elements.is_empty() && elements.iter().all(is_plain)
    }

    /// With `is_exact` it has just the wanted type, which picks one of several overloads.
    fn operand(&mut self, value: &Value, wanted: &str, is_exact: bool) -> String {
        let own = match value {
            Value::Result(index) => Some(self.type_of_result(*index)),
            _ => self.scenario.type_of(value),
        };
        let (text, fits) = (
            self.value(value),
            own.as_ref()
                .is_none_or(|it| self.names.api.fits(it, wanted)),
        );
        match own.as_deref() {
            Some(own) if own == wanted => text,
            _ if fits && !is_exact => text,
            _ if text.starts_with('-') => format!("({}) ({text})", self.names.of_type(wanted)),
            _ => format!("({}) {text}", self.names.of_type(wanted)),
        }
    }

    pub fn value(&mut self, value: &Value) -> String {
        match value {
            Value::Null => "null".to_owned(),
            Value::Whole(kind, number) => names::whole(*kind, *number),
            Value::Decimal(kind, bits) => names::decimal(*kind, f64::from_bits(*bits)),
            Value::Text(text) => names::string(text),
            Value::Class(name) => format!("{}.class", self.names.class(name)),
            Value::Constant(owner, name) => format!("{}.{name}", self.names.class(owner)),
            Value::Result(index) => self.results[index].clone(),
            Value::Array(element, elements) => {
                let is_narrow = matches!(Type::of(element), Type::Byte | Type::Short);
                let elements = Vec::from_iter(elements.iter().map(|it| match it {
                    Value::Whole(_, number) if is_narrow => number.to_string(),
                    _ => self.operand(it, element, false),
                }));
                format!(
                    "new {}[] {{{}}}",
                    self.names.of_type(element),
                    elements.join(", ")
                )
            }
        }
    }

    /// The value as an object, for a call that gives a box or an `Object`.
    pub fn boxed(&mut self, value: &Value) -> String {
        match value {
            Value::Whole(kind, _) | Value::Decimal(kind, _) => {
                format!(
                    "{}.valueOf({})",
                    self.names.class(&of_class(kind.wrapper())),
                    self.value(value)
                )
            }
            _ => self.value(value),
        }
    }
}
