//! The calls that a proof can look into: those with one possible target, whose code runs straight through.

use std::cell::RefCell;
use std::rc::Rc;

use jarlab_program::bytecode::{Body, Constant, Dispatch, Instruction, MemberReference, flags};
use rustc_hash::FxHashMap;

use crate::catalogue::classes::{Class, Classes};

const MOST_INSTRUCTIONS: usize = 48;

pub fn joins_strings(class: &Class, call_site: u16) -> bool {
    matches!(class.pool.get(call_site), Constant::Dynamic { name, .. } if name.starts_with("makeConcat"))
}

pub struct Callee {
    pub class: Rc<Class>,
    pub method: usize,
    pub body: Body,
    /// Whether no subclass can have another method in its place.
    is_final: bool,
}

/// The classes that may override a method.
#[derive(Clone, Copy, PartialEq)]
pub enum Overriders {
    Any,
    /// A test may have a subclass too, so what rests on this is no proof.
    Application,
}

pub struct Callees<'a> {
    pub classes: &'a Classes,
    overriders: Overriders,
    known: RefCell<FxHashMap<MemberReference, Option<Rc<Callee>>>>,
}

impl<'a> Callees<'a> {
    pub fn new(classes: &'a Classes, overriders: Overriders) -> Callees<'a> {
        let known = RefCell::default();
        Callees {
            classes,
            overriders,
            known,
        }
    }

    pub fn get(&self, dispatch: Dispatch, member: &MemberReference) -> Option<Rc<Callee>> {
        let mut known = self.known.borrow_mut();
        let callee = known
            .entry(member.clone())
            .or_insert_with(|| self.read(member).map(Rc::new));
        callee
            .clone()
            .filter(|it| it.is_final || matches!(dispatch, Dispatch::Static | Dispatch::Special))
    }

    /// A member that the application's class declares itself. An inherited one could be hidden by one of the JDK's.
    pub fn declaration(&self, member: &MemberReference) -> Option<(&'a Rc<Class>, usize)> {
        let class = self.classes.of_application(&member.owner)?;
        let mut members = class.members_like(member).iter();
        Some((
            class,
            members.position(|it| it.is(&member.name, &member.descriptor))?,
        ))
    }

    /// An instance method of a superclass, if that and all the classes in between are the application's.
    fn inherited(&self, member: &MemberReference) -> Option<(&'a Rc<Class>, usize)> {
        let heir = self.classes.of_application(&member.owner)?;
        let mut own =
            (self.classes.superclasses(heir)).map_while(|it| self.classes.of_application(&it.name));
        let (class, index) = own.find_map(|class| {
            let mut methods = class.methods.iter();
            Some((
                class,
                methods.position(|it| it.is(&member.name, &member.descriptor))?,
            ))
        })?;
        let is_inherited =
            !class.methods[index].has(flags::PRIVATE | flags::STATIC) && &*member.name != "<init>";
        is_inherited.then_some((class, index))
    }

    fn read(&self, member: &MemberReference) -> Option<Callee> {
        let (class, index) = (self.declaration(member)).or_else(|| self.inherited(member))?;
        let method = Some(&class.methods[index]).filter(|it| !it.has(flags::SYNCHRONIZED))?;
        let body = class.body(method).ok()??;
        let (Instruction::Return(_), others) = body.instructions.split_last()? else {
            return None;
        };
        let is_straight = others
            .iter()
            .all(|it| it.falls_through() && it.targets().next().is_none());
        let links = others.iter().any(
            |it| matches!(*it, Instruction::InvokeDynamic(site) if !joins_strings(class, site)),
        );
        if !is_straight || links || others.len() > MOST_INSTRUCTIONS || !body.handlers.is_empty() {
            return None;
        }
        let mut constructors = class.methods.iter().filter(|it| &*it.name == "<init>");
        let is_closed = !class.has(flags::INTERFACE)
            && constructors.all(|it| it.has(flags::PRIVATE))
            && self
                .classes
                .nest(class)
                .all(|it| it.superclass.as_ref() != Some(&class.name));
        let overrides = |it: &Rc<Class>| {
            it.methods
                .iter()
                .any(|it| it.is(&method.name, &method.descriptor))
        };
        let is_taken_as_final = self.overriders == Overriders::Application
            && !class.has(flags::INTERFACE)
            && !self.classes.subclasses(&class.name).iter().any(overrides);
        Some(Callee {
            is_final: method.has(flags::PRIVATE | flags::FINAL)
                || class.has(flags::FINAL)
                || is_closed
                || is_taken_as_final,
            class: class.clone(),
            method: index,
            body,
        })
    }
}
