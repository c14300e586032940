use leptos::html::Div;
use leptos::prelude::*;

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
