//! Who may use a class or a member (JVM specification, section 5.4.4), with HotSpot's errors.
//!
//! No check loads a class that the link itself would not, since a link that is kept must leave no trace when it is skipped.

use std::rc::Rc;

use jarlab_program::bytecode::{Constant, Dispatch, MemberDefinition, MemberReference, flags};

use crate::Vm;
use crate::classes::{Class, ClassId, FieldSlot, Method, ModuleId};
use crate::code::{Site, SiteKind};
use crate::flow::{Flow, Trap, incompatible, raise};

/// From Java 9 on, only an initialiser may assign a final field.
const JAVA_9: u16 = 53;
const JAVA_11: u16 = 55;

pub(super) enum Refusal {
    NotPublic,
    /// A module refuses the access. The text is the reason, as a sentence.
    ByModule(String),
}

pub(super) fn illegal_access(message: String) -> Trap {
    raise("java/lang/IllegalAccessError", message)
}

impl Class {
    pub(super) fn shares_package_with(&self, other: &Class) -> bool {
        self.loader == other.loader && self.package() == other.package()
    }
}

impl Vm {
    /// The library is trusted. So are the linker's own classes, whose call sites are checked instead.
    pub(super) fn is_trusted(&self, class: &Class) -> bool {
        class.loader.is_boot()
            || class.definition.major_version == 0
            || self.is_in_library(&self.module_id(class))
    }

    /// Checks the op at which the running thread stands. Gives how many of the journal's grants its access relies on.
    pub(super) fn check_site(&mut self, from: &Class, site: Site) -> Flow<usize> {
        let routine = self.code.routine(self.state.threads.running.pc);
        // A detour goes straight to a private member where its mutant's class file would have an accessor.
        let Some(routine) = routine.filter(|it| it.detour.is_none() && !self.is_trusted(from))
        else {
            return Ok(0);
        };
        let (within, pool) = (routine.method, &from.definition.pool);
        match (site.kind, pool.get(site.constant)) {
            (SiteKind::OwnClass, _) => Ok(0),
            (SiteKind::Invoke(dispatch), Constant::Member(named)) => {
                self.check_call(from, named, Some(dispatch))
            }
            (kind, Constant::Member(named)) => {
                let (owner, grants) = self.accessible_class(from, &named.owner)?;
                let field = self
                    .classes
                    .resolve_field(owner, &named.name, &named.descriptor)?;
                self.check_field(from, owner, &field)?;
                if matches!(kind, SiteKind::PutField | SiteKind::PutStatic) {
                    self.check_assignment(&self.classes.method(within), &field)?;
                }
                Ok(grants)
            }
            (_, Constant::Class(name)) => Ok(self.accessible_class(from, name)?.1),
            (SiteKind::InvokeDynamic, &Constant::Dynamic { bootstrap, .. }) => {
                // The library would check the target of a lambda, if it were asked to make one.
                for index in from.definition.bootstrap(bootstrap)?.arguments {
                    if let Constant::MethodHandle(_, target) = pool.get(index)
                        && target.descriptor.starts_with('(')
                    {
                        self.check_call(from, target, None)?;
                    }
                }
                Ok(0)
            }
            _ => Ok(0),
        }
    }

    fn accessible_class(&mut self, from: &Class, name: &str) -> Flow<(ClassId, usize)> {
        let named = self.resolve_class(from, name)?;
        let elements = std::iter::successors(Some(named), |&it| self.classes[it].element);
        let class = self.classes[elements.last().unwrap_or(named)].clone();
        match self.class_access(from, &class) {
            Ok(grants) => Ok((named, grants)),
            Err(Refusal::ByModule(reason)) => Err(illegal_access(reason)),
            Err(Refusal::NotPublic) => Err(illegal_access(format!(
                "failed to access class {} from class {} ({})",
                self.external_name(&class),
                self.external_name(from),
                self.describe_places(&class, from)
            ))),
        }
    }

    /// Returns how many of the journal's grants the access relies on.
    pub(super) fn class_access(&mut self, from: &Class, class: &Class) -> Result<usize, Refusal> {
        if from.shares_package_with(class) {
            return Ok(0);
        }
        if !class.definition.has(flags::PUBLIC) {
            return Err(Refusal::NotPublic);
        }
        let (user, owner) = (self.module_id(from), self.module_id(class));
        if user == owner || class.superclass.is_none() {
            return Ok(0);
        }
        let reading = self.grants_to_read(&user, &owner);
        let export = self.grants_to_export(&owner, class.package(), &user);
        if let Some((reading, export)) = reading.zip(export) {
            return Ok(reading.max(export));
        }
        let (user, owner) = (
            self.describe_module(from, &user),
            self.describe_module(class, &owner),
        );
        let reason = match reading {
            None => format!("{user} does not read {owner}"),
            Some(_) => format!(
                "{owner} does not export {} to {user}",
                class.package().replace('/', ".")
            ),
        };
        Err(Refusal::ByModule(format!(
            "class {} (in {user}) cannot access class {} (in {owner}) because {reason}",
            self.external_name(from),
            self.external_name(class)
        )))
    }

