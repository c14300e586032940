//! Numbers the application's methods, blocks and branches. The numbers depend on its classes alone.

use std::rc::Rc;

use bytes::Bytes;
use jarlab_jvm::{MethodProbes, ProbeSource};
use jarlab_program::Program;
use jarlab_program::bytecode::{
    Body, ClassDefinition, Instruction, MemberDefinition, basic_blocks, flags,
};
use rustc_hash::{FxHashMap, FxHashSet};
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

/// One way out of an `if` or a switch.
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
                .filter(|it| !it.has(flags::SYNTHETIC))
            else {
                continue;
            };
            let methods = class
                .methods
                .iter()
                .enumerate()
                .filter_map(|(index, method)| {
                    let body = class
                        .body(method)
                        .ok()?
                        .filter(|body| is_written(&class, method, body))?;
                    Some(map.number(index, method, &body))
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

    fn number(&mut self, index: usize, method: &MemberDefinition, body: &Body) -> ProbedMethod {
        let calls = self.next();
        let blocks = basic_blocks(body).into_iter().map(|block| {
            let mut lines = body.lines[block.start as usize..block.end as usize].to_vec();
            lines.retain(|&line| line != 0);
            lines.dedup();
            Block {
                probe: self.next(),
                start: block.start,
                lines,
            }
        });
        let blocks = blocks.collect();
        let mut branches = Vec::new();
        for ((instruction, &line), at) in body.instructions.iter().zip(&body.lines).zip(0..) {
            let ways = match instruction {
                Instruction::If(..) => 2,
                Instruction::Switch { .. } => instruction.targets().collect::<FxHashSet<_>>().len(),
                _ => 0,
            };
            branches.extend((0..ways).filter(|_| ways > 1).map(|_| Branch {
                probe: self.next(),
                instruction: at,
                line,
            }));
        }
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

/// Whether somebody wrote the method, and could test it.
fn is_written(class: &ClassDefinition, method: &MemberDefinition, body: &Body) -> bool {
    let is_made =
        method.has(flags::SYNTHETIC | flags::BRIDGE) && !method.name.starts_with("lambda$");
    let is_of_enum = class.has(flags::ENUM)
        && method.is_static()
        && (method.is("values", &format!("()[L{};", class.name))
            || method.is("valueOf", &format!("(Ljava/lang/String;)L{};", class.name)));
    // It is there so that nobody calls it.
    let forbids_instances =
        method.is("<init>", "()V") && method.has(flags::PRIVATE) && body.instructions.len() == 3;
    let is_of_record = class.superclass.as_deref() == Some("java/lang/Record")
        && matches!(&*method.name, "toString" | "hashCode" | "equals")
        && matches!(
            body.instructions[..],
            [Instruction::Load(..), Instruction::InvokeDynamic(_), _]
                | [
                    Instruction::Load(..),
                    Instruction::Load(..),
                    Instruction::InvokeDynamic(_),
                    _
                ]
        );
    !(is_made || is_of_enum || forbids_instances || is_of_record)
}

/// Knows a class by its bytes, so that it is probed in whatever loader defines it.
pub(crate) fn source(map: Rc<ProbeMap>, files: Rc<[Bytes]>) -> ProbeSource {
    let indexes: FxHashMap<String, usize> = map
        .classes
        .iter()
        .zip(0..)
        .map(|(class, index)| (class.name.replace('.', "/"), index))
        .collect();
    Box::new(move |name, bytes| {
        let class = &map.classes[*indexes.get(name).filter(|&&index| files[index] == bytes)?];
        let mut methods = vec![None; class.methods.last()?.index + 1];
        for method in &class.methods {
            methods[method.index] = Some(MethodProbes {
                entry: Some(method.calls.0),
                blocks: method
                    .blocks
                    .iter()
                    .map(|block| (block.start, block.probe.0))
                    .collect(),
                // In reverse, so that each instruction keeps its first.
                branches: method
                    .branches
                    .iter()
                    .rev()
                    .map(|branch| (branch.instruction, branch.probe.0))
                    .collect(),
                hooks: FxHashMap::default(),
            });
        }
        Some(methods.into())
    })
}
