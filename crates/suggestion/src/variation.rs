//! Makes new scenarios from old ones: with another input, or with another call.

use std::rc::Rc;

use jarlab_program::bytecode::descriptor::{class_name, of_class};
use jarlab_program::bytecode::{Name, Type};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;

use crate::literals::Literals;
use crate::permission::Permission;
use crate::scenario::{CONSTRUCTOR, Call, Member, OBJECT, STRING, Scenario, Value};

/// How deeply the making of an argument may need others.
const DEEPEST_MAKING: u32 = 3;
const MOST_MAKINGS_OF_A_TYPE: usize = 200;
/// Members of the JDK that make objects of the types which methods often take: each as its class, name and descriptor.
const LIBRARY_MAKERS: [(&str, &str, &str); 13] = [
    ("java/io/ByteArrayInputStream", "<init>", "([B)V"),
    ("java/io/ByteArrayOutputStream", "<init>", "()V"),
    ("java/io/StringReader", "<init>", "(Ljava/lang/String;)V"),
    ("java/io/StringWriter", "<init>", "()V"),
    ("java/lang/StringBuilder", "<init>", "(Ljava/lang/String;)V"),
    (
        "java/math/BigDecimal",
        "valueOf",
        "(JI)Ljava/math/BigDecimal;",
    ),
    (
        "java/math/BigInteger",
        "valueOf",
        "(J)Ljava/math/BigInteger;",
    ),
    ("java/util/ArrayList", "<init>", "()V"),
    (
        "java/util/Arrays",
        "asList",
        "([Ljava/lang/Object;)Ljava/util/List;",
    ),
    (
        "java/util/Collections",
        "singleton",
        "(Ljava/lang/Object;)Ljava/util/Set;",
    ),
    (
        "java/util/Collections",
        "singletonMap",
        "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/util/Map;",
    ),
    ("java/util/HashMap", "<init>", "()V"),
    ("java/util/Locale", "US", "Ljava/util/Locale;"),
];

pub struct Variator<'a> {
    permission: &'a Permission,
    /// The methods that lead to the mutant, the nearest first.
    entries: &'a [Rc<Member>],
    /// How the tests made their objects.
    makings: &'a [Scenario],
    pub literals: Literals,
    /// Whether the mutant can tell equal strings apart.
    pub wants_copies: bool,
    /// Whether the mutant lets objects share a field.
    pub wants_rivals: bool,
    /// By type.
    sources: FxHashMap<Name, Rc<Sources>>,
}

/// Where an object of one type can come from.
struct Sources {
    /// Indexes of the makings.
    makings: Vec<usize>,
    makers: Vec<Rc<Member>>,
}

/// What a variation has changed.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Input,
    Calls,
}

