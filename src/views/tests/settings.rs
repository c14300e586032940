//! The settings of the next run.

use std::collections::BTreeMap;

use jarlab_engine::testing::{STEPS_PER_MILLISECOND, TestSettings, format_start, parse_start};
use leptos::prelude::*;

use crate::state::Lab;

const MILLION: u64 = 1_000_000;
/// Days of work, and still a number that JavaScript holds exactly.
const MOST_MILLIONS: f64 = 1e8;

type Apply = fn(&mut TestSettings, &str) -> Result<(), String>;

#[component]
pub(super) fn RunSettings() -> impl IntoView {
    let settings = Lab::get().testing.settings;
    let now = settings.get_untracked();
    let field = move |title: &'static str, hint: String, lines: u8, text: String, apply: Apply| {
        let problem = RwSignal::new(None);
        let change = move |event| {
            settings
                .update(|settings| problem.set(apply(settings, &event_target_value(&event)).err()))
        };
        view! {
            <label class="field">
                <strong>{title}</strong>
                <textarea rows=lines spellcheck="false" prop:value=text on:change=change></textarea>
                <small class:problem=move || problem.read().is_some()>{move || problem.get().unwrap_or(hint.clone())}</small>
            </label>
        }
    };
    let line = move |title, hint: &str, text: String, apply: Apply| {
        field(title, hint.to_owned(), 1, text, apply)
    };
    let block = move |title, pairs: &BTreeMap<String, String>, apply: Apply| {
        let text: Vec<_> = pairs
            .iter()
            .map(|(key, value)| format!("{key}={value}"))
            .collect();
        field(
            title,
            "One key=value to a line.".to_owned(),
            3,
            text.join("\n"),
            apply,
        )
    };
    let budget_hint = format!(
        "A step is a call or a turn of a loop. {} million are one second of the tests’ clock.",
        STEPS_PER_MILLISECOND * 1000 / MILLION
    );
    view! {
        <div class="columns scrolls run-settings">
            <div>
                <h2>"Which tests"</h2>
                {line("Include classes", "Patterns such as *IT or a.b.*, with commas. By default Test*, *Test, *Tests and *TestCase.", now.includes.join(", "), |it, text| set(&mut it.includes, comma_list(text)))}
                {line("Exclude classes", "Patterns, with commas.", now.excludes.join(", "), |it, text| set(&mut it.excludes, comma_list(text)))}
                {line("Include tags", "Tags, tag expressions or JUnit 4 categories, with commas.", now.included_tags.join(", "), |it, text| set(&mut it.included_tags, comma_list(text)))}
                {line("Exclude tags", "Likewise.", now.excluded_tags.join(", "), |it, text| set(&mut it.excluded_tags, comma_list(text)))}
                {line("Test programs", "Classes whose main method is a test, by their full names.", now.programs.join(", "), |it, text| set(&mut it.programs, comma_list(text)))}
                {line("Step budget for each test, in millions", &budget_hint, (now.step_budget as f64 / MILLION as f64).to_string(), |it, text| set(&mut it.step_budget, steps(text)?))}
            </div>
            <div>
                <h2>"What they see"</h2>
                {line("Locale", "Such as en-US or de-DE.", now.locale.clone(), |it, text| set(&mut it.locale, or_default(text, TestSettings::default().locale)))}
                {line("Time zone", "Such as UTC or Europe/Paris.", now.time_zone.clone(), |it, text| set(&mut it.time_zone, or_default(text, TestSettings::default().time_zone)))}
                {line("Clock starts at", "A fixed moment, so that every run gives the same results.", format_start(now.start_millis), |it, text| set(&mut it.start_millis, parse_start(text)?))}
                {block("System properties", &now.properties, |it, text| set(&mut it.properties, pairs(text)))}
                {block("Environment", &now.environment, |it, text| set(&mut it.environment, pairs(text)))}
            </div>
        </div>
    }
}

fn set<T>(setting: &mut T, value: T) -> Result<(), String> {
    *setting = value;
    Ok(())
}

pub fn comma_list(text: &str) -> Vec<String> {
    text.split([',', ';', '\n'])
        .map(str::trim)
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
        .collect()
}

fn pairs(text: &str) -> BTreeMap<String, String> {
    let lines = text
        .lines()
        .map(|line| line.trim().trim_start_matches("-D"))
        .filter(|line| !line.is_empty());
    lines
        .map(|line| line.split_once('=').unwrap_or((line, "")))
        .map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned()))
        .collect()
}

fn or_default(text: &str, default: String) -> String {
    Some(text.trim().to_owned())
        .filter(|it| !it.is_empty())
        .unwrap_or(default)
}

fn steps(millions: &str) -> Result<u64, String> {
    let number = millions
        .trim()
        .parse()
        .ok()
        .filter(|it: &f64| (0.1..=MOST_MILLIONS).contains(it));
    number
        .map(|it| (it * MILLION as f64) as u64)
        .ok_or_else(|| {
            "Write a plain number of at least 0.1, such as 2000. Until then the last one holds."
                .to_owned()
        })
}
