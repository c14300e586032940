//! A test as data: calls in a row, whose operands are literals or the results of earlier calls.

use std::rc::Rc;

use jarlab_program::bytecode::descriptor::{MethodDescriptor, of_class};
use jarlab_program::bytecode::{MemberDefinition, Name, Type};

pub const OBJECT: &str = "Ljava/lang/Object;";
pub const STRING: &str = "Ljava/lang/String;";
pub const CONSTRUCTOR: &str = "<init>";

/// The beginnings of the names of methods that are taken to change nothing.
const QUERIES: [&str; 16] = [
    "get", "is", "has", "to", "equals", "compare", "size", "length", "with", "contains", "as",
    "can", "count", "peek", "name", "value",
];

/// A method, a constructor or a field. All types are descriptors.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Member {
    /// With slashes.
    pub owner: Name,
    pub name: Name,
    pub descriptor: Name,
    pub has_receiver: bool,
    /// The types of the receiver and the parameters.
    pub operands: Vec<Name>,
    pub result: Name,
}

impl Member {
    /// `None` if the descriptor is damaged.
    pub fn new(owner: &str, name: &str, descriptor: &str, is_static: bool) -> Option<Rc<Member>> {
        let has_receiver = !is_static && name != CONSTRUCTOR;
        let (parameters, result) = match descriptor.starts_with('(') {
            true => {
                (MethodDescriptor::parse(descriptor).ok()).map(|it| (it.parameters, it.result))?
            }
            false => (Vec::new(), descriptor),
        };
        let own_type = of_class(owner);
        let receiver = has_receiver.then_some(own_type.as_str());
        Some(Rc::new(Member {
            owner: owner.into(),
            name: name.into(),
            descriptor: descriptor.into(),
            has_receiver,
            operands: receiver
                .into_iter()
                .chain(parameters)
                .map(Name::from)
                .collect(),
            result: (if name == CONSTRUCTOR {
                &own_type
            } else {
                result
            })
            .into(),
        }))
    }

    pub fn declared(owner: &str, member: &MemberDefinition) -> Option<Rc<Member>> {
        Member::new(owner, &member.name, &member.descriptor, member.is_static())
    }

    pub fn is_field(&self) -> bool {
        !self.descriptor.starts_with('(')
    }

    pub fn is_constructor(&self) -> bool {
        &*self.name == CONSTRUCTOR
    }

    pub fn is_void(&self) -> bool {
        &*self.result == "V"
    }

    pub fn starts_with_word(&self, word: &str) -> bool {
        (self.name.strip_prefix(word)).is_some_and(|rest| !rest.starts_with(char::is_lowercase))
    }

    /// Whether it probably leaves its receiver as it is.
    pub fn is_query(&self) -> bool {
        self.is_field() || !self.is_void() && QUERIES.iter().any(|it| self.starts_with_word(it))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Null,
    /// A `boolean`, a `char` or a whole number.
    Whole(Type, i64),
    /// A `float` or a `double`, as the bits of a `double`.
    Decimal(Type, u64),
    Text(Rc<str>),
    /// A class literal, by its type.
    Class(Name),
    /// An enum's type, and one of its constants.
    Constant(Name, Name),
    /// The type of the elements, and the elements.
    Array(Name, Vec<Value>),
    /// The result of the call with this index.
    Result(usize),
}

impl Value {
    pub fn text(text: &str) -> Value {
        Value::Text(text.into())
    }

    /// The value itself, and all elements at any depth.
    pub fn parts(&self) -> Vec<&Value> {
        let mut parts = vec![self];
        if let Value::Array(_, elements) = self {
            parts.extend(elements.iter().flat_map(Value::parts));
        }
        parts
    }

    fn renumber(&mut self, new_index: &impl Fn(usize) -> usize) {
        match self {
            Value::Result(index) => *index = new_index(*index),
            Value::Array(_, elements) => elements.iter_mut().for_each(|it| it.renumber(new_index)),
            _ => {}
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub member: Rc<Member>,
    pub operands: Vec<Value>,
}

impl Call {
    pub fn on(member: Rc<Member>, receiver: usize) -> Call {
        let operands = vec![Value::Result(receiver)];
        Call { member, operands }
    }

    /// The indexes of the calls whose results it uses, from left to right.
    pub fn inputs(&self) -> impl DoubleEndedIterator<Item = usize> {
        (self.operands.iter().flat_map(Value::parts)).filter_map(|it| match it {
            Value::Result(index) => Some(*index),
            _ => None,
        })
    }

    pub fn receiver(&self) -> Option<usize> {
        match self.operands.first() {
            Some(Value::Result(index)) if self.member.has_receiver => Some(*index),
            _ => None,
        }
    }

    pub fn renumbered(&self, new_index: impl Fn(usize) -> usize) -> Call {
        let mut call = self.clone();
        (call.operands.iter_mut()).for_each(|it| it.renumber(&new_index));
        call
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scenario(pub Vec<Call>);

impl Scenario {
    /// `None` for `null`, which has no type of its own.
    pub fn type_of(&self, value: &Value) -> Option<Name> {
        Some(match value {
            Value::Null => return None,
            Value::Whole(kind, _) | Value::Decimal(kind, _) => kind.descriptor().into(),
            Value::Text(_) => STRING.into(),
            Value::Class(_) => "Ljava/lang/Class;".into(),
            Value::Constant(owner, _) => owner.clone(),
            Value::Array(element, _) => format!("[{element}").into(),
            Value::Result(index) => self.0[*index].member.result.clone(),
        })
    }

    /// Adds the other's calls at the end, and gives the result of its last.
    pub fn append(&mut self, other: &Scenario) -> Value {
        let offset = self.0.len();
        (self.0).extend(other.0.iter().map(|it| it.renumbered(|it| it + offset)));
        Value::Result(self.0.len() - 1)
    }

    /// The chosen calls, with all that they need.
    pub fn slice(&self, is_chosen: impl Fn(usize) -> bool) -> Scenario {
        let mut stays = Vec::from_iter((0..self.0.len()).map(is_chosen));
        for (index, call) in self.0.iter().enumerate().rev() {
            if stays[index] {
                call.inputs().for_each(|input| stays[input] = true);
            }
        }
        let kept = Vec::from_iter((0..self.0.len()).filter(|&it| stays[it]));
        let new_index = |old: usize| kept.partition_point(|&it| it < old);
        Scenario(
            kept.iter()
                .map(|&it| self.0[it].renumbered(new_index))
                .collect(),
        )
    }

    /// Lets `insert` add calls before the one at `index`, and gives that one's new index.
    pub fn insert_before<T>(
        &mut self,
        index: usize,
        insert: impl FnOnce(&mut Scenario) -> T,
    ) -> (usize, T) {
        let later = self.0.split_off(index);
        let inserted = insert(self);
        let added = self.0.len() - index;
        let new_index = |old: usize| if old < index { old } else { old + added };
        (self.0).extend(later.iter().map(|it| it.renumbered(new_index)));
        (index + added, inserted)
    }

    pub fn literals(&self) -> impl Iterator<Item = &Value> {
        let operands = self.0.iter().flat_map(|it| &it.operands);
        (operands.flat_map(Value::parts)).filter(|it| !matches!(it, Value::Result(_)))
    }
}