impl<'a> Variator<'a> {
    pub fn new(
        permission: &'a Permission,
        entries: &'a [Rc<Member>],
        makings: &'a [Scenario],
        literals: Literals,
    ) -> Variator<'a> {
        Variator {
            permission,
            entries,
            makings,
            literals,
            wants_copies: false,
            wants_rivals: false,
            sources: FxHashMap::default(),
        }
    }

    fn below(&mut self, end: usize) -> usize {
        self.literals.random.random_range(0..end.max(1))
    }

    /// Early ones are the likelier.
    fn entry(&mut self) -> Option<Rc<Member>> {
        let index = self
            .below(self.entries.len())
            .min(self.below(self.entries.len()));
        self.entries.get(index).cloned()
    }

    /// `gap` is what the mutated comparison lacked of being between equal values.
    pub fn vary(
        &mut self,
        scenario: &mut Scenario,
        gap: Option<i64>,
        only_inputs: bool,
    ) -> Option<Change> {
        let last = scenario.0.len().checked_sub(1);
        match (last, self.below(if only_inputs { 12 } else { 22 })) {
            (Some(last @ 1..), 0..6) if self.wants_rivals && !only_inputs => {
                self.add_rival(scenario, last)
            }
            (Some(_), 0..12) => return self.change_operand(scenario, gap).map(|()| Change::Input),
            (Some(_), 12 | 13) => self.call_any_method(scenario)?,
            (Some(last), 14 | 15) => {
                scenario
                    .insert_before(last, |it| self.call_any_method(it))
                    .1?
            }
            // A second object shows what two of them wrongly share.
            (Some(last), 20 | 21) => {
                let mut other = scenario.clone();
                self.change_literal(&mut other);
                scenario.insert_before(last, |it| it.append(&other));
            }
            (_, choice) => {
                if choice == 16 {
                    scenario.0.pop();
                }
                let entry = self.entry()?;
                self.add_call(scenario, entry, None, 0)?;
            }
        }
        Some(Change::Calls)
    }

    /// Makes and uses an object like one of the scenario's, at some time before the call `last`.
    fn add_rival(&mut self, scenario: &mut Scenario, last: usize) {
        let before = 1 + self.below(last);
        let object = self.below(before);
        let mut rival = scenario.slice(|it| it == object);
        self.change_literal(&mut rival);
        let mut used = rival.clone();
        if self.call_any_method(&mut used).is_some() {
            rival = used;
        }
        scenario.insert_before(before, |it| it.append(&rival));
    }

    fn change_operand(&mut self, scenario: &mut Scenario, gap: Option<i64>) -> Option<()> {
        let calls = scenario.0.iter().enumerate();
        let places = calls.flat_map(|(index, call)| {
            (usize::from(call.receiver().is_some())..call.operands.len()).map(move |it| (index, it))
        });
        let places = Vec::from_iter(places);
        // Late calls are the likelier to matter.
        let (index, operand) =
            *places.get(self.below(places.len()).max(self.below(places.len())))?;
        let call = scenario.0[index].clone();
        let (old, wanted) = (&call.operands[operand], &call.member.operands[operand]);
        let own_type = scenario.type_of(old);
        let twins = scenario
            .literals()
            .filter(|it| *it != old && scenario.type_of(it) == own_type);
        let twin = Vec::from_iter(twins)
            .choose(&mut self.literals.random)
            .copied()
            .cloned();
        let (index, new) = scenario.insert_before(index, |earlier| match (old, self.below(10)) {
            // Equal to the literal, and yet another object.
            (Value::Text(_), 2) if self.wants_copies => {
                let member = Member::new(
                    "java/lang/String",
                    CONSTRUCTOR,
                    &format!("({STRING})V"),
                    false,
                )?;
                Some(earlier.append(&Scenario(vec![Call {
                    member,
                    operands: vec![old.clone()],
                }])))
            }
            (Value::Whole(..) | Value::Decimal(..) | Value::Text(_), 0 | 1) if twin.is_some() => {
                twin
            }
            (Value::Whole(..) | Value::Decimal(..) | Value::Text(_) | Value::Array(..), 0..9) => {
                self.near(earlier, old, gap)
            }
            _ => self.value_of(earlier, wanted, 0),
        });
        scenario.0[index].operands[operand] = new?;
        Some(())
    }

    fn near(&mut self, scenario: &mut Scenario, value: &Value, gap: Option<i64>) -> Option<Value> {
        let Value::Array(element, elements) = value else {
            return Some(self.literals.near(value, gap));
        };
        let (mut elements, at) = (elements.clone(), self.below(elements.len()));
        match (elements.get(at).cloned(), self.below(7)) {
            (Some(_), 0) => _ = elements.remove(at),
            (Some(_), 1) => elements.truncate(at),
            (Some(old), 2) => elements.push(old),
            (Some(old), 3..6) => elements[at] = self.near(scenario, &old, gap)?,
            _ => elements.insert(
                self.below(elements.len() + 1),
                self.value_of(scenario, element, 1)?,
            ),
        }
        Some(Value::Array(element.clone(), elements))
    }

    /// On one of the scenario's objects.
    fn call_any_method(&mut self, scenario: &mut Scenario) -> Option<()> {
        let (api, calls) = (&self.permission.api, 0..scenario.0.len());
        let class_of = |index: usize| class_name(&scenario.0[index].member.result);
        let objects = Vec::from_iter(calls.filter(|&it| api.class(class_of(it)).is_some()));
        let object = *objects.get(self.below(objects.len()).max(self.below(objects.len())))?;
        let mut methods = api.instance_members(class_of(object), &self.permission.package);
        // The observers make the other calls anyway.
        methods
            .retain(|it| (it.operands.len() > 1 || !it.is_query()) && self.permission.allows(it));
        let method = methods.choose(&mut self.literals.random)?.clone();
        self.add_call(scenario, method, Some(object), 0).map(|_| ())
    }

    fn add_call(
        &mut self,
        scenario: &mut Scenario,
        member: Rc<Member>,
        receiver: Option<usize>,
        depth: u32,
    ) -> Option<Value> {
        let mut operands = Vec::from_iter(receiver.map(Value::Result));
        for wanted in &member.operands[operands.len()..] {
            let is_receiver = operands.is_empty() && member.has_receiver;
            operands.push(match is_receiver {
                true => self.object_of(scenario, wanted, depth, 9)?,
                false => self.value_of(scenario, wanted, depth)?,
            });
        }
        scenario.0.push(Call { member, operands });
        Some(Value::Result(scenario.0.len() - 1))
    }

    /// Adds the calls that make the value, if it takes any.
    fn value_of(&mut self, scenario: &mut Scenario, wanted: &Name, depth: u32) -> Option<Value> {
        let (kind, class) = (Type::of(wanted), class_name(wanted));
        if kind != Type::Reference {
            return Some(self.literals.primitive(kind));
        }
        let boxed = Type::PRIMITIVES
            .into_iter()
            .find(|it| it.wrapper() == class && *it != Type::Void);
        let choice = self.below(12);
        Some(match (&**wanted, wanted.strip_prefix('['), boxed) {
            _ if choice == 0 && depth == 0 => Value::Null,
            (STRING | "Ljava/lang/CharSequence;", ..) => Value::text(&self.literals.text()),
            (OBJECT, ..) if choice < 4 => Value::text(&self.literals.text()),
            (OBJECT, ..) if choice < 6 || scenario.0.is_empty() => {
                self.literals.primitive(Type::Int)
            }
            ("Ljava/lang/Number;", ..) if choice < 8 => self
                .literals
                .primitive([Type::Int, Type::Long, Type::Double, Type::Float][choice % 4]),
            (.., Some(kind)) => self.literals.primitive(kind),
            (_, Some(element), _) => {
                let element = Name::from(element);
                let elements =
                    (0..self.below(4)).map(|_| self.value_of(scenario, &element, depth + 1));
                let elements = elements.collect::<Option<_>>()?;
                Value::Array(element, elements)
            }
            _ => self
                .object_of(scenario, wanted, depth, 4)
                .unwrap_or(Value::Null),
        })
    }

    /// `reuse` says in how many of ten cases it is one that the scenario has already.
    fn object_of(
        &mut self,
        scenario: &mut Scenario,
        wanted: &Name,
        depth: u32,
        reuse: usize,
    ) -> Option<Value> {
        let api = &self.permission.api;
        if let Some(constant) = api
            .constants_of(class_name(wanted))
            .choose(&mut self.literals.random)
        {
            return Some(Value::Constant(wanted.clone(), constant.clone()));
        }
        let is_fit = |call: &Call| {
            Type::of(&call.member.result) == Type::Reference
                && api.fits(&call.member.result, wanted)
        };
        let own = Vec::from_iter((0..scenario.0.len()).filter(|&it| is_fit(&scenario.0[it])));
        let (own, choice) = (
            own.choose(&mut self.literals.random).copied(),
            self.below(10),
        );
        match own {
            Some(own) if choice < reuse => return Some(Value::Result(own)),
            // An equal object, or nearly so, is what comparisons need.
            Some(own) if choice < reuse + 3 || &**wanted == OBJECT => {
                let mut twin = scenario.slice(|it| it == own);
                if self.literals.random.random() && depth < DEEPEST_MAKING {
                    self.change_literal(&mut twin);
                }
                return Some(scenario.append(&twin));
            }
            _ => {}
        }
        let sources = self.sources_of(wanted);
        let maker = sources
            .makers
            .choose(&mut self.literals.random)
            .filter(|_| depth < DEEPEST_MAKING);
        match (sources.makings.choose(&mut self.literals.random), maker) {
            (Some(&making), maker) if maker.is_none() || self.below(4) > 0 => {
                Some(scenario.append(&self.makings[making]))
            }
            (_, maker) => self.add_call(scenario, maker?.clone(), None, depth + 1),
        }
    }

    fn change_literal(&mut self, scenario: &mut Scenario) {
        let operands = scenario.0.iter_mut().flat_map(|it| &mut it.operands);
        let mut plain = Vec::from_iter(
            operands
                .filter(|it| matches!(it, Value::Whole(..) | Value::Decimal(..) | Value::Text(_))),
        );
        let at = self.below(plain.len());
        if let Some(value) = plain.get_mut(at) {
            **value = self.literals.near(value, None);
        }
    }

    fn sources_of(&mut self, wanted: &Name) -> Rc<Sources> {
        let (permission, api, makings) = (self.permission, &self.permission.api, self.makings);
        let sources = self.sources.entry(wanted.clone()).or_insert_with(|| {
            let makes = |member: &Member| api.fits(&member.result, wanted);
            let fitting = (0..makings.len())
                .filter(|&it| makings[it].0.last().is_some_and(|it| makes(&it.member)));
            let classes = api.application().filter(|it| {
                api.fits(&of_class(&it.name), wanted) || it.name.starts_with(class_name(wanted))
            });
            let own = classes.flat_map(|class| {
                let members = class.methods.iter().chain(&class.fields);
                members.filter_map(|it| Member::declared(&class.name, it))
            });
            let library = LIBRARY_MAKERS
                .iter()
                .filter_map(|it| Member::new(it.0, it.1, it.2, true));
            // A builder's last method is the one maker that takes a receiver.
            let makers = own.chain(library).filter(|it| {
                (!it.has_receiver || it.operands[0] != it.result)
                    && makes(it)
                    && permission.allows(it)
            });
            Rc::new(Sources {
                makings: fitting.take(MOST_MAKINGS_OF_A_TYPE).collect(),
                makers: makers.collect(),
            })
        });
        sources.clone()
    }
}
