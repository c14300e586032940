//! Which mutants to make, and how to judge them.

use std::collections::BTreeMap;

use jarlab_engine::gates::parse_threshold;
use jarlab_engine::mutating::{Family, MutantList, MutantSettings};
use jarlab_engine::wording::{count, package_of, percent, simple_name};
use jarlab_workflow::ProjectCommand;
use leptos::prelude::*;

use super::operators::FamilyChoice;
use crate::state::Lab;
use crate::views::tests::comma_list;
use crate::widgets::{Check, Entry, Field, SearchBox, growing_list, matches_query, whole_number};

#[component]
pub fn MutantChoices() -> impl IntoView {
    let lab = Lab::get();
    let (judging, settings) = (lab.judging, lab.mutants.settings);
    let can_discard = move || judging.has_results.get() && !judging.phase.read().is_busy();
    let patterns = move |title: &'static str,
                         hint: &'static str,
                         part: fn(&mut MutantSettings) -> &mut Vec<String>| {
        let apply = move |text: &str| {
            lab.choose(|it| *part(&mut it.mutants) = comma_list(text));
            Ok(())
        };
        let value = Signal::derive(move || part(&mut settings.get()).join(", "));
        view! { <Field title hint value apply waits=true/> }
    };
    let threshold = Signal::derive(move || {
        judging
            .gates
            .get()
            .threshold
            .map(percent)
            .unwrap_or_default()
    });
    let choose_threshold = move |text: &str| {
        let least = (!text.trim().is_empty())
            .then(|| parse_threshold(text))
            .transpose();
        let least = least.map_err(|_| "Write a percentage, such as 80%.".to_owned())?;
        lab.choose(|it| it.gates.threshold = least);
        Ok(())
    };
    let most_failures = Signal::derive(move || {
        judging
            .gates
            .get()
            .max_failures
            .map(|it| it.to_string())
            .unwrap_or_default()
    });
    let choose_most_failures = move |text: &str| {
        let most = (!text.is_empty())
            .then(|| whole_number(text, 0))
            .transpose()?;
        lab.choose(|it| it.gates.max_failures = most.map(|it| it as usize));
        Ok(())
    };
    view! {
        <div class="columns scrolls choices">
            <div>
                <fieldset>
                    <h2>"Which mutants"</h2>
                    {Family::ALL.map(|family| view! { <FamilyChoice family/> })}
                    <Check
                        label="Swap all members that a class declares, not only private ones"
                        checked=Signal::derive(move || settings.read().all_members)
                        set=move |is_on| lab.choose(|it| it.mutants.all_members = is_on)
                    />
                    <Check
                        label="Ignore noise: capacity hints, hashes, logging, and code under DoNotMutate"
                        checked=Signal::derive(move || settings.read().ignores_noise)
                        set=move |is_on| lab.choose(|it| it.mutants.ignores_noise = is_on)
                    />
                    {patterns("Mutate only", "Packages, classes or patterns such as *Parser, with commas. By default, the whole application.", |it| &mut it.targets)}
                    {patterns("Leave out", "Likewise.", |it| &mut it.excluded_targets)}
                </fieldset>
                <h2>"The next run"</h2>
                <Check label="Full kill matrix: go on after the first kill, which takes longer" checked=judging.wants_matrix set=move |is_on| lab.choose(|it| it.full_matrix = is_on)/>
                <small>"The settings under Tests say which tests run, and what they see. Other mutants can be chosen at any time: the verdicts stay."</small>
                <Show when=can_discard><p><button on:click=move |_| lab.tell(ProjectCommand::DiscardVerdicts)>"Discard the verdicts"</button></p></Show>
                <h2>"Gates for the command line"</h2>
                <Field title="Threshold" hint="The least adequacy that passes, such as 80%." value=threshold apply=choose_threshold/>
                <Field title="Most failures" entry=Entry::Number hint="The most failing tests that pass. If it is empty, any number does." value=most_failures apply=choose_most_failures/>
            </div>
            <fieldset><Targets/></fieldset>
        </div>
    }
}

/// A package or a class.
#[derive(Clone, PartialEq)]
struct Target {
    name: String,
    is_package: bool,
    /// `None` if it is left out.
    mutants: Option<usize>,
}

/// Those that have mutants and those left out, each package followed by its classes.
fn targets(list: &MutantList, left_out: &[String]) -> Vec<Target> {
    let mut found = BTreeMap::<(&str, &str), Option<usize>>::new();
    for class in list.classes.iter().filter(|it| !it.mutants.is_empty()) {
        let package = package_of(&class.name);
        for key in [(package, ""), (package, class.name.as_str())] {
            *found.entry(key).or_default().get_or_insert(0) += class.mutants.len();
        }
    }
    for name in left_out {
        let simple = simple_name(name);
        match simple.starts_with(char::is_uppercase) {
            true => found.insert((package_of(name), name), None),
            false => found.insert((name, ""), None),
        };
    }
    // The unnamed package has no name to be chosen by.
    found.remove(&("", ""));
    let target = |((package, class), mutants): ((&str, &str), _)| Target {
        name: if class.is_empty() { package } else { class }.to_owned(),
        is_package: class.is_empty(),
        mutants,
    };
    found.into_iter().map(target).collect()
}

#[component]
fn Targets() -> impl IntoView {
    let lab = Lab::get();
    let query = RwSignal::<String>::default();
    let listed = Memo::new(move |_| {
        let list = lab.mutants.list.get().unwrap_or_default();
        let mut targets = targets(
            &list,
            &lab.mutants.settings.read_untracked().excluded_targets,
        );
        let matches = matches_query(&query.read());
        targets.retain(|target| matches(&target.name));
        targets
    });
    let item = move |target: &Target| {
        let name = StoredValue::new(target.name.clone());
        let set = move |is_on: bool| {
            lab.choose(|it| {
                let left_out = &mut it.mutants.excluded_targets;
                left_out.retain(|it| *it != *name.read_value());
                left_out.extend((!is_on).then(|| name.get_value()));
            })
        };
        let only = move |_| lab.choose(|it| it.mutants.targets = vec![name.get_value()]);
        let size = target.mutants.map(|mutants| {
            view! { <small>{count(mutants, "mutant")}</small><button class="link" aria-label=format!("Only {}", target.name) on:click=only>"only"</button> }
        });
        view! { <li class:package=target.is_package><Check label=target.name.clone() checked=target.mutants.is_some() set/>{size}</li> }
    };
    view! {
        <div class="toolbar"><h2>"Packages and classes"</h2><SearchBox label="Filter by name" query/></div>
        <div class="bounded">{move || growing_list("edges targets", listed.get(), item)}</div>
    }
}
