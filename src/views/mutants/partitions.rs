//! Where a class's mutants come from, or why it has none.

use jarlab_engine::mutating::{Family, MutantId, Operator, Partition, PartitionMember, Partitions};
use jarlab_engine::wording::{count, number};
use jarlab_workflow::ProjectCommand;
use leptos::prelude::*;

use super::board::Board;
use crate::state::watch_shared;
use crate::widgets::growing_list;

#[component]
pub fn ClassPartitions(board: Board, class: u32) -> impl IntoView {
    let known = watch_shared(move |it| it.mutants.partitions.get(&class).cloned());
    Effect::new(move || {
        if board.is_current() {
            board.lab.tell(ProjectCommand::AskForPartitions(class));
        }
    });
    let is_swap = |it: &Operator| it.family() == Family::Members;
    let list = board.list();
    let mut mutants = list.classes[class as usize].mutants.clone();
    let has_swaps = mutants.any(|it| is_swap(&list.mutant(MutantId(it)).operator));
    let are_swaps_chosen = board
        .lab
        .mutants
        .settings
        .read_untracked()
        .operators
        .iter()
        .any(is_swap);
    move || {
        let known = known.get().filter(|_| are_swaps_chosen)?;
        let Partitions { partitions, alone } = &*known;
        let members = match board.lab.mutants.settings.read_untracked().all_members {
            true => "members",
            false => "private members",
        };
        let reason = match (partitions.is_empty(), alone.is_empty()) {
            (false, _) => format!(
                "Its {members} fall into partitions by type. At each reference to one, each of the others takes its place."
            ),
            _ if has_swaps => {
                "Its swaps are of the members of another class, which has the partitions."
                    .to_owned()
            }
            (true, true) => format!("It has no member swaps, because it has no {members}."),
            (true, false) => {
                format!(
                    "It has no member swaps, because no two of its {members} have the same type."
                )
            }
        };
        let lone = |partition: &Partition| {
            let name = partition.members.first().map(|it| it.name.clone());
            view! { <li><code>{name}</code><small class="type">{partition.type_name.clone()}</small></li> }
        };
        Some(view! {
            <p class="muted">{reason}</p>
            <div>{growing_list("partitions", partitions.clone(), partition)}</div>
            {(!alone.is_empty()).then(|| view! { <h3>"Alone of their type"</h3>{growing_list("edges", alone.clone(), lone)} })}
        })
    }
}

fn partition(partition: &Partition) -> impl IntoView + use<> {
    let kind = match partition.operator {
        Operator::Attribute => "Attributes ",
        _ => "Methods ",
    };
    let removed: u32 = partition.removed.iter().map(|it| it.swaps).sum();
    let sum = format!(
        "{} × {}{} = {}",
        count(partition.references as usize, "reference"),
        count(partition.members.len() - 1, "other"),
        match removed {
            0 => String::new(),
            _ => format!(" − {} illegal", number(removed as usize)),
        },
        count(partition.mutants as usize, "mutant")
    );
    let removals = partition.removed.iter().map(|removal| {
        let swaps = count(removal.swaps as usize, "swap");
        view! { <small>{format!("{swaps} removed. {}", removal.reason)}</small> }
    });
    let has_constants = partition.members.iter().any(|it| it.is_constant);
    view! {
        <li class="partition">
            <p><span>{kind}<code>{partition.type_name.clone()}</code></span><span class="sum">{sum}</span></p>
            {growing_list("members", partition.members.clone(), member)}
            {removals.collect_view()}
            {has_constants.then(|| view! { <small>"javac inlines a constant, so references to it cannot be seen."</small> })}
        </li>
    }
}

fn member(member: &PartitionMember) -> impl IntoView + use<> {
    let references = member.references as usize;
    let note = match member.is_constant {
        true => " constant".to_owned(),
        false => format!(" ×{}", number(references)),
    };
    view! { <li title=count(references, "reference")><code>{member.name.clone()}</code><small>{note}</small></li> }
}
