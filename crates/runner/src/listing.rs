//! A class as text, with the probes of each line, for drawing coverage on.

use jarlab_program::bytecode::descriptor::short_signature;
use jarlab_program::bytecode::{ClassDefinition, basic_blocks, disassemble};
use jarlab_program::names::package_of;
use serde::{Deserialize, Serialize};

use crate::{ProbeId, ProbedClass, Suite};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ListingLine {
    /// In the source, or else an offset in a method's code. `None` for a heading.
    pub number: Option<u32>,
    pub text: String,
    pub blocks: Vec<ProbeId>,
    pub branches: Vec<ProbeId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    /// The source file's path. `None` for a disassembly.
    pub source: Option<String>,
    pub lines: Vec<ListingLine>,
}

impl Suite {
    /// Of a class of [`Suite::probes`], by its index there.
    pub fn listing(&self, index: usize) -> Option<Listing> {
        let class = self.probes.classes.get(index)?;
        self.source_listing(class).or_else(|| {
            disassembly(
                class,
                &ClassDefinition::parse(&self.probed_files[index]).ok()?,
            )
        })
    }

    /// With the probes of every class in the file. `None` if the source is shorter than the class says.
    fn source_listing(&self, class: &ProbedClass) -> Option<Listing> {
        let (path, text) = self
            .sources
            .read(&class.name, class.source_file.as_deref()?)?;
        let line = |(text, number): (&str, u32)| ListingLine {
            number: Some(number),
            text: text.to_owned(),
            ..Default::default()
        };
        let mut lines: Vec<_> = text.lines().zip(1..).map(line).collect();
        let in_file = self.probes.classes.iter().filter(|it| {
            it.source_file == class.source_file && package_of(&it.name) == package_of(&class.name)
        });
        for method in in_file.flat_map(|it| &it.methods) {
            for (block, &line) in method
                .blocks
                .iter()
                .flat_map(|block| block.lines.iter().map(move |line| (block, line)))
            {
                lines.get_mut(line as usize - 1)?.blocks.push(block.probe);
            }
            for branch in method.branches.iter().filter(|branch| branch.line != 0) {
                lines
                    .get_mut(branch.line as usize - 1)?
                    .branches
                    .push(branch.probe);
            }
        }
        lines
            .iter()
            .any(|line| !line.blocks.is_empty())
            .then_some(Listing {
                source: Some(path),
                lines,
            })
    }
}

fn disassembly(class: &ProbedClass, definition: &ClassDefinition) -> Option<Listing> {
    let mut lines = Vec::new();
    for method in &class.methods {
        let body = definition.body(&definition.methods[method.index]).ok()??;
        lines.push(ListingLine {
            text: short_signature(&method.name, &method.descriptor),
            ..Default::default()
        });
        let (first, blocks) = (lines.len(), basic_blocks(&body));
        for (at, instruction) in body.instructions.iter().enumerate() {
            let block = &blocks[blocks.partition_point(|it| it.start as usize <= at) - 1];
            let probed = method
                .blocks
                .binary_search_by_key(&block.start, |it| it.start);
            let is_new_line =
                body.lines[at] != 0 && (at == 0 || body.lines[at] != body.lines[at - 1]);
            let place = if is_new_line {
                format!("line {}", body.lines[at])
            } else {
                String::new()
            };
            lines.push(ListingLine {
                number: Some(body.offsets[at].into()),
                text: format!(
                    "{place:<11}{}",
                    disassemble(instruction, &body, &definition.pool)
                ),
                blocks: Vec::from_iter(probed.map(|it| method.blocks[it].probe)),
                branches: Vec::new(),
            });
        }
        for branch in &method.branches {
            lines[first + branch.instruction as usize]
                .branches
                .push(branch.probe);
        }
    }
    Some(Listing {
        source: None,
        lines,
    })
}
