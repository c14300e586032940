//! Finds every mention of another application class in one class file. This file covers declarations.

mod code;

use jarlab_program::classfile::signature::{self, MethodType};
use jarlab_program::classfile::{
    Attribute, Attributes, ClassFile, Constant, Damage, Member, MemberKind,
};

use super::declaration::has_generated_code;
use super::index::{Entry, FileId, Index};
use super::mention::{Found, How, Site, Subject};
use crate::graph::ClassId;

/// Damage in one member does not hide the others. The first that was met is returned.
pub(super) fn walk<'a>(
    index: &Index,
    file: FileId,
    class: &ClassFile<'a>,
    report: impl FnMut(&Found<'_, 'a>),
) -> Result<(), Damage> {
    let bootstrap_methods = class.bootstrap_methods();
    let mut outcome = bootstrap_methods
        .as_ref()
        .map(drop)
        .map_err(|damage| *damage);
    let mut walk = Walk {
        index,
        own: index.entry(file),
        class,
        bootstrap_methods: &bootstrap_methods.unwrap_or_default(),
        report,
        targets: Vec::new(),
    };
    outcome = outcome.and(walk.header());
    for member in class.members() {
        outcome = outcome.and(member.and_then(|member| walk.member(&member)));
    }
    for constant in class.type_constants() {
        outcome = outcome.and(constant.map(|constant| walk.pool_constant(constant)));
    }
    outcome
}

struct Walk<'w, 'a, R> {
    index: &'w Index,
    own: &'w Entry,
    class: &'w ClassFile<'a>,
    bootstrap_methods: &'w [Vec<u16>],
    report: R,
    /// Reused by [`Walk::types`].
    targets: Vec<(ClassId, FileId)>,
}

