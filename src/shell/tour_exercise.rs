//! The tour's last stop: a survivor of the sample, and a test that kills it.

use jarlab_engine::editing::FileChoice;
use jarlab_engine::mutating::Verdict;
use jarlab_workflow::EditCommand;
use leptos::prelude::*;

use crate::state::{Lab, MutantPane, Phase};

const CLASS: &str = "library.members.Account";
const METHOD: &str = "waiveDebt";
const TEST_CLASS: &str = "library.members.AccountTest";
const TEST_NAME: &str = "aWaiverIsNoPayment";
const TEST_BODY: &str = "
        account.charge(new Money(300));
        account.pay(new Money(100));
        account.waiveDebt();
        assertEquals(new Money(100), account.paid());
        assertEquals(Money.ZERO, account.owed());
";

#[component]
pub fn Exercise() -> impl IntoView {
    let lab = Lab::get();
    let judging = lab.judging;
    // Once, as soon as there are verdicts.
    Effect::new(move |was_shown: Option<Option<()>>| {
        was_shown.flatten().or_else(|| {
            matches!(*judging.phase.read(), Phase::Finished(_)).then_some(())?;
            let campaign = judging.results.read_untracked();
            let list = &campaign.list;
            let there = (list.ids())
                .filter(|&id| list.class(id).name == CLASS && list.location(id).method == METHOD);
            let mutant = there.min_by_key(|&id| campaign.verdict(id) != Some(Verdict::Survived))?;
            let id = list.mutant(mutant).id.clone();
            lab.edit(EditCommand::Open(FileChoice::ForMutant {
                class: CLASS.to_owned(),
                reaching: vec![TEST_CLASS.to_owned()],
            }));
            lab.navigate(|route| (route.pane, route.mutant) = (MutantPane::Editor, Some(id)));
            Some(())
        })
    });
    let with_test = move || {
        let open = lab
            .editing
            .open
            .get()
            .filter(|it| it.file.class() == TEST_CLASS);
        let mut text = open
            .and(lab.editing.text.get())
            .filter(|it| !it.contains(TEST_NAME))?;
        let test = format!("\n    @Test\n    void {TEST_NAME}() {{{TEST_BODY}    }}\n");
        text.insert_str(text.rfind('}')?, &test);
        Some(text)
    };
    let write = move |_| {
        untrack(with_test)
            .into_iter()
            .for_each(|text| lab.edit(EditCommand::Type(text)))
    };
    view! { <button aria-disabled=move || with_test().is_none().to_string() on:click=write>"Write it for me"</button> }
}
