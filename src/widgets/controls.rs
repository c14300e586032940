use gloo::events::{EventListener, EventListenerOptions};
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlInputElement};

/// A button that drops a list of actions. The browser closes it on Escape or a click elsewhere.
#[component]
pub fn Menu(title: &'static str, children: Children) -> impl IntoView {
    let list = NodeRef::<Div>::new();
    let id = format!("menu-{title}");
    view! {
        <button popovertarget=id.clone()>{title}<span aria-hidden="true">" ▾"</span></button>
        <div node_ref=list id=id class="menu" popover="auto" on:click=move |_| _ = list.get().map(|list| list.hide_popover())>
            {children()}
        </div>
    }
}

#[component]
pub fn Check(
    #[prop(into)] label: String,
    #[prop(into)] checked: Signal<bool>,
    #[prop(into)] set: Callback<(bool,)>,
) -> impl IntoView {
    view! {
        <label class="check">
            <input type="checkbox" prop:checked=checked on:change=move |event| set.run((event_target_checked(&event),))/>
            {label}
        </label>
    }
}

/// What a [`Field`] takes.
#[derive(Clone, Copy)]
pub enum Entry {
    /// Text, in a box of this many lines.
    Lines(u8),
    Number,
}

/// A setting that is typed. It is applied at each key, so a reload loses nothing. Text that `apply` refuses
/// stays in the field, above the reason and the value that still holds.
#[component]
pub fn Field(
    title: &'static str,
    #[prop(optional, into)] hint: String,
    #[prop(default = Entry::Lines(1))] entry: Entry,
    /// The setting as text.
    #[prop(into)]
    value: Signal<String>,
    /// Changes the setting, or says in a sentence what to write instead.
    apply: impl Fn(&str) -> Result<(), String> + 'static,
    /// For a setting that half a word would harm: it is applied when the user leaves the field or the page.
    #[prop(optional)]
    waits: bool,
) -> impl IntoView {
    let value = Memo::new(move |_| value.get());
    let (text, problem) = (RwSignal::new(value.get_untracked()), RwSignal::new(None));
    let (has_focus, unapplied) = (RwSignal::new(false), StoredValue::new(None::<String>));
    let apply = StoredValue::new_local(apply);
    let flush = move || {
        if let Some(typed) = unapplied.try_update_value(Option::take).flatten() {
            problem.set(apply.with_value(|apply| apply(&typed)).err());
        }
    };
    // The setting's own spelling never replaces what is being typed.
    Effect::new(move |earlier: Option<String>| {
        let value = value.get();
        if !has_focus.get() && (earlier.as_ref() != Some(&value) || problem.read().is_none()) {
            problem.maybe_update(|problem| problem.take().is_some());
            text.set(value.clone());
        }
        value
    });
    let input = move |event: Event| {
        // A number field gives an empty value for what is no number.
        let number = event.target().and_then(|it| it.dyn_into().ok());
        let is_garbled = number.is_some_and(|it: HtmlInputElement| !it.check_validity());
        unapplied.set_value(Some(match is_garbled {
            true => f64::NAN.to_string(),
            false => event_target_value(&event),
        }));
        if !waits {
            flush();
        }
    };
    // In the capture phase, so that the store's own listener sees that there is something to save.
    let first = EventListenerOptions::run_in_capture_phase();
    StoredValue::new_local(EventListener::new_with_options(
        &window(),
        "beforeunload",
        first,
        move |_| flush(),
    ));
    let (enter, leave) = (
        move |_| has_focus.set(true),
        move |_| _ = has_focus.try_set(false),
    );
    let is_invalid = move || problem.read().is_some().to_string();
    let control = match entry {
        Entry::Lines(rows) => view! {
            <textarea rows=rows spellcheck="false" aria-label=title aria-invalid=is_invalid prop:value=text
                on:input=input on:change=move |_| flush() on:focus=enter on:blur=leave></textarea>
        }
        .into_any(),
        Entry::Number => view! {
            <input type="number" min="0" step="any" aria-label=title aria-invalid=is_invalid prop:value=text
                on:input=input on:change=move |_| flush() on:focus=enter on:blur=leave/>
        }
        .into_any(),
    };
    let remark = move || match (problem.get(), value.get()) {
        (None, _) => view! { <small>{hint.clone()}</small> }.into_any(),
        (Some(problem), value) => {
            let holding = match value.as_str() {
                "" => "Until then it counts as empty.".to_owned(),
                value => format!("Until then it stays {value}."),
            };
            view! { <small class="problem" role="alert">{format!("{problem} {holding}")}</small> }
                .into_any()
        }
    };
    view! { <label class="field"><strong>{title}</strong>{control}{remark}</label> }
}

/// What a [`Field`] for a seed or a count holds.
pub fn whole_number(text: &str, least: u32) -> Result<u32, String> {
    let number = text.trim().parse().ok().filter(|&it| it >= least);
    number.ok_or_else(|| format!("Write a whole number from {least} to {}.", u32::MAX))
}

#[component]
pub fn SearchBox(label: &'static str, query: RwSignal<String>) -> impl IntoView {
    view! { <input type="search" aria-label=label placeholder=label autocomplete="off" spellcheck="false" bind:value=query/> }
}

/// Whether a name holds what the user typed, in any letter case.
pub fn matches_query(query: &str) -> impl Fn(&str) -> bool + use<> {
    let query = query.trim().to_lowercase();
    move |name| query.is_empty() || name.to_lowercase().contains(&query)
}

/// Messages put a command or a name between backticks.
pub fn with_code(message: &str) -> impl IntoView + use<> {
    let piece = |(index, text): (usize, &str)| match index % 2 {
        0 => text.to_owned().into_any(),
        _ => view! { <code>{text.to_owned()}</code> }.into_any(),
    };
    message.split('`').enumerate().map(piece).collect_view()
}
