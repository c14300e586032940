//! Numbers the application's methods, blocks and branches. The numbers depend on its classes alone.

use std::rc::Rc;

use bytes::Bytes;
use jarlab_jvm::{MethodProbes, ProbeSource};
use jarlab_program::Program;
use jarlab_program::bytecode::authorship::{
    Authorship, is_marked_generated, is_of_every_enum, is_of_every_record,
};
use jarlab_program::bytecode::{ClassDefinition, Code, MemberDefinition, basic_blocks, flags};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ProbeId(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub probe: ProbeId,
    /// The index of its first instruction.
    pub start: u32,
    /// Empty if the class was compiled without them.
    pub lines: Vec<u16>,
}

/// One way out of an `if` or a switch of the source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    pub probe: ProbeId,
    pub instruction: u32,
    pub line: u16,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProbedMethod {
    /// Among the class file's methods.
    pub index: usize,
    pub name: String,
    pub descriptor: String,
    pub calls: ProbeId,
    pub blocks: Vec<Block>,
    pub branches: Vec<Branch>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProbedClass {
    /// With dots.
    pub name: String,
    pub source_file: Option<String>,
    pub methods: Vec<ProbedMethod>,
}

/// Sorted by name. Classes without code of their author's are left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProbeMap {
    pub classes: Vec<ProbedClass>,
    pub probes: u32,
}

impl ProbeMap {
    /// With each probed class's bytes. A class that cannot be read gets no probes, and fails when it is loaded.
    pub(crate) fn of(program: &Program) -> (ProbeMap, Vec<Bytes>) {
        let (mut map, mut files) = (ProbeMap::default(), Vec::new());
        for bytes in program
            .application_classes()
            .filter_map(|class| class.read().ok())
        {
            let Some(class) = ClassDefinition::parse(&bytes)
                .ok()
                .filter(|it| !it.has(flags::SYNTHETIC) && !is_marked_generated(it, &it.attributes))
            else {
                continue;
            };
            let methods = class
                .methods
                .iter()
                .enumerate()
                .filter_map(|(index, method)| {
                    let (code, authorship) = read(&class, method)?;
                    (is_written(&class, method, &code)
                        && (0..code.len()).any(|at| authorship.is_coverable(at)))
                    .then(|| map.number(index, method, &code, &authorship))
                });
            let methods: Vec<_> = methods.collect();
            if !methods.is_empty() {
                let source_file = class.source_file().map(|it| it.to_string());
                map.classes.push(ProbedClass {
                    name: class.name.replace('/', "."),
                    source_file,
                    methods,
                });
                files.push(bytes);
            }
        }
        (map, files)
    }

    fn next(&mut self) -> ProbeId {
        self.probes += 1;
        ProbeId(self.probes - 1)
    }

    fn number(
        &mut self,
        index: usize,
        method: &MemberDefinition,
        code: &Code,
        authorship: &Authorship,
    ) -> ProbedMethod {
        let calls = self.next();
        let blocks = basic_blocks(&code.body).into_iter().filter_map(|block| {
            let coverable = block.clone().filter(|&at| authorship.is_coverable(at));
            let mut lines: Vec<_> = coverable.map(|at| code.line(at)).collect();
            let probe = (!lines.is_empty()).then(|| self.next())?;
            lines.retain(|&line| line != 0);
            lines.dedup();
            Some(Block {
                probe,
                start: block.start,
                lines,
            })
        });
        let blocks = blocks.collect();
        let branches = authorship.branches(code).into_iter().map(|it| Branch {
            probe: self.next(),
            instruction: it.instruction,
            line: code.line(it.instruction),
        });
        let branches = branches.collect();
        ProbedMethod {
            index,
            name: method.name.to_string(),
            descriptor: method.descriptor.to_string(),
            calls,
            blocks,
            branches,
        }
    }
}

fn read(class: &ClassDefinition, method: &MemberDefinition) -> Option<(Code, Authorship)> {
    let code = Code::of(class, class.body(method).ok()??)?;
    let authorship = Authorship::of(class, method, &code);
    Some((code, authorship))
}

/// Whether somebody wrote the method, and could test it.
fn is_written(class: &ClassDefinition, method: &MemberDefinition, code: &Code) -> bool {
    let is_made =
        method.has(flags::SYNTHETIC | flags::BRIDGE) && !method.name.starts_with("lambda$");
    // Such a constructor is there so that nobody calls it.
    let forbids_instances =
        method.is("<init>", "()V") && method.has(flags::PRIVATE) && code.len() == 3;
    !(is_made
        || forbids_instances
        || is_marked_generated(class, &method.attributes)
        || is_of_every_enum(class, method)
        || is_of_every_record(method, code))
}

/// A class is probed in whatever loader defines it.
pub(crate) fn source(map: Rc<ProbeMap>, files: Rc<[Bytes]>) -> ProbeSource {
    let indexes: FxHashMap<String, usize> = map
        .classes
        .iter()
        .zip(0..)
        .map(|(class, index)| (class.name.replace('.', "/"), index))
        .collect();
    Box::new(move |name, _| {
        let index = *indexes.get(name)?;
        let (class, definition) = (
            &map.classes[index],
            ClassDefinition::parse(&files[index]).ok()?,
        );
        let mut methods = vec![None; class.methods.last()?.index + 1];
        for method in &class.methods {
            let (code, authorship) = read(&definition, &definition.methods[method.index])?;
            let branches = authorship.branches(&code).into_iter().zip(&method.branches);
            let ways = branches.flat_map(|(written, branch)| {
                (written.edges.into_iter()).map(|edge| ((edge.from, edge.to), branch.probe.0))
            });
            methods[method.index] = Some(MethodProbes {
                entry: Some(method.calls.0),
                blocks: method
                    .blocks
                    .iter()
                    .map(|block| (block.start, block.probe.0))
                    .collect(),
                branches: ways.collect(),
                ..MethodProbes::default()
            });
        }
        Some(jarlab_jvm::ProbedClass {
            file: files[index].clone(),
            methods,
        })
    })
}
