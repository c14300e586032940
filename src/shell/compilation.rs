//! What the compiler has to say: of files that could not be opened, or of the open project.

use jarlab_engine::compiling::{Diagnostic, Report};
use jarlab_engine::wording::count;
use leptos::prelude::*;

use super::FileButtons;
use crate::state::{Arrival, Lab};
use crate::views::MendButton;
use crate::widgets::with_code;

#[component]
pub fn CompilerMessages() -> impl IntoView {
    let lab = Lab::get();
    let own = Memo::new(move |_| lab.compilation().filter(|it| !it.caveats().is_empty()));
    let is_dismissed = RwSignal::new(false);
    Effect::watch(
        move || own.track(),
        move |_, _, _| is_dismissed.set(false),
        false,
    );
    move || match lab.compiling.refusal.get() {
        Some(report) => Some(panel(
            report,
            true,
            Callback::new(move |()| lab.compiling.end()),
        )),
        None => {
            let report = own.get().filter(|_| !is_dismissed.get())?;
            Some(panel(
                report,
                false,
                Callback::new(move |()| is_dismissed.set(true)),
            ))
        }
    }
}

/// The open project keeps its room, so its errors start folded.
fn panel(report: Report, is_refusal: bool, dismiss: Callback<()>) -> impl IntoView {
    let advice = report.advice();
    let wants_libraries = advice.is_some();
    let paragraphs = advice.into_iter().chain(report.notes.clone());
    let errors = (!report.errors.is_empty()).then(|| {
        view! {
            <details open=is_refusal>
                <summary>{count(report.errors.len(), "error")}</summary>
                <ol class="compile-errors" tabindex="0" aria-label="Errors">{report.errors.iter().map(error).collect_view()}</ol>
            </details>
        }
    });
    view! {
        <section class="compilation" class:failed=report.failure.is_some() aria-label="Compilation">
            <div>
                {report.headline().map(|text| view! { <p role="alert"><strong>{text}</strong>{is_refusal.then_some(" They were not opened.")}</p> })}
                {paragraphs.map(|text| view! { <p class="advice" tabindex="0">{with_code(&text)}</p> }).collect_view()}
                {errors}
            </div>
            {wants_libraries.then(|| view! { <FileButtons arrival=Arrival::Addition/> })}
            {(!is_refusal).then(|| view! { <MendButton/> })}
            <button on:click=move |_| dismiss.run(())>"Dismiss"</button>
        </section>
    }
}

fn error(error: &Diagnostic) -> impl IntoView + use<> {
    let line = |(number, text): &(u32, String)| {
        let is_faulty = *number == error.line;
        let (before, rest) = error.halves().filter(|_| is_faulty).unwrap_or((text, ""));
        let (letter, after) = rest.split_at(rest.ceil_char_boundary(1));
        let letter = if letter.is_empty() { " " } else { letter };
        view! {
            <span class="line" class:faulty=is_faulty>
                <span class="number">{*number}</span>
                <span>
                    {before.to_owned()}
                    {is_faulty.then(|| view! { <mark>{letter.to_owned()}</mark> })}
                    {after.to_owned()}
                </span>
            </span>
        }
    };
    let place = match error.line {
        0 => error.place.clone(),
        line => format!("{}, line {line}", error.place),
    };
    view! {
        <li>
            <span class="place">{place}</span>
            <pre class="message">{error.message.clone()}</pre>
            {(!error.excerpt.is_empty()).then(|| view! { <pre class="excerpt">{error.excerpt.iter().map(line).collect_view()}</pre> })}
        </li>
    }
}