impl<'a, R: FnMut(&Found<'_, 'a>)> Walk<'_, 'a, R> {
    fn header(&mut self) -> Result<(), Damage> {
        let (class, site) = (self.class, Site::default());
        let (extends, implements) = match (self.own.folded, class.is_interface()) {
            (true, _) => (How::NestedSupertype, How::NestedSupertype),
            (false, true) => (How::Extends, How::Extends),
            (false, false) => (How::Extends, How::Implements),
        };
        if let Some(name) = class.superclass() {
            self.class_name(name, extends, site);
        }
        for name in class.interfaces() {
            self.class_name(name, implements, site);
        }
        if let Some(signature) = class.signature(&class.attributes()) {
            self.types(&[signature], How::TypeArgument, site, None);
        }
        self.attributes(&class.attributes(), site)
    }

    fn member(&mut self, member: &Member<'a>) -> Result<(), Damage> {
        let code = self.class.code(&member.attributes)?;
        let site = Site {
            member: Some(member),
            code: code.as_ref(),
            offset: 0,
        };
        let signature = self.class.signature(&member.attributes);
        if !self.own.declaration.is_written(member) {
            let types = [member.descriptor, signature.unwrap_or_default()];
            self.types(&types, How::ConstantPool, site, None);
        } else if member.kind == MemberKind::Field {
            let type_ = signature.unwrap_or(member.descriptor);
            let subject = Subject::Variable {
                name: member.name,
                type_,
            };
            self.types(
                &[member.descriptor, type_],
                How::FieldType,
                site,
                Some(subject),
            );
        } else {
            self.method_type(member, signature, site);
        }
        self.attributes(&member.attributes, site)?;
        match &code {
            Some(code) if !has_generated_code(member) => {
                self.code(code, site)?;
                self.attributes(&code.attributes(), site)
            }
            _ => Ok(()),
        }
    }

    /// A parameter or result is of every class that its erased or its generic type names.
    fn method_type(&mut self, method: &Member<'a>, signature: Option<&[u8]>, site: Site<'_, 'a>) {
        let erased = MethodType::parse(method.descriptor);
        let generic = signature.map(MethodType::parse).unwrap_or_default();
        let written =
            (self.own.declaration).written_parameters(method.name, erased.parameters.len());
        // A signature usually leaves out the parameters that the compiler added.
        let skipped = if generic.parameters.len() == erased.parameters.len() {
            0
        } else {
            written.start
        };
        let mut declare = |how, erased, generic: Option<&[u8]>| {
            let subject = Subject::Type(generic.unwrap_or(erased));
            self.types(
                &[erased, generic.unwrap_or_default()],
                how,
                site,
                Some(subject),
            );
        };
        for (position, &parameter) in erased.parameters.iter().enumerate() {
            if written.contains(&position) {
                let generic = generic.parameters.get(position - skipped);
                declare(How::ParameterType, parameter, generic.copied());
            } else {
                declare(How::ConstantPool, parameter, None);
            }
        }
        declare(
            How::ReturnType,
            erased.result,
            signature.map(|_| generic.result),
        );
        self.types(&[generic.type_parameters], How::TypeArgument, site, None);
    }

    fn attributes(
        &mut self,
        attributes: &Attributes<'a>,
        site: Site<'_, 'a>,
    ) -> Result<(), Damage> {
        let class = self.class;
        for attribute in class.decode(attributes) {
            match attribute? {
                Attribute::Annotations(types) => self.types(&types, How::Annotation, site, None),
                Attribute::Throws(names) => self.class_names(&names, How::Throws, site),
                Attribute::Permits(names) => self.class_names(&names, How::Permits, site),
                Attribute::LocalVariables(variables) => {
                    for (offset, name, type_) in variables {
                        // A variable's range starts just after the store that initialises it.
                        let site = Site {
                            offset: offset.saturating_sub(1),
                            ..site
                        };
                        let subject = Subject::Variable { name, type_ };
                        self.types(&[type_], How::LocalVariable, site, Some(subject));
                    }
                }
                // The components' types and signatures are those of the record's fields.
                Attribute::RecordComponents(components) => {
                    for attribute in components.iter().flat_map(|it| class.decode(it)) {
                        if let Attribute::Annotations(types) = attribute? {
                            self.types(&types, How::Annotation, site, None);
                        }
                    }
                }
                Attribute::Other => {}
            }
        }
        Ok(())
    }

    fn pool_constant(&mut self, constant: Constant) {
        match constant {
            Constant::Class(name) => self.class_name(name, How::ConstantPool, Site::default()),
            Constant::Descriptor(it) => self.types(&[it], How::ConstantPool, Site::default(), None),
            _ => {}
        }
    }

    fn class_names(&mut self, names: &[&[u8]], how: How, site: Site<'_, 'a>) {
        for name in names {
            self.class_name(name, how, site);
        }
    }

    /// Takes a class's name, or an array's descriptor.
    fn class_name(&mut self, name: &[u8], how: How, site: Site<'_, 'a>) {
        if name.starts_with(b"[") {
            self.types(&[name], how, site, Some(Subject::Type(name)));
        } else if let Some(file) = self.index.find(name)
            && let Some(to) = self.target(file)
        {
            self.mention(to, how, site, Subject::Class(file));
        }
    }

    /// Reports each class of the graph once, however often the types name it.
    fn types(&mut self, types: &[&[u8]], how: How, site: Site<'_, 'a>, subject: Option<Subject>) {
        let mut targets = std::mem::take(&mut self.targets);
        for type_ in types {
            signature::for_each_class(type_, |name| {
                let file = self.index.find(name);
                targets.extend(file.and_then(|file| Some((self.target(file)?, file))));
            });
        }
        targets.sort_unstable();
        targets.dedup_by_key(|&mut (to, _)| to);
        for (to, file) in targets.drain(..) {
            self.mention(to, how, site, subject.unwrap_or(Subject::Class(file)));
        }
        self.targets = targets;
    }

    fn mention(&mut self, to: ClassId, how: How, site: Site<'_, 'a>, subject: Subject) {
        (self.report)(&Found {
            to,
            how,
            site,
            subject,
            used: None,
        });
    }

    /// The class of the graph that a file belongs to, unless that is the one being walked.
    fn target(&self, file: FileId) -> Option<ClassId> {
        self.index
            .entry(file)
            .node
            .filter(|&node| Some(node) != self.own.node)
    }
}
