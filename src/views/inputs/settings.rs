use std::sync::Arc;

use jarlab_engine::Analysis;
use jarlab_engine::planning::Weighting;
use leptos::prelude::*;

use crate::state::Lab;
use crate::widgets::Check;

#[component]
pub fn AnalysisSettings(analysis: Signal<Arc<Analysis>>) -> impl IntoView {
    let lab = Lab::get();
    let weighting = move || {
        lab.settings
            .read()
            .weighting
            .unwrap_or(analysis.get().weighting)
    };
    let weigh = move |weighting| lab.configure(|settings| settings.weighting = Some(weighting));
    let attributes = move || analysis.get().problem.weights.attributes;
    let choice = move |title: &'static str, choice: Signal<Weighting>| {
        let is_chosen =
            move || std::mem::discriminant(&weighting()) == std::mem::discriminant(&choice.get());
        view! { <label class="check"><input type="radio" name="weighting" prop:checked=is_chosen on:change=move |_| weigh(choice.get())/>{title}</label> }
    };
    let slide = move |event| {
        event_target_value(&event)
            .parse()
            .map(Weighting::Attributes)
            .map(weigh)
            .unwrap_or_default()
    };
    view! {
        <div class="settings">
            <h2>"Graph"</h2>
            <Show when=move || analysis.get().inputs.graph_file.is_none()>
                <Check
                    label="Keep nested classes apart from their outermost class"
                    checked=Signal::derive(move || lab.settings.read().keep_nested)
                    set=move |on| lab.configure(|settings| settings.keep_nested = on)
                />
            </Show>
            <Check
                label="Add dynamic dependencies: a client may meet each subclass"
                checked=Signal::derive(move || lab.settings.read().dynamic)
                set=move |on| lab.configure(|settings| settings.dynamic = on)
            />
            <h2>"Cost of a stub"</h2>
            <p>
                <code>{move || format!("√({:.2} × (A / largest A)² + {:.2} × (M / largest M)²)", attributes(), 1.0 - attributes())}</code>
                <small>"A counts the attributes to fake, and M the methods."</small>
            </p>
            {choice("Equal weights", Weighting::Equal.into())}
            {choice("Entropy weights, derived from the graph", Weighting::Entropy.into())}
            {choice("My own weights", Signal::derive(move || Weighting::Attributes(attributes())))}
            <label class="check">
                "Methods"
                <input type="range" min="0" max="1" step="0.05" aria-label="Weight of attributes" prop:value=attributes on:change=slide/>
                "Attributes"
            </label>
        </div>
    }
}