    fn describe_module(&mut self, class: &Class, module: &ModuleId) -> String {
        match &module.name {
            Some(name) => format!("module {name}"),
            None => format!(
                "unnamed module @{:#x}",
                self.identity_hash(self.module_of(class))
            ),
        }
    }

    /// `dispatch` is `None` for a method handle.
    fn check_call(
        &mut self,
        from: &Class,
        named: &MemberReference,
        dispatch: Option<Dispatch>,
    ) -> Flow<usize> {
        let (owner, grants) = self.accessible_class(from, &named.owner)?;
        let class = &self.classes[owner];
        let mismatch = match (dispatch, class.is_interface()) {
            (Some(Dispatch::Virtual), true) => Some(("interface", "class")),
            (Some(Dispatch::Interface), false) => Some(("class", "interface")),
            _ => None,
        };
        if let Some((found, expected)) = mismatch {
            let name = class.dotted_name();
            return Err(incompatible(format!(
                "Found {found} {name}, but {expected} was expected"
            )));
        }
        let method = self
            .classes
            .resolve_method(owner, &named.name, &named.descriptor)?;
        let clones_array = class.element.is_some() && &*method.name == "clone";
        if clones_array || self.may_use(from, owner, &method.class, &method) {
            return Ok(grants);
        }
        Err(illegal_access(format!(
            "class {} tried to access {}{}method {} ({})",
            self.external_name(from),
            if method.has(flags::ABSTRACT) {
                "abstract "
            } else {
                ""
            },
            visibility(&method),
            method.quoted(),
            self.describe_places(from, &method.class)
        )))
    }

    fn check_field(&self, from: &Class, named: ClassId, field: &FieldSlot) -> Flow<()> {
        if self.may_use(from, named, &field.class, field.definition()) {
            return Ok(());
        }
        Err(illegal_access(format!(
            "class {} tried to access {}field {}.{} ({})",
            self.external_name(from),
            visibility(field.definition()),
            self.external_name(&field.class),
            field.definition().name,
            self.describe_places(from, &field.class)
        )))
    }

    fn check_assignment(&self, within: &Method, field: &FieldSlot) -> Flow<()> {
        let (sort, initializer) = match field.definition().is_static() {
            true => ("static", "<clinit>"),
            false => ("non-static", "<init>"),
        };
        let culprit = match () {
            _ if !field.definition().has(flags::FINAL) => return Ok(()),
            _ if within.class.id != field.class.id => format!(
                "class ({}) than the field's declaring class",
                self.external_name(&within.class)
            ),
            _ if &*within.name != initializer && field.class.definition.major_version >= JAVA_9 => {
                format!(
                    "method ({}) than the initializer method {initializer} ",
                    within.name
                )
            }
            _ => return Ok(()),
        };
        Err(illegal_access(format!(
            "Update to {sort} final field {}.{} attempted from a different {culprit}",
            self.external_name(&field.class),
            field.definition().name
        )))
    }

    /// `named` is the class in the reference, and `declarer` is the one in which the member was found.
    pub(super) fn may_use(
        &self,
        from: &Class,
        named: ClassId,
        declarer: &Class,
        member: &MemberDefinition,
    ) -> bool {
        let extends = |class, other| self.classes.lineage(class).any(|it| it.id == other);
        let is_heir = || {
            extends(from.id, declarer.id)
                && (member.is_static() || extends(from.id, named) || extends(named, from.id))
        };
        match () {
            _ if member.has(flags::PUBLIC) || from.id == declarer.id => true,
            _ if member.has(flags::PRIVATE) => self.are_nestmates(from.id, declarer.id),
            _ => from.shares_package_with(declarer) || member.has(flags::PROTECTED) && is_heir(),
        }
    }

    /// Two members of a nest are taken at their word, since asking their host would load it.
    fn are_nestmates(&self, one: ClassId, other: ClassId) -> bool {
        let [one, other] = [one, other].map(|class| {
            let hosts = std::iter::successors(Some(class), |&it| self.classes[it].host);
            &self.classes[hosts.last().unwrap_or(class)]
        });
        let host_of = |class: &Rc<Class>| {
            let index = *class.definition.attributes.words("NestHost").first()?;
            let has_nest = !class.hidden && class.definition.major_version >= JAVA_11;
            class
                .definition
                .pool
                .class(index)
                .ok()
                .filter(|_| has_nest)
                .cloned()
        };
        let lists = |host: &Class, member: &Class| {
            let members = host
                .definition
                .classes_in(&host.definition.attributes, "NestMembers");
            !host.hidden && members.contains(&member.name)
        };
        one.id == other.id
            || one.shares_package_with(other)
                && match (host_of(one), host_of(other)) {
                    (Some(first), Some(second)) => first == second,
                    (Some(host), None) => host == other.name && lists(other, one),
                    (None, Some(host)) => host == one.name && lists(one, other),
                    (None, None) => false,
                }
    }
}

fn visibility(member: &MemberDefinition) -> &'static str {
    match () {
        _ if member.has(flags::PROTECTED) => "protected ",
        _ if member.has(flags::PRIVATE) => "private ",
        _ => "",
    }
}
